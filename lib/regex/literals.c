#include "base/compat.h"
#include "regex/expression.h"

/* Each literal costs a pass over the text. */
#define MOST_LITERALS 12

static size_t shortest(const struct strvec *literals)
{
	size_t least = 0;

	for (size_t i = 0; i < literals->nr; i++) {
		if (!i || strlen(literals->v[i]) < least)
			least = strlen(literals->v[i]);
	}
	return least;
}

/* Keep the list that is likely to be met less often; empty the other. */
static void keep_rarer(struct strvec *best, struct strvec *other)
{
	if (shortest(other) > shortest(best)) {
		struct strvec worse = *best;

		*best = *other;
		*other = worse;
	}
	strvec_release(other);
}

static void sequence_literals(const struct term *sequence, struct strvec *best)
{
	struct strbuf run = STRBUF_INIT;
	struct strvec other = STRVEC_INIT;

	for (const struct term *t = sequence->child; t; t = t->next) {
		bool is_byte = t->kind == TERM_BYTE && t->min;

		if (is_byte)
			strbuf_addch(&run, t->byte);
		if (is_byte && t->max == 1 && t->next)
			continue;
		strvec_push(&other, run.buf);
		keep_rarer(best, &other);
		strbuf_reset(&run);
		expression_literals(t, &other);
		keep_rarer(best, &other);
	}
	strbuf_release(&run);
}

void expression_literals(const struct term *term, struct strvec *literals)
{
	if (term->kind != TERM_CHOICE || !term->min)
		return;
	for (const struct term *t = term->child; t; t = t->next) {
		struct strvec own = STRVEC_INIT;
		bool has_some;

		sequence_literals(t, &own);
		has_some = own.nr;
		strvec_append(literals, &own);
		strvec_release(&own);
		if (!has_some || literals->nr > MOST_LITERALS) {
			strvec_release(literals);
			return;
		}
	}
}
