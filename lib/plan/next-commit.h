#ifndef PLAN_NEXT_COMMIT_H
#define PLAN_NEXT_COMMIT_H

#include "plan/evidence.h"
#include "plan/range.h"
#include "plan/ancestor-counts.h"

/* The work trees, and how many more probes may start in them now. */
struct slot_usage {
	const struct plan_slot *slot;
	size_t nr, busy, spare;
};

/*
 * Choose the commit that divides the candidates best, allowing for skips and
 * for the probes that are running or about to start. Returns NO_COMMIT if every
 * commit worth probing is being probed.
 */
size_t choose_next_commit(const struct range *range,
			  const struct ancestor_counts *ancestors,
			  const struct slot_usage *slots,
			  const struct costs *costs);

#endif /* PLAN_NEXT_COMMIT_H */
