#ifndef WALK_STOPS_H
#define WALK_STOPS_H

#include "plan/plan.h"
#include "plan/stats.h"

/*
 * The decisions of a walk: where to stop, how often to run there, and between
 * which stops something changes. Nothing here prints or starts a process.
 */

struct walk_stop {
	size_t commit;
	size_t runs;
	enum verdict verdict; /* bad if any run was; an abort before any */
	double *value;
	size_t value_nr, value_alloc;
	size_t runs_wanted; /* for a closer look, or 0 */
};

struct walk {
	const struct graph *graph;
	struct walk_stop *stop; /* in the order of adding */
	size_t nr, alloc;

	bool noisy; /* a stop gave different values */

	/* Private. */
	uint32_t *stop_of; /* by commit: its stop's number plus one, or 0 */
	unsigned char *bits; /* by commit; all clear between calls */
	size_t finished; /* so many stops at the start want no more runs */
	size_t steady; /* stops whose value came out the same again and again */
	bool linear; /* a value was not positive, and so has no logarithm */
	struct walk_noise {
		double deviation; /* of one run */
		size_t runs; /* that it was estimated from */
	} noise;
};

/* The graph must outlive the walk. */
void walk_init(struct walk *walk, const struct graph *graph);
void walk_release(struct walk *walk);

/* Stop at `commit`. Returns whether that is news. */
bool walk_add(struct walk *walk, size_t commit);

/* The bad end, and the good ends or the merge bases that stand for them. */
void walk_add_ends(struct walk *walk);

/* The whole range, and the commits that its branches fork from. */
void walk_add_all(struct walk *walk);

/*
 * Cut a line from a good end to the bad one into even steps. At a merge it
 * takes the first parent that leads to a good end.
 */
void walk_add_steps(struct walk *walk, uint64_t steps);

/* The stop at `commit`, or NULL. It lasts until the next one is added. */
const struct walk_stop *walk_find(const struct walk *walk, size_t commit);

/* Count a run; `value` is NAN if it gave none. Only stops are counted. */
void walk_observe(struct walk *walk, size_t commit, enum verdict verdict,
		  double value);

/* Whether `commit` is a stop that needs another run. */
bool walk_wants(const struct walk *walk, size_t commit);

/* The first such commit that no slot is busy with, or NO_COMMIT. */
size_t walk_next(struct walk *walk, const struct plan_slot *slots, size_t nr);

/* What a stop's values come to, or NAN if it has none. */
double walk_value(const struct walk_stop *stop);

/*
 * Once no stop needs a run: gauge the noise, and ask for more runs wherever a
 * number seems to change. Returns whether there are any to make.
 */
bool walk_review(struct walk *walk);

/*
 * A stop's neighbours are the nearest of its ancestors that were judged. It is
 * a change if it differs from all of them, and so inherits from none.
 */
struct walk_change {
	size_t to;
	size_t *neighbour, neighbour_nr, neighbour_alloc;
	size_t from; /* the neighbour that it differs from least */
	size_t commits; /* after the neighbours, up to and with `to` */
	enum verdict verdict; /* at `to` */
	bool of_verdict; /* else only the number changes */
	bool doubtful; /* beyond the usual noise, but its own runs vary too */
	double size; /* of a number's change, as a share of the larger value */
};

/*
 * After walk_review(): whether something changes at the stop `commit`. Fills in
 * `change` either way, and the caller releases it.
 */
bool walk_change_at(struct walk *walk, size_t commit,
		    struct walk_change *change);
void walk_change_release(struct walk_change *change);

/* As for qsort(): verdicts first, oldest first; then numbers, largest first. */
int walk_change_compare(const struct walk_change *a,
			const struct walk_change *b);

#endif /* WALK_STOPS_H */
