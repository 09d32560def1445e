#ifndef REGEX_AUTOMATON_H
#define REGEX_AUTOMATON_H

#include "regex/expression.h"

/*
 * Says whether a line matches, in time linear in the text and in bounded
 * memory. regexec() promises neither, and on glibc gives neither.
 */
struct automaton;

/* `term` must outlive it. */
struct automaton *automaton_new(const struct term *term);
void automaton_free(struct automaton *automaton);

/*
 * Look through the lines from `text` up to `end`, which ends the last of them.
 * With `mid_line`, they are only the rest of a single line. Returns a place in
 * the first line that matches, or its end; or NULL.
 */
const char *automaton_scan(struct automaton *automaton, const char *text,
			   const char *end, bool mid_line);

#endif /* REGEX_AUTOMATON_H */
