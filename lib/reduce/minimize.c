#include "base/compat.h"
#include "base/alloc.h"
#include "reduce/minimize.h"

/* After so many finds, the next is likely to be as near as those were. */
#define FINDS_TO_GALLOP 3

#define NO_UNIT SIZE_MAX

static void start_pruning(struct reducer *reducer)
{
	reducer->high = 0;
	reducer->stage = reducer->nr ? REDUCER_PRUNE : REDUCER_DONE;
}

static size_t usual_distance(const struct reducer *reducer)
{
	size_t nr = reducer->nr;
	size_t earlier = nr > FINDS_TO_GALLOP ?
				 reducer->kept[nr - 1 - FINDS_TO_GALLOP] :
				 reducer->units;

	return (earlier - reducer->kept[nr - 1]) / FINDS_TO_GALLOP;
}

/* Go on halving, or keep the unit that the bounds have closed in on. */
static void narrow(struct reducer *reducer)
{
	reducer->stage = REDUCER_HALVE;
	if (reducer->high - reducer->low > 1)
		return;
	if (reducer->high)
		*ARRAY_PUSH(reducer->kept, reducer->nr,
			    reducer->alloc) = --reducer->high;
	reducer->low = 0;
	if (!reducer->high) {
		start_pruning(reducer);
	} else if (reducer->nr < FINDS_TO_GALLOP) {
		reducer->stage = REDUCER_ALONE;
	} else {
		reducer->stage = REDUCER_GALLOP;
		reducer->stride = usual_distance(reducer);
	}
}

void reducer_init(struct reducer *reducer, size_t units)
{
	memset(reducer, 0, sizeof(*reducer));
	reducer->units = reducer->high = units;
	narrow(reducer);
}

void reducer_release(struct reducer *reducer)
{
	free(reducer->kept);
	memset(reducer, 0, sizeof(*reducer));
}

void reducer_copy(struct reducer *to, const struct reducer *from)
{
	*to = *from;
	to->alloc = from->nr + 1;
	to->kept = xcalloc(to->alloc, sizeof(*to->kept));
	for (size_t i = 0; i < from->nr; i++)
		to->kept[i] = from->kept[i];
}

static size_t next_prefix(const struct reducer *reducer)
{
	if (reducer->stage == REDUCER_HALVE)
		return reducer->low + (reducer->high - reducer->low) / 2;
	if (reducer->stage == REDUCER_GALLOP && reducer->stride < reducer->high)
		return reducer->high - reducer->stride;
	return 0;
}

static void compose(const struct reducer *reducer, size_t prefix,
		    size_t left_out, size_t also, struct subset *set)
{
	subset_release(set);
	subset_append(set, 0, prefix);
	for (size_t i = reducer->nr; i--;) {
		if (i != left_out && i != also)
			subset_append(set, reducer->kept[i],
				      reducer->kept[i] + 1);
	}
}

bool reducer_ask(const struct reducer *reducer, struct subset *set)
{
	if (reducer->stage == REDUCER_DONE)
		return false;
	if (reducer->stage == REDUCER_PAIR)
		compose(reducer, 0, reducer->stuck[reducer->first],
			reducer->stuck[reducer->second], set);
	else
		compose(reducer, next_prefix(reducer),
			reducer->stage == REDUCER_PRUNE ? reducer->at : NO_UNIT,
			NO_UNIT, set);
	return true;
}

static void drop(struct reducer *reducer, size_t index)
{
	size_t *unit = &reducer->kept[index];

	memmove(unit, unit + 1, (--reducer->nr - index) * sizeof(*unit));
	reducer->needed = reducer->stuck_nr = 0;
}

static void prune(struct reducer *reducer, bool fails)
{
	if (fails) {
		drop(reducer, reducer->at);
	} else {
		reducer->at++;
		reducer->needed++;
	}
	if (reducer->at == reducer->nr)
		reducer->at = 0;
	if (reducer->needed < reducer->nr)
		return;
	reducer->first = 0;
	reducer->second = 1;
	reducer->stage = reducer->nr > 2 && reducer->stuck_nr >= 2 &&
					 reducer->stuck_nr <=
						 REDUCER_MOST_STUCK ?
				 REDUCER_PAIR :
				 REDUCER_DONE;
}

static void prune_pair(struct reducer *reducer, bool fails)
{
	size_t a = reducer->stuck[reducer->first],
	       b = reducer->stuck[reducer->second];

	if (fails) {
		drop(reducer, a > b ? a : b);
		drop(reducer, a > b ? b : a);
		reducer->at = 0;
		reducer->stage = REDUCER_PRUNE;
	} else if (++reducer->second == reducer->stuck_nr) {
		reducer->second = ++reducer->first + 1;
		if (reducer->second == reducer->stuck_nr)
			reducer->stage = REDUCER_DONE;
	}
}

void reducer_answer_unfit(struct reducer *reducer)
{
	if (reducer->stage == REDUCER_PRUNE &&
	    reducer->stuck_nr++ < REDUCER_MOST_STUCK)
		reducer->stuck[reducer->stuck_nr - 1] = reducer->at;
	reducer_answer(reducer, false);
}

void reducer_answer(struct reducer *reducer, bool fails)
{
	size_t prefix = next_prefix(reducer);

	if (reducer->stage == REDUCER_PRUNE) {
		prune(reducer, fails);
		return;
	}
	if (reducer->stage == REDUCER_PAIR) {
		prune_pair(reducer, fails);
		return;
	}
	*(fails ? &reducer->high : &reducer->low) = prefix;
	if (!reducer->high)
		start_pruning(reducer);
	else if (fails && reducer->stage == REDUCER_GALLOP)
		reducer->stride *= 2;
	else
		narrow(reducer);
}

double reducer_chance(const struct reducer *reducer)
{
	return reducer->stage >= REDUCER_PRUNE ? 0.1 : 0.5;
}

void reducer_best(const struct reducer *reducer, struct subset *set)
{
	compose(reducer, reducer->high, NO_UNIT, NO_UNIT, set);
}

void reducer_neighbour(const struct reducer *reducer, size_t index,
		       struct subset *set)
{
	compose(reducer, 0, index, NO_UNIT, set);
}
