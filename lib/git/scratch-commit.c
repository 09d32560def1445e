#include "base/compat.h"
#include "base/text.h"
#include "git/scratch-commit.h"
#include "git/run-git.h"

int scratch_diff(const struct work_tree *dir, const struct oid *from,
		 const struct oid *to, struct strbuf *patch)
{
	struct git_call *git = git_new_in(
		dir, "-c", "core.quotePath=true", "-c",
		"diff.suppressBlankEmpty=false", "diff-tree", "-r", "-p", "-U3",
		"--binary", "--full-index", "-M", "-l1000",
		"--indent-heuristic", "--diff-algorithm=myers", "--no-ext-diff",
		"--no-textconv", "--no-color", "--ignore-submodules=none",
		"--submodule=short", "--src-prefix=a/", "--dst-prefix=b/",
		from->hex, to->hex, "--", NULL);

	return git_finish_text(git, patch);
}

int scratch_apply(const struct work_tree *dir, const struct strbuf *patch)
{
	struct git_call *git = git_new_in(dir, "apply", "--cached",
					  "--whitespace=nowarn",
					  "--no-ignore-whitespace", NULL);

	strbuf_add(&git->in, patch->buf, patch->len);
	return git_finish(git);
}

/* A commit under our own name. The parents and the date may be NULL. */
static int commit_tree(const struct work_tree *dir, const struct oid *tree,
		       const struct oid *parent,
		       const struct oid *second_parent, const char *subject,
		       const char *date, struct oid *commit)
{
	static const char *const roles[] = { "AUTHOR", "COMMITTER" };
	struct git_call *git = git_new_in(
		dir, "-c", "i18n.commitEncoding=UTF-8", "commit-tree",
		"--no-gpg-sign", "-m", subject, tree->hex, NULL);
	struct strvec *args = &git->process.args, *env = &git->process.env;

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
	return git_finish_oid(git, commit);
}

int scratch_would_apply(const struct work_tree *dir, const struct strbuf *patch,
			bool reverse)
{
	struct git_call *git = git_new_in(dir, "apply", "--cached", "--check",
					  "--whitespace=nowarn",
					  reverse ? "--reverse" : NULL, NULL);
	int status;

	strbuf_add(&git->in, patch->buf, patch->len);
	status = git_finish_quietly(git, 0, NULL);
	return status < 0 ? -1 : !status;
}

int commits_list_twins(const struct repo *repo, const struct oid *commit,
		       const struct oid_list *others, struct oid_list *twins)
{
	struct git_call *diff = git_new(repo, "diff-tree", "--patch", "--stdin",
					NULL);
	struct git_call *git = git_new(repo, "patch-id", "--stable", NULL);
	struct strvec ids = STRVEC_INIT;
	int ret;

	strbuf_addf(&diff->in, "%s\n", commit->hex);
	for (size_t i = 0; i < others->nr; i++)
		strbuf_addf(&diff->in, "%s\n", others->v[i].hex);
	ret = git_finish_text(diff, &git->in);
	ret |= git_finish_list(git, '\n', &ids);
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
	return git_finish(git_new_in(dir, "update-ref",
				     tempfmt(STASH_REF_PREFIX "%s", stash->hex),
				     stash->hex, NULL));
}

int stash_delete_ref(const struct work_tree *dir, const struct oid *stash)
{
	return git_finish(git_new_in(dir, "update-ref", "-d",
				     tempfmt(STASH_REF_PREFIX "%s", stash->hex),
				     NULL));
}

int stash_store(const struct work_tree *dir, const struct oid *stash)
{
	/* If it is on top already, git adds no second entry. */
	return git_finish(git_new_in(dir, "stash", "store", "-m", STASH_MESSAGE,
				     stash->hex, NULL));
}
