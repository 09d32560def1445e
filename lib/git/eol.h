#ifndef GIT_EOL_H
#define GIT_EOL_H

#include "base/strset.h"
#include "git/work-tree.h"

/*
 * Add the tracked files that go through a filter, and those whose line endings
 * a checkout would change. The latter means reading every file, so it is done
 * only if core.autocrlf is set or `has_attributes` is true.
 */
int eol_list_unusual(const struct work_tree *dir, bool has_attributes,
		     struct strset *paths);

/*
 * Append, for each of `paths`, the attributes in the index that decide how it
 * is written out: EOL_WORDS_PER_PATH words, of which the first is the path.
 */
#define EOL_WORDS_PER_PATH 18
int eol_list_attributes(const struct work_tree *dir, const struct strvec *paths,
			struct strvec *words);

#endif /* GIT_EOL_H */
