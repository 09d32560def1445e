#ifndef WALK_WALK_PLAN_H
#define WALK_WALK_PLAN_H

#include "plan/plan.h"
#include "plan/stats.h"

/*
 * The plan of a walk: which commits to probe (its points), how often to run
 * each, and between which points something changes. Nothing here prints or
 * starts a process.
 */

struct walk_point {
	size_t commit;
	size_t runs;
	enum verdict verdict; /* bad if any run was; abort until it has run */
	double *value;
	size_t value_nr, value_alloc;
	size_t runs_wanted; /* to confirm a change, or 0 */
};

struct walk {
	const struct graph *graph;
	struct walk_point *point; /* in the order of adding */
	size_t nr, alloc;

	bool noisy; /* a point gave different values */

	/* Private. */
	uint32_t *point_of; /* by commit: its point's number plus one, or 0 */
	unsigned char *bits; /* by commit; all clear between calls */
	size_t finished; /* this many leading points need no more runs */
	size_t steady; /* points that gave the same value in every run */
	bool linear; /* a value was not positive, and so has no logarithm */
	struct walk_noise {
		double deviation; /* of one run */
		size_t runs; /* that it was estimated from */
	} noise;
};

/* The graph must outlive the walk. */
void walk_init(struct walk *walk, const struct graph *graph);
void walk_release(struct walk *walk);

/* Make `commit` a point. Returns false if it was one already. */
bool walk_add(struct walk *walk, size_t commit);

/* Add the bad end, and the good ends or their merge bases. */
void walk_add_ends(struct walk *walk);

/* Add the whole range, and the commits that its branches fork from. */
void walk_add_all(struct walk *walk);

/*
 * Add points that divide one path from a good end to the bad end into even
 * steps. At a merge, the path takes the first parent that leads to a good end.
 */
void walk_add_steps(struct walk *walk, uint64_t steps);

/* The point at `commit`, or NULL. It is valid until another is added. */
struct walk_point *walk_find(const struct walk *walk, size_t commit);

/* Record a run, if `commit` is a point. `value` is NAN if it gave none. */
void walk_observe(struct walk *walk, size_t commit, enum verdict verdict,
		  double value);

/* Whether `commit` is a point that needs another run. */
bool walk_wants(const struct walk *walk, size_t commit);

/* The first such commit that no slot is busy with, or NO_COMMIT. */
size_t walk_next(struct walk *walk, const struct plan_slot *slots, size_t nr);

/* The estimate from a point's values, or NAN if it has none. */
double walk_value(const struct walk_point *point);

/*
 * Call this when no point needs a run. It estimates the noise, and asks for
 * more runs wherever the value seems to change. Returns true if it asked for
 * any.
 */
bool walk_review(struct walk *walk);

/*
 * A point's neighbours are its nearest ancestors that are good or bad. There is
 * a change at the point if it differs from all of them.
 */
struct walk_change {
	size_t to;
	size_t *neighbour, neighbour_nr, neighbour_alloc;
	size_t from; /* the neighbour that it differs from least */
	size_t commits; /* after the neighbours, up to and with `to` */
	enum verdict verdict; /* at `to` */
	bool of_verdict; /* else only the number changes */
	bool doubtful; /* above the usual noise, but its own runs vary too */
	double size; /* of a number's change, as a share of the larger value */
};

/*
 * Return true if something changes at the point `commit`. Call walk_review()
 * first. `change` is filled in either way, and the caller frees its
 * `neighbour`.
 */
bool walk_change_at(struct walk *walk, size_t commit,
		    struct walk_change *change);

/* As for qsort(): verdicts first, oldest first; then numbers, largest first. */
int walk_change_compare(const struct walk_change *a,
			const struct walk_change *b);

#endif /* WALK_WALK_PLAN_H */
