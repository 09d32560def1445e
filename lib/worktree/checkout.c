#include "base/compat.h"
#include "base/file.h"
#include "git/clone.h"
#include "git/commit.h"
#include "git/switch.h"
#include "worktree/worktree-internal.h"
#include "worktree/files.h"

/* Add the path that must be free for the new commit to have `change`. */
static void add_needed_path(struct strset *needed,
			    const struct subrepo *subrepo,
			    const struct change *change)
{
	char *path = subrepo_path(subrepo, change->path);
	size_t blocked = files_blocked_at(subrepo->tree, path);

	if (blocked)
		path[blocked] = '\0';
	if (change->to.mode != MODE_GITLINK ||
	    !S_ISDIR(files_stat(subrepo->tree, path).st_mode))
		strset_add(needed, path);
	free(path);
}

/* List the files that git would refuse to replace, though none is modified. */
static int list_phantoms(const struct subrepo *subrepo,
			 const struct changes *plan,
			 struct strvec *falsely_modified)
{
	struct work_status status = { 0 };
	struct strset all = STRSET_INIT;
	int ret = work_status_read(&subrepo->dir, &status);

	paths_add_all(&all, &status.falsely_modified);
	for (size_t i = 0; i < plan->nr; i++) {
		if (strset_contains(&all, plan->v[i].path))
			strvec_take(falsely_modified,
				    subrepo_path(subrepo, plan->v[i].path));
	}
	strset_release(&all);
	work_status_release(&status);
	return ret;
}

/*
 * Move untracked files out of the checkout's way, and list its phantoms.
 * Returns 1 if there were any of either, 0 if not, or -1 after a message.
 */
static int clear_obstacles(struct subrepo *subrepo, const struct oid *from,
			   const struct oid *to,
			   struct strvec *falsely_modified)
{
	struct strset needed = STRSET_INIT;
	struct strvec obstacles = STRVEC_INIT;
	struct changes changes = { 0 };
	struct file_list files = { 0 };
	int ret = changes_between(&subrepo->dir, from, to, NULL, &changes);

	if (!ret)
		ret = list_phantoms(subrepo, &changes, falsely_modified);
	if (!ret)
		ret = file_list_read(subrepo->tree, &files);
	for (size_t i = 0; i < changes.nr; i++) {
		if (changes.v[i].to.mode)
			add_needed_path(&needed, subrepo, &changes.v[i]);
	}
	file_list_untracked_at(subrepo->tree, &files, &needed, &obstacles);
	if (!ret && obstacles.nr)
		ret = set_aside(subrepo->tree, &obstacles, ASIDE_IN_THE_WAY) ?
			      -1 :
			      1;
	file_list_release(&files);
	changes_release(&changes);
	strvec_release(&obstacles);
	strset_release(&needed);
	return ret ? ret : falsely_modified->nr > 0;
}

/* Returns SWITCH_DONE; SWITCH_FAILED with nothing changed; or SWITCH_ERROR. */
static enum switch_result attempt(struct subrepo *subrepo, const char *branch,
				  const struct oid *from, const struct oid *to,
				  const struct strvec *falsely_modified,
				  struct strbuf *words)
{
	enum switch_result result;
	struct timespec now;
	struct undo *undo;
	int rolled_back;

	if (files_now(subrepo->tree, &now) < 0)
		return SWITCH_ERROR;
	undo = undo_new(UNDO_CHECKOUT, subrepo->prefix);
	undo->number = files_nanoseconds(&now);
	undo->commit = *from;
	undo->other = *to;
	if (undo_save(subrepo->tree, undo) < 0)
		return SWITCH_ERROR;
	/* If a removal fails, so does the checkout, which is rolled back. */
	for (size_t i = 0; i < falsely_modified->nr; i++)
		(void)files_remove(subrepo->tree, falsely_modified->v[i]);
	subrepo->dir.needs_filters = subrepo->tree->state->active;
	result = switch_to(&subrepo->dir, branch, to, words);
	if (result == SWITCH_ERROR)
		return result;
	if (result == SWITCH_DONE)
		return undo_drop(subrepo->tree, undo) ? SWITCH_ERROR : result;
	rolled_back = recover_checkout(subrepo, undo);
	if (rolled_back < 0) {
		error("the checkout stopped half way: %s", words->buf);
		return SWITCH_ERROR;
	}
	return rolled_back || result == SWITCH_FAILED ? SWITCH_FAILED :
							SWITCH_DONE;
}

static int read_head(const struct subrepo *subrepo, struct oid *head)
{
	return commit_resolve(subrepo->dir.repo, "HEAD", head);
}

static int after_switch(struct subrepo *subrepo, const struct oid *from,
			const struct oid *to)
{
	struct strvec paths = STRVEC_INIT;
	bool new_attributes = false;
	int ret = oid_equal(from, to) ? 0 :
					changes_list_paths(subrepo->dir.repo,
							   from, to, &paths);

	for (size_t i = 0; i < paths.nr; i++) {
		char *path = subrepo_path(subrepo, paths.v[i]);

		new_attributes |= !strcmp(path_basename(path),
					  ".gitattributes");
		files_forget_bytecode(subrepo->tree, path);
		free(path);
	}
	if (!ret)
		ret = later_products_note_checkout(subrepo, &paths);
	if (!ret && new_attributes)
		ret = line_endings_convert_anew(subrepo, from, to);
	strvec_release(&paths);
	return ret;
}

/* Obstacles are rare, so we look for them only once git has refused. */
static int switch_subrepo(struct subrepo *subrepo, const char *branch,
			  const struct oid *from, const struct oid *to)
{
	struct strbuf words = STRBUF_INIT;
	struct strvec falsely_modified = STRVEC_INIT;
	enum switch_result result;
	int cleared = 0;

	/* Even a checkout that changes no file looks at each of them. */
	if (!branch && oid_equal(from, to) && subrepo->tree->state->active)
		return switch_head_only(&subrepo->dir, to) < 0 ?
			       -1 :
			       after_switch(subrepo, from, to);
	result = attempt(subrepo, branch, from, to, &falsely_modified, &words);
	if (result == SWITCH_FAILED)
		cleared = clear_obstacles(subrepo, from, to, &falsely_modified);
	if (cleared > 0)
		result = attempt(subrepo, branch, from, to, &falsely_modified,
				 &words);
	if (result == SWITCH_FAILED && cleared >= 0) {
		error("cannot check out %.*s in '%s': %s", OID_SHORT, to->hex,
		      subrepo->dir.repo->top, words.buf);
		hint("put that right, and type the same command again");
	}
	strbuf_release(&words);
	strvec_release(&falsely_modified);
	return result == SWITCH_DONE ? after_switch(subrepo, from, to) : -1;
}

int checkout_subrepo(struct subrepo *subrepo, const char *branch,
		     const struct oid *commit)
{
	struct oid head;

	if (*subrepo->prefix && clone_fetch_missing(&subrepo->dir, commit) < 0)
		return -1;
	if (read_head(subrepo, &head) < 0 ||
	    (!*subrepo->prefix && hook_expect(subrepo->tree, &head) < 0) ||
	    submodules_move_aside(subrepo, &head, commit) < 0 ||
	    switch_subrepo(subrepo, branch, &head, commit) < 0 ||
	    read_head(subrepo, &head) < 0)
		return -1;
	if (!oid_equal(&head, commit))
		return error("HEAD is at %.*s after a checkout of %.*s",
			     OID_SHORT, head.hex, OID_SHORT, commit->hex);
	return submodules_populate(subrepo);
}

static int follow(struct subrepo *subrepo, void *commit)
{
	const struct tree_state *state = subrepo->tree->state;
	struct oid head;

	if (*subrepo->prefix)
		return checkout_subrepo(subrepo, NULL, &subrepo->wanted);
	if (oid_equal(&state->detached, commit) && !read_head(subrepo, &head) &&
	    oid_equal(&head, commit))
		return submodules_populate(subrepo);
	return checkout_subrepo(subrepo, NULL, commit);
}

int tree_checkout(struct tree *tree, const struct oid *commit)
{
	struct oid target = *commit;
	int ret;

	if (!tree->state->active)
		BUG("a checkout in a tree that this command has not claimed");
	if (edit_undo(tree, 0) < 0 || refuse_changes_if_head_moved(tree) < 0)
		return -1;
	ret = subrepo_each(tree, follow, &target);
	if (ret < 0)
		memset(&target, 0, sizeof(target));
	tree->state->detached = target;
	return ret;
}
