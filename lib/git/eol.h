#ifndef GIT_EOL_H
#define GIT_EOL_H

#include "base/strset.h"
#include "git/work-tree.h"

/*
 * Add the tracked files whose line endings a checkout would write differently.
 * That takes a reading of them all, so it is done only if core.autocrlf is set,
 * or if the caller knows of attributes. Add those that go through a filter too.
 */
int eol_list_unusual(const struct work_tree *dir, bool has_attributes,
		     struct strset *paths);

/* Whether the two commits are sure to have the same ".gitattributes" files. */
bool eol_same_attributes(struct repo *repo, const struct oid *a,
			 const struct oid *b);

/*
 * Append, for each of `paths`, the attributes in the index that decide how it
 * is written out: EOL_WORDS_A_PATH words, of which the first is the path.
 */
#define EOL_WORDS_A_PATH 18
int eol_list_attributes(const struct work_tree *dir, const struct strvec *paths,
			struct strvec *words);

#endif /* GIT_EOL_H */
