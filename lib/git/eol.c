#include "base/compat.h"
#include "base/text.h"
#include "git/eol.h"

struct eol_config {
	bool converts; /* files without attributes too */
	bool writes_crlf;
	bool filters;
};

static int read_config(const struct work_tree *dir, struct eol_config *config)
{
	struct git_call call;
	int ret;

	work_tree_call(&call, dir, "config", "-z", "--type=bool-or-str",
		       "--get-regexp",
		       "^(core\\.autocrlf|filter\\..*\\.(clean|process))$",
		       NULL);
	ret = git_call_ask(&call);
	for (const char *at = call.out.buf; at < call.out.buf + call.out.len;
	     at += strlen(at) + 1) {
		const char *value = after_prefix(at, "core.autocrlf\n");

		if (value) {
			config->converts = strcmp(value, "false") != 0;
			config->writes_crlf = !strcmp(value, "true");
		} else if (!after_prefix(at, "filter.lfs.")) {
			config->filters = true;
		}
	}
	git_call_release(&call);
	return ret < 0 ? -1 : 0;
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
static bool is_unusual(const char *info, const struct eol_config *config)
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
	struct eol_config config = { false, false, false };
	struct git_call call;
	int ret = read_config(dir, &config);

	if (!ret && config.filters)
		ret = list_filtered(dir, paths);
	if (ret < 0 || (!config.converts && !has_attributes))
		return ret;
	work_tree_call(&call, dir, "ls-files", "-z", "--eol", NULL);
	ret = git_call_finish_list(&call, '\0', &lines);
	for (size_t i = 0; i < lines.nr; i++) {
		char *tab = strchr(lines.v[i], '\t');

		if (!tab)
			continue;
		*tab = '\0';
		if (is_unusual(lines.v[i], &config))
			strset_add(paths, tab + 1);
	}
	strvec_release(&lines);
	return ret;
}

/* Git echoes a line that names no commit, which marks the end of its answer. */
static bool ends_with_dot(const struct strbuf *answer)
{
	return !strcmp(answer->buf, ".\n") || has_suffix(answer->buf, "\n.\n");
}

bool eol_same_attributes(struct repo *repo, const struct oid *a,
			 const struct oid *b)
{
	char *request = xstrfmt("%s %s\n.\n", a->hex, b->hex);
	struct git_call call;
	int ret;

	git_call_init(&call, repo, "diff-tree", "--stdin", "-r", "--name-only",
		      "--", "*.gitattributes", NULL);
	git_call_allow_globs(&call);
	ret = git_server_ask(&repo->diff_tree, &call, request, ends_with_dot);
	free(request);
	return ret > 0 && !strcmp(repo->diff_tree.answer.buf, ".\n");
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
