#include "base/compat.h"
#include "reduce/minimize.h"

/* After this many kept units, expect the next at their average distance. */
#define FINDS_TO_GALLOP 3

/* After this many drops in a row, leave out twice as many each time. */
#define DROPS_TO_GALLOP 2

#define NO_UNIT SIZE_MAX

/* Turn a set of files or groups into their units, and all that those need. */
static bool *choose_units(const struct minimizer *minimizer,
			  const struct subset *parts)
{
	const struct unit_graph *graph = minimizer->graph;
	bool *in_set = subset_flags(parts, minimizer->units);
	bool *chosen = xcalloc(graph->units, sizeof(*chosen));

	for (size_t unit = 0; unit < graph->units; unit++)
		chosen[unit] = minimizer->part[unit] != NO_GROUP &&
			       in_set[minimizer->part[unit]];
	unit_graph_complete(graph, chosen, NULL);
	free(in_set);
	return chosen;
}

/* The first `prefix` units, and the kept but `count` from `at` and `also`. */
static void compose(const struct minimizer *minimizer, size_t prefix, size_t at,
		    size_t count, size_t also, struct subset *set)
{
	bool *chosen;

	subset_release(set);
	subset_append(set, 0, prefix);
	for (size_t i = minimizer->nr; i--;) {
		if ((i < at || i >= at + count) && i != also)
			subset_append(set, minimizer->kept[i],
				      minimizer->kept[i] + 1);
	}
	if (minimizer->level == MINIMIZER_UNITS)
		return;
	chosen = choose_units(minimizer, set);
	subset_release(set);
	for (size_t unit = 0; unit < minimizer->graph->units; unit++)
		subset_append(set, unit, unit + chosen[unit]);
	free(chosen);
}

static void keep(struct minimizer *minimizer, size_t unit)
{
	*ARRAY_PUSH(minimizer->kept, minimizer->nr, minimizer->alloc) = unit;
}

static void keep_chosen_units(struct minimizer *minimizer, const bool *chosen)
{
	const struct unit_graph *graph = minimizer->graph;

	minimizer->units = graph->units;
	minimizer->pruned = xcalloc(graph->units, sizeof(*minimizer->pruned));
	for (size_t unit = graph->units; unit--;) {
		if (!chosen[unit])
			continue;
		keep(minimizer, unit);
		for (size_t i = 0; i < graph->needs[unit].nr; i++)
			minimizer->pruned[graph->needs[unit].v[i]].users++;
	}
}

/* Go from the kept files to their groups, or from those to their units. */
static void next_level(struct minimizer *minimizer)
{
	struct subset set = { 0 };
	bool *chosen;

	minimizer_best(minimizer, &set);
	chosen = subset_flags(&set, minimizer->graph->units);
	minimizer->nr = 0;
	if (++minimizer->level == MINIMIZER_GROUPS)
		minimizer->units = minimizer->high = unit_graph_complete(
			minimizer->graph, chosen, minimizer->part);
	else
		keep_chosen_units(minimizer, chosen);
	subset_release(&set);
	free(chosen);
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
	if (!minimizer->high || minimizer->high - minimizer->low > 1)
		return;
	keep(minimizer, --minimizer->high);
	minimizer->low = 0;
	if (minimizer->nr < FINDS_TO_GALLOP) {
		minimizer->stage = MINIMIZER_ALONE;
	} else {
		minimizer->stage = MINIMIZER_GALLOP;
		minimizer->stride = usual_distance(minimizer);
	}
}

/* Once no prefix is left, go on to the next level, or to pruning. */
static void move_on(struct minimizer *minimizer)
{
	while (!minimizer->high && minimizer->level != MINIMIZER_UNITS) {
		next_level(minimizer);
		narrow(minimizer);
	}
	if (minimizer->high)
		return;
	minimizer->stride = 1;
	minimizer->stage = minimizer->nr ? MINIMIZER_PRUNE : MINIMIZER_DONE;
}

void minimizer_init(struct minimizer *minimizer, size_t units,
		    const struct unit_graph *graph)
{
	memset(minimizer, 0, sizeof(*minimizer));
	minimizer->graph = graph;
	minimizer->level = graph ? MINIMIZER_FILES : MINIMIZER_UNITS;
	if (graph) {
		minimizer->part = xcalloc(units, sizeof(*minimizer->part));
		for (size_t i = 0; i < graph->file_nr; i++) {
			for (size_t u = graph->file[i].from;
			     u < graph->file[i].to; u++)
				minimizer->part[u] = i;
		}
		units = graph->file_nr;
	}
	minimizer->units = minimizer->high = units;
	narrow(minimizer);
	move_on(minimizer);
}

void minimizer_release(struct minimizer *minimizer)
{
	free(minimizer->kept);
	free(minimizer->part);
	free(minimizer->pruned);
	memset(minimizer, 0, sizeof(*minimizer));
}

static void *copy_array(const void *array, size_t nr, size_t size)
{
	return array ? memcpy(xcalloc(nr, size), array, nr * size) : NULL;
}

void minimizer_copy(struct minimizer *to, const struct minimizer *from)
{
	size_t units = from->graph ? from->graph->units : 0;

	*to = *from;
	to->kept = copy_array(from->kept, from->alloc, sizeof(*to->kept));
	to->part = copy_array(from->part, units, sizeof(*to->part));
	to->pruned = copy_array(from->pruned, units, sizeof(*to->pruned));
}

static size_t next_prefix(const struct minimizer *minimizer)
{
	size_t suspects = minimizer->level == MINIMIZER_FILES ?
				  minimizer->graph->suspect_nr :
				  0;

	if (minimizer->low < suspects && suspects < minimizer->high &&
	    minimizer->stage == MINIMIZER_HALVE)
		return suspects;
	if (minimizer->stage == MINIMIZER_HALVE)
		return minimizer->low + (minimizer->high - minimizer->low) / 2;
	if (minimizer->stage == MINIMIZER_GALLOP &&
	    minimizer->stride < minimizer->high)
		return minimizer->high - minimizer->stride;
	return 0;
}

bool minimizer_ask(const struct minimizer *minimizer, struct subset *set)
{
	if (minimizer->stage == MINIMIZER_DONE)
		return false;
	if (minimizer->stage == MINIMIZER_PAIR)
		compose(minimizer, 0, minimizer->stuck[minimizer->first], 1,
			minimizer->stuck[minimizer->second], set);
	else if (minimizer->stage == MINIMIZER_PRUNE)
		compose(minimizer, 0, minimizer->at, minimizer->stride, NO_UNIT,
			set);
	else
		compose(minimizer, next_prefix(minimizer), 0, 0, NO_UNIT, set);
	return true;
}

static void forget_user(struct minimizer *minimizer, size_t user)
{
	const struct unit_needs *needs = &minimizer->graph->needs[user];

	for (size_t i = 0; i < needs->nr; i++) {
		minimizer->pruned[needs->v[i]].users--;
		minimizer->pruned[needs->v[i]].broke = false;
	}
}

static void drop(struct minimizer *minimizer, size_t index, size_t count)
{
	size_t *unit = &minimizer->kept[index];

	for (size_t i = 0; minimizer->graph && i < count; i++)
		forget_user(minimizer, unit[i]);
	minimizer->nr -= count;
	memmove(unit, unit + count, (minimizer->nr - index) * sizeof(*unit));
	minimizer->needed = minimizer->stuck_nr = 0;
}

/* A group that was kept for nothing goes in strides that double, then halve. */
static void set_stride(struct minimizer *minimizer, bool dropped)
{
	minimizer->dropped = dropped ? minimizer->dropped + 1 : 0;
	if (!dropped)
		minimizer->halving = minimizer->stride > 1;
	if (minimizer->halving)
		minimizer->stride -= minimizer->stride / 2;
	else if (minimizer->dropped >= DROPS_TO_GALLOP)
		minimizer->stride *= 2;
	if (minimizer->stride > minimizer->nr - minimizer->at)
		minimizer->stride = minimizer->nr - minimizer->at;
}

static void prune(struct minimizer *minimizer, bool fails)
{
	if (fails) {
		drop(minimizer, minimizer->at, minimizer->stride);
	} else if (minimizer->stride == 1) {
		minimizer->at++;
		minimizer->needed++;
	}
	if (minimizer->at == minimizer->nr)
		minimizer->at = 0;
	set_stride(minimizer, fails);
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
		drop(minimizer, a > b ? a : b, 1);
		drop(minimizer, a > b ? b : a, 1);
		minimizer->at = 0;
		minimizer->stage = MINIMIZER_PRUNE;
	} else if (++minimizer->second == minimizer->stuck_nr) {
		minimizer->second = ++minimizer->first + 1;
		if (minimizer->second == minimizer->stuck_nr)
			minimizer->stage = MINIMIZER_DONE;
	}
}

static void note_broken_build(struct minimizer *minimizer)
{
	if (minimizer->stage != MINIMIZER_PRUNE || minimizer->stride > 1)
		return;
	if (minimizer->stuck_nr++ < MINIMIZER_MOST_STUCK)
		minimizer->stuck[minimizer->stuck_nr - 1] = minimizer->at;
	if (minimizer->pruned)
		minimizer->pruned[minimizer->kept[minimizer->at]].broke = true;
}

/* A build and the graph agree that it must stay, so it is not tried again. */
static bool is_needed_to_build(const struct minimizer *minimizer, size_t index)
{
	const struct pruned_unit *pruned = minimizer->pruned;
	size_t unit = minimizer->kept[index];

	return pruned && pruned[unit].broke && pruned[unit].users;
}

static void move_bound(struct minimizer *minimizer, bool fails)
{
	size_t prefix = next_prefix(minimizer);

	*(fails ? &minimizer->high : &minimizer->low) = prefix;
	if (fails && minimizer->stage == MINIMIZER_GALLOP)
		minimizer->stride *= 2;
	else
		narrow(minimizer);
	move_on(minimizer);
}

void minimizer_answer(struct minimizer *minimizer, bool fails, bool untestable)
{
	if (untestable && !fails)
		note_broken_build(minimizer);
	if (minimizer->stage == MINIMIZER_PRUNE)
		prune(minimizer, fails);
	else if (minimizer->stage == MINIMIZER_PAIR)
		prune_pair(minimizer, fails);
	else
		move_bound(minimizer, fails);
	while (minimizer->stage == MINIMIZER_PRUNE &&
	       is_needed_to_build(minimizer, minimizer->at)) {
		minimizer->stride = 1;
		note_broken_build(minimizer);
		prune(minimizer, false);
	}
}

void minimizer_best(const struct minimizer *minimizer, struct subset *set)
{
	compose(minimizer, minimizer->high, 0, 0, NO_UNIT, set);
}

void minimizer_neighbour(const struct minimizer *minimizer, size_t index,
			 struct subset *set)
{
	compose(minimizer, 0, 0, 0,
		is_needed_to_build(minimizer, index) ? NO_UNIT : index, set);
}
