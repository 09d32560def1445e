#include "base/compat.h"
#include "git/scratch-commit.h"

int scratch_diff(const struct work_tree *dir, const struct oid *from,
		 const struct oid *to, struct strbuf *patch)
{
	struct git_call call;

	work_tree_call(&call, dir, "-c", "core.quotePath=true", "-c",
		       "diff.suppressBlankEmpty=false", "diff-tree", "-r", "-p",
		       "-U3", "--binary", "--full-index", "-M", "-l1000",
		       "--indent-heuristic", "--diff-algorithm=myers",
		       "--no-ext-diff", "--no-textconv", "--no-color",
		       "--ignore-submodules=none", "--submodule=short",
		       "--src-prefix=a/", "--dst-prefix=b/", from->hex, to->hex,
		       "--", NULL);
	strvec_push(&call.process.env, "GIT_DIFF_OPTS");
	return git_call_finish_text(&call, patch);
}

int scratch_apply(const struct work_tree *dir, const struct strbuf *patch)
{
	struct git_call call;

	work_tree_call(&call, dir, "apply", "--cached", "--whitespace=nowarn",
		       "--no-ignore-whitespace", NULL);
	call.input = patch;
	return work_tree_finish(dir, &call);
}

int scratch_commit(const struct work_tree *dir, const struct oid *tree,
		   const struct oid *parent, const struct oid *second_parent,
		   const char *subject, struct oid *commit)
{
	const struct own_commit own = { tree, parent, second_parent, subject,
					"@1000000000 +0000" };

	return work_tree_commit(dir, &own, commit);
}
