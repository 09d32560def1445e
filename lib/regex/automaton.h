#ifndef REGEX_AUTOMATON_H
#define REGEX_AUTOMATON_H

#include "regex/expression.h"

/*
 * Decides whether a line matches, in linear time and bounded memory. POSIX
 * promises neither for regexec(), and glibc gives neither.
 */
struct automaton;

/* `term` must outlive it. */
struct automaton *automaton_new(const struct term *term);
void automaton_free(struct automaton *automaton);

/*
 * Scan the lines from `text` to `end`, where the last line ends. Returns a
 * pointer into the first line that matches, or to its end; or NULL.
 */
const char *automaton_scan(struct automaton *automaton, const char *text,
			   const char *end);

#define NO_MATCH 0

/*
 * For each offset from 0 to `len` in a line, store in `ends` one more than the
 * end of the longest match that starts there, or NO_MATCH.
 */
void automaton_find_ends(const struct automaton *automaton, const char *line,
			 uint32_t len, uint32_t *ends);

#endif /* REGEX_AUTOMATON_H */
