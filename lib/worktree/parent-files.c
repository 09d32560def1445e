#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "worktree/worktree-internal.h"

/*
 * Our worktrees get copies of the user's files that a recipe names through
 * "../", and of those beside an untracked script, but of nothing that a build
 * may have made. Links would let one job see another's files.
 */

/* More than this is not copied. */
#define MAX_COPIED_BYTES ((uint64_t)256 << 20)
#define MAX_COPIED_FILES 5000

/* A larger script is not searched for names. */
#define MAX_SCRIPT_SIZE ((size_t)1 << 20)

/* In the state directory, for parent_files_base(). */
#define BASE_DIR "copied"

#define WORD_ENDS " \t\r\n'\"`:;,<>|&(){}="

/* What a look through a file or directory has found. */
struct survey {
	uint64_t bytes, files;
	bool built; /* it has what build tools leave */
	bool written; /* by the probes in the user's tree */
};

static bool is_too_large(const struct survey *survey)
{
	return survey->bytes > MAX_COPIED_BYTES ||
	       survey->files > MAX_COPIED_FILES;
}

/* Whether a file of this name is one that only a build makes. */
static bool parent_files_is_built(const char *path)
{
	static const char *const names[] = { "CMakeCache.txt", "build.ninja",
					     "config.status", "CACHEDIR.TAG" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(path_basename(path), names[i]))
			return true;
	}
	return has_suffix(path, ".o");
}

static bool is_build_dir_name(const char *name)
{
	return strstr(name, "build") || !strcmp(name, "out") ||
	       !strcmp(name, "obj") || !strcmp(name, "target");
}

static bool has_probed(const struct tree *tree)
{
	return tree->state->first_probe.tv_sec != 0;
}

static void survey_path(const struct tree *tree, const char *path,
			struct survey *survey)
{
	struct stat st = files_stat(tree, path);
	struct strvec children = STRVEC_INIT;

	survey->files++;
	survey->bytes += (uint64_t)st.st_size;
	survey->built |= parent_files_is_built(path);
	survey->written |= has_probed(tree) &&
			   time_is_before(&tree->state->first_probe,
					  &st.st_ctim);
	if (S_ISDIR(st.st_mode))
		(void)dir_list_paths(path, &children);
	for (size_t i = 0; i < children.nr && !survey->written &&
			   (has_probed(tree) || !is_too_large(survey));
	     i++)
		survey_path(tree, children.v[i], survey);
	strvec_release(&children);
}

struct scan {
	const struct tree *tree;
	struct parent_files *found;
	struct strset named; /* "../<name>" or higher; a script's neighbour */
	struct strset guessed; /* the neighbours that nothing names */
	struct strset in_builds; /* those that a "build" names as a whole */
	size_t most_levels; /* that the user's tree has above it */
};

static size_t count_levels(const char *path)
{
	size_t levels = 0;

	while ((path = after_prefix(path, "../")))
		levels++;
	return levels;
}

/* A step may run in a subdirectory, so "../../x" may also be "../x". */
static void scan_text(struct scan *scan, const char *text, bool is_build)
{
	while ((text = strstr(text, "../"))) {
		size_t levels = count_levels(text);
		const char *name = text + 3 * levels;
		size_t len = strcspn(name, WORD_ENDS "/");
		bool whole = !strcspn(name + len + (name[len] == '/'),
				      WORD_ENDS);

		if (levels > scan->most_levels)
			levels = scan->most_levels;
		if (levels > scan->found->levels)
			scan->found->levels = levels;
		for (; len && levels; levels--) {
			const char *path = tempfmt("%.*s",
						   (int)(3 * levels + len),
						   name - 3 * levels);

			strset_add(&scan->named, path);
			if (is_build && whole)
				strset_add(&scan->in_builds, path);
		}
		text = name + len;
	}
}

static bool knows_own_path(const char *text)
{
	static const char *const ways[] = { "$0",	"${0",	 "BASH_SOURCE",
					    "__file__", "__dir", "argv[0]",
					    "FindBin" };

	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		if (strstr(text, ways[i]))
			return true;
	}
	return false;
}

static void add_data_file(struct scan *scan, const char *dir, const char *rest)
{
	const char *path = tempfmt("%s%.*s", dir, (int)strcspn(rest, WORD_ENDS),
				   rest);
	mode_t mode = files_stat(scan->tree, path).st_mode;

	if (path_stays_inside(path) && S_ISREG(mode) && !(mode & S_IXUSR) &&
	    !parent_files_is_built(path))
		strset_add(&scan->named, path);
}

/*
 * Scripts also name their neighbours, as in "$(dirname "$0")/input" or
 * join(here, "input"), and those of the directories that they are in.
 */
static void scan_neighbours(struct scan *scan, const char *text,
			    const char *script)
{
	if (!knows_own_path(text))
		return;
	for (const char *at = text; *(at += strcspn(at, "/'\""));) {
		const char *name = ++at;
		int len = (int)strcspn(name, WORD_ENDS "/");
		/* "./name" is in the working directory. */
		bool beside = name[-1] != '/' ?
				      name[len] == name[-1] :
				      name - text < 3 || name[-2] != '.' ||
					      name[-3] == '.';

		if (!beside || (int)strspn(name, ".") == len)
			continue;
		for (size_t dir = 3 * count_levels(script);;
		     dir += strcspn(script + dir, "/") + 1) {
			const char *path = tempfmt("%.*s%.*s", (int)dir, script,
						   len, name);

			/* A build's directory stays, so take just the file. */
			if (is_build_dir_name(path_basename(path)) &&
			    name[len] == '/' && !count_levels(script))
				add_data_file(scan, path, name + len);
			strset_add(&scan->named, path);
			if (!strchr(script + dir, '/'))
				break;
		}
	}
}

/* Returns whether the file is a script. `name` is from the top, or NULL. */
static bool scan_script(struct scan *scan, const char *path, const char *name)
{
	struct strbuf text = STRBUF_INIT;
	bool is_script = S_ISREG(files_stat(scan->tree, path).st_mode) &&
			 !file_read_at_most(path, MAX_SCRIPT_SIZE, &text) &&
			 (after_prefix(text.buf, "#!") ||
			  (name && name == scan->tree->script) ||
			  has_suffix(path, ".sh") || has_suffix(path, ".py"));

	if (is_script)
		scan_text(scan, text.buf, false);
	if (is_script && name)
		scan_neighbours(scan, text.buf, name);
	strbuf_release(&text);
	return is_script;
}

/* Scripts in the work tree, or deeper in a directory beside it. */
static void scan_named_scripts(struct scan *scan, const char *text)
{
	while (*(text += strspn(text, WORD_ENDS))) {
		int len = (int)strcspn(text, WORD_ENDS);

		if (*text != '/')
			scan_script(
				scan,
				tempfmt("%s/%.*s", scan->tree->top, len, text),
				NULL);
		text += len;
	}
}

/* Take `name`, which is the user's `path`, if the recipe only reads it. */
static void consider(struct scan *scan, const char *name, const char *path)
{
	const struct tree *tree = scan->tree;
	mode_t mode = files_stat(tree, path).st_mode;
	struct survey survey = { 0 };

	if (!mode && !is_build_dir_name(path_basename(name)) &&
	    !strset_contains(&scan->in_builds, name))
		strvec_push(&scan->found->outputs, name);
	if ((!S_ISREG(mode) && !S_ISDIR(mode)) || path_inside(tree->top, path))
		return;
	if (S_ISDIR(mode) &&
	    (is_build_dir_name(path_basename(name)) ||
	     (!has_probed(tree) && strset_contains(&scan->in_builds, name))))
		return;
	if (!scan_script(scan, path, name))
		survey_path(tree, path, &survey);
	if (survey.written ||
	    (S_ISDIR(mode) && survey.built && !has_probed(tree)))
		return;
	if (!is_too_large(&survey))
		strvec_push(&scan->found->copied, name);
	else if (!strset_contains(&scan->guessed, name) &&
		 (has_probed(tree) || !count_levels(name)))
		strvec_push(&scan->found->linked, name);
}

/*
 * Nothing tells what a script imports, so it gets all its untracked neighbours.
 * Those that may be configuration or products come only if it names them.
 */
static void add_neighbours(struct scan *scan, const struct strset *untracked,
			   const struct strset *ignored, bool clean)
{
	char *dir = path_dirname(scan->tree->script);
	bool is_its_own = paths_cover(untracked, dir);
	struct strvec names = STRVEC_INIT;

	(void)dir_list(path_temp(scan->tree->top, dir), &names);
	for (size_t i = 0; i < names.nr; i++) {
		const char *path = strcmp(dir, ".") ?
					   path_temp(dir, names.v[i]) :
					   names.v[i];

		if (paths_cover(untracked, path) &&
		    !parent_files_is_built(path) &&
		    !strset_contains(&scan->named, path) &&
		    (is_its_own || (!clean && !paths_cover(ignored, path)))) {
			strset_add(&scan->named, path);
			strset_add(&scan->guessed, path);
		}
	}
	strvec_release(&names);
	free(dir);
}

static int scan_own_script(struct scan *scan, struct tree *tree, bool clean,
			   struct strset *untracked)
{
	struct strset ignored = STRSET_INIT;
	struct file_list files = { 0 };
	int ret = file_list_read(tree, &files);

	if (!ret)
		ret = file_list_ignored(tree, &ignored);
	paths_add_all(untracked, &files.untracked);
	scan_script(scan, path_temp(tree->top, tree->script), tree->script);
	add_neighbours(scan, untracked, &ignored, clean);
	file_list_release(&files);
	strset_release(&ignored);
	return ret;
}

int parent_files_find(struct tree *tree, bool clean, struct parent_files *found)
{
	struct scan scan = { .tree = tree, .found = found };
	struct strset untracked = STRSET_INIT;
	int ret = 0;

	for (const char *at = tree->top; at[0] && at[1]; at++)
		scan.most_levels += *at == '/';
	found->levels = 1;
	strvec_push(&found->outputs, tree->script ? tree->script : "");
	for (size_t i = 0; i < tree->steps.nr; i++) {
		scan_text(&scan, tree->steps.v[i],
			  after_prefix(tree->steps.v[i], "build "));
		scan_named_scripts(&scan, tree->steps.v[i]);
	}
	for (size_t i = 0; i < tree->keep.nr; i++)
		scan_script(&scan, tree->keep.v[i], NULL);
	if (tree->script)
		ret = scan_own_script(&scan, tree, clean, &untracked);
	for (size_t i = 0; !ret && i < scan.named.items.nr; i++) {
		const char *name = scan.named.items.v[i];
		char *path = path_resolve(path_temp(tree->top, name));

		if (path && (count_levels(name) || !path_exists(path) ||
			     (paths_cover(&untracked, name) &&
			      !path_inside(found->outputs.v[0], name))))
			consider(&scan, name, path);
		free(path);
	}
	strset_release(&untracked);
	strset_release(&scan.named);
	strset_release(&scan.guessed);
	strset_release(&scan.in_builds);
	return ret;
}

/* Where `path` is kept as it was when it was last copied; temporary. */
static const char *parent_files_base(const struct tree *tree, const char *path)
{
	size_t levels = count_levels(path);

	return tempfmt("%s/" BASE_DIR "/%zu/%s", tree->state_dir, levels,
		       path + 3 * levels);
}

/* With their own times, copies are older than the files of a checkout. */
static void copy_times(const char *from, const char *to)
{
	struct strvec all = STRVEC_INIT;
	struct timespec times[2];
	struct stat st;

	strvec_push(&all, from);
	for (size_t i = 0; i < all.nr; i++) {
		if (lstat(all.v[i], &st) < 0)
			continue;
		if (S_ISDIR(st.st_mode))
			(void)dir_list_paths(all.v[i], &all);
		times[0] = st.st_atim;
		times[1] = st.st_mtim;
		(void)utimensat(AT_FDCWD,
				tempfmt("%s%s", to, all.v[i] + strlen(from)),
				times, AT_SYMLINK_NOFOLLOW);
	}
	strvec_release(&all);
}

/* The recipe may well do without a file that it cannot read either. */
static int give_up_copy(const char *from, const char *to)
{
	if (errno != EACCES && errno != ENOTSUP)
		return error_errno("cannot copy '%s' to '%s'", from, to);
	warning_errno("a worktree lacks '%s', which cannot be copied", from);
	return files_remove_all(to);
}

/* A commit may track a file that the user has untracked. */
static bool is_checked_out(const struct tree *tree, const char *name,
			   const char *path)
{
	return !count_levels(name) && path_exists(path) &&
	       repo_path_state(tree->repo, path) != PATH_UNTRACKED;
}

static int bring(const struct tree *tree, const struct undo *own,
		 const char *name, bool as_link)
{
	char *from = path_resolve(path_temp(own->name, name));
	char *to = path_join(tree->top, name);
	char *base = xstrdup(parent_files_base(tree, name));
	int ret = 0;

	/* The worktree itself may be in a directory beside the user's tree. */
	if (!from || !path_exists(from) || path_inside(tree->top, from) ||
	    is_checked_out(tree, name, to))
		goto out;
	if (path_remove(to) < 0 || dir_create_leading(to) < 0 ||
	    (as_link ? symlink(from, to) :
		       path_copy(from, to) || dir_create_leading(base) ||
			       path_copy(to, base))) {
		ret = give_up_copy(from, to);
	} else if (!as_link) {
		copy_times(from, to);
		copy_times(to, base);
	}
out:
	free(base);
	free(to);
	free(from);
	return ret;
}

int parent_files_fill(const struct tree *tree)
{
	const struct undo *own = undo_find(tree, UNDO_OWN_WORKTREE, NULL);
	int ret;

	if (!own)
		return 0;
	ret = files_remove_all(path_temp(tree->state_dir, BASE_DIR));
	for (size_t i = 0; !ret && i < own->paths.nr; i++)
		ret = bring(tree, own, own->paths.v[i], false);
	for (size_t i = 0; !ret && i < own->after.nr; i++)
		ret = bring(tree, own, own->after.v[i], true);
	return ret;
}

void parent_files_list(const struct tree *tree, struct strvec *paths)
{
	const struct undo *own = undo_find(tree, UNDO_OWN_WORKTREE, NULL);
	struct strbuf up = STRBUF_INIT;
	char *inner = xstrdup(tree->top);

	/* Whatever the journal says, never leave the private directory. */
	while (own && *own->path && path_inside(inner, own->path) &&
	       strcmp(inner, own->path)) {
		char *dir = path_dirname(inner);
		struct strvec names = STRVEC_INIT;

		strbuf_addstr(&up, "../");
		(void)dir_list(dir, &names);
		for (size_t i = 0; i < names.nr; i++) {
			if (strcmp(names.v[i], path_basename(inner)))
				strvec_pushf(paths, "%s%s", up.buf, names.v[i]);
		}
		strvec_release(&names);
		free(inner);
		inner = dir;
	}
	strbuf_release(&up);
	free(inner);
}

/*
 * Give the user what commands wrote around a worktree of ours, and beside an
 * untracked script. Nothing of the user's is overwritten, and what a build has
 * made is left behind.
 */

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
static bool merge_lines(const char *ours, const char *base, const char *users)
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
	if (!(paths_cover(&over->wanted, path) &&
	      merge_lines(ours, base, users)) &&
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
