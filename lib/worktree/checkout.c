/* Checkouts, their rollback, and the post-checkout hook that follows them. */

#include "base/compat.h"
#include "base/file.h"
#include "git/clone.h"
#include "git/commit.h"
#include "git/switch.h"
#include "worktree/worktree-internal.h"

bool tree_runs_hooks(const struct tree *tree)
{
	return !undo_find(tree, UNDO_NO_HOOKS, NULL);
}

int tree_disable_hooks(struct tree *tree)
{
	if (!tree_runs_hooks(tree))
		return 0;
	return undo_save(tree, undo_new(UNDO_NO_HOOKS, NULL));
}

int hook_expect(struct tree *tree, const struct oid *from)
{
	struct undo *due = undo_find(tree, UNDO_HOOK_DUE, NULL);
	const struct oid none = { "" };
	int exists = tree_runs_hooks(tree) ? hook_exists(tree->repo) : 0;

	tree->state->hook_is_due = true;
	tree->state->hook_from = from ? *from : none;
	if (exists <= 0 || (due && from))
		return exists < 0 ? -1 : 0;
	if (!due)
		due = undo_new(UNDO_HOOK_DUE, NULL);
	due->commit = tree->state->hook_from;
	return undo_save(tree, due);
}

static int run_hook(struct tree *tree, const struct oid *from,
		    struct strbuf *why)
{
	struct strbuf output = STRBUF_INIT;
	const char *last_line;
	struct work_tree dir;
	struct oid head;
	int status;

	if (commit_resolve(tree->repo, "HEAD", &head) < 0)
		return -1;
	orphans_watch_git(tree, tree->repo, &dir);
	dir.runs_hook = true;
	status = hook_run(&dir, from, &head, &output);
	strbuf_trim(&output);
	last_line = strrchr(output.buf, '\n');
	if (status > 0)
		strbuf_addf(why, "the post-checkout hook failed with %s%s%s",
			    status_describe(status), output.len ? ": " : "",
			    last_line ? last_line + 1 : output.buf);
	strbuf_release(&output);
	return status > 0 ? HOOK_FAILED : status;
}

int tree_run_hook(struct tree *tree, struct strbuf *why)
{
	struct undo *due = undo_find(tree, UNDO_HOOK_DUE, NULL);
	int ret = 0;

	if (tree_runs_hooks(tree) && (due || tree->state->hook_is_due))
		ret = hook_exists(tree->repo);
	if (ret > 0)
		ret = run_hook(tree,
			       due ? &due->commit : &tree->state->hook_from,
			       why);
	if (ret)
		return ret;
	tree->state->hook_is_due = false;
	return undo_drop(tree, due);
}

/* Roll back a checkout that failed or was killed half way. */

/*
 * Git writes the files, then the index, then HEAD. Roll back only what git
 * provably wrote; any other change may be the user's, made since.
 */
struct rollback {
	struct subrepo *subrepo;
	bool just_now; /* so the user has had no time to change anything */
	struct changes plan; /* what the checkout was to change */
	struct strset planned; /* its paths, by the same numbers */
	const struct changes *found; /* the subrepo's status */
	struct owners owners;
	uint64_t start; /* in nanoseconds */
};

static const struct change *plan_for(const struct rollback *rollback,
				     const char *path)
{
	size_t at = strset_find(&rollback->planned, path);

	return at == STRSET_ABSENT ? NULL : &rollback->plan.v[at];
}

/* Whether the file holds a prefix of its new contents. */
static bool is_begun(const struct subrepo *subrepo, const struct change *plan)
{
	struct strbuf have = STRBUF_INIT, want = STRBUF_INIT;
	const char *path = path_temp(subrepo->dir.repo->top, plan->path);
	bool begun = S_ISREG(plan->to.mode) &&
		     S_ISREG(subrepo_stat(subrepo, plan->path).st_mode) &&
		     !file_read(path, &have);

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
static bool is_incomplete(const struct rollback *rollback)
{
	for (size_t i = 0; i < rollback->found->nr; i++) {
		const struct change *change = &rollback->found->v[i];
		const struct change *plan = plan_for(rollback, change->path);

		if (plan && !change->staged &&
		    (rollback->just_now ||
		     !subrepo_stat(rollback->subrepo, change->path).st_mode ||
		     is_begun(rollback->subrepo, plan)))
			return true;
	}
	for (size_t i = 0; rollback->just_now && i < rollback->plan.nr; i++) {
		const struct change *plan = &rollback->plan.v[i];

		if (!plan->to.mode &&
		    S_ISREG(subrepo_stat(rollback->subrepo, plan->path)
				    .st_mode))
			return true;
	}
	return false;
}

static int take_back_index(struct rollback *rollback)
{
	struct changes written = { 0 };
	int ret;

	for (size_t i = 0; i < rollback->found->nr; i++) {
		const struct change *change = &rollback->found->v[i];
		const struct change *plan = plan_for(rollback, change->path);

		if (plan && plan->to.mode == change->to.mode &&
		    oid_equal(&plan->to.oid, &change->to.oid))
			changes_push(&written, change);
	}
	ret = index_unstage(&rollback->subrepo->dir, &written);
	changes_release(&written);
	return ret < 0 ? -1 : subrepo_read_status(rollback->subrepo);
}

/* Whether an untracked path appeared with the checkout, or later. */
static bool is_new(const struct rollback *rollback, const char *path)
{
	struct stat st = files_stat(rollback->subrepo->tree, path);

	return files_nanoseconds(&st.st_ctim) >= rollback->start &&
	       !strset_contains(&rollback->owners.users, path);
}

/* Append the planned files that are modified, or new. */
static void list_suspects(const struct rollback *rollback, struct strvec *paths)
{
	struct strset modified = STRSET_INIT;

	for (size_t i = 0; i < rollback->found->nr; i++) {
		if (!rollback->found->v[i].staged)
			strset_add(&modified, rollback->found->v[i].path);
	}
	for (size_t i = 0; i < rollback->plan.nr; i++) {
		const char *path = rollback->plan.v[i].path;
		mode_t mode = subrepo_stat(rollback->subrepo, path).st_mode;
		const char *full = subrepo_path(rollback->subrepo, path);

		if ((S_ISREG(mode) || S_ISLNK(mode)) &&
		    (strset_contains(&modified, path) ||
		     (!rollback->plan.v[i].from.mode &&
		      is_new(rollback, full))))
			strvec_push(paths, path);
	}
	strset_release(&modified);
}

static int remove_written(const struct rollback *rollback)
{
	struct subrepo *subrepo = rollback->subrepo;
	struct strvec suspects = STRVEC_INIT;
	struct index_list found = { 0 };
	int ret = 0;

	list_suspects(rollback, &suspects);
	if (suspects.nr &&
	    (subrepo_use_scratch(subrepo, false) < 0 ||
	     index_add_paths(&subrepo->scratch, &suspects) < 0 ||
	     index_list_read(&subrepo->scratch, &found, NULL) < 0))
		ret = -1;
	for (size_t i = 0; !ret && i < found.nr; i++) {
		const struct change *plan = plan_for(rollback, found.v[i].path);

		if (plan &&
		    (oid_equal(&found.v[i].version.oid, &plan->to.oid) ||
		     is_begun(subrepo, plan)))
			ret = files_remove(subrepo->tree,
					   subrepo_path(subrepo, plan->path));
	}
	index_list_release(&found);
	strvec_release(&suspects);
	return ret;
}

static void remove_new_dirs(const struct rollback *rollback)
{
	struct strset dirs = STRSET_INIT;

	for (size_t i = 0; i < rollback->plan.nr; i++)
		paths_add_leading(&dirs,
				  subrepo_path(rollback->subrepo,
					       rollback->plan.v[i].path));
	for (size_t i = 0; i < dirs.items.nr; i++) {
		if (is_new(rollback, dirs.items.v[i]))
			files_remove_empty(rollback->subrepo->tree,
					   dirs.items.v[i]);
	}
	strset_release(&dirs);
}

static int restore_missing(const struct rollback *rollback)
{
	const struct subrepo *subrepo = rollback->subrepo;
	struct strvec missing = STRVEC_INIT;
	int ret;

	for (size_t i = 0; i < rollback->found->nr; i++) {
		const struct change *change = &rollback->found->v[i];
		const char *path = subrepo_path(subrepo, change->path);

		if (plan_for(rollback, change->path) && !change->staged) {
			files_remove_empty(subrepo->tree, path);
			if (files_is_free(subrepo->tree, path))
				strvec_push(&missing, change->path);
		}
	}
	ret = index_write_files(&subrepo->dir, &missing);
	strvec_release(&missing);
	return ret;
}

static int take_back(struct rollback *rollback, const struct undo *checkout)
{
	const struct work_tree *dir = &rollback->subrepo->dir;
	const struct oid *from = &checkout->commit, *to = &checkout->other;

	if (oid_equal(from, to))
		return 0;
	if (subrepo_read_status(rollback->subrepo) < 0 ||
	    changes_between(dir, from, to, NULL, &rollback->plan) < 0)
		return -1;
	for (size_t i = 0; i < rollback->plan.nr; i++)
		strset_add(&rollback->planned, rollback->plan.v[i].path);
	if (oid_equal(&rollback->subrepo->status.head, to) &&
	    is_incomplete(rollback) &&
	    (switch_head_only(dir, from) < 0 ||
	     subrepo_read_status(rollback->subrepo) < 0))
		return -1;
	if (!oid_equal(&rollback->subrepo->status.head, from))
		return 0;
	if (take_back_index(rollback) < 0 || remove_written(rollback) < 0)
		return -1;
	remove_new_dirs(rollback);
	return restore_missing(rollback) < 0 ? -1 : 1;
}

static int recover_repo(struct subrepo *subrepo, struct undo *checkout,
			bool just_now)
{
	struct rollback rollback = { .subrepo = subrepo, .just_now = just_now };
	int ret;

	rollback.found = &subrepo->status.changes;
	rollback.start = checkout->number;
	owners_read(&rollback.owners, subrepo->tree);
	ret = take_back(&rollback, checkout);
	owners_release(&rollback.owners);
	strset_release(&rollback.planned);
	changes_release(&rollback.plan);
	return ret < 0 || undo_drop(subrepo->tree, checkout) < 0 ? -1 : ret;
}

/*
 * Roll back a checkout that has just ended, if it is incomplete, and drop its
 * entry. Returns 1 if it was rolled back, 0 if not, or -1 after a message.
 */
static int recover_checkout(struct subrepo *subrepo, struct undo *checkout)
{
	return recover_repo(subrepo, checkout, true);
}

static int recover_later(struct subrepo *subrepo, void *checkout)
{
	return recover_repo(subrepo, checkout, false);
}

static int recover_entry(struct tree *tree, struct undo *checkout,
			 void *unused UNUSED)
{
	if (!subrepo_exists(tree, checkout->path))
		return undo_drop(tree, checkout);
	return subrepo_call(tree, checkout->path, recover_later, checkout);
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
static int clear_obstacles(struct subrepo *subrepo, const struct oid *from,
			   const struct oid *to,
			   struct strvec *falsely_modified)
{
	struct tree *tree = subrepo->tree;
	struct strset needed = STRSET_INIT, refused = STRSET_INIT;
	struct strvec obstacles = STRVEC_INIT;
	struct changes changes = { 0 };
	struct file_list files = { 0 };
	int ret = 0;

	if (changes_between(&subrepo->dir, from, to, NULL, &changes) < 0 ||
	    subrepo_read_status(subrepo) < 0 ||
	    file_list_read(tree, &files) < 0)
		ret = -1;
	paths_add_all(&refused, &subrepo->status.falsely_modified);
	for (size_t i = 0; i < changes.nr; i++) {
		const char *path = subrepo_path(subrepo, changes.v[i].path);
		unsigned mode = changes.v[i].to.mode;

		if (strset_contains(&refused, changes.v[i].path))
			strvec_push(falsely_modified, path);
		path = files_obstacle(tree, path);
		if (mode && (mode != MODE_GITLINK ||
			     !S_ISDIR(files_stat(tree, path).st_mode)))
			strset_add(&needed, path);
	}
	file_list_untracked_at(tree, &files, &needed, &obstacles);
	if (!ret && obstacles.nr)
		ret = set_aside(tree, &obstacles, ASIDE_IN_THE_WAY) ? -1 : 1;
	file_list_release(&files);
	changes_release(&changes);
	strvec_release(&obstacles);
	strset_release(&refused);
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

static int after_switch(struct subrepo *subrepo, const struct oid *from,
			const struct oid *to)
{
	struct strvec paths = STRVEC_INIT;
	bool new_attributes = false;
	int ret = 0;

	if (!oid_equal(from, to))
		ret = changes_list_paths(subrepo->dir.repo, from, to, &paths);
	for (size_t i = 0; i < paths.nr; i++) {
		const char *path = subrepo_path(subrepo, paths.v[i]);

		new_attributes |= !strcmp(path_basename(path),
					  ".gitattributes");
		files_forget_bytecode(subrepo->tree, path);
	}
	if (!ret)
		ret = later_products_note_checkout(subrepo, &paths);
	if (!ret && new_attributes)
		ret = line_endings_convert_anew(subrepo, from, to);
	strvec_release(&paths);
	return ret;
}

/* Git's words when a filter such as that of LFS lacks a file, or git does. */
static bool says_file_is_lost(const char *words)
{
	return strstr(words, "smudge filter") ||
	       strstr(words, "unable to read sha1 file");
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
	if (result == SWITCH_FAILED && cleared >= 0 &&
	    subrepo->tree->state->unfit && says_file_is_lost(words.buf)) {
		strbuf_addstr(subrepo->tree->state->unfit, words.buf);
	} else if (result == SWITCH_FAILED && cleared >= 0) {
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
	if (commit_resolve(subrepo->dir.repo, "HEAD", &head) < 0 ||
	    (!*subrepo->prefix && hook_expect(subrepo->tree, &head) < 0) ||
	    submodules_move_aside(subrepo, &head, commit) < 0 ||
	    switch_subrepo(subrepo, branch, &head, commit) < 0 ||
	    commit_resolve(subrepo->dir.repo, "HEAD", &head) < 0)
		return -1;
	if (!oid_equal(&head, commit))
		return error("HEAD is at %.*s after a checkout of %.*s",
			     OID_SHORT, head.hex, OID_SHORT, commit->hex);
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
