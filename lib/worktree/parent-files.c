#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "worktree/files.h"
#include "worktree/worktree-internal.h"

/*
 * What a recipe reaches through "../". Our worktrees get those of the user's
 * files that it names and only reads, and nothing that a build may have made.
 */

/* More than this is not copied. */
#define MAX_COPIED_BYTES ((uint64_t)256 << 20)
#define MAX_COPIED_FILES 5000

/* A larger script is not searched for names. */
#define MAX_SCRIPT_SIZE ((size_t)1 << 20)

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

static bool is_build_file(const char *name)
{
	static const char *const names[] = { "CMakeCache.txt", "build.ninja",
					     "config.status", "CACHEDIR.TAG" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(name, names[i]))
			return true;
	}
	return has_suffix(name, ".o");
}

bool tree_is_build_dir_name(const char *name)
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
	survey->built |= is_build_file(path_basename(path));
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
	struct strset named; /* "../<name>", "../../<name>" and so on */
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
			char *path = xstrndup(name - 3 * levels,
					      3 * levels + len);

			strset_add(&scan->named, path);
			if (is_build && whole)
				strset_add(&scan->in_builds, path);
			free(path);
		}
		text = name + len;
	}
}

/* Scripts also find their neighbours, as in "$(dirname "$0")/input". */
static void scan_neighbours(struct scan *scan, const char *text,
			    const char *script)
{
	size_t up = 3 * count_levels(script);

	if (!strstr(text, "$0") && !strstr(text, "${0") &&
	    !strstr(text, "BASH_SOURCE") && !strstr(text, "__file__"))
		return;
	while ((text = strchr(text, '/'))) {
		size_t len = strcspn(++text, WORD_ENDS "/");
		char *path = xstrfmt("%.*s%.*s", (int)up, script, (int)len,
				     text);

		if (len && *text != '.')
			strset_add(&scan->named, path);
		free(path);
	}
}

/* Returns whether the file is a script. `name` is its "../" path, or NULL. */
static bool scan_script(struct scan *scan, const char *path, const char *name)
{
	struct strbuf text = STRBUF_INIT;
	bool is_script = S_ISREG(files_stat(scan->tree, path).st_mode) &&
			 !file_read_at_most(path, MAX_SCRIPT_SIZE, &text) &&
			 (after_prefix(text.buf, "#!") ||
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
		char *word = xstrndup(text, strcspn(text, WORD_ENDS));
		char *path = path_join(scan->tree->top, word);

		if (*word != '/')
			scan_script(scan, path, NULL);
		text += strlen(word);
		free(path);
		free(word);
	}
}

/* Take `name`, which is the user's `path`, if the recipe only reads it. */
static void consider(struct scan *scan, const char *name, const char *path)
{
	const struct tree *tree = scan->tree;
	mode_t mode = files_stat(tree, path).st_mode;
	struct survey survey = { 0 };

	if ((!S_ISREG(mode) && !S_ISDIR(mode)) || path_inside(tree->top, path))
		return;
	if (S_ISDIR(mode) &&
	    (tree_is_build_dir_name(path_basename(name)) ||
	     (!has_probed(tree) && strset_contains(&scan->in_builds, name))))
		return;
	if (!scan_script(scan, path, name))
		survey_path(tree, path, &survey);
	if (survey.written ||
	    (S_ISDIR(mode) && survey.built && !has_probed(tree)))
		return;
	if (!is_too_large(&survey))
		strvec_push(&scan->found->copied, name);
	else if (has_probed(tree))
		strvec_push(&scan->found->linked, name);
}

static char *resolve_from(const char *top, const char *name)
{
	char *path = path_join(top, name), *real = path_resolve(path);

	free(path);
	return real;
}

void parent_files_find(const struct tree *tree, struct parent_files *found)
{
	struct scan scan = { .tree = tree, .found = found };

	for (const char *at = tree->top; at[0] && at[1]; at++)
		scan.most_levels += *at == '/';
	found->levels = 1;
	for (size_t i = 0; i < tree->steps.nr; i++) {
		scan_text(&scan, tree->steps.v[i],
			  after_prefix(tree->steps.v[i], "build "));
		scan_named_scripts(&scan, tree->steps.v[i]);
	}
	for (size_t i = 0; i < tree->keep.nr; i++)
		scan_script(&scan, tree->keep.v[i], NULL);
	for (size_t i = 0; i < scan.named.items.nr; i++) {
		char *name = xstrdup(scan.named.items.v[i]);
		char *path = resolve_from(tree->top, name);

		if (path)
			consider(&scan, name, path);
		free(path);
		free(name);
	}
	strset_release(&scan.named);
	strset_release(&scan.in_builds);
}

/* With their own times, copies are older than the files of a checkout. */
static void copy_times(const char *from, const char *to)
{
	struct strvec names = STRVEC_INIT;
	struct timespec times[2];
	struct stat st;

	if (lstat(from, &st) < 0)
		return;
	if (S_ISDIR(st.st_mode))
		(void)dir_list(from, &names);
	for (size_t i = 0; i < names.nr; i++) {
		char *source = path_join(from, names.v[i]);
		char *copy = path_join(to, names.v[i]);

		copy_times(source, copy);
		free(source);
		free(copy);
	}
	times[0] = st.st_atim;
	times[1] = st.st_mtim;
	(void)utimensat(AT_FDCWD, to, times, AT_SYMLINK_NOFOLLOW);
	strvec_release(&names);
}

/* The recipe may well do without a file that it cannot read either. */
static int give_up_copy(const char *from, const char *to)
{
	if (errno != EACCES && errno != ENOTSUP)
		return error_errno("cannot copy '%s' to '%s'", from, to);
	warning_errno("a worktree lacks '%s', which cannot be copied", from);
	return files_remove_all(to);
}

static int bring(const struct tree *tree, const struct undo *own,
		 const char *name, bool as_link)
{
	char *from = resolve_from(own->name, name);
	char *to = path_join(tree->top, name);
	int ret = 0;

	/* The worktree itself may be in a directory beside the user's tree. */
	if (from && path_exists(from) && !path_inside(tree->top, from)) {
		if (path_remove(to) < 0 ||
		    (as_link ? symlink(from, to) : path_copy(from, to)) < 0)
			ret = give_up_copy(from, to);
		else if (!as_link)
			copy_times(from, to);
	}
	free(to);
	free(from);
	return ret;
}

int parent_files_fill(const struct tree *tree)
{
	const struct undo *own = undo_find(tree, UNDO_OWN_WORKTREE, NULL);
	int ret = 0;

	for (size_t i = 0; own && !ret && i < own->paths.nr; i++)
		ret = bring(tree, own, own->paths.v[i], false);
	for (size_t i = 0; own && !ret && i < own->after.nr; i++)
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
