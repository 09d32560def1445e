#ifndef PROBE_SUBSTITUTE_H
#define PROBE_SUBSTITUTE_H

#include "regex/pattern.h"

/* The text substitution of a "replace" step. */
struct substitution {
	const char *old; /* literal text; not used if there is a `regex` */
	const struct pattern *regex; /* matched on each line */
	const char *new_text; /* with a `regex`, "\1" is a group, "\\" a "\" */
	uint64_t most; /* 0 for all */
};

/* Append `text` with the changes to `out`, and return how many there were. */
uint64_t substitute(const struct substitution *how, const struct strbuf *text,
		    struct strbuf *out);

#endif /* PROBE_SUBSTITUTE_H */
