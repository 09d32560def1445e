#ifndef GIT_COMMIT_FILES_H
#define GIT_COMMIT_FILES_H

#include "base/numbers.h"
#include "base/oid.h"
#include "git/repo.h"

/*
 * What commits change, say and have. Nothing here makes a partial clone
 * fetch objects, and what git cannot read is left out without a message.
 * Functions return 0, or -1 after an error message if git cannot be run.
 */

struct changed_file {
	char *path;
	bool submodule;
	bool counted; /* not if it is binary, huge, or missing in this clone */
	uint64_t added, deleted; /* lines */
};

/* Commit number `index` changes these files. Return false to stop. */
typedef bool changed_files_fn(size_t index, const struct changed_file *files,
			      size_t nr, void *data);

/* Call `fn` for each of `commits` in turn, against the one of `parents`. */
int commits_read_changes(const struct repo *repo,
			 const struct oid_list *commits,
			 const struct oid_list *parents, changed_files_fn *fn,
			 void *data);

/*
 * Append the commit that last changed each of those lines of `path` in `tip`,
 * or where the search for it met the history of `hidden`.
 */
int commits_blame(const struct repo *repo, const struct oid *tip,
		  const struct oid_list *hidden, bool first_parent,
		  const char *path, const struct numbers *lines,
		  struct oid_list *commits);

/* Append the path of every file that the commit has. */
int commit_list_files(const struct repo *repo, const struct oid *commit,
		      struct strvec *paths);

#endif /* GIT_COMMIT_FILES_H */
