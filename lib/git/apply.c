#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/apply.h"
#include "git/index.h"

static void apply_call(struct git_call *call, const struct work_tree *dir,
		       const char *patch, const char *action, bool reverse)
{
	work_tree_call(call, dir, "apply", "-z", "--whitespace=nowarn",
		       "--no-ignore-whitespace", action, NULL);
	if (reverse)
		strvec_push(&call->process.args, "--reverse");
	strvec_pushl(&call->process.args, "--", patch, NULL);
}

/* Git prints "<added>\t<deleted>\t<path>", with the new path of a rename. */
static int list_one_side(const struct work_tree *dir, const char *patch,
			 bool reverse, struct strset *paths, bool *has_hunks)
{
	struct strvec lines = STRVEC_INIT;
	struct git_call call;
	int ret;

	apply_call(&call, dir, patch, "--numstat", reverse);
	ret = git_call_finish_list(&call, '\0', &lines);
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

int apply_list_paths(const struct work_tree *dir, const char *patch,
		     struct strset *paths, bool *has_hunks)
{
	*has_hunks = false;
	if (list_one_side(dir, patch, false, paths, has_hunks) < 0)
		return -1;
	return list_one_side(dir, patch, true, paths, has_hunks);
}

int apply_check(const struct work_tree *dir, const char *patch, bool reverse,
		struct strbuf *why)
{
	struct git_call call;
	int status;

	apply_call(&call, dir, patch, "--check", reverse);
	status = git_call_try(&call);
	if (status > 0 && call.process.signal) {
		status = git_call_failed(&call);
	} else if (status > 0 && why) {
		strbuf_addstr(why, call.err.buf);
		strbuf_rtrim(why);
	}
	git_call_release(&call);
	return status < 0 ? -1 : !status;
}

int apply_patch(const struct work_tree *dir, const char *patch)
{
	struct git_call call;

	apply_call(&call, dir, patch, "--apply", false);
	return work_tree_finish(dir, &call);
}

/* Collect the conflicts. Status 1 without any conflict is an error. */
static int take_conflicts(struct git_call *call, struct strbuf *why)
{
	struct strvec lines = STRVEC_INIT;
	size_t start = why->len;

	strvec_split(&lines, call->out.buf, call->out.len, '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		if (after_prefix(lines.v[i], "CONFLICT"))
			strbuf_addf(why, "%s%s", why->len > start ? "\n" : "",
				    lines.v[i]);
	}
	strvec_release(&lines);
	return why->len > start ? 0 : git_call_failed(call);
}

/* Take the paths from lines such as "<mode> <id> <stage>\t<path>". */
static void take_paths(const struct strbuf *text, struct strvec *paths)
{
	for (const char *line = text->buf; paths && *line && *line != '\n';) {
		size_t len = strcspn(line, "\n");
		const char *tab = memchr(line, '\t', len);
		char *path = tab ? xstrndup(tab + 1,
					    (size_t)(line + len - tab - 1)) :
				   NULL;

		if (path &&
		    (!paths->nr || strcmp(paths->v[paths->nr - 1], path)))
			strvec_push(paths, path);
		free(path);
		line += len + (line[len] == '\n');
	}
}

static int list_unmerged(const struct work_tree *dir, struct strvec *paths)
{
	struct strbuf text = STRBUF_INIT;
	struct git_call call;
	int ret;

	work_tree_call(&call, dir, "-c", "core.quotePath=false", "ls-files",
		       "--unmerged", NULL);
	ret = git_call_finish_text(&call, &text);
	take_paths(&text, paths);
	strbuf_release(&text);
	return ret;
}

/* Before 2.40, git cannot merge from a given base without a work tree. */
static int merge_in_scratch(const struct work_tree *dir, const char *scratch,
			    struct three_way *merge, struct strbuf *why)
{
	struct git_call call;
	int ret;

	work_tree_call(&call, dir, "-c", "merge.directoryRenames=true",
		       "merge-recursive", merge->base.hex, "--",
		       merge->ours.hex, merge->theirs.hex, NULL);
	call.process.dir = scratch;
	strvec_pushf(&call.process.env, "GIT_WORK_TREE=%s", scratch);
	strvec_push(&call.process.env, "GIT_MERGE_VERBOSITY=1");
	ret = work_tree_try(dir, &call);
	if (!ret)
		ret = index_write_tree(dir, &merge->result) < 0 ? -1 : 1;
	else if (ret > 0 && !(ret = take_conflicts(&call, why)) &&
		 merge->conflicts)
		ret = list_unmerged(dir, merge->conflicts);
	git_call_release(&call);
	return ret;
}

int apply_three_way(const struct work_tree *dir, const char *scratch,
		    struct three_way *merge, struct strbuf *why)
{
	struct git_call call;
	int ret;

	work_tree_call(&call, dir, "-c", "merge.directoryRenames=true", "-c",
		       "core.quotePath=false", "merge-tree", "--write-tree",
		       "--merge-base", merge->base.hex, merge->ours.hex,
		       merge->theirs.hex, NULL);
	ret = work_tree_try(dir, &call);
	if (ret == EXIT_USAGE)
		ret = merge_in_scratch(dir, scratch, merge, why);
	else if (!ret && oid_parse(&merge->result, call.out.buf))
		ret = 1;
	else if (ret >= 0 && !(ret = take_conflicts(&call, why)))
		take_paths(&call.out, merge->conflicts);
	git_call_release(&call);
	return ret;
}

/* "git merge-file" exits with the number of conflicts, up to this. */
#define MOST_CONFLICTS 127

int merge_texts(const char *scratch, const struct strbuf *sides,
		int marker_size, struct strbuf *merged)
{
	struct git_call call;
	int ret = 0;

	git_call_init(&call, NULL, "merge-file", "--stdout", "--diff3", NULL);
	strvec_pushf(&call.process.args, "--marker-size=%d", marker_size);
	for (int i = 0; !ret && i < 3; i++) {
		const char *path = tempfmt("%s/.bisectx-side-%d", scratch, i);

		strvec_push(&call.process.args, path);
		if (file_write(path, sides[i].buf, sides[i].len, 0600) < 0)
			ret = error_errno("cannot write '%s'", path);
	}
	if (!ret)
		ret = git_call_try(&call);
	if (ret > MOST_CONFLICTS)
		ret = git_call_failed(&call);
	strbuf_add(merged, call.out.buf, call.out.len);
	git_call_release(&call);
	return ret < 0 ? -1 : !ret;
}
