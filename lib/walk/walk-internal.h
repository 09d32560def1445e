#ifndef WALK_WALK_INTERNAL_H
#define WALK_WALK_INTERNAL_H

/*
 * Private to the files of "walk". Functions return 0, or -1 after an error
 * message.
 */

#include "walk/walk-plan.h"
#include "pool/pool.h"
#include "session/commit-range.h"
#include "walk/walk.h"

/* A change that the walk has found. */
struct finding {
	struct walk_change change;
	struct search_result refined; /* OUTCOME_OPEN if not refined */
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

	const char **name; /* by commit: as the user gave it, or NULL */

	/* This command's first probe with a verdict. */
	uint64_t first_serial;

	bool stated_cost;

	struct finding *finding;
	size_t finding_nr, finding_alloc;
};

/* walk-probes.c */

/* Give the plan the journal's runs of the points that the user asked for. */
void walker_load_runs(struct walker *walker);

/* Add a point, with all of its runs in the journal. */
void walker_add_point(struct walker *walker, size_t commit);

/* Probe until no point needs another run, or the time limit is reached. */
int walker_probe_points(struct walker *walker);

/* Add the new changes: of verdict, or of value by at least `least`. */
void walker_add_changes(struct walker *walker, double least);

/* Sort the findings by walk_change_compare(). */
void walker_rank(struct walker *walker);

/* Whether a search can narrow that change. */
bool walker_can_refine(const struct walker *walker,
		       const struct walk_change *change);

/* Describe the change in words. The caller frees the string. */
char *walker_phrase(const struct walker *walker,
		    const struct walk_change *change);

/* Convert a change (except for `refined`), or a point, for the report. */
void walker_describe(const struct walker *walker,
		     const struct walk_change *change,
		     struct walk_report_change *shown);
struct walk_report_row walker_row(const struct walker *walker, size_t commit);

/* Whether the values are durations. */
bool walker_measures_time(const struct walker *walker);

/* refine.c */

/* Narrow each finding to its commit, or drop it. This may add findings. */
int walker_refine(struct walker *walker);

#endif /* WALK_WALK_INTERNAL_H */
