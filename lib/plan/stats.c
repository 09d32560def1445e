#include "base/compat.h"
#include "base/numbers.h"
#include "plan/stats.h"

double stats_entropy(double p)
{
	if (p <= 0 || p >= 1)
		return 0;
	return -p * log2(p) - (1 - p) * log2(1 - p);
}

double stats_log_odds(uint64_t failures, uint64_t passes, double bad_rate,
		      double good_rate)
{
	return (double)failures * log(bad_rate / good_rate) +
	       (double)passes * log((1 - bad_rate) / (1 - good_rate));
}

/* Sum offsets from the first value, so that equal values give an exact mean. */
static double mean_of(const double *values, size_t nr)
{
	double sum = 0;

	for (size_t i = 1; i < nr; i++)
		sum += values[i] - values[0];
	return values[0] + sum / (double)nr;
}

static double deviation_of(const double *values, size_t nr)
{
	double mean = mean_of(values, nr), sum = 0;

	for (size_t i = 0; i < nr; i++)
		sum += (values[i] - mean) * (values[i] - mean);
	return nr > 1 ? sqrt(sum / (double)(nr - 1)) : 0;
}

/* A trimmed mean, whose error comes from the values clamped to those kept. */
void stats_estimate(struct estimate *estimate, const double *values, size_t nr)
{
	double *sorted = xcalloc(nr, sizeof(*sorted));
	size_t cut = nr / 5, kept = nr - 2 * cut;

	memcpy(sorted, values, nr * sizeof(*sorted));
	numbers_sort(sorted, nr);
	for (size_t i = 0; i < cut; i++) {
		sorted[i] = sorted[cut];
		sorted[nr - 1 - i] = sorted[nr - 1 - cut];
	}
	estimate->nr = nr;
	estimate->mean = mean_of(sorted + cut, kept);
	estimate->deviation = deviation_of(sorted, nr) * (double)nr /
			      (double)kept;
	estimate->error = estimate->deviation / sqrt((double)nr);
	free(sorted);
}

void stats_change(struct estimate *change, const struct estimate *from,
		  const struct estimate *to)
{
	*change = (struct estimate){
		.nr = from->nr < to->nr ? from->nr : to->nr,
		.mean = to->mean - from->mean,
		.deviation = hypot(from->deviation, to->deviation),
		.error = hypot(from->error, to->error),
	};
}

/* How many standard errors to require; more if there are few values. */
static double errors(const struct estimate *estimate, double many, double few)
{
	return (many + few / (double)estimate->nr) * estimate->error;
}

bool stats_is_change(const struct estimate *change)
{
	return fabs(change->mean) > errors(change, 4, 20);
}

bool stats_is_within(const struct estimate *change, double margin)
{
	return fabs(change->mean) + errors(change, 2.5, 20) < margin;
}

double stats_margin(const struct estimate *estimate)
{
	return errors(estimate, 2, 6);
}

struct rate forecast_rate(uint64_t failures, uint64_t runs)
{
	const double z = 1.959964;
	double n = (double)runs, p = (double)failures / n;
	double middle = (p + z * z / (2 * n)) / (1 + z * z / n);
	double half = z * sqrt(p * (1 - p) / n + z * z / (4 * n * n)) /
		      (1 + z * z / n);

	return (struct rate){ p, failures ? middle - half : 0,
			      failures < runs ? middle + half : 1 };
}

struct forecast forecast_exact(uint64_t commits)
{
	/* The culprit and its parent run five times, and are built again. */
	const double confirming_builds = 2, confirming_runs = 10;
	double probes = 1 + log2((double)commits);

	return (struct forecast){ round(probes + confirming_builds),
				  round(probes + confirming_runs) };
}

/* The most bits that one run can tell when only bad commits fail. */
static double capacity(double rate)
{
	return log2(1 + rate * pow(1 - rate, (1 - rate) / rate));
}

/*
 * The factors are fitted to simulated searches. Those take about three times
 * the runs that the capacity suggests, because they must also learn the rates.
 * They switch commits on every second run, or less often if builds are slow.
 */
struct forecast forecast_flaky(uint64_t commits, double bad_rate,
			       double build_cost)
{
	struct forecast exact = forecast_exact(commits);
	double bits = fmax(2, log2((double)commits));
	double runs = fmax(exact.runs, 3 * bits / capacity(bad_rate));
	double builds = exact.builds + runs / 2 / (1 + 5 * build_cost);

	return (struct forecast){ round(fmin(builds, runs)), round(runs) };
}
