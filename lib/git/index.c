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
	*ARRAY_PUSH(list->v, list->nr, list->alloc) = entry;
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
	int ret = work_list_files(dir, ".", false, &lines);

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

/* Give each path its `to` version; or, to unstage, each staged one `from`. */
static int set_versions(const struct work_tree *dir,
			const struct changes *changes, bool unstage)
{
	struct strvec lines = STRVEC_INIT;
	struct git_call call;
	int ret;

	for (size_t i = 0; i < changes->nr; i++) {
		const struct change *change = &changes->v[i];
		const struct version *version = unstage ? &change->from :
							  &change->to;

		if (!unstage || change->staged)
			strvec_pushf(&lines, "%o %s\t%s", version->mode,
				     version->oid.hex, change->path);
	}
	work_tree_call(&call, dir, "update-index", "-z", "--index-info", NULL);
	ret = work_tree_finish_with(dir, &call, &lines);
	strvec_release(&lines);
	return ret;
}

int index_stage(const struct work_tree *dir, const struct changes *changes)
{
	return set_versions(dir, changes, false);
}

int index_unstage(const struct work_tree *dir, const struct changes *changes)
{
	return set_versions(dir, changes, true);
}

int index_add_tracked(const struct work_tree *dir)
{
	return work_tree_git(dir, "add", "--update", NULL);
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
	return work_tree_git(dir, "read-tree", tree->hex, NULL);
}

int index_write_tree(const struct work_tree *dir, struct oid *tree)
{
	struct git_call call;

	work_tree_call(&call, dir, "write-tree", NULL);
	return work_tree_finish_oid(dir, &call, tree);
}

static bool has_hiding_filter(const struct repo_settings *config)
{
	for (size_t i = 0; i < config->cleaning.nr; i++) {
		if (strcmp(config->cleaning.v[i], "lfs"))
			return true;
	}
	return false;
}

/*
 * List the files with a clean filter, which may hide content from git, such as
 * a notebook's results. LFS and annex hide nothing, and their files are too
 * large to save.
 */
static int list_filtered(const struct work_tree *dir, struct strset *paths)
{
	struct strvec files = STRVEC_INIT;
	struct git_call call;
	int ret;

	work_tree_call(&call, dir, "ls-files", "-z", "--",
		       ":(exclude,attr:!filter)", ":(exclude,attr:-filter)",
		       ":(exclude,attr:filter=lfs)",
		       ":(exclude,attr:filter=annex)", NULL);
	git_call_allow_globs(&call);
	ret = git_call_finish_list(&call, '\0', &files);
	for (size_t i = 0; i < files.nr; i++)
		strset_add(paths, files.v[i]);
	strvec_release(&files);
	return ret;
}

/* `info` is "i/<in the index> w/<on disk> attr/<attributes>". */
static bool is_unusual(const char *info, const struct repo_settings *config)
{
	bool crlf = strstr(info, "eol=crlf") ||
		    (config->writes_crlf && !strstr(info, "eol=lf"));

	if (strstr(info, "attr/-text") || !after_prefix(info, "i/lf"))
		return false;
	return !strstr(info, crlf ? "w/crlf" : "w/lf");
}

int eol_list_unusual(const struct work_tree *dir, bool has_attributes,
		     struct strset *paths)
{
	struct strvec lines = STRVEC_INIT;
	const struct repo_settings *config = settings_get(dir->repo);
	struct git_call call;
	int ret = config ? 0 : -1;

	if (!ret && has_hiding_filter(config))
		ret = list_filtered(dir, paths);
	if (ret < 0 || (!config->converts && !has_attributes))
		return ret;
	work_tree_call(&call, dir, "ls-files", "-z", "--eol", NULL);
	ret = git_call_finish_list(&call, '\0', &lines);
	for (size_t i = 0; i < lines.nr; i++) {
		char *tab = strchr(lines.v[i], '\t');

		if (!tab)
			continue;
		*tab = '\0';
		if (is_unusual(lines.v[i], config))
			strset_add(paths, tab + 1);
	}
	strvec_release(&lines);
	return ret;
}

int eol_list_attributes(const struct work_tree *dir, const struct strvec *paths,
			struct strvec *words)
{
	struct strbuf input = STRBUF_INIT;
	struct git_call call;
	int ret;

	strvec_join(paths, '\0', &input);
	work_tree_call(&call, dir, "check-attr", "--cached", "-z", "--stdin",
		       "text", "eol", "crlf", "ident", "filter",
		       "working-tree-encoding", NULL);
	call.input = &input;
	ret = git_call_finish_list(&call, '\0', words);
	strbuf_release(&input);
	return ret;
}
