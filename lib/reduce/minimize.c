#include "base/compat.h"
#include "reduce/minimize.h"

/* After this many kept units, expect the next at their average distance. */
#define FINDS_TO_GALLOP 3

#define NO_UNIT SIZE_MAX

static void start_pruning(struct minimizer *minimizer)
{
	minimizer->high = 0;
	minimizer->stage = minimizer->nr ? MINIMIZER_PRUNE : MINIMIZER_DONE;
}

static size_t usual_distance(const struct minimizer *minimizer)
{
	size_t nr = minimizer->nr;
	size_t earlier = nr > FINDS_TO_GALLOP ?
				 minimizer->kept[nr - 1 - FINDS_TO_GALLOP] :
				 minimizer->units;

	return (earlier - minimizer->kept[nr - 1]) / FINDS_TO_GALLOP;
}

/* Go on halving, or keep the unit that the bounds have closed in on. */
static void narrow(struct minimizer *minimizer)
{
	minimizer->stage = MINIMIZER_HALVE;
	if (minimizer->high - minimizer->low > 1)
		return;
	if (minimizer->high)
		*ARRAY_PUSH(minimizer->kept, minimizer->nr,
			    minimizer->alloc) = --minimizer->high;
	minimizer->low = 0;
	if (!minimizer->high) {
		start_pruning(minimizer);
	} else if (minimizer->nr < FINDS_TO_GALLOP) {
		minimizer->stage = MINIMIZER_ALONE;
	} else {
		minimizer->stage = MINIMIZER_GALLOP;
		minimizer->stride = usual_distance(minimizer);
	}
}

void minimizer_init(struct minimizer *minimizer, size_t units)
{
	memset(minimizer, 0, sizeof(*minimizer));
	minimizer->units = minimizer->high = units;
	narrow(minimizer);
}

void minimizer_release(struct minimizer *minimizer)
{
	free(minimizer->kept);
	memset(minimizer, 0, sizeof(*minimizer));
}

void minimizer_copy(struct minimizer *to, const struct minimizer *from)
{
	*to = *from;
	to->alloc = from->nr + 1;
	to->kept = xcalloc(to->alloc, sizeof(*to->kept));
	for (size_t i = 0; i < from->nr; i++)
		to->kept[i] = from->kept[i];
}

static size_t next_prefix(const struct minimizer *minimizer)
{
	if (minimizer->stage == MINIMIZER_HALVE)
		return minimizer->low + (minimizer->high - minimizer->low) / 2;
	if (minimizer->stage == MINIMIZER_GALLOP &&
	    minimizer->stride < minimizer->high)
		return minimizer->high - minimizer->stride;
	return 0;
}

static void compose(const struct minimizer *minimizer, size_t prefix,
		    size_t left_out, size_t also, struct subset *set)
{
	subset_release(set);
	subset_append(set, 0, prefix);
	for (size_t i = minimizer->nr; i--;) {
		if (i != left_out && i != also)
			subset_append(set, minimizer->kept[i],
				      minimizer->kept[i] + 1);
	}
}

bool minimizer_ask(const struct minimizer *minimizer, struct subset *set)
{
	if (minimizer->stage == MINIMIZER_DONE)
		return false;
	if (minimizer->stage == MINIMIZER_PAIR)
		compose(minimizer, 0, minimizer->stuck[minimizer->first],
			minimizer->stuck[minimizer->second], set);
	else
		compose(minimizer, next_prefix(minimizer),
			minimizer->stage == MINIMIZER_PRUNE ? minimizer->at :
							      NO_UNIT,
			NO_UNIT, set);
	return true;
}

static void drop(struct minimizer *minimizer, size_t index)
{
	size_t *unit = &minimizer->kept[index];

	memmove(unit, unit + 1, (--minimizer->nr - index) * sizeof(*unit));
	minimizer->needed = minimizer->stuck_nr = 0;
}

static void prune(struct minimizer *minimizer, bool fails)
{
	if (fails) {
		drop(minimizer, minimizer->at);
	} else {
		minimizer->at++;
		minimizer->needed++;
	}
	if (minimizer->at == minimizer->nr)
		minimizer->at = 0;
	if (minimizer->needed < minimizer->nr)
		return;
	minimizer->first = 0;
	minimizer->second = 1;
	minimizer->stage = minimizer->nr > 2 && minimizer->stuck_nr >= 2 &&
					   minimizer->stuck_nr <=
						   MINIMIZER_MOST_STUCK ?
				   MINIMIZER_PAIR :
				   MINIMIZER_DONE;
}

static void prune_pair(struct minimizer *minimizer, bool fails)
{
	size_t a = minimizer->stuck[minimizer->first],
	       b = minimizer->stuck[minimizer->second];

	if (fails) {
		drop(minimizer, a > b ? a : b);
		drop(minimizer, a > b ? b : a);
		minimizer->at = 0;
		minimizer->stage = MINIMIZER_PRUNE;
	} else if (++minimizer->second == minimizer->stuck_nr) {
		minimizer->second = ++minimizer->first + 1;
		if (minimizer->second == minimizer->stuck_nr)
			minimizer->stage = MINIMIZER_DONE;
	}
}

void minimizer_answer_untestable(struct minimizer *minimizer)
{
	if (minimizer->stage == MINIMIZER_PRUNE &&
	    minimizer->stuck_nr++ < MINIMIZER_MOST_STUCK)
		minimizer->stuck[minimizer->stuck_nr - 1] = minimizer->at;
	minimizer_answer(minimizer, false);
}

void minimizer_answer(struct minimizer *minimizer, bool fails)
{
	size_t prefix = next_prefix(minimizer);

	if (minimizer->stage == MINIMIZER_PRUNE) {
		prune(minimizer, fails);
		return;
	}
	if (minimizer->stage == MINIMIZER_PAIR) {
		prune_pair(minimizer, fails);
		return;
	}
	*(fails ? &minimizer->high : &minimizer->low) = prefix;
	if (!minimizer->high)
		start_pruning(minimizer);
	else if (fails && minimizer->stage == MINIMIZER_GALLOP)
		minimizer->stride *= 2;
	else
		narrow(minimizer);
}

double minimizer_chance(const struct minimizer *minimizer)
{
	return minimizer->stage >= MINIMIZER_PRUNE ? 0.1 : 0.5;
}

void minimizer_best(const struct minimizer *minimizer, struct subset *set)
{
	compose(minimizer, minimizer->high, NO_UNIT, NO_UNIT, set);
}

void minimizer_neighbour(const struct minimizer *minimizer, size_t index,
			 struct subset *set)
{
	compose(minimizer, 0, index, NO_UNIT, set);
}
