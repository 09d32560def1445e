#include "base/compat.h"
#include "base/file.h"
#include "git/switch.h"
#include "worktree/checkout.h"
#include "worktree/files.h"
#include "worktree/leftover.h"

/*
 * Git writes the files, then the index, then HEAD. We take back only what we
 * can tell is its work; anything else may be the user's, done since.
 */
struct mend {
	struct subrepo *subrepo;
	bool just_now; /* so the user has had no time to change anything */
	struct changes plan; /* what the checkout was to change */
	struct strset planned; /* its paths, by the same numbers */
	struct work_status status;
};

static const struct change *plan_for(const struct mend *mend, const char *path)
{
	size_t at = strset_find(&mend->planned, path);

	return at == STRSET_ABSENT ? NULL : &mend->plan.v[at];
}

static int read_status(struct mend *mend)
{
	work_status_release(&mend->status);
	return work_status_read(&mend->subrepo->dir, &mend->status);
}

/* Whether the file has the start of its new contents, and nothing else. */
static bool is_begun(const struct subrepo *subrepo, const struct change *plan)
{
	struct strbuf have = STRBUF_INIT, want = STRBUF_INIT;
	char *path = path_join(subrepo->dir.repo->top, plan->path);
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
	free(path);
	return begun;
}

static bool has_remains(const struct subrepo *subrepo,
			const struct changes *plan)
{
	for (size_t i = 0; i < plan->nr; i++) {
		if (!plan->v[i].to.mode &&
		    S_ISREG(subrepo_stat(subrepo, plan->v[i].path).st_mode))
			return true;
	}
	return false;
}

/* Git goes on to move HEAD even if it could not write or remove some files. */
static bool is_incomplete(const struct mend *mend)
{
	for (size_t i = 0; i < mend->status.changes.nr; i++) {
		const struct change *change = &mend->status.changes.v[i];
		size_t at = strset_find(&mend->planned, change->path);

		if (at != STRSET_ABSENT && !change->staged &&
		    (mend->just_now ||
		     !subrepo_stat(mend->subrepo, change->path).st_mode ||
		     is_begun(mend->subrepo, &mend->plan.v[at])))
			return true;
	}
	return mend->just_now && has_remains(mend->subrepo, &mend->plan);
}

static int take_back_index(struct mend *mend)
{
	struct changes written = { 0 };
	int ret;

	for (size_t i = 0; i < mend->status.changes.nr; i++) {
		const struct change *change = &mend->status.changes.v[i];
		const struct change *plan = plan_for(mend, change->path);

		if (plan && plan->to.mode == change->to.mode &&
		    oid_equal(&plan->to.oid, &change->to.oid))
			changes_push(&written, change);
	}
	ret = index_unstage(&mend->subrepo->dir, &written);
	changes_release(&written);
	return ret < 0 ? -1 : read_status(mend);
}

/* Append the planned files that are modified, or new and not the user's. */
static void list_suspects(const struct mend *mend,
			  const struct strset *leftovers, struct strvec *paths)
{
	struct strset modified = STRSET_INIT;

	for (size_t i = 0; i < mend->status.changes.nr; i++) {
		if (!mend->status.changes.v[i].staged)
			strset_add(&modified, mend->status.changes.v[i].path);
	}
	for (size_t i = 0; i < mend->plan.nr; i++) {
		const char *path = mend->plan.v[i].path;
		mode_t mode = subrepo_stat(mend->subrepo, path).st_mode;
		char *full = subrepo_path(mend->subrepo, path);

		if ((S_ISREG(mode) || S_ISLNK(mode)) &&
		    (strset_contains(&modified, path) ||
		     strset_contains(leftovers, full)))
			strvec_push(paths, path);
		free(full);
	}
	strset_release(&modified);
}

static int remove_written(const struct mend *mend, const struct strvec *paths)
{
	const struct subrepo *subrepo = mend->subrepo;
	struct index_list found = { 0 };
	struct work_tree scratch;
	char *index = subrepo_scratch_index(subrepo, false, &scratch);
	int ret = index ? index_add_paths(&scratch, paths) : -1;

	if (!ret)
		ret = index_list_read(&scratch, &found, NULL);
	for (size_t i = 0; !ret && i < found.nr; i++) {
		const struct change *plan = plan_for(mend, found.v[i].path);
		char *path = subrepo_path(subrepo, found.v[i].path);

		if (plan &&
		    (oid_equal(&found.v[i].version.oid, &plan->to.oid) ||
		     is_begun(subrepo, plan)))
			ret = files_remove(subrepo->tree, path);
		free(path);
	}
	index_list_release(&found);
	free(index);
	return ret;
}

static void remove_new_dirs(const struct mend *mend,
			    const struct strset *leftovers)
{
	struct strset dirs = STRSET_INIT;

	for (size_t i = 0; i < mend->plan.nr; i++) {
		char *path = subrepo_path(mend->subrepo, mend->plan.v[i].path);

		paths_add_leading(&dirs, path);
		free(path);
	}
	for (size_t i = 0; i < dirs.items.nr; i++) {
		if (strset_contains(leftovers, dirs.items.v[i]))
			files_remove_empty(mend->subrepo->tree,
					   dirs.items.v[i]);
	}
	strset_release(&dirs);
}

static int remove_new_files(const struct mend *mend)
{
	struct strset leftovers = STRSET_INIT;
	struct strvec suspects = STRVEC_INIT;
	struct file_list files = { 0 };
	int ret = file_list_read(mend->subrepo->tree, &files);

	leftover_list(mend->subrepo->tree, &files, &leftovers);
	list_suspects(mend, &leftovers, &suspects);
	if (!ret && suspects.nr)
		ret = remove_written(mend, &suspects);
	remove_new_dirs(mend, &leftovers);
	file_list_release(&files);
	strvec_release(&suspects);
	strset_release(&leftovers);
	return ret;
}

static int restore_missing(const struct mend *mend)
{
	const struct subrepo *subrepo = mend->subrepo;
	struct strvec missing = STRVEC_INIT;
	int ret;

	for (size_t i = 0; i < mend->status.changes.nr; i++) {
		const struct change *change = &mend->status.changes.v[i];
		char *path = subrepo_path(subrepo, change->path);

		if (plan_for(mend, change->path) && !change->staged) {
			files_remove_empty(subrepo->tree, path);
			if (!files_stat(subrepo->tree, path).st_mode &&
			    !files_blocked_at(subrepo->tree, path))
				strvec_push(&missing, change->path);
		}
		free(path);
	}
	ret = index_write_files(&subrepo->dir, &missing);
	strvec_release(&missing);
	return ret;
}

static int take_back(struct mend *mend, const struct undo *checkout)
{
	const struct work_tree *dir = &mend->subrepo->dir;
	const struct oid *from = &checkout->commit, *to = &checkout->other;

	if (oid_equal(from, to))
		return 0;
	if (read_status(mend) < 0 ||
	    changes_between(dir, from, to, NULL, &mend->plan) < 0)
		return -1;
	for (size_t i = 0; i < mend->plan.nr; i++)
		strset_add(&mend->planned, mend->plan.v[i].path);
	if (oid_equal(&mend->status.head, to) && is_incomplete(mend) &&
	    (switch_head_only(dir, from) < 0 || read_status(mend) < 0))
		return -1;
	if (!oid_equal(&mend->status.head, from))
		return 0;
	if (take_back_index(mend) < 0 || remove_new_files(mend) < 0 ||
	    restore_missing(mend) < 0)
		return -1;
	return 1;
}

static int recover_repo(struct subrepo *subrepo, struct undo *checkout,
			bool just_now)
{
	struct mend mend = { .subrepo = subrepo, .just_now = just_now };
	int ret = take_back(&mend, checkout);

	work_status_release(&mend.status);
	strset_release(&mend.planned);
	changes_release(&mend.plan);
	files_remove_scratch(subrepo->tree);
	return ret < 0 || undo_drop(subrepo->tree, checkout) < 0 ? -1 : ret;
}

int recover_checkout(struct subrepo *subrepo, struct undo *checkout)
{
	return recover_repo(subrepo, checkout, true);
}

static int mend_entry(struct tree *tree, struct undo *checkout,
		      void *unused UNUSED)
{
	struct subrepo subrepo;
	int ret;

	if (!subrepo_exists(tree, checkout->path))
		return undo_drop(tree, checkout);
	ret = subrepo_open(&subrepo, tree, checkout->path);
	if (!ret)
		ret = recover_repo(&subrepo, checkout, false);
	subrepo_close(&subrepo);
	return ret;
}

int recover_checkouts(struct tree *tree)
{
	return undo_each(tree, UNDO_CHECKOUT, mend_entry, NULL);
}
