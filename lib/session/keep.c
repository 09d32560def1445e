#include "base/compat.h"
#include "base/file.h"
#include "git/commit.h"
#include "git/index.h"
#include "git/scratch-commit.h"
#include "session/keep.h"

/*
 * Append the modified tracked files that are kept. Returns whether there are
 * some, and no others: 1 or 0, or -1.
 */
static int list_kept_changes(const struct session *session,
			     struct strvec *files)
{
	const struct work_tree dir = { .repo = session->repo };
	const struct strvec *keep = &session->source.keep;
	struct work_status status = { .branch = NULL };
	int ret = keep->nr ? work_status_read(&dir, &status) : 0;

	for (size_t i = 0; i < status.changes.nr; i++) {
		const char *path = status.changes.v[i].path;
		size_t k = 0;

		while (k < keep->nr && !path_inside(path, keep->v[k]))
			k++;
		if (k < keep->nr)
			strvec_push(files, path);
	}
	if (!ret)
		ret = files->nr && files->nr == status.changes.nr;
	work_status_release(&status);
	return ret;
}

/* A search that is resumed goes on with its copies, unless they are mended. */
static int find_base(struct session *session, struct oid *base)
{
	const struct recipe_source *known = &session->journal.recipe.source;

	if (strvec_equal(&known->keep, &session->source.keep))
		*base = known->keep_from;
	else if (oid_is_set(&session->journal.original.bad))
		*base = session->journal.original.bad;
	else
		*base = session->bisection.bad;
	if (oid_is_set(base))
		return 0;
	return commit_resolve(session->repo,
			      session->bad_word ? session->bad_word : "HEAD",
			      base);
}

/* Add the untracked files under `path`, or all of them if `base` has none. */
static int add_new_files(const struct work_tree *dir, const struct oid *base,
			 const char *path, struct strvec *files)
{
	int in_base = changes_tree_has(dir, base, path);
	const char *full = path_temp(dir->repo->top, path);
	size_t before = files->nr;
	int ret = in_base < 0 ? -1 : 0;

	if (!in_base && path_exists(full) && !path_is_real_dir(full))
		strvec_push(files, path);
	else if (!ret)
		ret = work_list_files(dir, path, !in_base, files);
	if (ret < 0 || in_base || files->nr > before)
		return ret;
	error("cannot keep '%s': it is neither in %.*s nor in the work tree",
	      path, OID_SHORT, base->hex);
	hint("to get a test from another commit, run 'git checkout <rev> -- <path>' first");
	return -1;
}

static int commit_copies(struct session *session, const struct strvec *files,
			 struct oid *commit)
{
	char *scratch = path_join(session->copy_dir, "keep");
	char *index = path_join(scratch, "index");
	const struct work_tree dir = { .repo = session->repo, .index = index };
	struct oid tree;
	int ret = 0;

	if (path_remove(scratch) < 0 || dir_create(scratch) < 0)
		ret = error_errno("cannot make '%s'", scratch);
	else if (index_read_tree(&dir, commit) < 0 ||
		 index_add_paths(&dir, files) < 0 ||
		 index_write_tree(&dir, &tree) < 0 ||
		 scratch_commit(&dir, &tree, NULL, NULL, "kept paths", commit) <
			 0)
		ret = -1;
	(void)path_remove(scratch);
	free(index);
	free(scratch);
	return ret;
}

int keep_choose_commit(struct session *session)
{
	const struct work_tree dir = { .repo = session->repo };
	struct recipe_source *source = &session->source;
	struct strvec files = STRVEC_INIT;
	int ret;
	bool chosen = oid_is_set(&source->keep_from);

	if (!source->keep.nr || (chosen && !tree_is_claimed(&session->tree)))
		return 0;
	if (!session->repo)
		return error("--keep needs a git repository");
	/* Make the paths, which are absolute, relative to the top. */
	for (size_t i = 0; !chosen && i < source->keep.nr; i++) {
		const char *inside = path_inside(source->keep.v[i],
						 session->top);

		if (!inside || !*inside || !path_stays_inside(inside)) {
			error("cannot keep '%s', which is not a part of the work tree",
			      source->keep.v[i]);
			hint("--keep takes a test's file or directory; no checkout changes what is outside");
			return -1;
		}
		xstrset(&source->keep.v[i], inside);
	}
	if (!chosen && find_base(session, &source->keep_from) < 0)
		return -1;
	ret = list_kept_changes(session, &files) < 0 ? -1 : 0;
	for (size_t i = 0; !ret && i < source->keep.nr; i++)
		ret = add_new_files(&dir, &source->keep_from, source->keep.v[i],
				    &files);
	if (!ret && files.nr)
		note("keeping your own copy of '%s'%s", files.v[0],
		     files.nr > 1 && strcmp(files.v[0], files.v[files.nr - 1]) ?
			     ", and of other files" :
			     "");
	if (!ret && files.nr && !session->read_only)
		ret = commit_copies(session, &files, &source->keep_from);
	strvec_release(&files);
	return ret;
}

int keep_claim_tree(struct session *session, bool autostash)
{
	const struct search_recipe *known = &session->journal.recipe;
	bool resuming = tree_is_claimed(&session->tree);
	struct strvec files = STRVEC_INIT;
	int covered = list_kept_changes(session, &files);
	struct oid changes = { .version = NULL };

	strvec_release(&files);
	session->tree.lays_changes = true;
	if (covered < 0 || tree_claim(&session->tree, autostash || covered) < 0)
		return -1;
	/* A command that died may have stashed them, and recorded nothing. */
	if (!autostash)
		changes = resuming && known->fingerprint ?
				  known->source.changes :
				  tree_stash_commit(&session->tree);
	session->source.changes = changes;
	recipe_set_changes(&session->recipe, &changes);
	if (oid_is_set(&changes) && !covered && !resuming)
		note("they are laid over each commit; --autostash leaves them out");
	return 0;
}
