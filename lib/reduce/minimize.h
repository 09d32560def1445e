#ifndef REDUCE_MINIMIZE_H
#define REDUCE_MINIMIZE_H

#include "reduce/subset.h"

/*
 * Chooses the sets of units to test, until it has a failing set from which no
 * unit can be left out. It assumes that the full set fails and the empty set
 * passes. It may ask for a set twice; the caller remembers the answers.
 *
 * The shortest prefix that fails ends with a needed unit. That unit is kept,
 * and the search goes on among those before it.
 *
 * With a graph, that search is made among the files, and then among the groups
 * of what is left, and each set has the units that it seems to need. Only then
 * are single units left out.
 */
enum minimizer_level {
	MINIMIZER_FILES,
	MINIMIZER_GROUPS,
	MINIMIZER_UNITS
};

enum minimizer_stage {
	MINIMIZER_ALONE, /* do the kept units fail by themselves? */
	MINIMIZER_GALLOP, /* drop twice as many from the prefix each time */
	MINIMIZER_HALVE,
	MINIMIZER_PRUNE, /* leave out each kept unit in turn */
	MINIMIZER_PAIR, /* leave out two that would not build apart */
	MINIMIZER_DONE
};

/* With more such units, trying each pair costs more than it gains. */
#define MINIMIZER_MOST_STUCK 6

struct minimizer {
	enum minimizer_stage stage;
	const struct unit_graph *graph; /* or NULL */

	/* Before MINIMIZER_UNITS, "unit" below means a file or a group. */
	enum minimizer_level level;
	size_t *part; /* then: the file or group of each of the graph's units */

	size_t units;
	size_t *kept; /* descending */
	size_t nr, alloc;

	/*
	 * Added to the kept units, the first `high` fail; the first `low` pass.
	 */
	size_t low, high;
	size_t stride;

	/* The next to be left out are `stride` kept units, from `at` on. */
	size_t at;
	size_t needed, dropped; /* how many answers in a row said so */
	bool halving; /* one in the stride is needed */

	/* By unit, while pruning with a graph. */
	struct pruned_unit {
		size_t users; /* the kept units that seem to need it */
		bool broke; /* the build, and no user has been dropped since */
	} * pruned;

	/* The needed units whose removal broke the build; the pair to try. */
	size_t stuck[MINIMIZER_MOST_STUCK], stuck_nr;
	size_t first, second;
};

/* `graph` may be NULL; else it must not change while the minimizer lives. */
void minimizer_init(struct minimizer *minimizer, size_t units,
		    const struct unit_graph *graph);
void minimizer_release(struct minimizer *minimizer);

/* `to` must be uninitialized or released. */
void minimizer_copy(struct minimizer *to, const struct minimizer *from);

/* Replace `set` with the one to try next, or return false if it is done. */
bool minimizer_ask(const struct minimizer *minimizer, struct subset *set);

/*
 * An `untestable` set does not build. Moved code is two units, neither of which
 * can be left out alone, so such units are also left out in pairs.
 */
void minimizer_answer(struct minimizer *minimizer, bool fails, bool untestable);

/* Replace `set` with the smallest one that has failed. */
void minimizer_best(const struct minimizer *minimizer, struct subset *set);

/*
 * When done: replace `set` with the result less its unit number `index`; or
 * with the result itself, if that unit is known to be needed for the build.
 */
void minimizer_neighbour(const struct minimizer *minimizer, size_t index,
			 struct subset *set);

#endif /* REDUCE_MINIMIZE_H */
