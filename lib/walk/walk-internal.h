#ifndef WALK_WALK_INTERNAL_H
#define WALK_WALK_INTERNAL_H

/*
 * What the files of a walk share. Functions return 0, or -1 after an error
 * message.
 */

#include "walk/stops.h"
#include "session/pool.h"
#include "session/commit-range.h"
#include "walk/walk.h"

struct finding {
	struct walk_change change;
	struct search_result refined; /* OUTCOME_OPEN if it was not */
	bool dropped;

	/* Its `to` and `commits` before refining moved it. */
	size_t seen_at, seen_in;
};

struct walker {
	struct session *session;
	const struct walk_options *options;
	struct pool pool;
	struct commit_range range;
	struct walk walk;

	struct finding *finding;
	size_t finding_nr, finding_alloc;
};

/* walk-survey.c */

/* Tell the plan what the ledger knows of the stops that the user asked for. */
void walker_recall(struct walker *walker);

/* Add a stop, and what any probe has said of it. */
void walker_adopt(struct walker *walker, size_t commit);

/* Probe until no stop needs another run. */
int walker_probe_stops(struct walker *walker);

/* Add the changes not yet found: of verdict, or of a size from `least` on. */
void walker_look(struct walker *walker, double least);

/* Put the findings in the order of their rank. */
void walker_rank(struct walker *walker);

/* Whether a search can narrow that change. */
bool walker_can_refine(const struct walker *walker,
		       const struct walk_change *change);

/* The change in words, which the caller frees. */
char *walker_name(const struct walker *walker,
		  const struct walk_change *change);

/* What the reports say of a change, but for `refined`, and of a stop. */
void walker_describe(const struct walker *walker,
		     const struct walk_change *change,
		     struct walk_report_change *shown);
struct walk_report_row walker_row(const struct walker *walker, size_t commit);

/* Whether the values are durations. */
bool walker_measures_time(const struct walker *walker);

/* walk-refine.c */

/* Narrow each finding to its commit, or drop it. More may come to light. */
int walker_refine(struct walker *walker);

#endif /* WALK_WALK_INTERNAL_H */
