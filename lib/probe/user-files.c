/* Lay the user's files on a commit: kept ones whole, and changes by a merge. */

#include "base/compat.h"
#include "git/change.h"
#include "base/file.h"
#include "base/text.h"
#include "git/apply.h"
#include "git/commit.h"
#include "git/switch.h"
#include "judge/file-kind.h"
#include "probe/probe-internal.h"
#include "worktree/edit.h"

/* Longer than any that a test of merges would hold. */
#define MARKER_SIZE 41

/* The next line of `text` that is a conflict marker of that kind; or NULL. */
static const char *find_marker(const char *text, const char *end, char kind)
{
	char marker[MARKER_SIZE];

	memset(marker, kind, sizeof(marker));
	while (text && end - text > MARKER_SIZE) {
		if (!memcmp(text, marker, sizeof(marker)))
			return text;
		text = memchr(text, '\n', (size_t)(end - text));
		text = text ? text + 1 : NULL;
	}
	return NULL;
}

struct lines {
	const char *text;
	size_t len;
};

/* The lines from the marker at `*at` to the next, to which `*at` moves. */
static struct lines take_side(const char **at, const char *end, char next)
{
	const char *start = (char *)memchr(*at, '\n', (size_t)(end - *at)) + 1;

	*at = find_marker(start, end, next);
	if (!*at)
		BUG("git has left a conflict open");
	return (struct lines){ start, (size_t)(*at - start) };
}

/*
 * Where the user has only added lines before or after the conflict, the rest of
 * their side is other people's later tests, and is left out.
 */
static void add_both_sides(struct strbuf *out, struct lines commit,
			   struct lines base, struct lines user)
{
	size_t added = user.len - base.len;
	bool grew = user.len > base.len;

	if (grew && !memcmp(user.text, base.text, base.len)) {
		user = (struct lines){ user.text + base.len, added };
	} else if (grew && !memcmp(user.text + added, base.text, base.len)) {
		strbuf_add(out, user.text, added);
		user.len = 0;
	}
	strbuf_add(out, commit.text, commit.len);
	strbuf_add(out, user.text, user.len);
}

static void keep_both_sides(struct strbuf *text)
{
	const char *at = text->buf, *end = at + text->len, *start;
	struct strbuf out = STRBUF_INIT;

	while ((start = find_marker(at, end, '<'))) {
		struct lines commit, base;

		strbuf_add(&out, at, (size_t)(start - at));
		commit = take_side(&start, end, '|');
		base = take_side(&start, end, '=');
		add_both_sides(&out, commit, base, take_side(&start, end, '>'));
		at = (char *)memchr(start, '\n', (size_t)(end - start)) + 1;
	}
	strbuf_add(&out, at, (size_t)(end - at));
	strbuf_release(text);
	*text = out;
}

/* Both sides of a line of code would be a program that nobody wrote. */
static bool may_keep_both(const char *path)
{
	return file_kind_of(path) == FILE_TEST || file_is_prose(path);
}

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
	if (!clean)
		keep_both_sides(&merged);
	if (clean >= 0)
		outcome = edit_write_file(probe->setup.tree, path, merged.buf,
					  merged.len);
	strbuf_release(&merged);
	return outcome;
}

/* Merge one file; or append it to `whole`, if the user's version is to do. */
static enum edit_outcome lay_file(struct probe *probe,
				  const struct change *change,
				  struct strvec *whole)
{
	struct strbuf side[SIDES] = { STRBUF_INIT, STRBUF_INIT, STRBUF_INIT };
	struct tree *tree = probe->setup.tree;
	enum edit_outcome outcome = EDIT_MADE;
	bool fits = !change->from.mode || !change->to.mode;
	struct stat st;

	if (lstat(path_temp(tree->top, change->path), &st) < 0 ||
	    S_ISDIR(st.st_mode)) {
		strvec_push(whole, change->path);
	} else if (read_sides(tree, change, side) < 0) {
		outcome = EDIT_FAILED;
	} else if (!can_merge(change, &st, side) ||
		   (change->from.mode != change->to.mode &&
		    strbuf_equal(&side[SIDE_COMMIT], &side[SIDE_BASE]))) {
		fits = strbuf_equal(&side[SIDE_COMMIT], &side[SIDE_BASE]);
		strvec_push(whole, change->path);
	} else {
		outcome = write_merged(probe, change->path, side, &fits);
	}
	for (int i = 0; i < SIDES; i++)
		strbuf_release(&side[i]);
	return outcome == EDIT_FAILED || fits || may_keep_both(change->path) ?
		       outcome :
		       EDIT_CONFLICT;
}

static int lay_changes(struct probe *probe, const struct changes *changes)
{
	struct strvec whole = STRVEC_INIT;
	int ret = 0;

	for (size_t i = 0; !ret && i < changes->nr; i++) {
		const char *path = changes->v[i].path;
		enum edit_outcome outcome = lay_file(probe, &changes->v[i],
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
		ret = edits_take_paths(probe, &probe->setup.recipe->changes,
				       &whole, true);
	strvec_release(&whole);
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

int user_files_lay(struct probe *probe, enum user_files which)
{
	const struct recipe *recipe = probe->setup.recipe;
	const struct work_tree dir = { .repo = probe->setup.tree->repo };
	struct changes all = { 0 }, merged = { 0 };
	struct strvec kept = STRVEC_INIT;
	int ret = 0;

	if (which == USER_FILES_NONE)
		return 0;
	if (oid_is_set(&recipe->changes) &&
	    changes_of_commit(&dir, &recipe->changes, &all) < 0)
		ret = probe_abort_last_error(probe);
	divide(probe, which, &all, &kept, &merged);
	if (!ret)
		ret = edits_take_paths(probe, &recipe->keep_from, &kept, false);
	if (!ret)
		ret = lay_changes(probe, &merged);
	strvec_release(&kept);
	changes_release(&merged);
	changes_release(&all);
	return ret;
}
