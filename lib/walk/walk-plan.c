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

struct walk_point *walk_find(const struct walk *walk, size_t commit)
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
	struct walk_point *point = walk_find(walk, commit);

	if (!point)
		return;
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

/* Between which points of a walk something changes, beyond the noise. */

/* A difference of this many standard errors gets more runs. */
#define SUSPICIOUS 2.5

/*
 * A point's runs are consecutive, so one busy moment can slow them all. Even a
 * clear change is therefore measured again, and a doubtful one more often.
 */
#define RUNS_IF_CLEAR 10
#define RUNS_IF_DOUBTFUL 20

enum {
	REACHED = 1 << 0,
	COVERED = 1 << 1 /* an ancestor of a neighbour */
};

static bool is_judged(const struct walk_point *point)
{
	return point && (point->verdict == VERDICT_GOOD ||
			 point->verdict == VERDICT_BAD);
}

struct sweep {
	size_t open; /* commits that are reached, and not covered */
	size_t last;
};

static void reach_parents(struct walk *walk, struct sweep *sweep, size_t commit,
			  unsigned bits)
{
	const uint32_t *p;

	for_each_parent (p, walk->graph, commit) {
		sweep->open -= walk->bits[*p] == REACHED;
		walk->bits[*p] |= (unsigned char)bits;
		sweep->open += walk->bits[*p] == REACHED;
		if (*p > sweep->last)
			sweep->last = *p;
	}
}

/* Start `change` with the neighbours of `to`. */
static void find_neighbours(struct walk *walk, size_t to,
			    struct walk_change *change)
{
	struct sweep sweep = { 0, to };

	*change = (struct walk_change){ .to = to,
					.from = NO_COMMIT,
					.commits = 1 };
	reach_parents(walk, &sweep, to, REACHED);
	for (size_t c = to + 1; sweep.open; c++) {
		unsigned bits = walk->bits[c];

		sweep.open -= bits == REACHED;
		if (bits == REACHED && is_judged(walk_find(walk, c))) {
			*ARRAY_PUSH(change->neighbour, change->neighbour_nr,
				    change->neighbour_alloc) = c;
			bits |= COVERED;
		}
		change->commits += bits == REACHED &&
				   !(walk->graph->flags[c] & COMMIT_OUTSIDE);
		if (bits)
			reach_parents(walk, &sweep, c, bits);
	}
	memset(walk->bits + to, 0, sweep.last - to + 1);
}

/* Noise grows with the value, so use logarithms if all values are positive. */
static struct estimate level_of(const struct walk *walk,
				const struct walk_point *point)
{
	double *level = xcalloc(point->value_nr, sizeof(*level));
	struct estimate estimate;

	for (size_t i = 0; i < point->value_nr; i++)
		level[i] = walk->linear ? point->value[i] :
					  log(point->value[i]);
	stats_estimate(&estimate, level, point->value_nr);
	estimate.error = fmax(estimate.deviation, walk->noise.deviation) /
			 sqrt((double)estimate.nr);
	free(level);
	return estimate;
}

/* Whether the values differ beyond the usual noise, and beyond their own. */
static bool is_clear(const struct walk *walk, const struct walk_point *from,
		     const struct walk_point *to)
{
	const struct estimate old = level_of(walk, from),
			      new = level_of(walk, to);
	struct estimate change;

	stats_change(&change, &old, &new);
	if (walk->noise.runs > change.nr)
		change.nr = walk->noise.runs;
	return stats_is_change(&change);
}

/* Like is_clear(), but ignores the spread of the two points' own runs. */
static bool is_suspicious(const struct walk *walk,
			  const struct walk_point *from,
			  const struct walk_point *to)
{
	if (!from->value_nr || !to->value_nr)
		return false;
	return fabs(level_of(walk, to).mean - level_of(walk, from).mean) >
	       SUSPICIOUS * walk->noise.deviation *
		       sqrt(1 / (double)from->value_nr +
			    1 / (double)to->value_nr);
}

/* One point has too few runs to show the noise, so pool all points. */
static void estimate_noise(struct walk *walk)
{
	double *deviation = xcalloc(walk->nr, sizeof(*deviation));
	struct estimate usual = { .mean = 0 };
	size_t nr = 0;

	walk->noise.runs = 0;
	for (size_t i = 0; i < walk->nr; i++) {
		if (walk->point[i].value_nr < 2)
			continue;
		deviation[nr++] = level_of(walk, &walk->point[i]).deviation;
		walk->noise.runs += walk->point[i].value_nr - 1;
	}
	if (nr)
		stats_estimate(&usual, deviation, nr);
	walk->noise.deviation = usual.mean;
	free(deviation);
}

static void want_runs_if_suspicious(struct walk *walk, struct walk_point *from,
				    struct walk_point *to)
{
	size_t runs = RUNS_IF_CLEAR;

	if (!is_suspicious(walk, from, to))
		return;
	if (from->runs >= runs && to->runs >= runs && !is_clear(walk, from, to))
		runs = RUNS_IF_DOUBTFUL;
	if (from->runs_wanted < runs)
		from->runs_wanted = runs;
	if (to->runs_wanted < runs)
		to->runs_wanted = runs;
}

bool walk_review(struct walk *walk)
{
	if (!walk->noisy)
		return false;
	estimate_noise(walk);
	for (size_t i = 0; i < walk->nr; i++) {
		struct walk_change pair;

		find_neighbours(walk, walk->point[i].commit, &pair);
		for (size_t n = 0; n < pair.neighbour_nr; n++)
			want_runs_if_suspicious(
				walk, walk_find(walk, pair.neighbour[n]),
				&walk->point[i]);
		free(pair.neighbour);
	}
	walk->finished = 0;
	return walk_next(walk, NULL, 0) != NO_COMMIT;
}

/* The signed change as a share of the larger value; 0 if it is within noise. */
static double shift(const struct walk *walk, const struct walk_point *from,
		    const struct walk_point *to)
{
	double old = walk_value(from), new = walk_value(to);

	if (isnan(old) || isnan(new) || old == new ||
	    (walk->noisy && !is_suspicious(walk, from, to)))
		return 0;
	return (new - old) / fmax(fabs(old), fabs(new));
}

bool walk_change_at(struct walk *walk, size_t commit,
		    struct walk_change *change)
{
	const struct walk_point *point = walk_find(walk, commit);
	double least = 0;

	find_neighbours(walk, commit, change);
	if (!is_judged(point) || !change->neighbour_nr)
		return false;
	change->from = change->neighbour[0];
	for (size_t i = 0; i < change->neighbour_nr; i++) {
		const struct walk_point *from = walk_find(walk,
							  change->neighbour[i]);
		double by;

		if (from->verdict != point->verdict)
			continue;
		by = shift(walk, from, point);
		if (by == 0 || by * least < 0)
			return false;
		change->doubtful |= walk->noisy && !is_clear(walk, from, point);
		if (least == 0 || fabs(by) < fabs(least)) {
			least = by;
			change->from = from->commit;
		}
	}
	change->verdict = point->verdict;
	change->of_verdict = least == 0;
	change->size = fabs(least);
	return true;
}

int walk_change_compare(const struct walk_change *a,
			const struct walk_change *b)
{
	if (a->of_verdict != b->of_verdict)
		return a->of_verdict ? -1 : 1;
	if (a->size != b->size)
		return a->size > b->size ? -1 : 1;
	return (a->to < b->to) - (a->to > b->to);
}
