#include "base/compat.h"
#include "plan/plan-internal.h"
#include "plan/stats.h"

/*
 * A build that seems quicker than this is still worth avoiding: such timings
 * are mostly noise, and the next build may have more to do.
 */
#define CHEAPEST_BUILD_SECONDS 1.0

/*
 * A heavy commit takes a probe on each side of it to single out, so a split
 * beside one is worth some imbalance. With this factor, real histories take
 * within 0.05 probes of the best order that there is.
 */
#define BESIDE_HEAVY 0.1

/* A search that is this many probes behind plain halving drops its weights. */
#define MOST_BEHIND 3

/*
 * Skips and running probes cut the candidates into gaps. A gap is identified by
 * the nearest of them, each stored as a commit's number plus one, or 0 for
 * none. The commit at the newer end of a gap belongs to it.
 */
struct bounds {
	uint32_t newer_skip, older_skip, newer_probe;
};

struct gap {
	struct bounds bounds;
	double size; /* the weight of its commits */
	size_t open;
	size_t probes; /* how many of the new probes go here */
};

struct picker {
	const struct range *range;
	const double *weight; /* or NULL to count the commits */

	struct bounds *bounds; /* by commit */
	struct gap *gap;
	size_t gap_nr, gap_alloc;
};

static bool is_candidate(const struct range *range, size_t commit)
{
	return range_has(range, commit, RANGE_CANDIDATE);
}

static bool is_skip(const struct range *range, size_t commit)
{
	return commit != range->bad && range->status[commit] == COMMIT_IS_SKIP;
}

static double weight_of(const struct picker *picker, size_t commit)
{
	return picker->weight ? picker->weight[commit] : 1;
}

/* With several probes at once, their number says little of the time taken. */
static bool is_far_behind(const struct range *range,
			  const struct slot_usage *slots)
{
	double expected = 0;
	int probes = 0;

	if (slots->busy + slots->spare > 1)
		return false;
	for (size_t c = 0; c < range->graph->nr; c++) {
		if (range->graph->flags[c] & COMMIT_OUTSIDE)
			continue;
		expected++;
		probes += c != BAD_END && (range->status[c] == COMMIT_IS_GOOD ||
					   range->status[c] == COMMIT_IS_BAD);
	}
	return (double)range->left > ldexp(expected, MOST_BEHIND - probes);
}

static bool is_open(const struct picker *picker, size_t commit)
{
	return range_is_open(picker->range, commit) &&
	       picker->bounds[commit].newer_probe != commit + 1;
}

static void keep_larger(uint32_t *kept, uint32_t other)
{
	if (other > *kept)
		*kept = other;
}

static void find_bounds(const struct range *range,
			const struct slot_usage *slots, struct bounds *bounds)
{
	const uint32_t *p;

	for (size_t i = 0; i < slots->nr; i++) {
		size_t c = slots->slot[i].commit;

		if (slots->slot[i].busy && c != NO_COMMIT && c != range->bad &&
		    is_candidate(range, c))
			bounds[c].newer_probe = (uint32_t)c + 1;
	}
	for (size_t c = range->bad; c < range->end; c++) {
		struct bounds *own = &bounds[c];

		if (!is_candidate(range, c))
			continue;
		if (is_skip(range, c))
			own->newer_skip = (uint32_t)c + 1;
		for_each_parent (p, range->graph, c) {
			if (!is_candidate(range, *p))
				continue;
			keep_larger(&bounds[*p].newer_skip, own->newer_skip);
			keep_larger(&bounds[*p].newer_probe, own->newer_probe);
		}
	}
	for (size_t c = range->end; range->skipped && c-- > range->bad;) {
		uint32_t *own = &bounds[c].older_skip, skip;

		for_each_parent (p, range->graph, c) {
			if (!is_candidate(range, *p))
				continue;
			skip = is_skip(range, *p) ? *p + 1 :
						    bounds[*p].older_skip;
			if (skip && (!*own || skip < *own))
				*own = skip;
		}
	}
}

static bool is_inner(const struct bounds *bounds)
{
	return bounds->newer_skip && bounds->older_skip;
}

/* Unless a gap lies between two skips, only which side has a skip matters. */
static bool in_gap(const struct picker *picker, const struct gap *gap,
		   size_t commit)
{
	const struct bounds *a = &gap->bounds, *b = &picker->bounds[commit];
	if (a->newer_probe != b->newer_probe)
		return false;
	if (is_inner(a))
		return a->newer_skip == b->newer_skip &&
		       a->older_skip == b->older_skip;
	return !a->newer_skip == !b->newer_skip &&
	       !a->older_skip == !b->older_skip;
}

static struct gap *gap_of(struct picker *picker, size_t commit)
{
	struct gap *gap;

	for (size_t i = picker->gap_nr; i--;) {
		if (in_gap(picker, &picker->gap[i], commit))
			return &picker->gap[i];
	}
	gap = ARRAY_PUSH(picker->gap, picker->gap_nr, picker->gap_alloc);
	gap->bounds = picker->bounds[commit];
	return gap;
}

static void measure_gaps(struct picker *picker)
{
	const struct range *range = picker->range;

	for (size_t c = range->bad; c < range->end; c++) {
		struct gap *gap;

		if (!range_is_searched(range, c))
			continue;
		/* Do not make an empty gap for each of many skips in a row. */
		if (is_skip(range, c) && range_has(range, c, RANGE_OVER_SKIP))
			continue;
		gap = gap_of(picker, c);
		gap->size += weight_of(picker, c);
		gap->open += is_open(picker, c);
	}
}

static double piece_size(const struct gap *gap)
{
	return gap->size / (double)(gap->probes + 1);
}

/* A commit between two skips is likely to be one too, so those come last. */
static struct gap *widest_gap(const struct picker *picker, bool is_between)
{
	struct gap *best = NULL;

	for (size_t i = 0; i < picker->gap_nr; i++) {
		struct gap *gap = &picker->gap[i];

		if (gap->probes < gap->open &&
		    is_inner(&gap->bounds) == is_between &&
		    (!best || piece_size(gap) > piece_size(best)))
			best = gap;
	}
	return best || is_between ? best : widest_gap(picker, true);
}

/* Whether a prebuilt commit gives more information per second than the best. */
static bool prebuilt_is_better(double cheap_share, double best_share,
			       struct costs costs)
{
	double build = fmax(costs.build, CHEAPEST_BUILD_SECONDS);

	return stats_entropy(cheap_share) * (build + costs.run) >=
	       stats_entropy(best_share) * (costs.fetch + costs.run);
}

/* For each commit: its weight in the gap, plus that of its heaviest child. */
static double *weights_beside(const struct picker *picker, const double *weight)
{
	const struct range *range = picker->range;
	double *beside = xcalloc(range->end, sizeof(*beside));
	const uint32_t *p;

	for (size_t c = range->bad; picker->weight && c < range->end; c++) {
		beside[c] += weight[c];
		for_each_parent (p, range->graph, c) {
			if (*p < range->end)
				beside[*p] = fmax(beside[*p], weight[c]);
		}
	}
	return beside;
}

static size_t split_gap(const struct plan *plan, const struct picker *picker,
			const struct gap *gap)
{
	const struct range *range = picker->range;
	double *below = xcalloc(range->end, sizeof(*below));
	size_t pieces_below = (gap->probes + 1) / 2;
	size_t best = NO_COMMIT, cheap = NO_COMMIT;
	double *error, span = 2 * piece_size(gap);
	double aim = piece_size(gap) * (double)pieces_below;

	for (size_t c = range->bad; c < range->end; c++) {
		if (range_is_searched(range, c) && in_gap(picker, gap, c))
			below[c] = weight_of(picker, c);
	}
	error = weights_beside(picker, below);
	ancestor_counts_sum(&plan->ancestors, below, range->bad, range->end);
	for (size_t c = range->bad; c < range->end; c++) {
		double off = (below[c] - aim) / span;

		if (!range_is_searched(range, c) || !is_open(picker, c) ||
		    !in_gap(picker, gap, c))
			continue;
		error[c] = off * off - BESIDE_HEAVY * error[c] / span;
		if (best == NO_COMMIT || error[c] < error[best])
			best = c;
		if (plan_flagged(plan, c, COMMIT_PREBUILT) &&
		    (cheap == NO_COMMIT || error[c] < error[cheap]))
			cheap = c;
	}
	if (cheap != NO_COMMIT &&
	    prebuilt_is_better(below[cheap] / (gap->size + 1),
			       below[best] / (gap->size + 1), plan_costs(plan)))
		best = cheap;
	free(below);
	free(error);
	return best;
}

struct need choose_next_commit(struct plan *plan,
			       const struct slot_usage *slots)
{
	const struct range *range = &plan->range;
	struct picker picker = { .range = range };
	struct need need = { NO_COMMIT, PURPOSE_SEARCH };
	struct gap *first, *gap;

	if (range->graph->weight && !is_far_behind(range, slots))
		picker.weight = range->graph->weight;
	picker.bounds = xcalloc(range->end, sizeof(*picker.bounds));
	if (range->skipped || slots->busy)
		find_bounds(range, slots, picker.bounds);
	measure_gaps(&picker);

	/* Share out the spare slots, and split the gap that gets the first. */
	first = gap = widest_gap(&picker, false);
	for (size_t i = 0; gap && i < slots->spare; i++) {
		gap->probes++;
		gap = widest_gap(&picker, false);
	}
	if (first)
		need.commit = split_gap(plan, &picker, first);
	free(picker.bounds);
	free(picker.gap);
	return need;
}
