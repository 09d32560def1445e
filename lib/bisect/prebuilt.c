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
		ret = prebuilt_list_cached(&setup, commits);
	if (!ret)
		ret = prebuilt_list_fetchable(&setup, &listed);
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

int prebuilt_flag_commits(struct search *search)
{
	if (!search->knows_prebuilt &&
	    find_commits(search->session, &search->prebuilt) < 0)
		return -1;
	search->knows_prebuilt = true;
	for (size_t i = 0; i < search->prebuilt.nr; i++) {
		size_t commit = commit_range_find(&search->range,
						  &search->prebuilt.v[i]);

		if (commit != NO_COMMIT)
			search->range.graph.flags[commit] |= COMMIT_PREBUILT;
	}
	return 0;
}
