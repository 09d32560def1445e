#include "base/compat.h"
#include "plan/range.h"

/* After this many misses, assume that the whole stretch is untestable. */
#define MAX_MISSES 7

/* After so many skips, a history with a root of its own is taken for another
 * project's. */
#define FOREIGN_SKIPS 2

void range_init(struct range *range, const struct graph *graph,
		bool ancestry_path)
{
	memset(range, 0, sizeof(*range));
	range->graph = graph;
	range->ancestry_path = ancestry_path;
	range->status = xcalloc(graph->nr, 1);
	range->bits = xcalloc(graph->nr, 1);
	range->changed = true;
	range->later = COMMIT_OFF_PATHS;
	for (size_t c = 0; c < graph->nr; c++) {
		range->has_root |= !graph_parent_nr(graph, c) &&
				   !(graph->flags[c] & COMMIT_OUTSIDE);
		if (graph->flags[c] & COMMIT_UNTAGGED)
			range->later = COMMIT_UNTAGGED;
		if (graph->flags[c] & COMMIT_USER_SKIP)
			range->status[c] = COMMIT_IS_SKIP;
	}
}

void range_release(struct range *range)
{
	free(range->status);
	free(range->bits);
	free(range->parent);
}

bool range_is_between_skips(const struct range *range, size_t commit)
{
	return range_has(range, commit, RANGE_UNDER_SKIP) &&
	       range_has(range, commit, RANGE_OVER_SKIP);
}

void range_set(struct range *range, size_t commit, enum commit_status status)
{
	if (range->graph->flags[commit] & COMMIT_USER_SKIP)
		status = COMMIT_IS_SKIP;
	if (range->status[commit] == status)
		return;
	if (!status)
		range->misses = 0;
	else if (range_is_between_skips(range, commit))
		range->misses = status == COMMIT_IS_SKIP ? range->misses + 1 :
							   0;
	range->streak = status == COMMIT_IS_SKIP ? range->streak + 1 : 0;
	range->status[commit] = (unsigned char)status;
	range->changed = true;
}

/* If nothing can be tested there, the merge that brings it in stands for it. */
static void leave_foreign_history(struct range *range)
{
	const struct graph *graph = range->graph;
	size_t nr = 0, skips = 0, verdicts = 0;

	for (size_t c = 0; c < graph->nr; c++) {
		if (graph->flags[c] & COMMIT_OUTSIDE)
			range->bits[c] |= RANGE_SCRATCH;
	}
	graph_spread_up(graph, range->bits, RANGE_SCRATCH);
	for (size_t c = 0; c < graph->nr; c++) {
		if (range_has(range, c, RANGE_SCRATCH))
			continue;
		nr++;
		skips += range->status[c] == COMMIT_IS_SKIP;
		verdicts += range->status[c] &&
			    range->status[c] != COMMIT_IS_SKIP;
	}
	for (size_t c = 1;
	     !verdicts && (skips >= FOREIGN_SKIPS || skips == nr) &&
	     c < graph->nr;
	     c++) {
		if (!range_has(range, c, RANGE_SCRATCH))
			range->bits[c] &= (unsigned char)~RANGE_ON_PATH;
	}
	graph_clear_bits(graph, range->bits, RANGE_SCRATCH);
}

/* Start with all commits, or with those that descend from the good ends. */
static void mark_path(struct range *range)
{
	const struct graph *graph = range->graph;
	bool narrow = range->ancestry_path;

	memset(range->bits, 0, graph->nr);
	for (size_t c = 0; c < graph->nr; c++) {
		if (graph->flags[c] & COMMIT_ANCHOR) {
			range->bits[c] = RANGE_ON_PATH;
		} else if ((graph->flags[c] & COMMIT_OUTSIDE) &&
			   range->status[c] == COMMIT_IS_BAD) {
			range->bits[c] = RANGE_OLDER_BUG;
			narrow = true;
		}
	}
	if (narrow)
		graph_spread_up(graph, range->bits, RANGE_ON_PATH);
	if (!range_has(range, BAD_END, RANGE_ON_PATH))
		memset(range->bits, RANGE_ON_PATH, graph->nr);
	if (range->has_root)
		leave_foreign_history(range);
}

static bool stands_on_path(const struct range *range, size_t commit,
			   enum commit_status status)
{
	return range->status[commit] == status &&
	       range_has(range, commit, RANGE_ON_PATH) &&
	       !(range->graph->flags[commit] & COMMIT_OUTSIDE);
}

/* Set RANGE_CLEARED and `bad`. Returns the oldest bad commit that is cleared.
 */
static size_t clear_ancestors(struct range *range)
{
	range->bad = BAD_END;
	for (size_t c = 1; c < range->graph->nr; c++) {
		if (!range->status[c])
			continue;
		if (stands_on_path(range, c, COMMIT_IS_GOOD))
			range->bits[c] |= RANGE_CLEARED;
		else if (stands_on_path(range, c, COMMIT_IS_BAD))
			range->bad = c;
	}
	graph_spread_down(range->graph, range->bits, RANGE_CLEARED);
	for (size_t c = range->bad; c; c--) {
		if (stands_on_path(range, c, COMMIT_IS_BAD) &&
		    range_has(range, c, RANGE_CLEARED))
			return c;
	}
	return NO_COMMIT;
}

/* The bug in `bad` was fixed later: search only after the good commits. */
static void leave_older_bug(struct range *range, size_t bad)
{
	const struct graph *graph = range->graph;

	range->bits[bad] |= RANGE_OLDER_BUG | RANGE_SCRATCH;
	graph_spread_up(graph, range->bits, RANGE_SCRATCH);
	graph_clear_bits(graph, range->bits, RANGE_ON_PATH | RANGE_CLEARED);
	for (size_t c = 1; c < bad; c++) {
		if (range_has(range, c, RANGE_SCRATCH) &&
		    range->status[c] == COMMIT_IS_GOOD)
			range->bits[c] |= RANGE_ON_PATH;
	}
	graph_spread_up(graph, range->bits, RANGE_ON_PATH);
	graph_clear_bits(graph, range->bits, RANGE_SCRATCH);
}

static void offer_parent(struct range *range, size_t child, size_t parent)
{
	if (!range_has(range, parent, RANGE_ON_PATH))
		return;
	if (child == range->bad)
		*ARRAY_PUSH(range->parent, range->parent_nr,
			    range->parent_alloc) = parent;
	if (range_has(range, parent, RANGE_CLEARED) ||
	    (range->graph->flags[parent] & COMMIT_OUTSIDE)) {
		if (parent < range->good)
			range->good = parent;
		return;
	}
	range->bits[parent] |= RANGE_CANDIDATE;
	if (parent >= range->end)
		range->end = parent + 1;
}

static void mark_candidates(struct range *range)
{
	const uint32_t *p;

	range->bits[range->bad] |= RANGE_CANDIDATE;
	range->end = range->bad + 1;
	range->good = NO_COMMIT;
	range->left = range->skipped = range->parent_nr = 0;
	for (size_t c = range->bad; c < range->end; c++) {
		if (!range_has(range, c, RANGE_CANDIDATE))
			continue;
		range->left++;
		range->skipped += c != range->bad &&
				  range->status[c] == COMMIT_IS_SKIP;
		for_each_parent (p, range->graph, c)
			offer_parent(range, c, *p);
	}
}

static bool passes_on(const struct range *range, size_t commit, unsigned bit)
{
	return commit != range->bad &&
	       range_has(range, commit, RANGE_CANDIDATE) &&
	       (range_has(range, commit, bit) ||
		range->status[commit] == COMMIT_IS_SKIP);
}

static void mark_skips(struct range *range)
{
	const uint32_t *p;

	for (size_t c = range->bad; c < range->end; c++) {
		if (!passes_on(range, c, RANGE_UNDER_SKIP))
			continue;
		for_each_parent (p, range->graph, c)
			range->bits[*p] |= RANGE_UNDER_SKIP;
	}
	for (size_t c = range->end; c-- > range->bad;) {
		for_each_parent (p, range->graph, c) {
			if (passes_on(range, *p, RANGE_OVER_SKIP))
				range->bits[c] |= RANGE_OVER_SKIP;
		}
	}
}

/*
 * Branches that fail side by side are not between skips. Once there have been
 * more skips in a row than any line takes, only first parents are probed.
 */
static void mark_main_line(struct range *range)
{
	const struct graph *graph = range->graph;

	range->only_main_line = (double)range->streak >
				MAX_MISSES + 2 * log2((double)range->left);
	for (size_t c = range->bad;
	     range->only_main_line && graph_parent_nr(graph, c);
	     c = graph->parent[graph->start[c]])
		range->bits[c] |= RANGE_MAIN_LINE;
}

bool range_is_searched(const struct range *range, size_t commit)
{
	return range_has(range, commit, RANGE_CANDIDATE) &&
	       (!(range->graph->flags[commit] & range->later) ||
		!range->open_on_paths || commit == range->bad);
}

bool range_is_open(const struct range *range, size_t commit)
{
	return range_has(range, commit, RANGE_CANDIDATE) &&
	       commit != range->bad && !range->status[commit] &&
	       (!range->only_main_line ||
		range_has(range, commit, RANGE_MAIN_LINE)) &&
	       (range->misses < MAX_MISSES ||
		!range_is_between_skips(range, commit));
}

void range_count_open(struct range *range)
{
	range->open = range->open_on_paths = 0;
	for (size_t c = range->bad; c < range->end; c++) {
		if (!range_is_open(range, c))
			continue;
		range->open++;
		range->open_on_paths += !(range->graph->flags[c] &
					  range->later);
	}
}

void range_update(struct range *range)
{
	if (!range->changed)
		return;
	range->changed = false;
	mark_path(range);
	for (size_t older; (older = clear_ancestors(range)) != NO_COMMIT;)
		leave_older_bug(range, older);
	mark_candidates(range);
	if (range->skipped)
		mark_skips(range);
	mark_main_line(range);
	range_count_open(range);
}
