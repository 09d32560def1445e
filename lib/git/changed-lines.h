#ifndef GIT_CHANGED_LINES_H
#define GIT_CHANGED_LINES_H

#include "git/change.h"

/* The lines that differ between two commits. A zeroed struct is empty. */
struct changed_lines {
	struct changes files; /* a rename is a deletion and an addition */

	/* Lines that stand together, each with its newline. */
	struct changed_block {
		size_t file;
		struct strbuf removed, added;
	} * block;
	size_t nr, alloc;
};

/* Returns 0, or -1 after an error message. Release it either way. */
int changed_lines_read(struct changed_lines *lines, struct repo *repo,
		       const struct oid *from, const struct oid *to);
void changed_lines_release(struct changed_lines *lines);

#endif /* GIT_CHANGED_LINES_H */
