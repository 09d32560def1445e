#ifndef REDUCE_LINE_CHANGES_H
#define REDUCE_LINE_CHANGES_H

#include "reduce/pieces.h"
#include "reduce/subset.h"

/*
 * The differences between a good text and a bad one, split by line so that
 * adjacent changes can be tested separately. A line that keeps its key, as in
 * "key = value", is one change; any other line is a removal or an addition.
 */
struct line_change {
	uint32_t good, bad; /* its line in each text, from 0 */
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
 * Continue the comparison up to these lines. Call it for the start and the end
 * of each hunk of a diff, which keeps the texts aligned, and last for the ends
 * of the texts.
 */
void line_changes_compare(struct line_changes *changes, size_t good_end,
			  size_t bad_end);

/* Append the good text with the changes of `set` made. */
void line_changes_apply(const struct line_changes *changes,
			const struct subset *set, struct strbuf *out);

void line_changes_release(struct line_changes *changes);

#endif /* REDUCE_LINE_CHANGES_H */
