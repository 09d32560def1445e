#include "base/compat.h"
#include "base/text.h"
#include "git/eol.h"
#include "git/settings.h"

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
