#include "base/compat.h"
#include "base/text.h"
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

/* A commit under our own name. The parents and the date may be NULL. */
static int commit_tree(const struct work_tree *dir, const struct oid *tree,
		       const struct oid *parent,
		       const struct oid *second_parent, const char *subject,
		       const char *date, struct oid *commit)
{
	static const char *const roles[] = { "AUTHOR", "COMMITTER" };
	struct git_call call;
	struct strvec *args = &call.process.args, *env = &call.process.env;

	work_tree_call(&call, dir, "-c", "i18n.commitEncoding=UTF-8",
		       "commit-tree", "--no-gpg-sign", "-m", subject, tree->hex,
		       NULL);
	if (parent)
		strvec_pushl(args, "-p", parent->hex, NULL);
	if (second_parent)
		strvec_pushl(args, "-p", second_parent->hex, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(roles); i++) {
		strvec_pushf(env, "GIT_%s_NAME=git bisectx", roles[i]);
		strvec_pushf(env, "GIT_%s_EMAIL=" SCRATCH_EMAIL, roles[i]);
		if (date)
			strvec_pushf(env, "GIT_%s_DATE=%s", roles[i], date);
	}
	return work_tree_finish_oid(dir, &call, commit);
}

int scratch_would_apply(const struct work_tree *dir, const struct strbuf *patch,
			bool reverse)
{
	struct git_call call;
	int status;

	work_tree_call(&call, dir, "apply", "--cached", "--check",
		       "--whitespace=nowarn", reverse ? "--reverse" : NULL,
		       NULL);
	call.input = patch;
	status = git_call_try(&call);
	git_call_release(&call);
	return status < 0 ? -1 : !status;
}

int commits_list_twins(const struct repo *repo, const struct oid *commit,
		       const struct oid_list *others, struct oid_list *twins)
{
	struct strbuf patches = STRBUF_INIT;
	struct strvec ids = STRVEC_INIT;
	struct git_call call;
	int ret;

	git_call_init(&call, repo, "diff-tree", "--patch", "--stdin", NULL);
	strbuf_addf(&patches, "%s\n", commit->hex);
	for (size_t i = 0; i < others->nr; i++)
		strbuf_addf(&patches, "%s\n", others->v[i].hex);
	call.input = &patches;
	ret = git_call_run(&call);
	strbuf_release(&patches);
	strbuf_add(&patches, call.out.buf, call.out.len);
	git_call_release(&call);
	if (!ret) {
		git_call_init(&call, repo, "patch-id", "--stable", NULL);
		call.input = &patches;
		ret = git_call_finish_list(&call, '\n', &ids);
	}
	/* Each commit that has a patch gives "<the patch's id> <its own>". */
	for (size_t i = 1; i < ids.nr && has_suffix(ids.v[0], commit->hex);
	     i++) {
		size_t len = strcspn(ids.v[0], " ") + 1;
		struct oid twin;

		if (!strncmp(ids.v[0], ids.v[i], len) &&
		    oid_parse(&twin, ids.v[i] + len))
			oid_list_push(twins, &twin);
	}
	strvec_release(&ids);
	strbuf_release(&patches);
	return ret;
}

int scratch_commit(const struct work_tree *dir, const struct oid *tree,
		   const struct oid *parent, const struct oid *second_parent,
		   const char *subject, struct oid *commit)
{
	return commit_tree(dir, tree, parent, second_parent, subject,
			   "@1000000000 +0000", commit);
}

#define STASH_MESSAGE "bisectx: autostash"

int stash_commit_tree(const struct work_tree *dir, const struct oid *tree,
		      const struct oid *parent, const struct oid *second_parent,
		      struct oid *commit)
{
	return commit_tree(dir, tree, parent, second_parent, STASH_MESSAGE,
			   NULL, commit);
}

int stash_create_ref(const struct work_tree *dir, const struct oid *stash)
{
	return work_tree_git(dir, "update-ref",
			     tempfmt(STASH_REF_PREFIX "%s", stash->hex),
			     stash->hex, NULL);
}

int stash_delete_ref(const struct work_tree *dir, const struct oid *stash)
{
	return work_tree_git(dir, "update-ref", "-d",
			     tempfmt(STASH_REF_PREFIX "%s", stash->hex), NULL);
}

int stash_store(const struct work_tree *dir, const struct oid *stash)
{
	/* If it is on top already, git adds no second entry. */
	return work_tree_git(dir, "stash", "store", "-m", STASH_MESSAGE,
			     stash->hex, NULL);
}
