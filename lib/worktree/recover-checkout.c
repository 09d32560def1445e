#include "base/compat.h"
#include "base/file.h"
#include "git/switch.h"
#include "worktree/worktree-internal.h"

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

int recover_checkout(struct subrepo *subrepo, struct undo *checkout)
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
