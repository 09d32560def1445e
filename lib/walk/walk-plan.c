#include "base/compat.h"
#include "walk/walk-plan.h"

/*
 * Values count as exact once this many points each gave this many equal ones.
 */
#define STEADY_POINTS 2
#define STEADY_RUNS 3

/* The fewest runs from which an outlier, high or low, can be dropped. */
#define NOISY_RUNS 5

void walk_init(struct walk *walk, const struct graph *graph)
{
	memset(walk, 0, sizeof(*walk));
	walk->graph = graph;
	walk->point_of = xcalloc(graph->nr, sizeof(*walk->point_of));
	walk->bits = xcalloc(graph->nr, sizeof(*walk->bits));
}

void walk_release(struct walk *walk)
{
	for (size_t i = 0; i < walk->nr; i++)
		free(walk->point[i].value);
	free(walk->point);
	free(walk->point_of);
	free(walk->bits);
}

bool walk_add(struct walk *walk, size_t commit)
{
	if (walk->point_of[commit])
		return false;
	ARRAY_PUSH(walk->point, walk->nr, walk->alloc)->commit = commit;
	walk->point_of[commit] = (uint32_t)walk->nr;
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

const struct walk_point *walk_find(const struct walk *walk, size_t commit)
{
	if (commit == NO_COMMIT || !walk->point_of[commit])
		return NULL;
	return &walk->point[walk->point_of[commit] - 1];
}

static void take_value(struct walk *walk, struct walk_point *point,
		       double value)
{
	*ARRAY_PUSH(point->value, point->value_nr, point->value_alloc) = value;
	walk->linear |= value <= 0;
	walk->steady += point->value_nr == STEADY_RUNS;
	if (!walk->noisy && value != point->value[0]) {
		walk->noisy = true;
		walk->finished = 0;
	}
}

void walk_observe(struct walk *walk, size_t commit, enum verdict verdict,
		  double value)
{
	struct walk_point *point;

	if (!walk_find(walk, commit))
		return;
	point = &walk->point[walk->point_of[commit] - 1];
	if (!point->runs++ || point->verdict == VERDICT_SKIP ||
	    verdict == VERDICT_BAD)
		point->verdict = verdict;
	if (verdict != VERDICT_SKIP && isfinite(value))
		take_value(walk, point, value);
}

bool walk_wants(const struct walk *walk, size_t commit)
{
	const struct walk_point *point = walk_find(walk, commit);

	if (!point || !point->value_nr)
		return point && !point->runs;
	if (walk->noisy)
		return point->runs < NOISY_RUNS ||
		       point->runs < point->runs_wanted;
	return walk->steady < STEADY_POINTS && point->runs < STEADY_RUNS;
}

size_t walk_next(struct walk *walk, const struct plan_slot *slots, size_t nr)
{
	for (size_t i = walk->finished; i < walk->nr; i++) {
		size_t commit = walk->point[i].commit;

		if (!walk_wants(walk, commit))
			walk->finished += i == walk->finished;
		else if (!plan_slots_run(slots, nr, commit))
			return commit;
	}
	return NO_COMMIT;
}

double walk_value(const struct walk_point *point)
{
	struct estimate estimate = { .mean = NAN };

	if (point->value_nr)
		stats_estimate(&estimate, point->value, point->value_nr);
	return estimate.mean;
}
