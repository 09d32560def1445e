#ifndef PLAN_STATS_H
#define PLAN_STATS_H

/* The entropy, in bits, of an event that has probability `p`. */
double stats_entropy(double p);

/*
 * The sequential test of a flaky recipe: the logarithm of the odds that these
 * runs come from something that fails at `bad_rate`, and not at `good_rate`.
 * Run again until it is above log(odds), or below -log(odds), for the odds that
 * the decision needs. Both rates lie strictly between 0 and 1.
 */
double stats_log_odds(uint64_t failures, uint64_t passes, double bad_rate,
		      double good_rate);

/* A mean that ignores the highest and the lowest fifth of the values. */
struct estimate {
	size_t nr;
	double mean;
	double deviation; /* of one value */
	double error; /* the deviation of `mean` */
};

/* `nr` is at least 1. For ratios, pass the values' logarithms. */
void stats_estimate(struct estimate *estimate, const double *values, size_t nr);

/*
 * The change from one set of values to another. Where runs were made in pairs,
 * stats_estimate() of their differences is better: it cancels any drift.
 */
void stats_change(struct estimate *change, const struct estimate *from,
		  const struct estimate *to);

/*
 * Whether a change is surely not 0, or surely smaller than `margin`. Both tests
 * are strict enough to repeat after each new value. If the values show no
 * noise, both trust them, however few they are.
 */
bool stats_is_change(const struct estimate *change);
bool stats_is_within(const struct estimate *change, double margin);

/* Half the width of the 95% confidence interval of `mean`. */
double stats_margin(const struct estimate *estimate);

/* Estimate the cost of a search from a few runs on one commit, for "doctor". */

struct rate {
	double value;
	double low, high; /* Wilson's interval, at 95% */
};

/* `runs` is at least 1. */
struct rate forecast_rate(uint64_t failures, uint64_t runs);

struct forecast {
	double builds, runs;
};

/* The cost of searching and confirming in a linear history of `commits`. */
struct forecast forecast_exact(uint64_t commits);

/*
 * Likewise for a flaky test, if good commits never fail and bad ones fail at
 * `bad_rate`, which is above 0. A build takes `build_cost` times as long as a
 * run.
 */
struct forecast forecast_flaky(uint64_t commits, double bad_rate,
			       double build_cost);

#endif /* PLAN_STATS_H */
