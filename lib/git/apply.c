#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/apply.h"
#include "git/index.h"
#include "git/run-git.h"

static struct git_call *new_apply(const struct work_tree *dir,
				  const char *patch, const char *action,
				  bool reverse)
{
	return git_new_in(dir, "apply", "-z", "--whitespace=nowarn",
			  "--no-ignore-whitespace", action,
			  reverse ? "--reverse" : "--no-reverse", "--", patch,
			  NULL);
}

/* Git prints "<added>\t<deleted>\t<path>", with the new path of a rename. */
int apply_list_paths(const struct work_tree *dir, const char *patch,
		     struct strset *paths, bool *has_hunks)
{
	struct strvec lines = STRVEC_INIT;
	int ret = 0;

	for (int reverse = 0; !ret && reverse < 2; reverse++)
		ret = git_finish_list(
			new_apply(dir, patch, "--numstat", reverse), '\0',
			&lines);
	*has_hunks = false;
	for (size_t i = 0; !ret && i < lines.nr; i++) {
		const char *tab = strchr(lines.v[i], '\t');

		if (tab && (tab = strchr(tab + 1, '\t')))
			strset_add(paths, tab + 1);
		else
			ret = error("cannot parse the output of 'git apply'");
		*has_hunks |= !after_prefix(lines.v[i], "0\t0\t");
	}
	strvec_release(&lines);
	return ret;
}

int apply_check(const struct work_tree *dir, const char *patch, bool reverse,
		struct strbuf *why)
{
	struct git_call *git = new_apply(dir, patch, "--check", reverse);
	int status = git_try(git);

	if (status > 0 && git->process.signal) {
		status = git_failed(git);
	} else if (status > 0 && why) {
		strbuf_addstr(why, git->err.buf);
		strbuf_rtrim(why);
	}
	git_free(git);
	return status < 0 ? -1 : !status;
}

int apply_patch(const struct work_tree *dir, const char *patch)
{
	return git_finish(new_apply(dir, patch, "--apply", false));
}

/* Collect the conflicts. Status 1 without any conflict is an error. */
static int take_conflicts(struct git_call *git, struct strbuf *why)
{
	struct strvec lines = STRVEC_INIT;
	size_t start = why->len;

	strvec_split(&lines, git->out.buf, git->out.len, '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		if (after_prefix(lines.v[i], "CONFLICT"))
			strbuf_addf(why, "%s%s", why->len > start ? "\n" : "",
				    lines.v[i]);
	}
	strvec_release(&lines);
	return why->len > start ? 0 : git_failed(git);
}

/* List the paths that conflict, and write a tree that lacks them. */
static int drop_conflicts(const struct work_tree *dir, struct three_way *merge)
{
	struct changes unmerged = { 0 };
	int ret = git_finish_list(
		git_new_in(dir, "diff-index", "--cached", "-z", "--name-only",
			   "--diff-filter=U", merge->ours.hex, "--", NULL),
		'\0', merge->conflicts);

	for (size_t i = 0; i < merge->conflicts->nr; i++)
		changes_push(&unmerged,
			     &(struct change){ .path = merge->conflicts->v[i],
					       .to.oid = merge->ours });
	if (!ret && !(ret = index_stage(dir, &unmerged)))
		ret = index_write_tree(dir, &merge->result);
	changes_release(&unmerged);
	return ret;
}

/* Before 2.40, git cannot merge from a given base without a work tree. */
static int merge_in_scratch(const struct work_tree *dir, const char *scratch,
			    struct three_way *merge, struct strbuf *why)
{
	struct git_call *git =
		git_new_in(dir, "-c", "merge.directoryRenames=true",
			   "merge-recursive", merge->base.hex, "--",
			   merge->ours.hex, merge->theirs.hex, NULL);
	int ret;

	git->process.dir = scratch;
	strvec_pushf(&git->process.env, "GIT_WORK_TREE=%s", scratch);
	strvec_push(&git->process.env, "GIT_MERGE_VERBOSITY=1");
	ret = git_try(git);
	if (!ret)
		ret = index_write_tree(dir, &merge->result) < 0 ? -1 : 1;
	else if (ret > 0 && !(ret = take_conflicts(git, why)) &&
		 merge->conflicts)
		ret = drop_conflicts(dir, merge);
	git_free(git);
	return ret;
}

/* A newer "git merge-recursive" would leave the ref AUTO_MERGE behind. */
int apply_three_way(const struct work_tree *dir, const char *scratch,
		    struct three_way *merge, struct strbuf *why)
{
	struct git_call *git;
	const char *paths, *end;
	int ret;

	if (!git_is_at_least("2.40"))
		return merge_in_scratch(dir, scratch, merge, why);
	git = git_new_in(dir, "-c", "merge.directoryRenames=true", "-c",
			 "core.quotePath=false", "merge-tree", "--write-tree",
			 "--name-only", "--merge-base", merge->base.hex,
			 merge->ours.hex, merge->theirs.hex, NULL);
	ret = git_try(git);
	/* It prints the tree, any paths that conflict, and an empty line. */
	paths = oid_parse(&merge->result, git->out.buf);
	if (ret >= 0)
		ret = !ret && paths ? 1 : take_conflicts(git, why);
	if (!ret && merge->conflicts && paths && (end = strstr(paths, "\n\n")))
		strvec_split(merge->conflicts, paths, (size_t)(end - paths),
			     '\n');
	git_free(git);
	return ret;
}

/* "git merge-file" exits with the number of conflicts, up to this. */
#define MOST_CONFLICTS 127

int merge_texts(const char *scratch, const struct strbuf *sides,
		int marker_size, struct strbuf *merged)
{
	struct git_call *git = git_new(NULL, "merge-file", "--stdout",
				       "--diff3", NULL);
	int ret = 0;

	strvec_pushf(&git->process.args, "--marker-size=%d", marker_size);
	for (int i = 0; !ret && i < 3; i++) {
		const char *path = tempfmt("%s/.bisectx-side-%d", scratch, i);

		strvec_push(&git->process.args, path);
		if (file_write(path, sides[i].buf, sides[i].len, 0600) < 0)
			ret = error_errno("cannot write '%s'", path);
	}
	if (!ret)
		ret = git_try(git);
	if (ret > MOST_CONFLICTS)
		ret = git_failed(git);
	strbuf_add(merged, git->out.buf, git->out.len);
	git_free(git);
	return ret < 0 ? -1 : !ret;
}
