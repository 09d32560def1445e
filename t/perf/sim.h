#ifndef SIM_H
#define SIM_H

/* What the simulators share: their arguments, and their totals. */

#include "base/units.h"
#include "world.h"

#define SIM_COMMITS 1024

static inline double sim_number(const char *text)
{
	char *end;
	double number = strtod(text, &end);

	if (end == text || *end)
		die("not a number: '%s'", text);
	return number;
}

static inline size_t sim_count(const char *text)
{
	uint64_t count;

	if (parse_count(text, &count) < 0)
		die("not a count: '%s'", text);
	return (size_t)count;
}

static inline void sim_read_world(struct world *world)
{
	struct graph graph = { 0 };

	history_read(&graph, stdin);
	if (graph.nr < 2)
		die("a graph is expected on the standard input");
	world_init(world, &graph, 1);
}

struct totals {
	double trials, right, wrong, runs, builds, seconds;
};

/* Count a trial of a simpler method, which stands in for a plan. */
static inline void totals_add_baseline(struct totals *totals,
				       const struct world *world, size_t named)
{
	totals->trials++;
	totals->right += named == world->culprit;
	totals->wrong += named != world->culprit && named != NO_COMMIT;
	totals->runs += (double)world->runs;
	totals->builds += (double)world->builds;
	totals->seconds += (double)world->runs * world->run_seconds +
			   (double)world->builds * world->build_seconds;
}

/* Halve a line of commits, believing whatever `is_bad` says. */
static inline size_t sim_bisect(struct world *world,
				bool (*is_bad)(struct world *world,
					       size_t commit))
{
	size_t bad = 0, good = world->graph.nr - 1;

	while (good - bad > 1) {
		size_t middle = bad + (good - bad) / 2;

		world->builds++;
		*(is_bad(world, middle) ? &bad : &good) = middle;
	}
	return bad;
}

/* One run outside any plan. */
static inline struct observation sim_run(struct world *world, size_t commit)
{
	struct observation seen = { .commit = commit };

	world->runs++;
	world_judge(world, &seen);
	return seen;
}

/* Without a culprit, it is right to name none. */
static inline void totals_add(struct totals *totals, const struct world *world)
{
	totals->trials++;
	totals->right += world->result.culprit == world->culprit &&
			 world->result.outcome != PLAN_MAX_RUNS;
	totals->wrong += world_blames_innocent(world);
	totals->runs += (double)world->runs;
	totals->builds += (double)world->builds;
	totals->seconds += world->seconds;
}

/* Print the shares in per cent, then the means. Returns an exit code. */
static inline int totals_print(const struct totals *totals)
{
	double n = totals->trials;

	return printf("%.4g %.4g %.1f %.2f %.2f\n", 100 * totals->right / n,
		      100 * totals->wrong / n, totals->runs / n,
		      totals->builds / n, totals->seconds / n) < 0;
}

#endif /* SIM_H */
