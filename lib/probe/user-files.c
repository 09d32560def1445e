/* Lay the user's files, or another commit's tests, on a commit. */

#include "base/compat.h"
#include "probe/both-sides.h"
#include "git/change.h"
#include "base/file.h"
#include "git/apply.h"
#include "git/switch.h"
#include "judge/file-kind.h"
#include "probe/probe-internal.h"
#include "worktree/edit.h"

enum laying {
	LAY_CHANGES, /* the user's, by a merge */
	LAY_CHANGED_TESTS,
	LAY_WHOLE_TESTS
};

enum side {
	SIDE_COMMIT,
	SIDE_BASE,
	SIDE_USER,
	SIDES
};

static int read_sides(const struct tree *tree, const struct change *change,
		      struct strbuf *side)
{
	const struct work_tree dir = { .repo = tree->repo };
	const char *path = path_temp(tree->top, change->path);

	if (link_read(path, &side[SIDE_COMMIT]) < 0 &&
	    file_read(path, &side[SIDE_COMMIT]) < 0)
		return error_errno("cannot read '%s'", path);
	if (change->from.mode &&
	    switch_file_contents(&dir, change->path, &change->from.oid,
				 &side[SIDE_BASE]) < 0)
		return -1;
	return change->to.mode ?
		       switch_file_contents(&dir, change->path, &change->to.oid,
					    &side[SIDE_USER]) :
		       0;
}

static bool can_merge(const struct change *change, const struct stat *st,
		      const struct strbuf *side)
{
	for (int i = 0; i < SIDES; i++) {
		if (strlen(side[i].buf) < side[i].len)
			return false;
	}
	return S_ISREG(st->st_mode) && S_ISREG(change->to.mode);
}

static enum edit_outcome write_merged(struct probe *probe, const char *path,
				      const struct strbuf *side, bool *is_clean)
{
	struct strbuf merged = STRBUF_INIT;
	int clean = merge_texts(probe->tmp, side, MARKER_SIZE, &merged);
	enum edit_outcome outcome = EDIT_FAILED;

	*is_clean = clean;
	if (!clean && !both_sides_keep(&merged)) {
		strbuf_reset(&merged);
		strbuf_addstr(&merged, side[SIDE_USER].buf);
	}
	if (clean >= 0)
		outcome = edit_write_file(probe->setup.tree, path, merged.buf,
					  merged.len);
	strbuf_release(&merged);
	return outcome;
}

/* Make `text` the source `code`, with the tests that `text` has. */
static void put_tests_in(const struct strbuf *code, struct strbuf *text)
{
	struct tests_span old = file_find_tests(code);
	struct tests_span tests = file_find_tests(text);
	struct strbuf out = STRBUF_INIT;

	strbuf_add(&out, code->buf, old.start);
	strbuf_add(&out, text->buf + tests.start, tests.len);
	strbuf_addstr(&out, code->buf + old.start + old.len);
	strbuf_release(text);
	*text = out;
}

/*
 * Of a source file, have the sides differ only in their tests. Returns false if
 * that would leave out some of the user's changes.
 */
static bool keep_to_tests(struct strbuf *side, enum laying how)
{
	struct strbuf *tested = strbuf_temp();

	strbuf_addstr(tested, side[SIDE_USER].buf);
	put_tests_in(&side[SIDE_BASE], tested);
	if (how == LAY_CHANGES && !strbuf_equal(tested, &side[SIDE_USER]))
		return false;
	if (how == LAY_WHOLE_TESTS ||
	    !file_find_tests(&side[SIDE_COMMIT]).len) {
		strbuf_reset(&side[SIDE_BASE]);
		strbuf_addstr(&side[SIDE_BASE], side[SIDE_COMMIT].buf);
	}
	put_tests_in(&side[SIDE_COMMIT], &side[SIDE_BASE]);
	put_tests_in(&side[SIDE_COMMIT], &side[SIDE_USER]);
	return true;
}

/* Merge one file; or append it to `whole`, if the new version is to do. */
static enum edit_outcome lay_file(struct probe *probe,
				  const struct change *change, enum laying how,
				  struct strvec *whole)
{
	struct strbuf side[SIDES] = { STRBUF_INIT, STRBUF_INIT, STRBUF_INIT };
	struct tree *tree = probe->setup.tree;
	const char *path = change->path;
	enum edit_outcome outcome = EDIT_MADE;
	bool in_source = file_may_hold_tests(path);
	bool may_be_whole = how == LAY_CHANGES || !in_source;
	bool fits = !change->from.mode || !change->to.mode;
	struct stat st;

	/* Both sides of a line of code would be a program that nobody wrote. */
	bool keeps_both = how != LAY_CHANGES || file_is_prose(path) ||
			  file_kind_of(path) == FILE_TEST;

	if (lstat(path_temp(tree->top, path), &st) < 0 || S_ISDIR(st.st_mode) ||
	    (how == LAY_WHOLE_TESTS && !in_source)) {
		if (may_be_whole)
			strvec_push(whole, path);
	} else if (read_sides(tree, change, side) < 0) {
		outcome = EDIT_FAILED;
	} else if (in_source && can_merge(change, &st, side) &&
		   keep_to_tests(side, how)) {
		keeps_both = true;
		outcome = write_merged(probe, path, side, &fits);
	} else if (!can_merge(change, &st, side) ||
		   (change->from.mode != change->to.mode &&
		    strbuf_equal(&side[SIDE_COMMIT], &side[SIDE_BASE]))) {
		fits = strbuf_equal(&side[SIDE_COMMIT], &side[SIDE_BASE]);
		if (may_be_whole)
			strvec_push(whole, path);
	} else {
		outcome = write_merged(probe, path, side, &fits);
	}
	for (int i = 0; i < SIDES; i++)
		strbuf_release(&side[i]);
	return outcome == EDIT_FAILED || fits || keeps_both ? outcome :
							      EDIT_CONFLICT;
}

/* The changes lead to the commit `from`. */
static int lay_changes(struct probe *probe, const struct changes *changes,
		       const struct oid *from, enum laying how)
{
	struct strvec whole = STRVEC_INIT;
	int ret = 0;

	for (size_t i = 0; !ret && i < changes->nr; i++) {
		const char *path = changes->v[i].path;
		enum edit_outcome outcome = lay_file(probe, &changes->v[i], how,
						     &whole);

		strvec_push(&probe->laid, path);
		if (outcome == EDIT_FAILED)
			ret = probe_abort_last_error(probe);
		if (outcome != EDIT_CONFLICT)
			continue;
		verdict_set(
			probe, VERDICT_SKIP,
			"your changes to '%s' do not fit this commit; --autostash leaves them out",
			path);
		ret = -1;
	}
	if (!ret)
		ret = edits_take_paths(probe, from, &whole, true);
	strvec_release(&whole);
	return ret;
}

/* The oldest layer is the last in `carry`, and goes on first. */
static int lay_tests(struct probe *probe, const struct search_carry *carry,
		     enum laying how)
{
	const struct work_tree dir = { .repo = probe->setup.tree->repo };
	struct strset paths = STRSET_INIT;
	int ret = 0;

	for (size_t i = carry->paths.nr; !ret && i--;) {
		const struct oid *from = &carry->from.v[i],
				 *against = &carry->against.v[i];
		struct changes all = { 0 }, tests = { 0 };

		strset_add(&paths, carry->paths.v[i]);
		if (i && oid_equal(from, from - 1) &&
		    oid_equal(against, against - 1))
			continue;
		if (changes_between(&dir, against, from, NULL, &all) < 0)
			ret = probe_abort_last_error(probe);
		for (size_t k = 0; k < all.nr; k++) {
			if (strset_contains(&paths, all.v[k].path))
				changes_push(&tests, &all.v[k]);
		}
		if (!ret)
			ret = lay_changes(probe, &tests, from, how);
		changes_release(&all);
		changes_release(&tests);
		strset_release(&paths);
	}
	return ret;
}

/* The recipe's own files are held still, and need no merge. */
static bool is_recipes(const struct probe *probe, const char *path)
{
	const struct recipe *recipe = probe->setup.recipe;

	return (recipe->script.path && !strcmp(recipe->script.path, path)) ||
	       strvec_contains(&recipe->files,
			       path_temp(probe->setup.tree->top, path));
}

/* Divide the user's files into those that are laid whole, and the changes. */
static void divide(const struct probe *probe, enum user_files which,
		   const struct changes *all, struct strvec *kept,
		   struct changes *merged)
{
	const struct strvec *keep = &probe->setup.recipe->keep;
	bool *is_whole = xcalloc(all->nr + 1, sizeof(*is_whole));

	for (size_t i = 0; i < keep->nr; i++) {
		bool has_changes = false;

		for (size_t k = 0; k < all->nr; k++) {
			bool inside = path_inside(all->v[k].path, keep->v[i]);

			has_changes |= inside;
			is_whole[k] |= inside && which == USER_FILES_ALL;
		}
		if (which == USER_FILES_ALL || !has_changes)
			strvec_push(kept, keep->v[i]);
	}
	for (size_t k = 0; k < all->nr; k++) {
		if (!is_whole[k] && !is_recipes(probe, all->v[k].path))
			changes_push(merged, &all->v[k]);
	}
	free(is_whole);
}

int files_lay(struct probe *probe, const struct probe_request *request)
{
	enum user_files which = request->user_files;
	const struct recipe *recipe = probe->setup.recipe;
	const struct work_tree dir = { .repo = probe->setup.tree->repo };
	struct changes all = { 0 }, merged = { 0 };
	struct strvec kept = STRVEC_INIT;
	int ret = 0;

	if (request->carry.paths.nr &&
	    lay_tests(probe, &request->carry,
		      which == USER_FILES_CHANGES ? LAY_CHANGED_TESTS :
						    LAY_WHOLE_TESTS) < 0)
		return -1;
	if (which == USER_FILES_NONE)
		return 0;
	if (oid_is_set(&recipe->changes) &&
	    changes_of_commit(&dir, &recipe->changes, &all) < 0)
		ret = probe_abort_last_error(probe);
	divide(probe, which, &all, &kept, &merged);
	if (!ret)
		ret = edits_take_paths(probe, &recipe->keep_from, &kept, false);
	if (!ret)
		ret = lay_changes(probe, &merged, &recipe->changes,
				  LAY_CHANGES);
	strvec_release(&kept);
	changes_release(&merged);
	changes_release(&all);
	return ret;
}
