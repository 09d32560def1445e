#include "base/compat.h"
#include "git/commit.h"
#include "probe/prebuilt.h"
#include "bisect/prebuilt.h"
#include "session/recipe-setup.h"

static int find_commits(struct session *session, struct oid_list *commits)
{
	struct probe_setup setup;
	struct strvec listed = STRVEC_INIT;
	int ret = setup_log_dir(session);

	setup_probes(&setup, session);
	if (!ret)
		ret = cheap_list_cached(&setup, commits);
	if (!ret)
		ret = cheap_list_prebuilt(&setup, &listed);
	/* The list may well name commits that this clone lacks. */
	for (size_t i = 0; ret >= 0 && i < listed.nr; i++) {
		struct oid oid;

		ret = commit_lookup(session->repo, listed.v[i], &oid);
		if (ret > 0)
			oid_list_push(commits, &oid);
	}
	strvec_release(&listed);
	return ret < 0 ? -1 : 0;
}

int cheap_flag_commits(struct hunt *hunt)
{
	if (!hunt->knows_cheap && find_commits(hunt->session, &hunt->cheap) < 0)
		return -1;
	hunt->knows_cheap = true;
	for (size_t i = 0; i < hunt->cheap.nr; i++) {
		size_t commit = revs_find(&hunt->range, &hunt->cheap.v[i]);

		if (commit != NO_COMMIT)
			hunt->range.graph.flags[commit] |= COMMIT_CHEAP;
	}
	return 0;
}
