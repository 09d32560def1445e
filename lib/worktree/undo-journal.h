#ifndef WORKTREE_UNDO_JOURNAL_H
#define WORKTREE_UNDO_JOURNAL_H

#include "store/journal.h"
#include "base/strset.h"
#include "worktree/worktree.h"

/*
 * The undo journal: a list of what is not yet as the user had it. An entry is
 * saved before the change that it describes, and dropped once that is undone,
 * so undoing must cope with a change that was made in part or not at all.
 * Private to lib/worktree/.
 *
 * Paths are relative to the top of the outermost work tree. Where `path` names
 * a subrepo, it is that subrepo's prefix.
 */
enum undo_kind {
	/* The user's changes to `paths`, at `commit`, are saved as a patch. */
	UNDO_CHANGES,

	/*
	 * Subrepo `path` is being switched from `commit` to `other`, since the
	 * time `number`, in nanoseconds by the disk's clock.
	 */
	UNDO_CHECKOUT,

	/*
	 * The stash `commit` holds the changes of subrepo `path` against
	 * `other`; `paths` were intent-to-add. `complete` except during a push
	 * or a pop.
	 */
	UNDO_STASH,

	/*
	 * These three moved `path` to undo_saved_path(). The first is
	 * `complete` if whatever turns up in its place is a product.
	 */
	UNDO_ASIDE, /* the user's, untracked; `number` is an aside_reason */
	UNDO_SUBMODULE, /* HEAD lacks it; it has the untracked `paths` */
	UNDO_STASHED, /* modified, for the stash whose id is `number` */

	/*
	 * The user had deleted `path` and the directories `paths`, in the stash
	 * whose id is `number`.
	 */
	UNDO_DELETED,

	/* `paths` had mode `number`, which git does not record. */
	UNDO_MODE,

	/*
	 * `paths` of subrepo `path` had the blobs in `before`, and unusual line
	 * endings. `complete` once they are copied to undo_saved_path().
	 */
	UNDO_LINE_ENDINGS,

	/*
	 * At HEAD `commit`, `paths` go from the fingerprints in `before` to
	 * those in `after`, which is empty until they have.
	 */
	UNDO_EDIT,

	/* Those from here to UNDO_CLONE end with the claim of the tree. */

	/*
	 * The original HEAD of subrepo `path`: branch `name` or detached, at
	 * `commit`. `other` was its gitlink. `complete` once a probe has begun.
	 */
	UNDO_HEAD,

	/* These three list untracked `paths`. */
	UNDO_USER_FILES, /* there when the running command began */
	UNDO_PRODUCTS, /* not the user's, even if those cover them */
	UNDO_UNKNOWN_FILES, /* only in older journals; ignored */

	/* A "build" step ran from the time `number` to just before `until`. */
	UNDO_BUILD,

	/* The "build" step `number` fails where the one in `paths` exists. */
	UNDO_BLOCKER,

	/* A checkout removed files that have the names in `paths`. */
	UNDO_REMOVED,

	/*
	 * All tracked files got the time `number`, which is just before
	 * `until`. `paths` had the times in `before`, the others one of an
	 * earlier entry.
	 */
	UNDO_TIMES,

	/* Those times are not to return. A build lacked `path`, if set. */
	UNDO_STALE_BUILDS,
	UNDO_LATER_PRODUCTS, /* some that a program may load went aside */

	/* We filled the submodule at `path` from the repository at `name`. */
	UNDO_CLONE,

	/*
	 * We made a linked worktree at the absolute `path`, when those named in
	 * `paths` were registered. It is our number `number`, in the private
	 * directory `name`. `complete` once it is whole.
	 */
	UNDO_WORKTREE,

	/*
	 * This tree is such a worktree, in the private directory `path`, for
	 * the user's tree at `name`. Of what lies around that, it has copies of
	 * `paths` and links to `after`, both relative to the top.
	 * `before` is the script, or ""; then what it names and the user has
	 * yet to get.
	 */
	UNDO_OWN_WORKTREE,

	/* The rest end with the search. */

	/* The step `name` has run once, and made `paths`. */
	UNDO_ONCE,

	/*
	 * The hook has yet to succeed since HEAD left `commit`, if that is set.
	 */
	UNDO_HOOK_DUE,
	UNDO_NO_HOOKS,
};

#define NANOSECONDS 1000000000

struct undo {
	uint64_t id; /* 0 until it is saved; later entries have greater ones */
	enum undo_kind kind;
	const char *path; /* never NULL, once it is added */
	const char *name;
	struct oid commit, other;
	uint64_t number, until;
	bool complete;
	bool executable; /* for UNDO_MODE: what git says of them */
	bool irreplaceable; /* for UNDO_EDIT: git may have no copy of them */
	struct strvec paths, before, after;
};

struct tree_state {
	struct journal journal;
	struct undo **undo; /* in the order of their ids */
	size_t nr, alloc;
	uint64_t last_id;
	struct arena *arena; /* the latest part of it */
	struct strvec strings; /* the arena's */

	bool recovered;
	bool active; /* this command has claimed the tree */
	bool saved_changes; /* of tracked files, that a probe found */
	bool puts_changes_back; /* see tree_copy_changes() */

	/* Where we detached HEAD and left the files clean, or unset. */
	struct oid detached;
	struct strbuf *unfit; /* during tree_checkout_for_probe() */
	bool lacks_submodule; /* after it */
	bool head_moved; /* during a probe */
	struct oid probe_head;
	struct timespec once_start, build_start;
	struct timespec renewed; /* the latest time given to tracked files */
	struct strvec due_back; /* pairs: a build's directory, another's file */
	struct timespec first_probe; /* of this command, or zero */
	struct strvec worktrees; /* those that this command has used */

	struct strvec reported; /* paths that a message has named */
};

/* Whether the tree is a linked worktree that we made. */
bool tree_is_ours(const struct tree *tree);

/* Read the journal into tree.state; free that state's entries. */
int undo_load(struct tree *tree);
void undo_release(struct tree *tree);

/*
 * Write a copy of `entry`: a new one, or in place of the one that has its id,
 * which is freed. Returns the copy, or NULL after a message.
 */
struct undo *undo_add(struct tree *tree, const struct undo *entry);

/* The same for these members of it. Returns 0 or -1. */
#define UNDO_NOTE(tree, ...) \
	(undo_add(tree, &(struct undo){ __VA_ARGS__ }) ? 0 : -1)

/* Write an entry that has changed. */
int undo_save(struct tree *tree, const struct undo *undo);

/* Remove an entry from the journal, and free it. It may be NULL. */
int undo_drop(struct tree *tree, struct undo *undo);
int undo_drop_kinds(struct tree *tree, enum undo_kind first,
		    enum undo_kind last);

/* fsync() the journal. */
int undo_sync(struct tree *tree);

/* The latest entry of a kind, for `path` unless that is NULL; or NULL. */
struct undo *undo_find(const struct tree *tree, enum undo_kind kind,
		       const char *path);

/* Call `fn` on each entry of a kind, latest first; it may drop that entry. */
typedef int undo_fn(struct tree *tree, struct undo *undo, void *data);
int undo_each(struct tree *tree, enum undo_kind kind, undo_fn *fn, void *data);

/* Whether an entry of a kind has `time` between its `number` and `until`. */
bool undo_covers_time(const struct tree *tree, enum undo_kind kind,
		      uint64_t time);

/* Add the `paths` of all entries of a kind to `set`, and return that. */
struct strset *undo_collect_paths(const struct tree *tree, enum undo_kind kind,
				  struct strset *set);

/* Where the entry's file number `nr` is kept; in the arena. */
const char *undo_saved_path(const struct tree *tree, const struct undo *undo,
			    size_t nr);

/* Whether the entry's file is still away. */
bool aside_is_away(const struct tree *tree, const struct undo *undo);

#endif /* WORKTREE_UNDO_JOURNAL_H */
