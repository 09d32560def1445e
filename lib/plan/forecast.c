#include "base/compat.h"
#include "plan/forecast.h"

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
