#include "base/compat.h"
#include "judge/verdict.h"

#define LINES_SHOWN 6

/* The good end's lines, and which of them are the same in all its runs. */
struct reference {
	struct strvec lines;
	bool *varies;

	/* If their number varies too, only so many at each end are compared. */
	bool length_varies;
	size_t head, tail;
};

static bool has_output(const struct search_journal *journal,
		       const struct probe_entry *entry)
{
	return entry->result.output &&
	       search_journal_is_evidence(journal, entry);
}

bool output_is_reference(const struct search_journal *journal,
			 const struct probe_entry *entry)
{
	for (size_t i = 0; has_output(journal, entry) && i < journal->probe_nr;
	     i++) {
		const struct probe_entry *first = &journal->probe[i];

		if (has_output(journal, first) &&
		    !strcmp(first->start.purpose, "good-end"))
			return oid_equal(&first->start.commit,
					 &entry->start.commit);
	}
	return false;
}

/* How many lines are equal from the start, or from the end; `most` at most. */
static size_t count_equal(const struct strvec *a, const struct strvec *b,
			  bool from_end, size_t most)
{
	size_t nr = 0;

	while (nr < most && nr < a->nr && nr < b->nr &&
	       !strcmp(a->v[from_end ? a->nr - 1 - nr : nr],
		       b->v[from_end ? b->nr - 1 - nr : nr]))
		nr++;
	return nr;
}

static void add_run(struct reference *good, const char *output)
{
	struct strvec lines = STRVEC_INIT;

	strvec_split(&lines, output, strlen(output), '\n');
	if (!good->varies) {
		strvec_append(&good->lines, &lines);
		good->varies = xcalloc(lines.nr + 1, sizeof(*good->varies));
		good->head = good->tail = lines.nr;
	}
	good->length_varies |= lines.nr != good->lines.nr;
	good->head = count_equal(&lines, &good->lines, false, good->head);
	good->tail = count_equal(&lines, &good->lines, true, good->tail);
	for (size_t i = 0; !good->length_varies && i < lines.nr; i++)
		good->varies[i] |= strcmp(lines.v[i], good->lines.v[i]) != 0;
	strvec_release(&lines);
}

/* An index past the end shows nothing. */
static void show(const struct strvec *good, size_t i, const struct strvec *own,
		 size_t k, struct strvec *shown)
{
	if (i < good->nr && shown->nr < LINES_SHOWN)
		strvec_pushf(shown, "-%s", good->v[i]);
	if (k < own->nr && shown->nr < LINES_SHOWN)
		strvec_pushf(shown, "+%s", own->v[k]);
}

static void compare(const struct reference *good, const struct strvec *own,
		    struct strvec *shown)
{
	const struct strvec *lines = &good->lines;
	size_t at;

	if (good->length_varies) {
		if ((at = count_equal(lines, own, false, good->head)) <
		    good->head)
			show(lines, at, own, at, shown);
		else if ((at = count_equal(lines, own, true, good->tail)) <
			 good->tail)
			show(lines, lines->nr - 1 - at, own, own->nr - 1 - at,
			     shown);
		return;
	}
	/* After a line that has come or gone, all others would differ. */
	for (at = 0; (at < lines->nr || at < own->nr) &&
		     (lines->nr == own->nr || !shown->nr);
	     at++) {
		if (at >= lines->nr || at >= own->nr ||
		    (!good->varies[at] &&
		     strcmp(lines->v[at], own->v[at]) != 0))
			show(lines, at, own, at, shown);
	}
}

bool output_differs(const struct search_journal *journal,
		    const struct probe_result *run, struct strvec *shown)
{
	struct reference good = { .varies = NULL };
	struct strvec own = STRVEC_INIT;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		if (output_is_reference(journal, &journal->probe[i]))
			add_run(&good, journal->probe[i].result.output);
	}
	if (good.varies && run->output) {
		strvec_split(&own, run->output, strlen(run->output), '\n');
		compare(&good, &own, shown);
	}
	strvec_release(&own);
	strvec_release(&good.lines);
	free(good.varies);
	return shown->nr;
}
