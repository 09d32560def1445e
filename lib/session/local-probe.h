#ifndef SESSION_LOCAL_PROBE_H
#define SESSION_LOCAL_PROBE_H

#include "probe/probe.h"

/*
 * A tree with a probe on it. The last probe stays open, so that it can be
 * repeated without a build, until another takes its place.
 */
struct bench {
	struct probe_setup setup;
	bool checks_out; /* else the tree is judged as it stands */
	bool launched; /* we run behind a launcher */
	struct probe *probe;
	bool fresh; /* the open probe's build is */
};

/*
 * Evaluate `request`, or with `repeat` do the open probe again, and fill the
 * zeroed `result`. Whatever goes wrong makes that an abort.
 */
void bench_run(struct bench *bench, const struct probe_request *request,
	       bool repeat, struct probe_result *result);

bool bench_can_repeat(const struct bench *bench);

/* Close the open probe, if any. Returns 0, or -1 after an error message. */
int bench_clear(struct bench *bench);

#endif /* SESSION_LOCAL_PROBE_H */
