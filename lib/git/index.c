#include "base/compat.h"
#include "base/text.h"
#include "git/index.h"

static void push_without_slash(struct strvec *paths, const char *path)
{
	strvec_take(paths,
		    xstrndup(path, strlen(path) - has_suffix(path, "/")));
}

/* "<tag> <mode> <id> <stage>\t<path>" */
static int parse_entry(const char *line, struct index_list *list)
{
	const char *tab = strchr(line, '\t');
	struct index_entry entry = { 0 };
	char *rest;

	entry.version.mode = (unsigned)strtoul(line + 1, &rest, 8);
	if (!tab || *rest != ' ' || !oid_parse(&entry.version.oid, rest + 1))
		return error("cannot parse the output of 'git ls-files'");
	entry.path = xstrdup(tab + 1);
	entry.unwatched = *line == 'S' || islower((unsigned char)*line);
	ARRAY_GROW(list->v, list->nr + 1, list->alloc);
	list->v[list->nr++] = entry;
	return 0;
}

int index_list_read(const struct work_tree *dir, struct index_list *list,
		    struct strvec *untracked)
{
	struct git_call call;
	int ret;

	work_tree_call(&call, dir, "ls-files", "-z", "-v", "--stage", NULL);
	if (untracked)
		strvec_pushl(&call.process.args, "--others", "--directory",
			     NULL);
	ret = git_call_run(&call);
	for (const char *line = call.out.buf;
	     !ret && line < call.out.buf + call.out.len;
	     line += strlen(line) + 1) {
		const char *path = after_prefix(line, "? ");

		if (path && untracked)
			push_without_slash(untracked, path);
		else
			ret = parse_entry(line, list);
	}
	git_call_release(&call);
	return ret;
}

void index_list_release(struct index_list *list)
{
	for (size_t i = 0; i < list->nr; i++)
		free(list->v[i].path);
	free(list->v);
	memset(list, 0, sizeof(*list));
}

int index_list_ignored(const struct work_tree *dir, struct strvec *ignored)
{
	struct strvec lines = STRVEC_INIT;
	struct git_call call;
	int ret;

	work_tree_call(&call, dir, "--no-optional-locks", "status",
		       "--porcelain", "-z", "--no-renames",
		       "--ignored=matching", "--untracked-files=all",
		       "--ignore-submodules=all", NULL);
	ret = git_call_finish_list(&call, '\0', &lines);
	for (size_t i = 0; i < lines.nr; i++) {
		const char *path = after_prefix(lines.v[i], "!! ");

		if (path)
			push_without_slash(ignored, path);
	}
	strvec_release(&lines);
	return ret;
}

int index_list_not_ignored(const struct work_tree *dir, struct strvec *paths)
{
	struct strvec lines = STRVEC_INIT;
	struct git_call call;
	int ret;

	work_tree_call(&call, dir, "ls-files", "-z", "--others",
		       "--exclude-standard", NULL);
	ret = git_call_finish_list(&call, '\0', &lines);
	for (size_t i = 0; i < lines.nr; i++)
		push_without_slash(paths, lines.v[i]);
	strvec_release(&lines);
	return ret;
}

int index_refresh(const struct work_tree *dir)
{
	struct git_call call;
	int ret;

	/* With -q, git would not say that the index is locked. */
	work_tree_call(&call, dir, "update-index", "--ignore-submodules",
		       "--unmerged", "--refresh", NULL);
	ret = work_tree_try(dir, &call);
	if (ret > 0) /* 1 says only that some files are modified. */
		ret = ret == 1 ? 0 : git_call_failed(&call);
	git_call_release(&call);
	return ret;
}

static void push_version(struct strvec *lines, const char *path,
			 const struct version *version)
{
	strvec_pushf(lines, "%o %s\t%s", version->mode, version->oid.hex, path);
}

static int set_versions(const struct work_tree *dir, struct strvec *lines)
{
	struct git_call call;
	int ret;

	work_tree_call(&call, dir, "update-index", "-z", "--index-info", NULL);
	ret = work_tree_finish_with(dir, &call, lines);
	strvec_release(lines);
	return ret;
}

int index_unstage(const struct work_tree *dir, const struct changes *changes)
{
	struct strvec lines = STRVEC_INIT;

	for (size_t i = 0; i < changes->nr; i++) {
		if (changes->v[i].staged)
			push_version(&lines, changes->v[i].path,
				     &changes->v[i].from);
	}
	return set_versions(dir, &lines);
}

int index_stage(const struct work_tree *dir, const struct changes *changes)
{
	struct strvec lines = STRVEC_INIT;

	for (size_t i = 0; i < changes->nr; i++)
		push_version(&lines, changes->v[i].path, &changes->v[i].to);
	return set_versions(dir, &lines);
}

int index_add_tracked(const struct work_tree *dir)
{
	struct git_call call;

	work_tree_call(&call, dir, "add", "--update", NULL);
	return work_tree_finish(dir, &call);
}

int index_add_paths(const struct work_tree *dir, const struct strvec *paths)
{
	struct git_call call;

	work_tree_call(&call, dir, "update-index", "--add", "--remove",
		       "--replace", "-z", "--stdin", NULL);
	return work_tree_finish_with(dir, &call, paths);
}

int index_add_intent(const struct work_tree *dir, const struct strvec *paths)
{
	struct git_call call;

	work_tree_call(&call, dir, "add", "--intent-to-add", "--force",
		       "--pathspec-from-file=-", "--pathspec-file-nul", NULL);
	return work_tree_finish_with(dir, &call, paths);
}

int index_write_files(const struct work_tree *dir, const struct strvec *paths)
{
	struct git_call call;

	work_tree_call(&call, dir, "checkout-index", "--force", "--index", "-z",
		       "--stdin", NULL);
	return work_tree_finish_with(dir, &call, paths);
}

int index_read_tree(const struct work_tree *dir, const struct oid *tree)
{
	struct git_call call;

	work_tree_call(&call, dir, "read-tree", tree->hex, NULL);
	return work_tree_finish(dir, &call);
}

int index_write_tree(const struct work_tree *dir, struct oid *tree)
{
	struct git_call call;

	work_tree_call(&call, dir, "write-tree", NULL);
	return work_tree_finish_oid(dir, &call, tree);
}
