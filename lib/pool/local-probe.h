#ifndef POOL_LOCAL_PROBE_H
#define POOL_LOCAL_PROBE_H

#include "probe/probe.h"

/*
 * Probes that run in this process. The last one stays open until the next
 * starts, so that it can be repeated without a build.
 */
struct local_probe {
	struct probe_setup setup;
	bool checks_out; /* else the tree is judged as it stands */
	struct probe *probe;
	bool fresh; /* the open probe had a fresh build */
};

/*
 * Evaluate `request`, or with `repeat` do the open probe again, and fill the
 * zeroed `result`. Any error of ours makes it an abort. A build that fails in a
 * new way is tried again as a fresh one; the result has the steps of both
 * tries.
 */
void local_probe_run(struct local_probe *local,
		     const struct probe_request *request, bool repeat,
		     struct probe_result *result);

bool local_probe_can_repeat(const struct local_probe *local);

/* Close the open probe, if any. Returns 0, or -1 after an error message. */
int local_probe_clear(struct local_probe *local);

/* Note what a journalled probe shows about fresh builds. */
void build_history_learn(struct build_history *history,
			 const struct search_journal *journal,
			 const struct probe_entry *entry);

/* Whether fresh builds have reversed a verdict of a test that is not flaky. */
bool builds_were_stale(const struct search_journal *journal);

#endif /* POOL_LOCAL_PROBE_H */
