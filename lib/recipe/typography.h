#ifndef RECIPE_TYPOGRAPHY_H
#define RECIPE_TYPOGRAPHY_H

#include "base/strbuf.h"

/* Detect what editors, word processors and web pages do to plain text. */

/* Whether a file is in UTF-16 or UTF-32, with or without a byte order mark. */
bool typography_is_wide(const struct strbuf *text);

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Drop a leading UTF-8 byte order mark, and say whether there was one. */
bool typography_drop_bom(struct strbuf *text);

/*
 * Look for curly quotes, long dashes and no-break spaces that stand where a
 * shell would need the plain ones. Describes the first in a temporary string,
 * or returns NULL.
 */
const char *typography_check(const char *line);

/* Likewise, for a long dash that starts `text`, whatever follows it. */
const char *typography_check_start(const char *text);

/*
 * Repair what an editor did to a patch: a byte order mark, CRLF line ends, a
 * space after each line, or a lost last newline. `*repair` is set to NULL, or
 * to a phrase that completes "was saved ...".
 *
 * Returns NULL if the patch is usable, or else a phrase to print after the
 * file's name.
 */
const char *patch_repair(struct strbuf *patch, const char **repair);

#endif /* RECIPE_TYPOGRAPHY_H */
