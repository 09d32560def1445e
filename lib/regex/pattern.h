#ifndef REGEX_PATTERN_H
#define REGEX_PATTERN_H

/* A POSIX extended expression over bytes, with \d, \s and \w on every libc. */
struct pattern;

/* Returns NULL, with the cause appended to `why`, if it is malformed. */
struct pattern *pattern_compile(const char *text, struct strbuf *why);
void pattern_free(struct pattern *pattern);

/* How many parenthesised groups it has. */
size_t pattern_groups(const struct pattern *pattern);

#define PATTERN_SPANS 10

/* The offsets of a match or a group. A group that took no part is empty. */
struct pattern_span {
	size_t start, end;
};

/*
 * List the matches in `line`, which has no newline and no NUL, as sed would
 * replace them, and return their number. The caller frees the list. The time is
 * linear in the line's length.
 */
size_t pattern_find_all(const struct pattern *pattern, const char *line,
			size_t len, struct pattern_span **matches);

/* Given a match in `spans[0]`, put its groups in the rest of PATTERN_SPANS. */
void pattern_find_groups(const struct pattern *pattern, const char *line,
			 size_t len, struct pattern_span *spans);

/* Both of those, for the first match. Returns whether there is one. */
bool pattern_match(const struct pattern *pattern, const char *line, size_t len,
		   struct pattern_span *spans);

/*
 * Find the first line that matches among the lines of `text`, whose only NUL is
 * at `len`, and tell its extent without the newline. On bulk output this is
 * much faster than pattern_match() on each line. Newlines separate the lines,
 * so an empty one follows a newline at the end.
 */
bool pattern_find_line(const struct pattern *pattern, const char *text,
		       size_t len, struct pattern_span *line);

#endif /* REGEX_PATTERN_H */
