#ifndef BASE_NEEDLES_H
#define BASE_NEEDLES_H

#include "base/strvec.h"

/*
 * Search for many short texts in one pass, which costs less than two of
 * strstr(). A zeroed struct is empty; it is large, and meant to be static.
 */
struct needles {
	bool ignores_case;
	struct strvec texts;
	bool is_near[UINT16_MAX + 1]; /* by a hash of three bytes */
};

/* `needle` has at least three bytes. */
void needles_add(struct needles *needles, const char *needle);

/* Where the first of them starts, or NULL. At `end` is a newline or a NUL. */
const char *needles_find(const struct needles *needles, const char *text,
			 const char *end);

#endif /* BASE_NEEDLES_H */
