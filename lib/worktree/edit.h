#ifndef WORKTREE_EDIT_H
#define WORKTREE_EDIT_H

#include "base/hash.h"
#include "worktree/worktree.h"

/*
 * Edits last for one probe. Each applies on top of earlier edits and the user's
 * own changes, and leaves the index alone. An edit that fails changes nothing.
 * Undoing gives the files their old bytes and modes, and a new time.
 */
enum edit_outcome {
	EDIT_FAILED = -1, /* our own error, after a message */
	EDIT_MADE,
	EDIT_NEEDLESS, /* the tree has that change already */
	EDIT_CONFLICT, /* it does not apply; `why` gets git's words */
};

enum edit_outcome edit_apply_patch(struct tree *tree, const char *patch_path,
				   struct strbuf *why);
enum edit_outcome edit_cherry_pick(struct tree *tree, const struct oid *commit,
				   struct strbuf *why);
enum edit_outcome edit_revert_commit(struct tree *tree,
				     const struct oid *commit,
				     struct strbuf *why);

/*
 * Take files or directories, relative to the top, as `commit` has them. One
 * that it lacks is a conflict; or if it `may_lack` them, is removed.
 */
enum edit_outcome edit_take_paths(struct tree *tree, const struct oid *commit,
				  const struct strvec *paths, bool may_lack,
				  struct strbuf *why);

/* Give a file new contents; `path` is absolute, or relative to the top. */
enum edit_outcome edit_write_file(struct tree *tree, const char *path,
				  const void *data, size_t len);

/*
 * As edit_write_file(), but the file becomes executable, and is a new one: a
 * shell that still reads the old one is not disturbed. `path` is relative to
 * the top, and must not lead out of the tree.
 */
enum edit_outcome edit_write_program(struct tree *tree, const char *path,
				     const void *data, size_t len);

/* Count the edits in effect; undo all but the first `keep` of them. */
size_t edit_count(const struct tree *tree);
int edit_undo(struct tree *tree, size_t keep);

/* Whether a step has undone part of the first `count` edits. */
bool edit_was_undone(const struct tree *tree, size_t count);

/*
 * Append the files at or under `paths` whose contents are not what the last
 * edit of them left. In a directory, those that git ignores do not count.
 */
int edit_list_overwritten(struct tree *tree, const struct strvec *paths,
			  struct strvec *changed);

/* Hash the edited files into `sha`, for an artifact's cache key. */
void edit_digest(const struct tree *tree, struct sha256 *sha);

#endif /* WORKTREE_EDIT_H */
