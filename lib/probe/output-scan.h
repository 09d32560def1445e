#ifndef PROBE_OUTPUT_SCAN_H
#define PROBE_OUTPUT_SCAN_H

#include "regex/pattern.h"

/*
 * What a command's output says, gathered in constant memory. It sees lines,
 * without colour codes, CRs and NULs; secrets are not masked. No I/O is done.
 */

/* A pattern to look out for, or NULL; and the first line that matched it. */
struct first_match {
	const struct pattern *pattern;
	char *line;
};

struct scan {
	/* The caller sets what it wants to know, after scan_init(). */
	struct first_match fail, pass;
	const struct pattern *value_pattern;
	bool seek_error;

	char *value; /* the first group of the last match */
	char *first_error; /* the first line that reads like a compiler's */
	struct strbuf recent; /* the end of the output */
};

/* Each stream of a command has its own unfinished line. */
struct scan_stream {
	struct strbuf line;
	enum {
		ESCAPE_NONE,
		ESCAPE_BEGUN,
		ESCAPE_CONTROL,
		ESCAPE_STRING
	} escape;
	bool heard; /* something legible came */
};

void scan_init(struct scan *scan);
void scan_release(struct scan *scan);
void scan_stream_init(struct scan_stream *stream);
void scan_stream_release(struct scan_stream *stream);

void scan_feed(struct scan *scan, struct scan_stream *stream, const char *data,
	       size_t len);

/* Look for matches in the unfinished line that its rest could not spoil. */
void scan_peek(struct scan *scan, struct scan_stream *stream);

/* Take the unfinished line for a whole one. */
void scan_finish(struct scan *scan, struct scan_stream *stream);

#endif /* PROBE_OUTPUT_SCAN_H */
