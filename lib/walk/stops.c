/* Where a walk stops, and how often it runs there. */

#include "base/compat.h"
#include "base/alloc.h"
#include "walk/stops.h"

/* A number has no noise once so many stops gave so many equal values each. */
#define STEADY_STOPS 2
#define STEADY_RUNS 3

/* The fewest of which a wild one, high or low, can be left out. */
#define NOISY_RUNS 5

void walk_init(struct walk *walk, const struct graph *graph)
{
	memset(walk, 0, sizeof(*walk));
	walk->graph = graph;
	walk->stop_of = xcalloc(graph->nr, sizeof(*walk->stop_of));
	walk->bits = xcalloc(graph->nr, sizeof(*walk->bits));
}

void walk_release(struct walk *walk)
{
	for (size_t i = 0; i < walk->nr; i++)
		free(walk->stop[i].value);
	free(walk->stop);
	free(walk->stop_of);
	free(walk->bits);
}

bool walk_add(struct walk *walk, size_t commit)
{
	if (walk->stop_of[commit])
		return false;
	ARRAY_PUSH(walk->stop, walk->nr, walk->alloc)->commit = commit;
	walk->stop_of[commit] = (uint32_t)walk->nr;
	return true;
}

void walk_add_ends(struct walk *walk)
{
	walk_add(walk, BAD_END);
	for (size_t c = 0; c < walk->graph->nr; c++) {
		if (walk->graph->flags[c] & COMMIT_ANCHOR)
			walk_add(walk, c);
	}
}

void walk_add_all(struct walk *walk)
{
	for (size_t c = walk->graph->nr; c--;)
		walk_add(walk, c);
}

static size_t next_on_line(const struct walk *walk, size_t commit)
{
	const uint32_t *p;

	for_each_parent (p, walk->graph, commit) {
		if (walk->bits[*p])
			return *p;
	}
	return NO_COMMIT;
}

void walk_add_steps(struct walk *walk, uint64_t steps)
{
	const struct graph *graph = walk->graph;
	size_t *line = xcalloc(graph->nr, sizeof(*line)), length = 0;

	for (size_t c = 0; c < graph->nr; c++)
		walk->bits[c] = !!(graph->flags[c] & COMMIT_ANCHOR);
	graph_spread_up(graph, walk->bits, 1);
	for (size_t c = 0; (c = next_on_line(walk, c)) != NO_COMMIT;)
		line[++length] = c;
	graph_clear_bits(graph, walk->bits, 1);

	if (steps > length)
		steps = length;
	for (uint64_t i = 1; i < steps; i++)
		walk_add(walk, line[length - (i * length + steps / 2) / steps]);
	free(line);
}

const struct walk_stop *walk_find(const struct walk *walk, size_t commit)
{
	if (commit == NO_COMMIT || !walk->stop_of[commit])
		return NULL;
	return &walk->stop[walk->stop_of[commit] - 1];
}

static void take_value(struct walk *walk, struct walk_stop *stop, double value)
{
	*ARRAY_PUSH(stop->value, stop->value_nr, stop->value_alloc) = value;
	walk->linear |= value <= 0;
	walk->steady += stop->value_nr == STEADY_RUNS;
	if (!walk->noisy && value != stop->value[0]) {
		walk->noisy = true;
		walk->finished = 0;
	}
}

void walk_observe(struct walk *walk, size_t commit, enum verdict verdict,
		  double value)
{
	struct walk_stop *stop;

	if (!walk_find(walk, commit))
		return;
	stop = &walk->stop[walk->stop_of[commit] - 1];
	if (!stop->runs++ || stop->verdict == VERDICT_SKIP ||
	    verdict == VERDICT_BAD)
		stop->verdict = verdict;
	if (verdict != VERDICT_SKIP && isfinite(value))
		take_value(walk, stop, value);
}

bool walk_wants(const struct walk *walk, size_t commit)
{
	const struct walk_stop *stop = walk_find(walk, commit);

	if (!stop || !stop->value_nr)
		return stop && !stop->runs;
	if (walk->noisy)
		return stop->runs < NOISY_RUNS ||
		       stop->runs < stop->runs_wanted;
	return walk->steady < STEADY_STOPS && stop->runs < STEADY_RUNS;
}

size_t walk_next(struct walk *walk, const struct plan_slot *slots, size_t nr)
{
	for (size_t i = walk->finished; i < walk->nr; i++) {
		size_t commit = walk->stop[i].commit;

		if (!walk_wants(walk, commit))
			walk->finished += i == walk->finished;
		else if (!plan_slots_run(slots, nr, commit))
			return commit;
	}
	return NO_COMMIT;
}

double walk_value(const struct walk_stop *stop)
{
	struct estimate estimate = { .mean = NAN };

	if (stop->value_nr)
		stats_estimate(&estimate, stop->value, stop->value_nr);
	return estimate.mean;
}
