/*
 * Give the user what commands wrote around a worktree of ours, and beside an
 * untracked script. Nothing of the user's is overwritten, and what a build has
 * made is left behind.
 */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "worktree/worktree-internal.h"

struct hand_over {
	struct tree *tree;
	const char *user_top;
	struct strset wanted; /* what has its place among the user's files */
	struct strset ignored;
	const char *script; /* or "" */
};

static bool holds_build(const struct tree *tree, const char *path)
{
	struct strvec all = STRVEC_INIT;
	bool built = false;

	strvec_push(&all, path);
	for (size_t i = 0; !built && i < all.nr; i++) {
		built = parent_files_is_built(all.v[i]);
		files_list_children(tree, all.v[i], &all);
	}
	strvec_release(&all);
	return built;
}

static int copy_over(const char *from, const char *to)
{
	if (path_remove(to) < 0 || dir_create_leading(to) < 0 ||
	    path_copy(from, to) < 0)
		return error_errno("cannot copy '%s' to '%s'", from, to);
	return 0;
}

/*
 * Make the user's file if it is new, or append the lines that were added since
 * `base`. Returns whether the user has what was written.
 */
static bool merge(const char *ours, const char *base, const char *users)
{
	struct strbuf text = STRBUF_INIT, old = STRBUF_INIT, have = STRBUF_INIT;
	bool is_new = !path_exists(base), done;

	if (!path_exists(users))
		return !dir_create_leading(users) && !path_copy(ours, users);
	done = !file_read(ours, &text) && !file_read(users, &have) &&
	       (is_new || !file_read(base, &old));
	if (done && !strbuf_equal(&text, &old) && !strbuf_equal(&text, &have))
		done = (is_new || old.len) && strlen(text.buf) == text.len &&
		       strlen(old.buf) == old.len &&
		       after_prefix(text.buf, old.buf) &&
		       !file_append(users, text.buf + old.len,
				    text.len - old.len);
	strbuf_release(&text);
	strbuf_release(&old);
	strbuf_release(&have);
	return done;
}

/* A file, or a whole directory that has no place among the user's files. */
static int give(const struct hand_over *over, const char *path)
{
	const char *base = parent_files_base(over->tree, path);
	const char *ours = path_temp(over->tree->top, path);
	const char *users = path_temp(over->user_top, path);
	const char *name = path;
	int ret = 0;

	while (after_prefix(name, "../"))
		name += 3;
	if (!(paths_cover(&over->wanted, path) && merge(ours, base, users)) &&
	    !(ret = copy_over(ours, base)))
		ret = files_rescue(over->tree, base, name,
				   "was written in a worktree");
	if (!ret)
		ret = copy_over(ours, base);
	return ret;
}

static int hand_over(const struct hand_over *over, const char *path)
{
	const char *full = path_temp(over->tree->top, path);
	struct stat st = files_stat(over->tree, full);
	struct stat old = files_stat(over->tree,
				     parent_files_base(over->tree, path));
	struct strvec names = STRVEC_INIT;
	int ret = 0;

	if (!S_ISDIR(old.st_mode) && holds_build(over->tree, full))
		; /* It was made for another commit than the user's. */
	else if (S_ISDIR(st.st_mode))
		(void)dir_list(full, &names);
	else if (S_ISREG(st.st_mode) && st.st_size && !(st.st_mode & S_IXUSR) &&
		 (st.st_size != old.st_size ||
		  time_is_before(&old.st_mtim, &st.st_mtim)))
		ret = give(over, path);
	if (names.nr && !old.st_mode && !paths_cover(&over->wanted, path)) {
		ret = give(over, path);
		strvec_release(&names);
	}
	for (size_t i = 0; !ret && i < names.nr; i++) {
		char *child = path_join(path, names.v[i]);

		ret = hand_over(over, child);
		free(child);
	}
	strvec_release(&names);
	return ret;
}

/* Of the untracked `path`, only what the script names or has beside it. */
static int hand_over_inside(const struct hand_over *over, const char *path)
{
	size_t dir = (size_t)(path_basename(path) - path);
	bool beside =
		dir == (size_t)(path_basename(over->script) - over->script) &&
		!strncmp(path, over->script, dir);
	struct strvec children = STRVEC_INIT;
	int ret = 0;

	if (strset_contains(&over->wanted, path) ||
	    (beside && (dir || !paths_cover(&over->ignored, path))))
		return hand_over(over, path);
	if (path_inside(over->script, path))
		files_list_children(over->tree, path, &children);
	for (size_t i = 0; !ret && i < children.nr; i++)
		ret = hand_over_inside(over, children.v[i]);
	strvec_release(&children);
	return ret;
}

int hand_over_outputs(struct tree *tree, void *unused UNUSED)
{
	const struct undo *own = undo_find(tree, UNDO_OWN_WORKTREE, NULL);
	struct hand_over over = { .tree = tree };
	struct strvec around = STRVEC_INIT;
	struct file_list files = { 0 };
	int ret = 0;

	/* An earlier release kept no copies to compare with. */
	if (!own || !own->before.nr)
		return 0;
	over.user_top = own->name;
	over.script = own->before.v[0];
	paths_add_all(&over.wanted, &own->paths);
	paths_add_all(&over.wanted, &own->before);
	if (*over.script && (file_list_read(tree, &files) < 0 ||
			     file_list_ignored(tree, &over.ignored) < 0))
		ret = -1;
	for (size_t i = 0; !ret && i < files.untracked.nr; i++)
		ret = hand_over_inside(&over, files.untracked.v[i]);
	parent_files_list(tree, &around);
	for (size_t i = 0; !ret && i < around.nr; i++)
		ret = hand_over(&over, around.v[i]);
	strvec_release(&around);
	file_list_release(&files);
	strset_release(&over.wanted);
	strset_release(&over.ignored);
	return ret;
}
