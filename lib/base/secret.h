#ifndef BASE_SECRET_H
#define BASE_SECRET_H

#include "base/strvec.h"

/* Values that we must never write to a file. A zeroed struct is empty. */
struct secrets {
	struct strvec values;
	bool starts[256]; /* by byte: whether a value begins with it */
};

/* Add a value. If it has several lines, each line is also masked by itself. */
void secrets_add(struct secrets *secrets, const char *value);
void secrets_release(struct secrets *secrets);

/*
 * Move the bytes of `pending` to `out`, replacing each secret with "***", and
 * return the number replaced. Unless this is the `last` call for a stream,
 * trailing bytes that may start a secret stay in `pending`.
 */
size_t secrets_filter(const struct secrets *secrets, struct strbuf *pending,
		      bool last, struct strbuf *out);

/* Mask an allocated string, which may be NULL, and replace it. */
void secrets_mask(const struct secrets *secrets, char **text);

/* What follows is for text that is published, and errs towards masking. */

/* Append the names of our variables that look like those of secrets. */
void secrets_list_variables(struct strvec *names);

/* Add the value of each "NAME=value" in `text` that has such a name. */
void secrets_add_assigned(struct secrets *secrets, const char *text);

/* Replace each path of the home directory with `name`. True if it had one. */
bool secrets_mask_home(char **text, const char *name);

/* secrets_mask(), but also of parts of a secret, and of the home directory. */
void secrets_mask_for_public(const struct secrets *secrets, char **text);

#endif /* BASE_SECRET_H */
