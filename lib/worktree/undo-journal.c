#include "base/compat.h"
#include "base/file.h"
#include "worktree/files.h"
#include "worktree/undo-journal.h"

/* These names are on disk, and must never change. */
static const char *const kind_names[] = {
	[UNDO_CHANGES] = "changes",
	[UNDO_HEAD] = "home",
	[UNDO_CHECKOUT] = "checkout",
	[UNDO_STASH] = "stash",
	[UNDO_ASIDE] = "aside",
	[UNDO_SUBMODULE] = "parked",
	[UNDO_STASHED] = "stashed",
	[UNDO_DELETED] = "deleted",
	[UNDO_MODE] = "mode",
	[UNDO_LINE_ENDINGS] = "endings",
	[UNDO_EDIT] = "edit",
	[UNDO_USER_FILES] = "theirs",
	[UNDO_PRODUCTS] = "ours",
	[UNDO_UNKNOWN_FILES] = "doubtful",
	[UNDO_BUILD] = "build",
	[UNDO_BLOCKER] = "blocker",
	[UNDO_REMOVED] = "removed",
	[UNDO_TIMES] = "times",
	[UNDO_STALE_BUILDS] = "stale-builds",
	[UNDO_LATER_PRODUCTS] = "later-products",
	[UNDO_ONCE] = "once",
	[UNDO_CLONE] = "clone",
	[UNDO_WORKTREE] = "worktree",
	[UNDO_OWN_WORKTREE] = "own-worktree",
	[UNDO_HOOK_DUE] = "hook",
	[UNDO_NO_HOOKS] = "no-hooks",
	NULL,
};

static const struct member undo_members[] = {
	MEMBER("id", undo, id, COUNT),
	MEMBER_NAMED("kind", undo, kind, kind_names),
	MEMBER("path", undo, path, STRING),
	MEMBER("name", undo, name, STRING),
	MEMBER("commit", undo, commit, OID),
	MEMBER("other", undo, other, OID),
	MEMBER("number", undo, number, COUNT),
	MEMBER("until", undo, until, COUNT),
	MEMBER("complete", undo, complete, BOOL),
	MEMBER("executable", undo, executable, BOOL),
	MEMBER("precious", undo, irreplaceable, BOOL),
	MEMBER("paths", undo, paths, STRINGS),
	MEMBER("before", undo, before, STRINGS),
	MEMBER("after", undo, after, STRINGS),
	MEMBER_END
};

static const struct member done_members[] = { MEMBER("id", undo, id, COUNT),
					      MEMBER_END };

static void undo_free(struct undo *undo)
{
	members_release(undo_members, undo);
	free(undo);
}

/* The index of the first entry whose id is at least `id`. */
static size_t place_of(const struct tree_state *state, uint64_t id)
{
	size_t at = state->nr;

	while (at && state->undo[at - 1]->id >= id)
		at--;
	return at;
}

static void insert(struct tree_state *state, struct undo *undo)
{
	size_t at = place_of(state, undo->id);

	ARRAY_GROW(state->undo, state->nr + 1, state->alloc);
	for (size_t i = state->nr++; i > at; i--)
		state->undo[i] = state->undo[i - 1];
	state->undo[at] = undo;
	if (undo->id > state->last_id)
		state->last_id = undo->id;
}

static void erase(struct tree_state *state, uint64_t id)
{
	size_t at = place_of(state, id);

	if (at == state->nr || state->undo[at]->id != id)
		return;
	undo_free(state->undo[at]);
	for (state->nr--; at < state->nr; at++)
		state->undo[at] = state->undo[at + 1];
}

static bool makes_sense(const struct undo *undo)
{
	if (undo->kind == UNDO_BLOCKER || undo->kind == UNDO_CHANGES)
		return undo->paths.nr > 0;
	if (undo->kind == UNDO_EDIT || undo->kind == UNDO_LINE_ENDINGS ||
	    undo->kind == UNDO_TIMES)
		return undo->before.nr == undo->paths.nr &&
		       (!undo->after.nr || undo->after.nr == undo->paths.nr);
	if (undo->kind == UNDO_ONCE || undo->kind == UNDO_CLONE ||
	    undo->kind == UNDO_OWN_WORKTREE)
		return undo->name != NULL;
	if (undo->kind == UNDO_WORKTREE && undo->name)
		return *undo->name && path_inside(undo->path, undo->name);
	/* These remove or replace their path, which must not be the top. */
	if (undo->kind == UNDO_WORKTREE ||
	    (undo->kind >= UNDO_ASIDE && undo->kind <= UNDO_DELETED))
		return *undo->path != '\0';
	return true;
}

static int replay(const struct record *record, void *data)
{
	bool done = record_is(record, "done");
	struct undo *undo;

	if (!done && !record_is(record, "undo"))
		return 0;
	undo = xcalloc(1, sizeof(*undo));
	undo->path = xstrdup("");
	if (record_take(record, undo_members, undo) < 0 || !undo->id ||
	    (!done && !makes_sense(undo))) {
		undo_free(undo);
		return -1;
	}
	/* Before there were private directories, a worktree was its own. */
	if (undo->kind == UNDO_WORKTREE && !undo->name)
		undo->name = xstrdup(undo->path);
	erase(data, undo->id);
	if (done)
		undo_free(undo);
	else
		insert(data, undo);
	return 0;
}

int undo_load(struct tree *tree)
{
	journal_init(&tree->state->journal, path_temp(tree->state_dir, "undo"));
	return journal_read(&tree->state->journal, replay, tree->state);
}

void undo_release(struct tree *tree)
{
	struct tree_state *state = tree->state;

	while (state->nr)
		undo_free(state->undo[--state->nr]);
	free(state->undo);
	journal_release(&state->journal);
}

int undo_save(struct tree *tree, const struct undo *undo)
{
	return journal_put(&tree->state->journal, "undo", undo_members, undo);
}

struct undo *undo_add(struct tree *tree, const struct undo *entry)
{
	struct undo *undo = xcalloc(1, sizeof(*undo));

	members_copy(undo_members, undo, entry);
	if (!undo->id)
		undo->id = tree->state->last_id + 1;
	if (!undo->path)
		undo->path = xstrdup("");
	if (undo_save(tree, undo) < 0) {
		undo_free(undo);
		return NULL;
	}
	erase(tree->state, undo->id);
	insert(tree->state, undo);
	return undo;
}

int undo_drop(struct tree *tree, struct undo *undo)
{
	struct tree_state *state = tree->state;

	if (!undo)
		return 0;
	if (state->nr == 1 ?
		    journal_remove(&state->journal) :
		    journal_put(&state->journal, "done", done_members, undo))
		return -1;
	erase(state, undo->id);
	return 0;
}

int undo_drop_kinds(struct tree *tree, enum undo_kind first,
		    enum undo_kind last)
{
	for (size_t i = tree->state->nr; i--;) {
		struct undo *undo = tree->state->undo[i];

		if (undo->kind >= first && undo->kind <= last &&
		    undo_drop(tree, undo) < 0)
			return -1;
	}
	return 0;
}

int undo_sync(struct tree *tree)
{
	return journal_sync(&tree->state->journal);
}

struct undo *undo_find(const struct tree *tree, enum undo_kind kind,
		       const char *path)
{
	for (size_t i = tree->state->nr; i--;) {
		struct undo *undo = tree->state->undo[i];

		if (undo->kind == kind && (!path || !strcmp(undo->path, path)))
			return undo;
	}
	return NULL;
}

int undo_each(struct tree *tree, enum undo_kind kind, undo_fn *fn, void *data)
{
	const struct tree_state *state = tree->state;
	size_t at = state->nr;

	while (at--) {
		struct undo *undo = state->undo[at];
		uint64_t id = undo->id;

		if (undo->kind != kind)
			continue;
		if (fn(tree, undo, data) < 0)
			return -1;
		at = place_of(state, id);
	}
	return 0;
}

bool undo_covers_time(const struct tree *tree, enum undo_kind kind,
		      uint64_t time)
{
	for (size_t i = tree->state->nr; i--;) {
		const struct undo *undo = tree->state->undo[i];

		if (undo->kind == kind && undo->number <= time &&
		    time < undo->until)
			return true;
	}
	return false;
}

struct strset *undo_collect_paths(const struct tree *tree, enum undo_kind kind,
				  struct strset *set)
{
	for (size_t i = 0; i < tree->state->nr; i++) {
		if (tree->state->undo[i]->kind == kind)
			paths_add_all(set, &tree->state->undo[i]->paths);
	}
	return set;
}

const char *undo_saved_path(const struct tree *tree, const struct undo *undo,
			    size_t nr)
{
	return arena_take(tree, xstrfmt("%s/saved/%" PRIu64 ".%zu",
					tree->state_dir, undo->id, nr));
}

bool aside_is_away(const struct tree *tree, const struct undo *undo)
{
	return path_exists(undo_saved_path(tree, undo, 0));
}

bool tree_is_claimed(const struct tree *tree)
{
	return undo_find(tree, UNDO_HEAD, "") != NULL;
}

bool tree_is_ours(const struct tree *tree)
{
	return undo_find(tree, UNDO_OWN_WORKTREE, NULL) != NULL;
}

bool tree_has_stash(const struct tree *tree)
{
	return undo_find(tree, UNDO_STASH, NULL);
}
