#ifndef GIT_CHANGE_H
#define GIT_CHANGE_H

#include "base/oid.h"
#include "git/repo.h"

/* How paths differ between two trees, or between HEAD and a work tree. */

#define MODE_FILE 0100644
#define MODE_GITLINK 0160000

/* A path's entry in a tree or the index. The mode is 0 if there is none. */
struct version {
	unsigned mode;
	struct oid oid;
};

struct change {
	char *path;
	struct version from, to;

	/* In a status, `from` is HEAD's version and `to` the index's. */
	bool staged, unstaged;
	bool intent_to_add;
	bool unwatched; /* in the index: assume-unchanged or skip-worktree */
};

/* A zeroed struct is empty. */
struct changes {
	struct change *v;
	size_t nr, alloc;
};

/* Append a copy. */
void changes_push(struct changes *changes, const struct change *change);
void changes_release(struct changes *changes);

/* The change of `path` among those between two trees, or NULL. */
const struct change *changes_find(const struct changes *changes,
				  const char *path);

/* Append the differences under `paths`, or all of them if that is NULL. */
int changes_between(const struct work_tree *dir, const struct oid *from,
		    const struct oid *to, const struct strvec *paths,
		    struct changes *changes);

/* The same for a commit, against its first parent. */
int changes_of_commit(const struct work_tree *dir, const struct oid *commit,
		      struct changes *changes);

/* Append only the paths that differ between two commits. */
int changes_list_paths(struct repo *repo, const struct oid *from,
		       const struct oid *to, struct strvec *paths);

/* Whether `tree` contains `path`: 1 or 0, or -1 after a message. */
int changes_tree_has(const struct work_tree *dir, const struct oid *tree,
		     const char *path);

struct work_status {
	struct oid head; /* unset on a branch without commits */
	char *branch; /* NULL if HEAD is detached */

	/* A submodule's own HEAD and files do not count. */
	struct changes changes;

	/*
	 * Files that git reports as modified although they equal what a
	 * checkout writes, as when CRLF was committed under the attribute
	 * "text".
	 */
	struct strvec falsely_modified;
};

/* Fill a zeroed status, of tracked files only. It leaves the index alone. */
int work_status_read(const struct work_tree *dir, struct work_status *status);
void work_status_release(struct work_status *status);

/*
 * Append the files under `path` that are neither tracked nor ignored; with
 * `tracked`, the tracked ones too.
 */
int work_list_files(const struct work_tree *dir, const char *path, bool tracked,
		    struct strvec *files);

/* Append the patch of one path between two commits. */
int changes_patch(const struct work_tree *dir, const struct oid *from,
		  const struct oid *to, const char *path, struct strbuf *patch);

/* Append a patch from HEAD to the index if `staged`, else to the files. */
int work_patch(const struct work_tree *dir, bool staged, struct strbuf *patch);

/*
 * Append the hunks of a unified diff of two files, without its header. Their
 * bytes are taken as they are, whatever repository they may be in. Returns 0,
 * or -1 after an error message.
 */
int diff_files(const char *from, const char *to, unsigned context,
	       struct strbuf *hunks);

#endif /* GIT_CHANGE_H */
