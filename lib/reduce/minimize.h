#ifndef REDUCE_MINIMIZE_H
#define REDUCE_MINIMIZE_H

#include "reduce/subset.h"

/*
 * Asks which sets of units fail, until it has one from which no unit can be
 * left out. It takes all the units to fail and none to pass, and it may ask for
 * a set again: remembering the answers is the caller's job.
 *
 * The shortest prefix that fails ends with a needed unit. That unit is kept,
 * and the search goes on among those before it.
 */
enum reducer_stage {
	REDUCER_ALONE, /* do the kept units fail by themselves? */
	REDUCER_GALLOP, /* drop ever more from the end of the prefix */
	REDUCER_HALVE,
	REDUCER_PRUNE, /* leave out each kept unit in turn */
	REDUCER_PAIR, /* leave out two that would not build apart */
	REDUCER_DONE
};

/* With more, trying each pair costs more than it is likely to gain. */
#define REDUCER_MOST_STUCK 6

struct reducer {
	enum reducer_stage stage;
	size_t units;
	size_t *kept; /* descending */
	size_t nr, alloc;

	/* With the kept units, a prefix of `high` fails; one of `low` not. */
	size_t low, high;
	size_t stride;

	size_t at; /* the kept unit that is left out next */
	size_t needed; /* how many in a row could not be */

	/* Those of them without which it did not build; and the pair to try. */
	size_t stuck[REDUCER_MOST_STUCK], stuck_nr;
	size_t first, second;
};

void reducer_init(struct reducer *reducer, size_t units);
void reducer_release(struct reducer *reducer);

/* `to` holds nothing yet. */
void reducer_copy(struct reducer *to, const struct reducer *from);

/* Replace `set` with the one to try next, or return false if it is done. */
bool reducer_ask(const struct reducer *reducer, struct subset *set);
void reducer_answer(struct reducer *reducer, bool fails);

/*
 * The answer for a set that does not build. Code that has moved is two units,
 * of which neither can be left out alone, so such units are also tried in
 * pairs.
 */
void reducer_answer_unfit(struct reducer *reducer);

/* A guess at the chance that the set which it asks for fails. */
double reducer_chance(const struct reducer *reducer);

/* Replace `set` with the smallest one that has failed. */
void reducer_best(const struct reducer *reducer, struct subset *set);

/* The same less one unit, of the `nr` that it has when it is done. */
void reducer_neighbour(const struct reducer *reducer, size_t index,
		       struct subset *set);

#endif /* REDUCE_MINIMIZE_H */
