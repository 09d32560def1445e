#include "base/compat.h"
#include "base/text.h"
#include "git/index.h"
#include "git/run-git.h"

static void push_without_slash(struct strvec *paths, const char *path)
{
	strvec_take(paths,
		    xstrndup(path, strlen(path) - has_suffix(path, "/")));
}

/* "<tag> <mode> <id> <stage>\t<path>" */
static int parse_entry(const char *line, struct changes *list)
{
	struct change entry = { .path = strchr(line, '\t') };
	char *rest;

	entry.to.mode = (unsigned)strtoul(line + 1, &rest, 8);
	if (!entry.path || *rest != ' ' || !oid_parse(&entry.to.oid, rest + 1))
		return error("cannot parse the output of 'git ls-files'");
	entry.path++;
	entry.unwatched = *line == 'S' || islower((unsigned char)*line);
	changes_push(list, &entry);
	return 0;
}

int index_list_read(const struct work_tree *dir, struct changes *list,
		    struct strvec *untracked)
{
	struct git_call *git = git_new_in(dir, "ls-files", "-z", "-v",
					  "--stage", NULL);
	int ret;

	if (untracked)
		strvec_pushl(&git->process.args, "--others", "--directory",
			     NULL);
	ret = git_run(git);
	for (const char *line = git->out.buf;
	     !ret && line < git->out.buf + git->out.len;
	     line += strlen(line) + 1) {
		const char *path = after_prefix(line, "? ");

		if (path && untracked)
			push_without_slash(untracked, path);
		else
			ret = parse_entry(line, list);
	}
	git_free(git);
	return ret;
}

int index_list_ignored(const struct work_tree *dir, struct strvec *ignored)
{
	struct strvec lines = STRVEC_INIT;
	struct git_call *git = git_new_in(
		dir, "--no-optional-locks", "status", "--porcelain", "-z",
		"--no-renames", "--ignored=matching", "--untracked-files=all",
		"--ignore-submodules=all", NULL);
	int ret = git_finish_list(git, '\0', &lines);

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

/* With -q, git would not say that the index is locked. */
int index_refresh(const struct work_tree *dir)
{
	struct git_call *git = git_new_in(dir, "update-index",
					  "--ignore-submodules", "--unmerged",
					  "--refresh", NULL);

	/* Status 1 says only that some files are modified. */
	return git_finish_ask(git) < 0 ? -1 : 0;
}

/* Give each path its `to` version; or, to unstage, each staged one `from`. */
static int set_versions(const struct work_tree *dir,
			const struct changes *changes, bool unstage)
{
	struct git_call *git = git_new_in(dir, "update-index", "-z",
					  "--index-info", NULL);

	for (size_t i = 0; i < changes->nr; i++) {
		const struct change *change = &changes->v[i];
		const struct version *version = unstage ? &change->from :
							  &change->to;

		if (!unstage || change->staged)
			strbuf_addf(&git->in, "%o %s\t%s%c", version->mode,
				    version->oid.hex, change->path, 0);
	}
	return git_finish_with(git, &(struct strvec)STRVEC_INIT);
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
	return git_finish(git_new_in(dir, "add", "--update", NULL));
}

int index_add_paths(const struct work_tree *dir, const struct strvec *paths)
{
	return git_finish_with(git_new_in(dir, "update-index", "--add",
					  "--remove", "--replace", "-z",
					  "--stdin", NULL),
			       paths);
}

int index_add_intent(const struct work_tree *dir, const struct strvec *paths)
{
	return git_finish_with(git_new_in(dir, "add", "--intent-to-add",
					  "--force", "--pathspec-from-file=-",
					  "--pathspec-file-nul", NULL),
			       paths);
}

int index_write_files(const struct work_tree *dir, const struct strvec *paths)
{
	return git_finish_with(git_new_in(dir, "checkout-index", "--force",
					  "--index", "-z", "--stdin", NULL),
			       paths);
}

int index_read_tree(const struct work_tree *dir, const struct oid *tree)
{
	return git_finish(git_new_in(dir, "read-tree", tree->hex, NULL));
}

int index_write_tree(const struct work_tree *dir, struct oid *tree)
{
	return git_finish_oid(git_new_in(dir, "write-tree", NULL), tree);
}

/*
 * A clean filter may hide content from git, such as a notebook's results. LFS
 * and annex hide nothing, and their files are too large to save.
 */
static int list_filtered(const struct work_tree *dir, struct strvec *paths)
{
	const struct strvec *settings = &dir->repo->settings;
	struct git_call *git;
	bool any = false;

	for (size_t i = 0; i < settings->nr; i += 2)
		any |= after_prefix(settings->v[i], "filter.") &&
		       !after_prefix(settings->v[i], "filter.lfs.");
	if (!any)
		return 0;
	git = git_new_in(dir, "ls-files", "-z", "--", ":(exclude,attr:!filter)",
			 ":(exclude,attr:-filter)",
			 ":(exclude,attr:filter=lfs)",
			 ":(exclude,attr:filter=annex)", NULL);
	git_allow_globs(git);
	return git_finish_list(git, '\0', paths);
}

/* `info` is "i/<in the index> w/<on disk> attr/<attributes>". */
static bool is_unusual(const char *info, bool writes_crlf)
{
	bool crlf = strstr(info, "eol=crlf") ||
		    (writes_crlf && !strstr(info, "eol=lf"));

	if (strstr(info, "attr/-text") || !after_prefix(info, "i/lf"))
		return false;
	return !strstr(info, crlf ? "w/crlf" : "w/lf");
}

int eol_list_unusual(const struct work_tree *dir, bool has_attributes,
		     struct strvec *paths)
{
	struct strvec lines = STRVEC_INIT;
	const char *autocrlf;
	int ret;

	if (repo_read_settings(dir->repo) < 0 || list_filtered(dir, paths) < 0)
		return -1;
	autocrlf = pairs_get(&dir->repo->settings, "core.autocrlf");
	if (!has_attributes && (!autocrlf || !strcmp(autocrlf, "false")))
		return 0;
	ret = git_finish_list(git_new_in(dir, "ls-files", "-z", "--eol", NULL),
			      '\0', &lines);
	for (size_t i = 0; i < lines.nr; i++) {
		char *tab = strchr(lines.v[i], '\t');

		if (!tab)
			continue;
		*tab = '\0';
		if (is_unusual(lines.v[i],
			       autocrlf && !strcmp(autocrlf, "true")))
			strvec_push(paths, tab + 1);
	}
	strvec_release(&lines);
	return ret;
}

int eol_list_attributes(const struct work_tree *dir, const struct strvec *paths,
			struct strvec *words)
{
	struct git_call *git = git_new_in(
		dir, "check-attr", "--cached", "-z", "--stdin", "text", "eol",
		"crlf", "ident", "filter", "working-tree-encoding", NULL);

	strvec_join(paths, '\0', &git->in);
	return git_finish_list(git, '\0', words);
}
