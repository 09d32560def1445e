#ifndef REGEX_MATCH_H
#define REGEX_MATCH_H

#include "base/strvec.h"

/*
 * Matching with the patterns in our own tables, which are compiled once, and
 * kept. Only match_text() takes several lines. A NULL pattern matches
 * nothing.
 */

bool match_text(const char *pattern, const char *text);

/* The last group of the first match, trimmed and to be freed; or NULL. */
char *match_group(const char *pattern, const char *text);

/* Append each match; or, if `cuts`, all of the text, cut before each match. */
void match_all(const char *pattern, const char *text, bool cuts,
	       struct strvec *parts);

#endif /* REGEX_MATCH_H */
