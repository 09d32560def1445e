#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/message.h"
#include "git/commit.h"
#include "git/switch.h"
#include "worktree/move-aside.h"
#include "worktree/autostash.h"
#include "worktree/checkout.h"
#include "worktree/restore-head.h"
#include "worktree/line-endings.h"
#include "worktree/files.h"
#include "worktree/leftover.h"
#include "worktree/modes.h"
#include "worktree/save-changes.h"
#include "worktree/submodule.h"

struct claim {
	bool autostash;
	bool resuming;
	struct work_status top; /* of the outermost site */
};

bool tree_is_claimed(const struct tree *tree)
{
	return undo_find(tree, UNDO_HOME, "") != NULL;
}

/* A branch that the user checks out between two commands is the new home. */
static int note_home(struct tree *tree, const char *prefix,
		     const struct work_status *status, const struct oid *wanted)
{
	struct undo *home = undo_find(tree, UNDO_HOME, prefix);

	if (home && !status->branch)
		return 0;
	if (!home)
		home = undo_new(UNDO_HOME, prefix);
	xstrset(&home->name, status->branch);
	home->commit = status->head;
	if (wanted)
		home->other = *wanted;
	return undo_save(tree, home);
}

static int clear_changes(struct site *site, const struct work_status *status,
			 const struct claim *claim)
{
	if (!oid_is_set(&status->head)) {
		error("the branch in '%s' has no commits yet",
		      site->dir.repo->top);
		hint("check out a branch that has some");
		return -1;
	}
	if (!status->changes.nr)
		return 0;
	if (claim->resuming && !status->branch && !claim->top.branch)
		return settle_site(site, status);
	return claim->autostash ? autostash_push(site, status) :
				  settle_refuse(site, status);
}

/* The user may have committed on a HEAD that we had detached. */
static int warn_of_new_commits(const struct site *site,
			       const struct work_status *status)
{
	const struct undo *home = undo_find(site->tree, UNDO_HOME, "");
	int stray;

	if (!home || status->branch ||
	    oid_equal(&status->head, &site->tree->state->detached))
		return 0;
	stray = switch_would_strand(&site->dir, &home->commit);
	if (stray > 0) {
		warning("leaving commit %.*s behind, which is on no branch",
			OID_SHORT, status->head.hex);
		hint("to keep it, run 'git branch <name> %.*s'", OID_SHORT,
		     status->head.hex);
	}
	return stray < 0 ? -1 : 0;
}

static int claim_site(struct site *site, void *data)
{
	struct claim *claim = data;
	struct work_status inner = { 0 };
	struct work_status *status = *site->prefix ? &inner : &claim->top;
	int ret = work_status_read(&site->dir, status);

	if (!ret)
		ret = clear_changes(site, status, claim);
	if (!ret && !*site->prefix)
		ret = warn_of_new_commits(site, status);
	/* A crash can leave it on its branch under a commit of the search. */
	if (!ret && *site->prefix && (!claim->resuming || status->branch))
		ret = note_home(site->tree, site->prefix, status,
				!claim->resuming || claim->top.branch ?
					&site->wanted :
					NULL);
	work_status_release(&inner);
	return ret;
}

/* A command that claims the tree twice spares what it moved there itself. */
static int remove_old_leftovers(const struct tree *tree, bool resuming)
{
	static bool has_claimed;
	char *dir = path_join(tree->top, LEFTOVERS_DIR);
	int ret = resuming || has_claimed ? 0 : files_remove_all(dir);

	has_claimed = true;
	free(dir);
	return ret;
}

/* The outermost home comes last: until it is saved, there is no claim. */
static int take(struct tree *tree, struct claim *claim)
{
	struct survey survey = { 0 };
	int ret = site_each(tree, claim_site, claim);

	if (!ret)
		ret = survey_take(tree, &survey);
	if (!ret)
		ret = remove_old_leftovers(tree, claim->resuming);
	if (!ret && !claim->resuming &&
	    (modes_remember(tree, &survey) || endings_remember(tree, &survey)))
		ret = -1;
	if (!ret)
		ret = leftover_watch(tree, &survey);
	survey_release(&survey);
	return ret < 0 ? -1 : note_home(tree, "", &claim->top, NULL);
}

int tree_claim(struct tree *tree, bool autostash)
{
	struct claim claim = { .autostash = autostash };
	int ret = tree_recover(tree);

	claim.resuming = tree_is_claimed(tree);
	if (ret < 0)
		return -1;
	ret = take(tree, &claim);
	if (ret < 0 && claim.resuming)
		(void)autostash_recover(tree);
	else if (ret < 0)
		(void)claim_put_back(tree);
	tree->state->active = !ret;
	work_status_release(&claim.top);
	return ret;
}

static int go_to(struct site *site, const struct undo *home)
{
	char *ref = home->name ? xstrfmt("refs/heads/%s", home->name) : NULL;
	struct oid tip;
	int found = ref ? commit_lookup(site->dir.repo, ref, &tip) : 0;

	free(ref);
	if (found < 0)
		return -1;
	if (found)
		return checkout_site(site, home->name, &tip);
	if (home->name)
		warning("the branch '%s' is gone, so HEAD is detached where it was",
			home->name);
	return checkout_site(site, NULL, &home->commit);
}

/*
 * We leave HEAD on no branch, so a site that is on one is the user's again. So
 * are the changes in its submodules, which are detached as a rule.
 */
static int settle(struct site *site, void *theirs)
{
	struct work_status status = { 0 };
	int ret = work_status_read(&site->dir, &status);

	if (status.branch || (status.changes.nr && strvec_contains(theirs, "")))
		strvec_push(theirs, site->prefix);
	else if (!ret)
		ret = settle_site(site, &status);
	if (!ret && !*site->prefix)
		ret = warn_of_new_commits(site, &status);
	work_status_release(&status);
	return ret;
}

static int go_home(struct site *site, void *theirs)
{
	const struct undo *home = undo_find(site->tree, UNDO_HOME,
					    site->prefix);

	if (strvec_contains(theirs, site->prefix))
		return index_refresh(&site->dir) ? -1 : submodules_supply(site);
	if (home && (!*site->prefix || oid_equal(&home->other, &site->wanted)))
		return go_to(site, home);
	return checkout_site(site, NULL, &site->wanted);
}

/* Touching comes before the checkout, which then tells the index of it. */
static int clear_products(struct tree *tree, enum tree_return where)
{
	bool probed = undo_find(tree, UNDO_HOME, "")->complete;
	bool in_the_way = undo_find(tree, UNDO_ASIDE, NULL);
	struct survey survey = { 0 };
	int ret;

	if (where == TREE_STAY && !in_the_way)
		return 0;
	ret = survey_take(tree, &survey);
	if (!ret)
		ret = leftover_watch(tree, &survey);
	if (!ret)
		ret = leftover_sweep(tree, &survey, "");
	if (!ret && probed && where == TREE_GO_HOME)
		ret = survey_touch_tracked(tree, &survey);
	survey_release(&survey);
	return ret;
}

int claim_end(struct tree *tree, enum tree_return where)
{
	struct strvec theirs = STRVEC_INIT;
	bool leaving = where == TREE_GO_HOME;
	int ret = mend_checkouts(tree);

	if (!ret && leaving)
		ret = site_each(tree, settle, &theirs);
	if (!ret)
		ret = clear_products(tree, where);
	if (!ret && leaving &&
	    (site_each(tree, go_home, &theirs) < 0 ||
	     submodules_discard_copies(tree) < 0))
		ret = -1;
	strvec_release(&theirs);
	tree->state->active = false;
	return ret < 0 ? -1 : undo_drop(tree, undo_find(tree, UNDO_HOME, ""));
}

int claim_put_back(struct tree *tree)
{
	static const enum undo_kind spent[] = { UNDO_THEIRS, UNDO_OURS,
						UNDO_DOUBTFUL, UNDO_HOME,
						UNDO_CLONE };

	for (size_t i = 0; i < ARRAY_SIZE(spent); i++) {
		if (undo_drop_all(tree, spent[i]) < 0)
			return -1;
	}
	if (undo_each(tree, UNDO_PARKED, aside_put_back, NULL) < 0 ||
	    endings_restore(tree) < 0 || modes_restore(tree) < 0 ||
	    autostash_pop_all(tree) < 0)
		return -1;
	return undo_each(tree, UNDO_ASIDE, aside_put_back, NULL);
}
