#ifndef PLAN_FORECAST_H
#define PLAN_FORECAST_H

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

#endif /* PLAN_FORECAST_H */
