/* Checkouts, their rollback, and the post-checkout hook that follows them. */

#include "base/compat.h"
#include "git/clone.h"
#include "git/switch.h"
#include "worktree/worktree-internal.h"

bool tree_runs_hooks(const struct tree *tree)
{
	return !undo_find(tree, UNDO_NO_HOOKS, NULL);
}

int tree_disable_hooks(struct tree *tree)
{
	return tree_runs_hooks(tree) ? UNDO_NOTE(tree, .kind = UNDO_NO_HOOKS) :
				       0;
}

/* Even where there is no hook: the checkout may bring one. */
int hook_expect(struct tree *tree, const struct oid *from)
{
	struct undo *due = undo_find(tree, UNDO_HOOK_DUE, NULL);
	const struct oid none = { "" };

	if (!due)
		return UNDO_NOTE(tree, .kind = UNDO_HOOK_DUE,
				 .commit = from ? *from : none);
	if (from)
		return 0;
	due->commit = none;
	return undo_save(tree, due);
}

static int run_hook(struct tree *tree, const struct oid *from,
		    struct strbuf *why)
{
	const struct work_tree dir = subrepo_top(tree).dir;
	struct strbuf *output = arena_text(tree);
	const char *last_line;
	struct oid head;
	int status;

	if (commit_resolve(tree->repo, "HEAD", &head) < 0)
		return -1;
	status = hook_run(&dir, from, &head, output);
	strbuf_trim(output);
	last_line = strrchr(output->buf, '\n');
	if (status > 0)
		strbuf_addf(why, "the post-checkout hook failed with %s%s%s",
			    status_describe(status), output->len ? ": " : "",
			    last_line ? last_line + 1 : output->buf);
	return status > 0 ? HOOK_FAILED : status;
}

int tree_run_hook(struct tree *tree, struct strbuf *why)
{
	struct undo *due = undo_find(tree, UNDO_HOOK_DUE, NULL);
	int ret = due && tree_runs_hooks(tree) ? hook_exists(tree->repo) : 0;

	if (ret > 0)
		ret = run_hook(tree, &due->commit, why);
	return ret ? ret : undo_drop(tree, due);
}

struct checkout {
	struct subrepo *subrepo;
	struct oid from, to;
	struct changes *plan; /* what it changes */
	uint64_t start; /* in nanoseconds */
	bool just_now; /* so the user has had no time to change anything */
};

static int read_plan(struct checkout *checkout)
{
	checkout->plan = arena_changes(checkout->subrepo->tree);
	if (oid_equal(&checkout->from, &checkout->to))
		return 0;
	return changes_between(&checkout->subrepo->dir, &checkout->from,
			       &checkout->to, NULL, checkout->plan);
}

/*
 * Roll back a checkout that failed or was killed half way. Git writes the
 * files, then the index, then HEAD. Roll back only what git provably wrote; any
 * other change may be the user's, made since.
 */

/* The planned files that differ from the index, which has HEAD's version. */
static struct strset *list_modified(const struct checkout *checkout)
{
	const struct changes *found = &checkout->subrepo->status->changes;
	struct strset *paths = arena_set(checkout->subrepo->tree);

	for (size_t i = 0; i < found->nr; i++) {
		if (!found->v[i].staged &&
		    changes_find(checkout->plan, found->v[i].path))
			strset_add(paths, found->v[i].path);
	}
	return paths;
}

/* Whether the file holds a prefix of its new contents. */
static bool is_begun(const struct subrepo *subrepo, const struct change *plan)
{
	struct strbuf have = STRBUF_INIT, want = STRBUF_INIT;
	bool begun = S_ISREG(plan->to.mode) &&
		     S_ISREG(subrepo_stat(subrepo, plan->path).st_mode) &&
		     !file_read(path_temp(subrepo->dir.repo->top, plan->path),
				&have);

	if (begun && have.len)
		begun = !switch_file_contents(&subrepo->dir, plan->path,
					      &plan->to.oid, &want) &&
			have.len <= want.len &&
			!memcmp(have.buf, want.buf, have.len);
	strbuf_release(&have);
	strbuf_release(&want);
	return begun;
}

/* Git goes on to move HEAD even if it could not write or remove some files. */
static bool is_incomplete(const struct checkout *checkout)
{
	const struct strset *modified = list_modified(checkout);

	for (size_t i = 0; i < checkout->plan->nr; i++) {
		const struct change *plan = &checkout->plan->v[i];
		mode_t mode =
			subrepo_stat(checkout->subrepo, plan->path).st_mode;

		if (strset_contains(modified, plan->path) ?
			    checkout->just_now || !mode ||
				    is_begun(checkout->subrepo, plan) :
			    checkout->just_now && !plan->to.mode &&
				    S_ISREG(mode))
			return true;
	}
	return false;
}

static int take_back_index(const struct checkout *checkout)
{
	const struct changes *found = &checkout->subrepo->status->changes;
	struct changes *written = arena_changes(checkout->subrepo->tree);

	for (size_t i = 0; i < found->nr; i++) {
		const struct change *change = &found->v[i];
		const struct change *plan = changes_find(checkout->plan,
							 change->path);

		if (plan && plan->to.mode == change->to.mode &&
		    oid_equal(&plan->to.oid, &change->to.oid))
			changes_push(written, change);
	}
	if (index_unstage(&checkout->subrepo->dir, written) < 0)
		return -1;
	return subrepo_read_status(checkout->subrepo);
}

/* Whether an untracked path appeared with the checkout, or later. */
static bool is_new(const struct checkout *checkout, const struct strset *users,
		   const char *path)
{
	struct stat st = files_stat(checkout->subrepo->tree, path);

	return files_nanoseconds(&st.st_ctim) >= checkout->start &&
	       !strset_contains(users, path);
}

/* Remove the files that git wrote or began, and the directories it made. */
static int remove_written(const struct checkout *checkout,
			  const struct strset *modified)
{
	struct subrepo *subrepo = checkout->subrepo;
	struct tree *tree = subrepo->tree;
	const struct strset *users = owners_read(tree).users;
	struct strvec *suspects = arena_list(tree);
	struct strset *dirs = arena_set(tree);
	const struct changes *found;

	for (size_t i = 0; i < checkout->plan->nr; i++) {
		const struct change *plan = &checkout->plan->v[i];
		const char *path = subrepo_path(subrepo, plan->path);
		mode_t mode = files_stat(tree, path).st_mode;

		paths_add_leading(dirs, path);
		if ((S_ISREG(mode) || S_ISLNK(mode)) &&
		    (strset_contains(modified, plan->path) ||
		     (!plan->from.mode && is_new(checkout, users, path))))
			strvec_push(suspects, plan->path);
	}
	if (subrepo_use_scratch(subrepo, false) < 0 ||
	    index_add_paths(&subrepo->scratch, suspects) < 0 ||
	    !(found = subrepo_index(subrepo, &subrepo->scratch)))
		return -1;
	for (size_t i = 0; i < found->nr; i++) {
		const struct change *plan = changes_find(checkout->plan,
							 found->v[i].path);

		if (plan &&
		    (oid_equal(&found->v[i].to.oid, &plan->to.oid) ||
		     is_begun(subrepo, plan)) &&
		    files_remove(tree, subrepo_path(subrepo, plan->path)) < 0)
			return -1;
	}
	for (size_t i = 0; i < dirs->items.nr; i++) {
		if (is_new(checkout, users, dirs->items.v[i]))
			files_remove_empty(tree, dirs->items.v[i]);
	}
	return 0;
}

/* Returns 1 if it was rolled back, 0 if there was no need, or -1. */
static int roll_back(const struct checkout *checkout)
{
	struct subrepo *subrepo = checkout->subrepo;
	struct strvec *missing = arena_list(subrepo->tree);
	const struct strset *modified;

	if (oid_equal(&checkout->from, &checkout->to))
		return 0;
	if (subrepo_read_status(subrepo) < 0)
		return -1;
	if (oid_equal(&subrepo->status->head, &checkout->to) &&
	    is_incomplete(checkout) &&
	    (switch_head_only(&subrepo->dir, &checkout->from) < 0 ||
	     subrepo_read_status(subrepo) < 0))
		return -1;
	if (!oid_equal(&subrepo->status->head, &checkout->from))
		return 0;
	if (take_back_index(checkout) < 0 ||
	    remove_written(checkout, modified = list_modified(checkout)) < 0)
		return -1;
	for (size_t i = 0; i < modified->items.nr; i++) {
		const char *path = subrepo_path(subrepo, modified->items.v[i]);

		files_remove_empty(subrepo->tree, path);
		if (files_is_free(subrepo->tree, path))
			strvec_push(missing, modified->items.v[i]);
	}
	return index_write_files(&subrepo->dir, missing) < 0 ? -1 : 1;
}

static int roll_back_later(struct subrepo *subrepo, void *data)
{
	const struct undo *undo = data;
	struct checkout checkout = { subrepo, undo->commit, undo->other,
				     .start = undo->number };

	return read_plan(&checkout) < 0 ? -1 : roll_back(&checkout);
}

static int recover_entry(struct tree *tree, struct undo *undo,
			 void *unused UNUSED)
{
	if (subrepo_call(tree, undo->path, roll_back_later, undo) < 0)
		return -1;
	return undo_drop(tree, undo);
}

int recover_checkouts(struct tree *tree)
{
	return undo_each(tree, UNDO_CHECKOUT, recover_entry, NULL);
}

/*
 * Move untracked files out of the checkout's way, and list the files that git
 * would refuse to replace, though none is modified. Returns 1 if there were any
 * of either, 0 if not, or -1 after a message.
 */
static int clear_obstacles(const struct checkout *checkout,
			   struct strvec *falsely_modified)
{
	struct subrepo *subrepo = checkout->subrepo;
	struct tree *tree = subrepo->tree;
	struct strset *needed = arena_set(tree), *refused;
	const struct strvec *obstacles;
	struct file_list files;

	if (subrepo_read_status(subrepo) < 0 ||
	    file_list_read(tree, &files) < 0)
		return -1;
	refused = paths_set(tree, &subrepo->status->falsely_modified);
	for (size_t i = 0; i < checkout->plan->nr; i++) {
		const struct change *plan = &checkout->plan->v[i];
		const char *path = subrepo_path(subrepo, plan->path);

		if (strset_contains(refused, plan->path))
			strvec_push(falsely_modified, path);
		path = files_obstacle(tree, path);
		if (plan->to.mode && (plan->to.mode != MODE_GITLINK ||
				      !S_ISDIR(files_stat(tree, path).st_mode)))
			strset_add(needed, path);
	}
	obstacles = file_list_untracked_at(tree, &files, needed);
	if (set_aside(tree, obstacles, ASIDE_IN_THE_WAY) < 0)
		return -1;
	return obstacles->nr || falsely_modified->nr;
}

/* Returns 0; 1, with git's `words` and nothing changed; or -1. */
static int attempt(struct checkout *checkout, const char *branch,
		   const struct strvec *falsely_modified, struct strbuf *words)
{
	struct subrepo *subrepo = checkout->subrepo;
	struct tree *tree = subrepo->tree;
	enum switch_result result;
	struct timespec now;
	int rolled_back = 0;

	if (files_now(tree, &now) < 0)
		return -1;
	checkout->start = files_nanoseconds(&now);
	if (UNDO_NOTE(tree, .kind = UNDO_CHECKOUT, .path = subrepo->prefix,
		      .commit = checkout->from, .other = checkout->to,
		      .number = checkout->start) < 0)
		return -1;
	/* If a removal fails, so does the checkout, which is rolled back. */
	for (size_t i = 0; i < falsely_modified->nr; i++)
		(void)files_remove(tree, falsely_modified->v[i]);
	result = switch_to(&subrepo->dir, branch, &checkout->to, words);
	if (result > SWITCH_DONE && (rolled_back = roll_back(checkout)) < 0)
		return error("the checkout stopped half way: %s", words->buf);
	if (result == SWITCH_ERROR ||
	    undo_drop(tree, undo_find(tree, UNDO_CHECKOUT, NULL)) < 0)
		return -1;
	return rolled_back || result == SWITCH_FAILED;
}

/* Obstacles are rare, so we look for them only once git has refused. */
static int switch_subrepo(struct checkout *checkout, const char *branch)
{
	struct subrepo *subrepo = checkout->subrepo;
	struct work_tree *dir = &subrepo->dir;
	struct tree_state *state = subrepo->tree->state;
	struct strvec *refused = arena_list(subrepo->tree);
	struct strbuf *words = arena_text(subrepo->tree);
	int ret;

	/* Even a checkout that changes no file looks at each of them. */
	if (!branch && state->active &&
	    oid_equal(&checkout->from, &checkout->to))
		return switch_head_only(dir, &checkout->to);
	dir->needs_filters = state->active;
	if ((ret = attempt(checkout, branch, refused, words)) <= 0 ||
	    (ret = clear_obstacles(checkout, refused)) < 0 ||
	    (ret && (ret = attempt(checkout, branch, refused, words)) <= 0))
		return ret;
	if (state->unfit &&
	    switch_lacks_files(dir, &checkout->to, checkout->plan) > 0) {
		strbuf_addstr(state->unfit, words->buf);
		return -1;
	}
	error("cannot check out %s in '%s': %s", oid_short(&checkout->to),
	      dir->repo->top, words->buf);
	hint("put that right, and type the same command again");
	return -1;
}

int checkout_subrepo(struct subrepo *subrepo, const char *branch,
		     const struct oid *commit)
{
	struct checkout checkout = { subrepo, .to = *commit, .just_now = true };
	bool new_attributes = false;
	struct oid head;

	if (commit_resolve(subrepo->dir.repo, "HEAD", &checkout.from) < 0 ||
	    (*subrepo->prefix ?
		     clone_fetch_missing(&subrepo->dir, commit) :
		     hook_expect(subrepo->tree, &checkout.from)) < 0 ||
	    read_plan(&checkout) < 0 ||
	    submodules_move_aside(subrepo, checkout.plan) < 0 ||
	    switch_subrepo(&checkout, branch) < 0 ||
	    commit_resolve(subrepo->dir.repo, "HEAD", &head) < 0)
		return -1;
	if (!oid_equal(&head, commit))
		return error("HEAD is at %s after a checkout of %s",
			     oid_short(&head), oid_short(commit));

	for (size_t i = 0; i < checkout.plan->nr; i++) {
		const char *path = checkout.plan->v[i].path;

		new_attributes |= !strcmp(path_basename(path),
					  ".gitattributes");
		files_forget_bytecode(subrepo->tree,
				      subrepo_path(subrepo, path));
	}
	if (later_products_note_checkout(subrepo, checkout.plan) < 0 ||
	    (new_attributes &&
	     line_endings_convert_anew(subrepo, &checkout.from, commit) < 0))
		return -1;
	return submodules_populate(subrepo);
}

static int follow(struct subrepo *subrepo, void *commit)
{
	struct tree_state *state = subrepo->tree->state;
	struct oid head;

	if (*subrepo->prefix && state->unfit &&
	    !clone_can_have(&subrepo->dir, &subrepo->wanted)) {
		state->lacks_submodule = true;
		return 0;
	}
	if (*subrepo->prefix)
		return checkout_subrepo(subrepo, NULL, &subrepo->wanted);
	if (oid_equal(&state->detached, commit) &&
	    !commit_resolve(subrepo->dir.repo, "HEAD", &head) &&
	    oid_equal(&head, commit))
		return submodules_populate(subrepo);
	return checkout_subrepo(subrepo, NULL, commit);
}

static int refuse_if_changed(struct subrepo *subrepo, void *unused UNUSED)
{
	if (subrepo_read_status(subrepo) < 0)
		return -1;
	return subrepo->status->changes.nr ? refuse_changes(subrepo) : 0;
}

int tree_checkout(struct tree *tree, const struct oid *commit)
{
	struct oid target = *commit;
	int ret;

	if (!tree->state->active)
		BUG("a checkout in a tree that this command has not claimed");
	/* If HEAD moved during the last probe, changes are the user's. */
	if (edit_undo(tree, 0) < 0 ||
	    (tree->state->head_moved &&
	     subrepo_each(tree, refuse_if_changed, NULL) < 0))
		return -1;
	tree->state->head_moved = false;
	ret = subrepo_each(tree, follow, &target);
	tree->state->detached = ret < 0 ? (struct oid){ "" } : target;
	return ret;
}

int tree_checkout_for_probe(struct tree *tree, const struct oid *commit,
			    struct strbuf *why)
{
	int ret;

	tree->state->unfit = why;
	tree->state->lacks_submodule = false;
	ret = tree_checkout(tree, commit);
	tree->state->unfit = NULL;
	return why->len ? TREE_UNFIT : ret;
}

static int check_submodule(struct subrepo *subrepo, void *why)
{
	struct oid head;

	if (!*subrepo->prefix || ((struct strbuf *)why)->len)
		return 0;
	if (commit_resolve(subrepo->dir.repo, "HEAD", &head) < 0)
		return -1;
	if (!oid_equal(&head, &subrepo->wanted))
		strbuf_addf(why, "the submodule '%s' lacks commit %s",
			    subrepo->prefix, subrepo->wanted.hex);
	return 0;
}

int tree_check_submodules(struct tree *tree, struct strbuf *why)
{
	if (tree->state->lacks_submodule &&
	    subrepo_each(tree, check_submodule, why) < 0)
		return -1;
	return why->len ? TREE_UNFIT : 0;
}
