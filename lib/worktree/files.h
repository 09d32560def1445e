#ifndef WORKTREE_FILES_H
#define WORKTREE_FILES_H

#include "base/strset.h"
#include "git/change.h"
#include "worktree/worktree.h"

/*
 * Files of the work tree, by paths that are relative to its top, or absolute.
 * These functions do little enough to be given a temporary string.
 * Private to lib/worktree/.
 */

/*
 * The lists and strings that this folder works with come from the tree's arena,
 * and need no release. They last until the next probe begins.
 */
struct arena {
	struct arena *older;
	struct strvec list;
	struct strset set;
	struct strbuf text;
	struct work_status status;
};

struct arena *arena_add(const struct tree *tree);
void arena_clear(const struct tree *tree);

/* These are new and empty. */
#define arena_list(tree) (&arena_add(tree)->list)
#define arena_set(tree) (&arena_add(tree)->set)
#define arena_text(tree) (&arena_add(tree)->text)
#define arena_changes(tree) (&arena_add(tree)->status.changes)

/* Take over an allocated string, which may be NULL; copy one; join a path. */
const char *arena_take(const struct tree *tree, char *text);
#define arena_copy(tree, text) arena_take(tree, xstrdup(text))
#define arena_join(tree, dir, name) arena_take(tree, path_join(dir, name))

/* lstat(). The mode is 0 if the path is missing, or is behind a symlink. */
struct stat files_stat(const struct tree *tree, const char *path);

/* The length of the first leading path that is a file or a link, or 0. */
size_t files_blocked_at(const struct tree *tree, const char *path);

/* That leading path, or else `path`, as a temporary string. */
const char *files_obstacle(const struct tree *tree, const char *path);

/* Whether nothing is at `path`, or in its way. */
bool files_is_free(const struct tree *tree, const char *path);

/* Remove a file, a link or an empty directory. A full one is left. */
int files_remove(const struct tree *tree, const char *path);

/* path_remove(), with a message. `path` is absolute. */
int files_remove_all(const char *path);

/* The same, but what cannot be removed is only a warning. */
void files_remove_or_warn(const char *path);

/* Whether it is a directory, and neither a link nor a repository. */
bool files_is_plain_dir(const struct tree *tree, const char *path);

/*
 * If it is, append "<path>/<name>" for all that it holds. A loop over a list
 * that appends each item's children to it thus visits all below them too.
 */
void files_list_children(const struct tree *tree, const char *path,
			 struct strvec *children);

/* `path` and all below it, each directory before what it holds. */
const struct strvec *files_walk(const struct tree *tree, const char *path);

/* Remove a directory that holds only directories; leave anything else. */
void files_remove_empty(const struct tree *tree, const char *path);

/* path_move(), with a message. */
int files_move(const struct tree *tree, const char *from, const char *to);

/*
 * The directory for files that cannot be put back, which we never empty; and an
 * unused name in it, "<path>" or "~<n>/<path>". Both are temporary strings.
 */
const char *files_rescue_dir(const struct tree *tree);
const char *files_rescue_name(const struct tree *tree, const char *path);

/* Move `from` there under the name `path`, and warn: "'<path>' <what>; ...". */
int files_rescue(const struct tree *tree, const char *from, const char *path,
		 const char *what);

/* Whether this command has yet to tell the user of `path`. Keeps errno. */
bool files_first_mention(const struct tree *tree, const char *path);

/* fsync() a file. Prints nothing; sets errno. */
int files_sync(const char *path);

/* The time by the disk's clock; and one later than any file's so far. */
int files_now(const struct tree *tree, struct timespec *now);
int files_next_time(const struct tree *tree, struct timespec *when);
int files_touch(const struct tree *tree, const char *path,
		const struct timespec *when);

/* Give one file a time later than any other's. */
int files_renew(const struct tree *tree, const char *path);
uint64_t files_nanoseconds(const struct timespec *time);

/*
 * Call this after writing a file. Python tells its versions apart by their size
 * and their second alone, and might run the bytecode of the one before.
 */
void files_forget_bytecode(const struct tree *tree, const char *path);

/* Make the scratch directory empty, and return it; or NULL after a message. */
const char *files_clear_scratch(const struct tree *tree);

/* Remove the scratch directory, and our other ones if they are empty. */
void files_remove_state_dirs(const struct tree *tree);

/* Add the directories that lead to `path`, outermost first; and then it too. */
void paths_add_leading(struct strset *set, const char *path);
void paths_add_with_leading(struct strset *set, const char *path);

/* Whether the set has `path` or a directory that leads to it. */
bool paths_cover(const struct strset *set, const char *path);

void paths_add_all(struct strset *set, const struct strvec *paths);

/* A set of these paths, or of those of these changes, in the arena. */
struct strset *paths_set(const struct tree *tree, const struct strvec *paths);
struct strset *paths_of(const struct tree *tree, const struct changes *changes);

#endif /* WORKTREE_FILES_H */
