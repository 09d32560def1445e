#include "base/compat.h"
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

/* In the state directory, for base_of(). */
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
static bool is_built(const char *path)
{
	const char *name = path_basename(path);

	return has_suffix(name, ".o") ||
	       text_list_has(
		       " CMakeCache.txt build.ninja config.status CACHEDIR.TAG ",
		       name, strlen(name));
}

static bool is_named_like_build(const char *path)
{
	const char *name = path_basename(path);

	return strstr(name, "build") ||
	       text_list_has(" out obj target ", name, strlen(name));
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
	survey->built |= is_built(path);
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
	size_t levels; /* how far up the recipe goes */
	size_t most_levels; /* that the user's tree has above it */
	struct strset *named; /* "../<name>" or higher; a script's neighbour */
	struct strset *guessed; /* the neighbours that nothing names */
	struct strset *in_builds; /* those that a "build" names as a whole */
	struct strvec *copied, *linked, *outputs;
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
		if (levels > scan->levels)
			scan->levels = levels;
		for (; len && levels; levels--) {
			const char *path = tempfmt("%.*s",
						   (int)(3 * levels + len),
						   name - 3 * levels);

			strset_add(scan->named, path);
			if (is_build && whole)
				strset_add(scan->in_builds, path);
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
	    !is_built(path))
		strset_add(scan->named, path);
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
			if (is_named_like_build(path) && name[len] == '/' &&
			    !count_levels(script))
				add_data_file(scan, path, name + len);
			strset_add(scan->named, path);
			if (!strchr(script + dir, '/'))
				break;
		}
	}
}

/* Returns whether the file is a script. `name` is from the top, or NULL. */
static bool scan_script(struct scan *scan, const char *path, const char *name)
{
	struct strbuf *text = arena_text(scan->tree);
	bool is_script = S_ISREG(files_stat(scan->tree, path).st_mode) &&
			 !file_read_at_most(path, MAX_SCRIPT_SIZE, text) &&
			 (after_prefix(text->buf, "#!") ||
			  (name && name == scan->tree->script) ||
			  has_suffix(path, ".sh") || has_suffix(path, ".py"));

	if (is_script)
		scan_text(scan, text->buf, false);
	if (is_script && name)
		scan_neighbours(scan, text->buf, name);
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

	if (!mode && !is_named_like_build(name) &&
	    !strset_contains(scan->in_builds, name))
		strvec_push(scan->outputs, name);
	if ((!S_ISREG(mode) && !S_ISDIR(mode)) || path_inside(tree->top, path))
		return;
	if (S_ISDIR(mode) &&
	    (is_named_like_build(name) ||
	     (!has_probed(tree) && strset_contains(scan->in_builds, name))))
		return;
	if (!scan_script(scan, path, name))
		survey_path(tree, path, &survey);
	if (survey.written ||
	    (S_ISDIR(mode) && survey.built && !has_probed(tree)))
		return;
	if (!is_too_large(&survey))
		strvec_push(scan->copied, name);
	else if (!strset_contains(scan->guessed, name) &&
		 (has_probed(tree) || !count_levels(name)))
		strvec_push(scan->linked, name);
}

/*
 * Nothing tells what a script imports, so it gets all its untracked neighbours.
 * Those that may be configuration or products come only if it names them.
 */
static void add_neighbours(struct scan *scan, const struct strset *untracked,
			   const struct strset *ignored, bool clean)
{
	const struct tree *tree = scan->tree;
	const char *dir = arena_take(tree, path_dirname(tree->script));
	struct strvec *names = arena_list(tree);

	(void)dir_list(path_temp(tree->top, dir), names);
	for (size_t i = 0; i < names->nr; i++) {
		const char *path = strcmp(dir, ".") ?
					   path_temp(dir, names->v[i]) :
					   names->v[i];

		if (paths_cover(untracked, path) && !is_built(path) &&
		    !strset_contains(scan->named, path) &&
		    (paths_cover(untracked, dir) ||
		     (!clean && !paths_cover(ignored, path)))) {
			strset_add(scan->named, path);
			strset_add(scan->guessed, path);
		}
	}
}

int parent_files_find(struct tree *tree, bool clean, struct undo *own)
{
	struct scan scan = { tree,
			     1,
			     0,
			     arena_set(tree),
			     arena_set(tree),
			     arena_set(tree),
			     arena_list(tree),
			     arena_list(tree),
			     arena_list(tree) };
	struct strset *untracked = arena_set(tree), *ignored;
	struct file_list files;

	for (const char *at = tree->top; at[0] && at[1]; at++)
		scan.most_levels += *at == '/';
	strvec_push(scan.outputs, tree->script ? tree->script : "");
	for (size_t i = 0; i < tree->steps.nr; i++) {
		scan_text(&scan, tree->steps.v[i],
			  after_prefix(tree->steps.v[i], "build "));
		scan_named_scripts(&scan, tree->steps.v[i]);
	}
	for (size_t i = 0; i < tree->keep.nr; i++)
		scan_script(&scan, tree->keep.v[i], NULL);
	if (tree->script) {
		if (file_list_read(tree, &files) < 0 ||
		    !(ignored = file_list_ignored(tree)))
			return -1;
		paths_add_all(untracked, files.untracked);
		scan_script(&scan, path_temp(tree->top, tree->script),
			    tree->script);
		add_neighbours(&scan, untracked, ignored, clean);
	}
	for (size_t i = 0; i < scan.named->items.nr; i++) {
		const char *name = scan.named->items.v[i];
		const char *path = arena_take(
			tree, path_resolve(path_temp(tree->top, name)));

		if (path && (count_levels(name) || !path_exists(path) ||
			     (paths_cover(untracked, name) &&
			      !path_inside(scan.outputs->v[0], name))))
			consider(&scan, name, path);
	}
	own->paths = *scan.copied;
	own->after = *scan.linked;
	own->before = *scan.outputs;
	return (int)scan.levels;
}

/* Where `path` is kept as it was when it was last copied. */
static const char *base_of(const struct tree *tree, const char *path)
{
	size_t levels = count_levels(path);

	return arena_take(tree,
			  xstrfmt("%s/" BASE_DIR "/%zu/%s", tree->state_dir,
				  levels, path + 3 * levels));
}

/*
 * Replace `to`; sets errno. With their own times, copies are older than the
 * files of a checkout.
 */
static int copy_over(const struct tree *tree, const char *from, const char *to)
{
	struct strvec *all = arena_list(tree);
	struct stat st;

	if (path_remove(to) < 0 || dir_create_leading(to) < 0 ||
	    path_copy(from, to) < 0)
		return -1;
	strvec_push(all, from);
	for (size_t i = 0; i < all->nr; i++) {
		if (lstat(all->v[i], &st) < 0)
			continue;
		if (S_ISDIR(st.st_mode))
			(void)dir_list_paths(all->v[i], all);
		(void)files_touch(tree,
				  tempfmt("%s%s", to, all->v[i] + strlen(from)),
				  &st.st_mtim);
	}
	return 0;
}

static int bring(const struct tree *tree, const struct undo *own,
		 const char *name, bool as_link)
{
	const char *from = arena_take(tree,
				      path_resolve(path_temp(own->name, name)));
	const char *to = arena_join(tree, tree->top, name);

	/* The worktree itself may be in a directory beside the user's tree. */
	if (!from || !path_exists(from) || path_inside(tree->top, from))
		return 0;
	/* A commit may track a file that the user has untracked. */
	if (!count_levels(name) && path_exists(to) &&
	    repo_path_state(tree->repo, to) != PATH_UNTRACKED)
		return 0;
	if (as_link ? !path_remove(to) && !dir_create_leading(to) &&
			      !symlink(from, to) :
		      !copy_over(tree, from, to) &&
			      !copy_over(tree, to, base_of(tree, name)))
		return 0;
	if (errno != EACCES && errno != ENOTSUP)
		return error_errno("cannot copy '%s' to '%s'", from, to);
	/* The recipe may well do without a file that it cannot read either. */
	warning_errno("a worktree lacks '%s', which cannot be copied", from);
	return files_remove_all(to);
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
	const char *inner = tree->top, *up = "..";

	/* Whatever the journal says, never leave the private directory. */
	while (own && *own->path && path_inside(inner, own->path) &&
	       strcmp(inner, own->path)) {
		const char *name = path_basename(inner);
		struct strvec *names = arena_list(tree);

		inner = arena_take(tree, path_dirname(inner));
		(void)dir_list(inner, names);
		for (size_t i = 0; i < names->nr; i++) {
			if (strcmp(names->v[i], name))
				strvec_take(paths, path_join(up, names->v[i]));
		}
		up = arena_join(tree, up, "..");
	}
}

/*
 * Give the user what commands wrote around a worktree of ours, and beside an
 * untracked script. Nothing of the user's is overwritten, and what a build has
 * made is left behind.
 */

struct hand_over {
	struct tree *tree;
	const char *user_top;
	const char *script; /* or "" */
	struct strset *wanted; /* what has its place among the user's files */
};

static bool holds_build(const struct tree *tree, const char *path)
{
	const struct strvec *all = files_walk(tree, path);

	for (size_t i = 0; i < all->nr; i++) {
		if (is_built(all->v[i]))
			return true;
	}
	return false;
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
	const struct tree *tree = over->tree;
	const char *ours = arena_join(tree, tree->top, path),
		   *base = base_of(tree, path);
	bool merged = paths_cover(over->wanted, path) &&
		      merge_lines(ours, base, path_temp(over->user_top, path));

	if (!merged && copy_over(tree, ours, base) < 0)
		return error_errno("cannot copy '%s' to '%s'", ours, base);
	if (!merged && files_rescue(tree, base, path + 3 * count_levels(path),
				    "was written in a worktree") < 0)
		return -1;
	if (copy_over(tree, ours, base) < 0)
		return error_errno("cannot copy '%s' to '%s'", ours, base);
	return 0;
}

static int hand_over(const struct hand_over *over, const char *path)
{
	const struct tree *tree = over->tree;
	const char *full = arena_join(tree, tree->top, path);
	struct stat st = files_stat(tree, full),
		    old = files_stat(tree, base_of(tree, path));
	struct strvec *names = arena_list(tree);

	/* It was made for another commit than the user's. */
	if (!S_ISDIR(old.st_mode) && holds_build(tree, full))
		return 0;
	if (S_ISREG(st.st_mode) && st.st_size && !(st.st_mode & S_IXUSR) &&
	    (st.st_size != old.st_size ||
	     time_is_before(&old.st_mtim, &st.st_mtim)))
		return give(over, path);
	if (S_ISDIR(st.st_mode))
		(void)dir_list(full, names);
	if (names->nr && !old.st_mode && !paths_cover(over->wanted, path))
		return give(over, path);
	for (size_t i = 0; i < names->nr; i++) {
		if (hand_over(over, arena_join(tree, path, names->v[i])) < 0)
			return -1;
	}
	return 0;
}

/* Of the untracked files, only what the script names or has beside it. */
static int list_near_script(const struct hand_over *over, struct strvec *paths)
{
	size_t dir = (size_t)(path_basename(over->script) - over->script);
	const struct strset *ignored = file_list_ignored(over->tree);
	struct file_list files;

	if (!ignored || file_list_read(over->tree, &files) < 0)
		return -1;
	for (size_t i = 0; i < files.untracked->nr; i++) {
		const char *path = files.untracked->v[i];
		bool beside = (size_t)(path_basename(path) - path) == dir &&
			      !strncmp(path, over->script, dir);

		if (strset_contains(over->wanted, path) ||
		    (beside && (dir || !paths_cover(ignored, path))))
			strvec_push(paths, path);
		else if (path_inside(over->script, path))
			files_list_children(over->tree, path, files.untracked);
	}
	return 0;
}

int hand_over_outputs(struct tree *tree)
{
	const struct undo *own = undo_find(tree, UNDO_OWN_WORKTREE, NULL);
	struct strvec *paths = arena_list(tree);
	struct hand_over over;
	int ret;

	/* An earlier release kept no copies to compare with. */
	if (!own || !own->before.nr)
		return 0;
	over = (struct hand_over){ tree, own->name, own->before.v[0],
				   paths_set(tree, &own->paths) };
	paths_add_all(over.wanted, &own->before);
	ret = *over.script ? list_near_script(&over, paths) : 0;
	parent_files_list(tree, paths);
	for (size_t i = 0; !ret && i < paths->nr; i++)
		ret = hand_over(&over, paths->v[i]);
	return ret;
}
