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
 * Find the first match in `line` at or after offset `from`. The line has no
 * newline and no NUL. Unless `spans` is NULL, its
 * PATTERN_SPANS entries get the whole match, and then the groups.
 */
bool pattern_match(const struct pattern *pattern, const char *line, size_t len,
		   size_t from, struct pattern_span *spans);

/* For many matches in one line, in a time that is linear in its length. */
struct pattern_matches {
	const struct pattern *pattern;
	const char *line;
	size_t len;
	uint32_t *ends; /* NULL if nothing matches */
};

/* The line has no newline and no NUL, and must outlive `matches`. */
void pattern_matches_init(struct pattern_matches *matches,
			  const struct pattern *pattern, const char *line,
			  size_t len);
void pattern_matches_release(struct pattern_matches *matches);

/* Find the first match at or after offset `from`. */
bool pattern_matches_find(const struct pattern_matches *matches, size_t from,
			  struct pattern_span *match);

/* Given a match in `spans[0]`, put its groups in the rest of PATTERN_SPANS. */
void pattern_matches_groups(const struct pattern_matches *matches,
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
