#ifndef REDUCE_LINE_CHANGES_H
#define REDUCE_LINE_CHANGES_H

#include "reduce/pieces.h"
#include "reduce/subset.h"

/*
 * What turns a good text into a bad one, a line at a time, so that neighbours
 * can be told apart. A line that keeps its key, as in "key = value", is one
 * change; any other is removed or added.
 */
struct line_change {
	uint32_t good, bad; /* the lines that it is at, from 0 */
	bool removes, adds;
};

/* Set `good` and `bad`, which are borrowed lines, and leave the rest zero. */
struct line_changes {
	const struct pieces *good, *bad;
	struct line_change *change;
	size_t nr, alloc;
	size_t good_at, bad_at; /* how far they have been compared */
};

/*
 * Compare on, up to these lines. Stop at each end of a diff's hunks, and last
 * at the ends of the texts; the stops only help to line them up.
 */
void line_changes_compare(struct line_changes *difference, size_t good_end,
			  size_t bad_end);

/* Append the good text with the changes of `set` made. */
void line_changes_apply(const struct line_changes *difference,
			const struct subset *set, struct strbuf *out);

void line_changes_release(struct line_changes *difference);

#endif /* REDUCE_LINE_CHANGES_H */
