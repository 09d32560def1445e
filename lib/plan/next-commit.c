#include "base/compat.h"
#include "plan/next-commit.h"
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

	/* From `range->bad` on; NULL if there are none. */
	struct bounds *bounds;

	struct gap *gap;
	size_t gap_nr, gap_alloc;
};

static struct bounds *bounds_at(const struct picker *picker, size_t commit)
{
	return &picker->bounds[commit - picker->range->bad];
}

static bool is_candidate(const struct range *range, size_t commit)
{
	return range_has(range, commit, RANGE_CANDIDATE);
}

static bool is_skip(const struct range *range, size_t commit)
{
	return commit != range->bad && range->status[commit] == COMMIT_IS_SKIP;
}

/* Whether the commit counts in the size of its gap. */
static bool weighs(const struct range *range, size_t commit)
{
	return is_candidate(range, commit) &&
	       (!(range->graph->flags[commit] & range->later) ||
		!range->open_on_paths || commit == range->bad);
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
	       !(picker->bounds &&
		 bounds_at(picker, commit)->newer_probe == commit + 1);
}

static void keep_larger(uint32_t *kept, uint32_t other)
{
	if (other > *kept)
		*kept = other;
}

static void find_newer_bounds(struct picker *picker)
{
	const struct range *range = picker->range;
	const uint32_t *p;

	for (size_t c = range->bad; c < range->end; c++) {
		struct bounds *own = bounds_at(picker, c);

		if (!is_candidate(range, c))
			continue;
		if (is_skip(range, c))
			own->newer_skip = (uint32_t)c + 1;
		for_each_parent (p, range->graph, c) {
			if (!is_candidate(range, *p))
				continue;
			keep_larger(&bounds_at(picker, *p)->newer_skip,
				    own->newer_skip);
			keep_larger(&bounds_at(picker, *p)->newer_probe,
				    own->newer_probe);
		}
	}
}

static void find_older_bounds(struct picker *picker)
{
	const struct range *range = picker->range;
	const uint32_t *p;

	for (size_t c = range->end; c-- > range->bad;) {
		uint32_t *own = &bounds_at(picker, c)->older_skip;

		for_each_parent (p, range->graph, c) {
			uint32_t skip;

			if (!is_candidate(range, *p))
				continue;
			skip = is_skip(range, *p) ?
				       *p + 1 :
				       bounds_at(picker, *p)->older_skip;
			if (skip && (!*own || skip < *own))
				*own = skip;
		}
	}
}

static void find_bounds(struct picker *picker, const struct slot_usage *slots)
{
	const struct range *range = picker->range;
	bool any = range->skipped;

	for (size_t i = 0; i < slots->nr; i++)
		any |= slots->slot[i].busy;
	if (!any)
		return;
	picker->bounds = xcalloc(range->end - range->bad,
				 sizeof(struct bounds));
	for (size_t i = 0; i < slots->nr; i++) {
		size_t c = slots->slot[i].commit;

		if (slots->slot[i].busy && c != NO_COMMIT && c != range->bad &&
		    is_candidate(range, c))
			bounds_at(picker, c)->newer_probe = (uint32_t)c + 1;
	}
	find_newer_bounds(picker);
	if (range->skipped)
		find_older_bounds(picker);
}

static bool is_inner(const struct bounds *bounds)
{
	return bounds->newer_skip && bounds->older_skip;
}

/* Unless a gap lies between two skips, only which side has a skip matters. */
static bool in_gap(const struct picker *picker, const struct gap *gap,
		   size_t commit)
{
	const struct bounds *a = &gap->bounds, *b;

	if (!picker->bounds)
		return true;
	b = bounds_at(picker, commit);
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
	if (picker->bounds)
		gap->bounds = *bounds_at(picker, commit);
	return gap;
}

static void measure_gaps(struct picker *picker)
{
	const struct range *range = picker->range;

	for (size_t c = range->bad; c < range->end; c++) {
		struct gap *gap;

		if (!weighs(range, c))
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
static struct gap *widest_gap(const struct picker *picker)
{
	struct gap *best = NULL;

	for (size_t i = 0; i < picker->gap_nr; i++) {
		struct gap *gap = &picker->gap[i];

		if (gap->probes >= gap->open)
			continue;
		if (best && is_inner(&best->bounds) != is_inner(&gap->bounds)) {
			if (is_inner(&best->bounds))
				best = gap;
		} else if (!best || piece_size(gap) > piece_size(best)) {
			best = gap;
		}
	}
	return best;
}

/* Share out the spare slots, and return the gap that gets the first. */
static const struct gap *share_probes(struct picker *picker, size_t spare)
{
	const struct gap *first = widest_gap(picker);
	struct gap *gap;

	while (spare-- && (gap = widest_gap(picker)))
		gap->probes++;
	return first;
}

struct choice {
	size_t commit;
	double error;
};

static void consider(struct choice *choice, size_t commit, double error)
{
	if (choice->commit == NO_COMMIT || error < choice->error) {
		choice->commit = commit;
		choice->error = error;
	}
}

/* Whether a prebuilt commit gives more information per second than the best. */
static bool prebuilt_is_better(double cheap_share, double best_share,
			       const struct costs *costs)
{
	double build = fmax(costs->build, CHEAPEST_BUILD_SECONDS);

	return stats_entropy(cheap_share) * (build + costs->run) >=
	       stats_entropy(best_share) * (costs->fetch + costs->run);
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

static size_t split_gap(const struct picker *picker, const struct gap *gap,
			const struct ancestor_counts *ancestors,
			const struct costs *costs)
{
	const struct range *range = picker->range;
	double *below = xcalloc(range->end, sizeof(*below));
	size_t pieces_below = (gap->probes + 1) / 2;
	double *beside, span = 2 * piece_size(gap);
	double aim = piece_size(gap) * (double)pieces_below;
	struct choice best = { NO_COMMIT, 0 }, cheap = { NO_COMMIT, 0 };

	for (size_t c = range->bad; c < range->end; c++)
		below[c] = weighs(range, c) && in_gap(picker, gap, c) ?
				   weight_of(picker, c) :
				   0;
	beside = weights_beside(picker, below);
	ancestor_counts_sum(ancestors, below, range->bad, range->end);
	for (size_t c = range->bad; c < range->end; c++) {
		double off = (below[c] - aim) / span;
		double error = off * off - BESIDE_HEAVY * beside[c] / span;

		if (!weighs(range, c) || !is_open(picker, c) ||
		    !in_gap(picker, gap, c))
			continue;
		consider(&best, c, error);
		if (range->graph->flags[c] & COMMIT_PREBUILT)
			consider(&cheap, c, error);
	}
	if (cheap.commit != NO_COMMIT &&
	    prebuilt_is_better(below[cheap.commit] / (gap->size + 1),
			       below[best.commit] / (gap->size + 1), costs))
		best = cheap;
	free(below);
	free(beside);
	return best.commit;
}

size_t choose_next_commit(const struct range *range,
			  const struct ancestor_counts *ancestors,
			  const struct slot_usage *slots,
			  const struct costs *costs)
{
	struct picker picker = { .range = range };
	const struct gap *gap;
	size_t commit = NO_COMMIT;

	if (range->graph->weight && !is_far_behind(range, slots))
		picker.weight = range->graph->weight;
	find_bounds(&picker, slots);
	measure_gaps(&picker);
	gap = share_probes(&picker, slots->spare);
	if (gap)
		commit = split_gap(&picker, gap, ancestors, costs);
	free(picker.bounds);
	free(picker.gap);
	return commit;
}
