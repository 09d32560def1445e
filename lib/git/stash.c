#include "base/compat.h"
#include "git/stash.h"

#define STASH_MESSAGE "bisectx: autostash"

int stash_commit_tree(const struct work_tree *dir, const struct oid *tree,
		      const struct oid *parent, const struct oid *second_parent,
		      struct oid *commit)
{
	const struct own_commit own = { tree, parent, second_parent,
					STASH_MESSAGE, NULL };

	return work_tree_commit(dir, &own, commit);
}

int stash_create_ref(const struct work_tree *dir, const struct oid *stash)
{
	struct git_call call;

	work_tree_call(&call, dir, "update-ref", NULL);
	strvec_pushf(&call.process.args, STASH_REF_PREFIX "%s", stash->hex);
	strvec_push(&call.process.args, stash->hex);
	return work_tree_finish(dir, &call);
}

int stash_delete_ref(const struct work_tree *dir, const struct oid *stash)
{
	struct git_call call;

	work_tree_call(&call, dir, "update-ref", "-d", NULL);
	strvec_pushf(&call.process.args, STASH_REF_PREFIX "%s", stash->hex);
	return work_tree_finish(dir, &call);
}

int stash_store(const struct work_tree *dir, const struct oid *stash)
{
	struct git_call call;

	/* If it is on top already, git adds no second entry. */
	work_tree_call(&call, dir, "stash", "store", "-m", STASH_MESSAGE,
		       stash->hex, NULL);
	return work_tree_finish(dir, &call);
}
