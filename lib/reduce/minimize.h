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
enum minimizer_stage {
	MINIMIZER_ALONE, /* do the kept units fail by themselves? */
	MINIMIZER_GALLOP, /* drop ever more from the end of the prefix */
	MINIMIZER_HALVE,
	MINIMIZER_PRUNE, /* leave out each kept unit in turn */
	MINIMIZER_PAIR, /* leave out two that would not build apart */
	MINIMIZER_DONE
};

/* With more, trying each pair costs more than it is likely to gain. */
#define MINIMIZER_MOST_STUCK 6

struct minimizer {
	enum minimizer_stage stage;
	size_t units;
	size_t *kept; /* descending */
	size_t nr, alloc;

	/* With the kept units, a prefix of `high` fails; one of `low` not. */
	size_t low, high;
	size_t stride;

	size_t at; /* the kept unit that is left out next */
	size_t needed; /* how many in a row could not be */

	/* Those of them without which it did not build; and the pair to try. */
	size_t stuck[MINIMIZER_MOST_STUCK], stuck_nr;
	size_t first, second;
};

void minimizer_init(struct minimizer *minimizer, size_t units);
void minimizer_release(struct minimizer *minimizer);

/* `to` holds nothing yet. */
void minimizer_copy(struct minimizer *to, const struct minimizer *from);

/* Replace `set` with the one to try next, or return false if it is done. */
bool minimizer_ask(const struct minimizer *minimizer, struct subset *set);
void minimizer_answer(struct minimizer *minimizer, bool fails);

/*
 * The answer for a set that does not build. Code that has moved is two units,
 * of which neither can be left out alone, so such units are also tried in
 * pairs.
 */
void minimizer_answer_unfit(struct minimizer *minimizer);

/* A guess at the chance that the set which it asks for fails. */
double minimizer_chance(const struct minimizer *minimizer);

/* Replace `set` with the smallest one that has failed. */
void minimizer_best(const struct minimizer *minimizer, struct subset *set);

/* The same less one unit, of the `nr` that it has when it is done. */
void minimizer_neighbour(const struct minimizer *minimizer, size_t index,
			 struct subset *set);

#endif /* REDUCE_MINIMIZE_H */
