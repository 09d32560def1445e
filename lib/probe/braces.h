#ifndef PROBE_BRACES_H
#define PROBE_BRACES_H

#include "base/strvec.h"

/* "{}" in the command form: the input of "reduce", or a version. */

/* Append `words`, with `value` for each "{}" unless it is NULL. */
void braces_push_words(struct strvec *args, const struct strvec *words,
		       const char *value);

/* The same for a version, which must not become code after "sh -c". */
void braces_push_version(struct strvec *args, const struct strvec *words,
			 const char *version);

/*
 * A copy of shell code in which each "{}" expands $BISECTX_VERSION, without
 * splitting it. The caller frees it.
 */
char *braces_in_shell_code(const char *code);

#endif /* PROBE_BRACES_H */
