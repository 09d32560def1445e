#ifndef PROBE_OUTPUT_SCAN_H
#define PROBE_OUTPUT_SCAN_H

#include "judge/failure-lines.h"
#include "regex/pattern.h"
#include "runner/reader.h"

/*
 * Search a command's output for patterns, values and errors, in constant
 * memory. Lines are scanned without colour codes, CRs and NULs; secrets are not
 * masked. No I/O is done.
 */

/* A pattern to search for, or NULL, and the first line that matched it. */
struct first_match {
	const struct pattern *pattern;
	char *line;
};

struct scan {
	/* The caller sets what to search for, after scan_init(). */
	struct first_match fail, pass, error;
	const struct pattern *value_pattern;
	struct reader *tests; /* owned by the scan, or NULL */

	char *value; /* the first group of the last match */
	char *unit; /* the word after that, if it may be a unit */
	struct failure_lines failure_lines; /* only with `tests` */
	struct strbuf recent; /* the end of the output */
};

/* Each stream of a command has its own unfinished `line`; zero the rest. */
struct scan_stream {
	struct strbuf line;
	enum {
		ESCAPE_NONE,
		ESCAPE_BEGUN,
		ESCAPE_CONTROL,
		ESCAPE_STRING
	} escape;
	bool has_text; /* a visible character has arrived */
};

void scan_init(struct scan *scan);
void scan_release(struct scan *scan);

/* Have `error` find the first line that is like a compiler's error. */
void scan_seek_error(struct scan *scan);

void scan_feed(struct scan *scan, struct scan_stream *stream, const char *data,
	       size_t len);

/* Search the unfinished line for matches that hold however it continues. */
void scan_peek(struct scan *scan, struct scan_stream *stream);

/* Scan the unfinished line as if a newline had ended it. */
void scan_finish(struct scan *scan, struct scan_stream *stream);

#endif /* PROBE_OUTPUT_SCAN_H */
