#ifndef HISTORY_H
#define HISTORY_H

/* Seeded chance, and made-up commit graphs, for tests and simulators. */

#include "base/strvec.h"
#include "plan/graph.h"

/* SplitMix64; any number is a seed. */
static inline uint64_t dice_next(uint64_t *dice)
{
	uint64_t x = *dice += UINT64_C(0x9e3779b97f4a7c15);

	x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
	x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
	return x ^ (x >> 31);
}

static inline size_t dice_below(uint64_t *dice, size_t n)
{
	if (!n)
		BUG("there is nothing to choose from");
	return n ? (size_t)(dice_next(dice) % n) : 0;
}

/* Between 0 and 1, and neither. */
static inline double dice_unit(uint64_t *dice)
{
	return ((double)(dice_next(dice) >> 12) + 0.5) / 4503599627370496.0;
}

static inline double dice_normal(uint64_t *dice)
{
	double radius = sqrt(-2 * log(dice_unit(dice)));

	return radius * cos(2 * M_PI * dice_unit(dice));
}

/* `nr` commits in a row, and then the good end, whose number is `nr`. */
static inline void history_line(struct graph *graph, size_t nr)
{
	for (size_t c = 0; c < nr; c++) {
		graph_add_commit(graph, 0);
		graph_add_parent(graph, c + 1);
	}
	graph_add_commit(graph, COMMIT_OUTSIDE | COMMIT_GOOD_END);
}

/*
 * `nr` commits on a main line and its topics, then the good end, and then two
 * of its ancestors, from which a topic may fork too.
 */
static inline void history_topics(struct graph *graph, size_t nr,
				  uint64_t *dice)
{
	size_t(*parent)[2] = xcalloc(nr, sizeof(*parent));
	size_t tip[6] = { nr }, branches = 1;

	for (size_t c = nr; c--;) {
		size_t on = dice_below(dice, branches);
		size_t what = dice_below(dice, 4);

		if (branches > 1 && (branches > c + 1 || !what)) {
			on = 1 + dice_below(dice, branches - 1);
			parent[c][1] = tip[on];
			tip[on] = tip[--branches];
			on = dice_below(dice, 5) ? 0 :
						   dice_below(dice, branches);
		} else if (what == 1 && branches < ARRAY_SIZE(tip) &&
			   branches <= c) {
			on = branches++;
			tip[on] = c + 1 + dice_below(dice, 20);
			if (tip[on] >= nr)
				tip[on] = nr + tip[on] % 3;
		}
		parent[c][0] = tip[on];
		tip[on] = c;
	}
	for (size_t c = 0; c < nr; c++) {
		graph_add_commit(graph, 0);
		graph_add_parent(graph, parent[c][0]);
		if (parent[c][1] && parent[c][1] != parent[c][0])
			graph_add_parent(graph, parent[c][1]);
	}
	graph_add_commit(graph, COMMIT_OUTSIDE | COMMIT_GOOD_END);
	graph_add_commit(graph, COMMIT_OUTSIDE);
	graph_add_commit(graph, COMMIT_OUTSIDE);
	free(parent);
}

/*
 * Read a graph as t/lib/graph.awk prints it. Its first line is the good end, so
 * the commit on line k is number `graph->nr` - k.
 */
static inline void history_read(struct graph *graph, FILE *in)
{
	struct strvec lines = STRVEC_INIT;
	char *line = NULL;
	size_t alloc = 0;

	while (getline(&line, &alloc, in) > 0)
		strvec_push(&lines, line);
	for (size_t k = lines.nr; k--;) {
		size_t c = graph_add_commit(
			graph, k ? 0 : COMMIT_OUTSIDE | COMMIT_GOOD_END);
		char *at = strchr(lines.v[k], ' ');

		while (at && *at == ' ')
			graph_add_parent(graph, c + strtoul(at, &at, 10));
	}
	strvec_release(&lines);
	free(line);
}

#endif /* HISTORY_H */
