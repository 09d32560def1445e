#include "base/compat.h"
#include "base/file.h"
#include "git/apply.h"
#include "git/commit.h"
#include "git/index.h"
#include "git/scratch-commit.h"
#include "judge/file-kind.h"
#include "search/search.h"

/* Make the merge's changes to the bad end, but for those with a conflict. */
static int commit_merge(const struct work_tree *dir,
			const struct three_way *merge, struct search_fact *fact)
{
	struct changes all = { 0 }, made = { 0 };
	struct oid tree;
	int ret = changes_between(dir, &merge->ours, &merge->result, NULL,
				  &all);

	for (size_t i = 0; i < all.nr; i++) {
		if (strvec_contains(&fact->conflicts, all.v[i].path))
			continue;
		changes_push(&made, &all.v[i]);
		fact->moves_submodule |= all.v[i].from.mode == MODE_GITLINK ||
					 all.v[i].to.mode == MODE_GITLINK;
	}
	if (!ret && (made.nr || !fact->conflicts.nr) &&
	    (index_read_tree(dir, &merge->ours) < 0 ||
	     index_stage(dir, &made) < 0 || index_write_tree(dir, &tree) < 0 ||
	     scratch_commit(dir, &tree, &merge->ours, NULL,
			    "the bad end with the culprit reverted",
			    &fact->reverted) < 0))
		ret = -1;
	changes_release(&all);
	changes_release(&made);
	return ret;
}

static int revert(struct repo *repo, const struct work_tree *dir,
		  const char *files, struct three_way *merge,
		  struct search_fact *fact)
{
	int ret = commit_first_parent(repo, &merge->base, &merge->theirs);

	if (ret <= 0)
		return ret ? -1 : error("the culprit has no parent");
	if (dir_create(files) < 0)
		return error_errno("cannot make '%s'", files);
	if (index_read_tree(dir, &merge->ours) < 0 ||
	    (ret = apply_three_way(dir, files, merge, strbuf_temp())) < 0)
		return -1;
	/* Documents and tests are not what fails, so their conflicts can stay.
	 */
	for (size_t i = 0; i < fact->conflicts.nr; i++) {
		enum file_kind kind = file_kind_of(fact->conflicts.v[i]);

		if (kind != FILE_OTHER && kind != FILE_TEST)
			return 0;
	}
	return ret || fact->conflicts.nr ? commit_merge(dir, merge, fact) : 0;
}

void revert_commit_make(struct search_fact *fact, const struct session *session)
{
	/* They go with the recipe's copies, however the search ends. */
	char *index = path_join(session->copy_dir, "revert/index");
	char *files = path_join(session->copy_dir, "revert/files");
	const struct work_tree dir = { .repo = session->repo, .index = index };
	struct three_way merge = { .base = fact->commit,
				   .ours = session->journal.original.bad,
				   .conflicts = &fact->conflicts };

	(void)path_remove(path_temp(session->copy_dir, "revert"));
	/* The culprit stands, whatever git makes of its revert. */
	if (session->journal.start.no_checkout ?
		    error("'--check-revert' needs a checkout") :
		    revert(session->repo, &dir, files, &merge, fact))
		fact->error = xstrdup_or_null(message_last_error());
	free(index);
	free(files);
}
