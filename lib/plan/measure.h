#ifndef PLAN_MEASURE_H
#define PLAN_MEASURE_H

/* What the files of the search on measurements share. */

#include "plan/classify-measurement.h"
#include "plan/plan-internal.h"

enum phase {
	PHASE_ENDS,
	PHASE_BISECT,
	PHASE_CONFIRM
};

struct measure {
	enum phase phase;
	size_t attempt;
	size_t taken; /* observations, from the start of the log */
	size_t good_end;
	struct comparison comparison;
	struct classifier classifier;
	bool exact; /* the ends showed no noise */

	/* How many rivals the suspect has beaten, and the first by how much. */
	size_t beaten;
	struct estimate change;
	bool has_ratio;
};

/* Ask for the next run of the duel. Returns RULE_STOP. */
enum rule_action measure_compare(struct plan *plan);

/* The suspect was not borne out: start at the ends again, or give up. */
enum rule_action measure_again(struct plan *plan);

/* measure-proof.c */
rule_fn rule_measure_confirm;

#endif /* PLAN_MEASURE_H */
