#include "base/compat.h"
#include "base/strset.h"
#include "regex/automaton.h"

/*
 * The expression becomes a graph of nodes. A state is the set of nodes that the
 * text so far can have reached; states and their moves are worked out when the
 * text first needs them, and all are forgotten when there are too many.
 */

struct node {
	const struct term *term; /* a byte, set or anchor; NULL for a fork */
	size_t next, other;
};

/* The node that a match ends at. */
#define GOAL 0

/* A state is the offset of its row in `moves`. The first row is not used. */
#define ROW 256
#define MOST_STATES 256
#define NOT_KNOWN 0
#define MATCHED 1

/* A set is a string with one of these for each node. */
#define OUT '.'
#define IN 'x'

struct automaton {
	struct node *node;
	size_t nr, alloc, entry;

	struct strset sets; /* by row, less one */
	uint32_t *moves;
	uint32_t line_start, mid_line;
};

enum place {
	INSIDE = 0,
	AT_START = 1,
	AT_END = 2
};

static size_t add_node(struct automaton *a, const struct term *term,
		       size_t next, size_t other)
{
	*ARRAY_PUSH(a->node, a->nr, a->alloc) = (struct node){ term, next,
							       other };
	return a->nr - 1;
}

/* These functions add the nodes that lead to `next`, and return the first. */
static size_t add_term(struct automaton *a, const struct term *term,
		       size_t next);

static size_t add_sequence(struct automaton *a, const struct term *first,
			   size_t next)
{
	return first ? add_term(a, first, add_sequence(a, first->next, next)) :
		       next;
}

static size_t add_once(struct automaton *a, const struct term *term,
		       size_t next)
{
	size_t entry;

	if (term->kind != TERM_CHOICE)
		return add_node(a, term, next, next);
	entry = add_sequence(a, term->child->child, next);
	for (const struct term *t = term->child->next; t; t = t->next)
		entry = add_node(a, NULL, add_sequence(a, t->child, next),
				 entry);
	return entry;
}

static size_t add_term(struct automaton *a, const struct term *term,
		       size_t next)
{
	size_t entry = next, body;

	if (term->max == TERM_UNBOUNDED) {
		entry = add_node(a, NULL, next, next);
		body = add_once(a, term, entry);
		a->node[entry].other = body;
	} else {
		for (unsigned i = term->min; i < term->max; i++)
			entry = add_node(a, NULL, add_once(a, term, entry),
					 next);
	}
	for (unsigned i = 0; i < term->min; i++)
		entry = add_once(a, term, entry);
	return entry;
}

/* Add a node to `set`, and all that it leads to without taking a byte. */
static void reach(const struct automaton *a, char *set, size_t at,
		  unsigned place)
{
	while (set[at] == OUT) {
		const struct node *node = &a->node[at];

		set[at] = IN;
		if (!node->term)
			reach(a, set, node->other, place);
		else if (!(node->term->kind == TERM_START &&
			   place & AT_START) &&
			 !(node->term->kind == TERM_END && place & AT_END))
			return;
		at = node->next;
	}
}

/*
 * Start a set with the entry node, since a match may start anywhere. An extra
 * character records whether we are at the start of a line.
 */
static char *new_set(const struct automaton *a, unsigned place)
{
	char *set = xcalloc(a->nr + 2, 1);

	memset(set, OUT, a->nr);
	set[a->nr] = place & AT_START ? IN : OUT;
	reach(a, set, a->entry, place);
	return set;
}

/* Frees `set`. */
static uint32_t state_of(struct automaton *a, char *set)
{
	uint32_t state = MATCHED;

	if (set[GOAL] == OUT)
		state = (uint32_t)(strset_add(&a->sets, set) + 1) * ROW;
	free(set);
	return state;
}

static void forget_states(struct automaton *a)
{
	strset_release(&a->sets);
	free(a->moves);
	a->moves = xcalloc((size_t)(MOST_STATES + 1) * ROW, sizeof(*a->moves));
	a->line_start = state_of(a, new_set(a, AT_START));
	a->mid_line = state_of(a, new_set(a, INSIDE));
}

static char *set_after(const struct automaton *a, const char *from,
		       unsigned char byte)
{
	unsigned place = INSIDE;
	char *set;

	if (byte == '\n')
		place = from[a->nr] == IN ? AT_START | AT_END : AT_END;
	set = new_set(a, place);
	for (size_t i = 0; i < a->nr; i++) {
		const struct term *term = a->node[i].term;

		if (from[i] == OUT || !term)
			continue;
		if (byte == '\n' ? term->kind == TERM_END : term->takes[byte])
			reach(a, set, a->node[i].next, place);
	}
	if (byte != '\n' || set[GOAL] == IN)
		return set;
	free(set);
	/* An empty match on the next line must not count for this one. */
	return new_set(a, a->line_start == MATCHED ? INSIDE : AT_START);
}

static uint32_t learn_move(struct automaton *a, uint32_t state,
			   unsigned char byte)
{
	char *set = set_after(a, a->sets.items.v[state / ROW - 1], byte);

	if (a->sets.items.nr == MOST_STATES) {
		forget_states(a);
		return state_of(a, set);
	}
	a->moves[state + byte] = state_of(a, set);
	return a->moves[state + byte];
}

static uint32_t move(struct automaton *a, uint32_t state, unsigned char byte)
{
	uint32_t next = a->moves[state + byte];

	return next == NOT_KNOWN ? learn_move(a, state, byte) : next;
}

const char *automaton_scan(struct automaton *a, const char *text,
			   const char *end)
{
	uint32_t state = a->line_start;

	if (state == MATCHED)
		return text;
	for (; text < end; text++) {
		const uint32_t *row = a->moves + state;

		/* Most bytes start no match, and these loads need not wait. */
		while (state == a->mid_line && text + 1 < end &&
		       row[(unsigned char)*text] == state)
			text++;
		state = move(a, state, (unsigned char)*text);
		if (state == MATCHED)
			return text;
	}
	return move(a, state, '\n') == MATCHED ? end : NULL;
}

/*
 * Work out for each node where its longest match from offset `at` ends. `later`
 * has the same for the next offset. A node leads only to earlier ones, except
 * for the fork of a loop, so few passes are needed.
 */
static void find_ends_at(const struct automaton *a, const char *line,
			 uint32_t len, uint32_t at, const uint32_t *later,
			 uint32_t *end)
{
	bool again = true;

	memset(end, 0, a->nr * sizeof(*end));
	end[GOAL] = at + 1;
	while (again) {
		again = false;
		for (size_t i = GOAL + 1; i < a->nr; i++) {
			const struct node *node = &a->node[i];
			const struct term *term = node->term;

			if (!term)
				end[i] = end[node->next] > end[node->other] ?
						 end[node->next] :
						 end[node->other];
			else if (term->kind == TERM_START)
				end[i] = at ? NO_MATCH : end[node->next];
			else if (term->kind == TERM_END)
				end[i] = at < len ? NO_MATCH : end[node->next];
			else if (at < len &&
				 term->takes[(unsigned char)line[at]])
				end[i] = later[node->next];
		}
		for (size_t i = GOAL + 1; !again && i < a->nr; i++)
			again = !a->node[i].term &&
				end[a->node[i].other] > end[i];
	}
}

void automaton_find_ends(const struct automaton *a, const char *line,
			 uint32_t len, uint32_t *ends)
{
	uint32_t *rows = xcalloc(a->nr, 2 * sizeof(*rows));

	for (uint32_t at = len + 1; at--;) {
		uint32_t *end = rows + at % 2 * a->nr;

		find_ends_at(a, line, len, at, rows + (at + 1) % 2 * a->nr,
			     end);
		ends[at] = end[a->entry];
	}
	free(rows);
}

struct automaton *automaton_new(const struct term *term)
{
	struct automaton *a = xcalloc(1, sizeof(*a));

	add_node(a, NULL, GOAL, GOAL);
	a->entry = add_term(a, term, GOAL);
	forget_states(a);
	return a;
}

void automaton_free(struct automaton *a)
{
	strset_release(&a->sets);
	free(a->moves);
	free(a->node);
	free(a);
}
