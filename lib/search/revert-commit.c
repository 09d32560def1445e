#include "base/compat.h"
#include "search/search.h"
#include "base/file.h"
#include "git/apply.h"
#include "git/commit.h"
#include "git/index.h"
#include "git/scratch-commit.h"
#include "judge/file-kind.h"

struct maker {
	struct oid culprit, parent, bad;
	struct work_tree dir; /* with an index in `scratch` */
	char *scratch;

	struct search_fact *made;
	struct strvec *conflicts;
};

/* Change the bad end as the culprit would change into `undone`. */
static int merge(struct maker *maker, const struct oid *undone,
		 struct oid *tree, struct strvec *conflicts)
{
	struct three_way sides = { .base = maker->culprit,
				   .ours = maker->bad,
				   .theirs = *undone,
				   .conflicts = conflicts };
	char *files = path_join(maker->scratch, "files");
	struct strbuf why = STRBUF_INIT;
	int ret = -1;

	if (path_remove(files) < 0 || dir_create(files) < 0)
		error_errno("cannot make '%s'", files);
	else if (!index_read_tree(&maker->dir, &maker->bad))
		ret = apply_three_way(&maker->dir, files, &sides, &why);
	*tree = sides.result;
	strbuf_release(&why);
	free(files);
	return ret;
}

/* Documents and tests are not what fails, so a conflict in them can stay. */
static bool can_stay(const char *path)
{
	enum file_kind kind = file_kind_of(path);

	return kind == FILE_OTHER || kind == FILE_TEST;
}

/*
 * Make the parent with the culprit's version of each file that has a conflict.
 * Returns 1; 0 if that would leave the culprit's code unreverted; or -1.
 */
static int leave_conflicts(struct maker *maker, struct oid *undone)
{
	const struct strvec *conflicts = maker->conflicts;
	struct changes all = { 0 }, left = { 0 };
	bool renamed = false;
	struct oid tree;
	int ret = changes_between(&maker->dir, &maker->parent, &maker->culprit,
				  NULL, &all);

	for (size_t i = 0; i < conflicts->nr; i++) {
		bool known = false;

		if (!can_stay(conflicts->v[i]))
			goto out;
		for (size_t k = 0; k < all.nr; k++)
			known |= !strcmp(all.v[k].path, conflicts->v[i]);
		renamed |= !known;
	}
	for (size_t i = 0; i < all.nr; i++) {
		if (renamed ? can_stay(all.v[i].path) :
			      strvec_contains(conflicts, all.v[i].path))
			changes_push(&left, &all.v[i]);
	}
	if (ret < 0 || left.nr == all.nr)
		goto out;
	if (index_read_tree(&maker->dir, &maker->parent) < 0 ||
	    index_stage(&maker->dir, &left) < 0 ||
	    index_write_tree(&maker->dir, &tree) < 0 ||
	    scratch_commit(&maker->dir, &tree, &maker->parent, NULL,
			   "some of the culprit", undone) < 0)
		ret = -1;
	else
		ret = 1;
out:
	changes_release(&all);
	changes_release(&left);
	return ret;
}

static int make_revert(struct maker *maker)
{
	struct changes changes = { 0 };
	struct oid tree, undone;
	int ret = merge(maker, &maker->parent, &tree, maker->conflicts);

	if (!ret && (ret = leave_conflicts(maker, &undone)) > 0)
		ret = merge(maker, &undone, &tree, NULL);
	if (ret <= 0)
		return ret;
	if (changes_between(&maker->dir, &maker->bad, &tree, NULL, &changes) <
		    0 ||
	    scratch_commit(&maker->dir, &tree, &maker->bad, NULL,
			   "the bad end with the culprit reverted",
			   &maker->made->reverted) < 0)
		ret = -1;
	for (size_t i = 0; i < changes.nr; i++)
		maker->made->moves_submodule |=
			changes.v[i].from.mode == MODE_GITLINK ||
			changes.v[i].to.mode == MODE_GITLINK;
	changes_release(&changes);
	return ret;
}

int revert_commit_make(struct search_fact *fact, const struct session *session)
{
	const struct oid *culprit = &fact->commit;
	struct maker maker = {
		.culprit = *culprit,
		.bad = session->journal.original.bad,
		.dir = { .repo = session->repo },
		/* It goes with the recipe's copies, however the search ends. */
		.scratch = path_join(session->copy_dir, "revert"),
		.made = fact,
		.conflicts = &fact->conflicts,
	};
	char *index = path_join(maker.scratch, "index");
	int ret = commit_first_parent(session->repo, culprit, &maker.parent);

	maker.dir.index = index;
	(void)path_remove(maker.scratch);
	if (!ret)
		ret = error("the culprit has no parent");
	if (ret > 0)
		ret = make_revert(&maker);
	free(maker.scratch);
	free(index);
	return ret;
}
