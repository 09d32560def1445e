#ifndef RECIPE_PATCH_H
#define RECIPE_PATCH_H

/*
 * Repair what an editor did to a patch: a byte order mark, CRLF line ends, a
 * space after each line, or a lost last newline. `*repair` is set to NULL, or
 * to a phrase that completes "was saved ...".
 *
 * Returns NULL if the patch is usable, or else a phrase to print after the
 * file's name.
 */
const char *patch_repair(struct strbuf *patch, const char **repair);

#endif /* RECIPE_PATCH_H */
