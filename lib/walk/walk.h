#ifndef WALK_WALK_H
#define WALK_WALK_H

#include "report/walk.h"
#include "pool/start.h"

struct walk_options {
	struct range_words ends; /* with at least one good commit */
	uint64_t steps; /* or 0 */
	struct strvec commits; /* with neither, all are probed */
	bool refine, first_parent;
	struct placement placement;
	struct search_options search_options; /* for `refine` */
};

/*
 * Start a walk, or resume the open one, and run it to its end. The session must
 * have its recipe. Returns 0 with the result in the journal and the zeroed
 * `report` filled in, or -1 after a message.
 */
int walk_run(struct session *session, const struct walk_options *options,
	     struct walk_report *report);

#endif /* WALK_WALK_H */
