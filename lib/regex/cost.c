#include "base/compat.h"
#include "regex/expression.h"

/* What a term costs regcomp(), which writes every repeat out. */
struct cost {
	size_t size;
	size_t anchors; /* on one way through it */
	bool optional; /* it can match nothing */
};

/* glibc copies what follows an anchor, once for each way to get there. */
#define MOST_ANCHORS 6

static int add_repeats(const struct term *term, struct cost *cost,
		       struct strbuf *why)
{
	size_t copies = term->max == TERM_UNBOUNDED ? term->min + 1 : term->max;

	cost->size *= copies;
	cost->anchors *= copies;
	if (cost->optional && term->max > 1)
		strbuf_addstr(why, "it repeats a group that can match nothing");
	else if (cost->size > LIMIT_PATTERN_SIZE)
		strbuf_addf(
			why,
			"with its repeats written out, it is longer than the limit of %d",
			LIMIT_PATTERN_SIZE);
	else if (cost->anchors > MOST_ANCHORS)
		strbuf_addstr(why, "it has too many '^' and '$' in a row");
	else
		return 0;
	return -1;
}

static int cost_of(const struct term *term, struct cost *cost,
		   struct strbuf *why)
{
	cost->size = 1;
	cost->anchors = term->kind == TERM_START || term->kind == TERM_END;
	cost->optional = cost->anchors || term->kind == TERM_SEQUENCE;

	for (const struct term *t = term->child; t; t = t->next) {
		struct cost part;

		if (cost_of(t, &part, why) < 0)
			return -1;
		part.optional = part.optional || !t->min;
		cost->size += part.size;
		if (term->kind == TERM_SEQUENCE) {
			cost->anchors += part.anchors;
			cost->optional = cost->optional && part.optional;
		} else {
			if (part.anchors > cost->anchors)
				cost->anchors = part.anchors;
			cost->optional = cost->optional || part.optional;
		}
	}
	return add_repeats(term, cost, why);
}

int expression_check_cost(const struct term *term, struct strbuf *why)
{
	struct cost cost;

	return cost_of(term, &cost, why);
}
