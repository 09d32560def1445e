#include "base/compat.h"
#include "base/units.h"
#include "report/headline.h"
#include "report/markup.h"
#include "report/result.h"
#include "report/status-page-text.h"
#include "report/phrases.h"

#define MOST_CANDIDATES 100

static void add_heading(struct strbuf *out, const struct ledger *ledger)
{
	struct strbuf text = STRBUF_INIT;

	headline_add(&text, ledger, &ledger->stop);
	strbuf_addstr(out, "# git bisectx: ");
	markup_add_text(out, text.buf, WHOLE_WIDTH);
	strbuf_addstr(out, "\n\n");
	strbuf_release(&text);
}

static void add_culprit(struct strbuf *out, const struct sheet *sheet)
{
	const struct ledger *ledger = sheet->ledger;
	const struct oid *culprit = &ledger->stop.culprit;
	struct strbuf text = STRBUF_INIT;

	strbuf_addf(&text, "commit %s\n", culprit->hex);
	/* Whatever of it could be read is worth showing. */
	if (captions_find(sheet->captions, culprit))
		(void)outcome_add_commit(&text, sheet->captions->repo, culprit);
	markup_add_block(out, text.buf);
	strbuf_release(&text);
}

static void add_candidates(struct strbuf *out, const struct sheet *sheet)
{
	const struct search_stop *stop = &sheet->ledger->stop;
	size_t nr = stop->candidates.nr;

	for (size_t i = 0; i < nr && i < MOST_CANDIDATES; i++) {
		const struct oid *commit = &stop->candidates.v[i];

		strbuf_addstr(out, "- ");
		captions_add_markdown(out, sheet->captions, commit, true);
		strbuf_addstr(out, oid_list_contains(&stop->untested, commit) ?
					   " (untested)\n" :
					   "\n");
	}
	if (nr > MOST_CANDIDATES)
		strbuf_addf(out, "- and %zu more\n", nr - MOST_CANDIDATES);
	strbuf_addstr(out, nr ? "\n" : "");
}

static void add_paragraph(struct strbuf *out, const char *lead,
			  const char *text)
{
	strbuf_addstr(out, lead);
	markup_add_text(out, text, WHOLE_WIDTH);
	strbuf_addstr(out, "\n\n");
}

static void add_result(struct strbuf *out, const struct sheet *sheet)
{
	const struct search_stop *stop = &sheet->ledger->stop;

	if (stop->reason)
		add_paragraph(out, "", stop->reason);
	if (oid_is_set(&stop->culprit))
		add_culprit(out, sheet);
	else
		add_candidates(out, sheet);
	for (size_t i = 0; i < stop->details.nr; i++)
		add_paragraph(out, "", stop->details.v[i]);
	/* A hint of several lines holds a command, to be copied as it is. */
	for (size_t i = 0; i < stop->hints.nr; i++) {
		if (strchr(stop->hints.v[i], '\n'))
			markup_add_block(out, stop->hints.v[i]);
		else
			add_paragraph(out, "Hint: ", stop->hints.v[i]);
	}
}

static void add_end(struct strbuf *out, const struct sheet *sheet,
		    enum verdict verdict, const struct oid *commit)
{
	strbuf_addstr(out, "- ");
	markup_add_text(out, verdict_term(sheet->ledger, verdict), WHOLE_WIDTH);
	strbuf_addstr(out, ": ");
	captions_add_markdown(out, sheet->captions, commit, true);
	strbuf_addch(out, '\n');
}

static void add_range(struct strbuf *out, const struct sheet *sheet)
{
	const struct search_ends *ends = &sheet->ledger->original;

	for (size_t i = 0; i < ends->good.nr; i++)
		add_end(out, sheet, VERDICT_GOOD, &ends->good.v[i]);
	if (oid_is_set(&ends->bad))
		add_end(out, sheet, VERDICT_BAD, &ends->bad);
	if (ends->good.nr) {
		strbuf_addstr(out, "- range: ");
		captions_add_span(out, sheet->captions, &ends->good.v[0],
				  &ends->bad, ends->commits);
		strbuf_addch(out, '\n');
	}
}

static void add_facts(struct strbuf *out, const struct sheet *sheet)
{
	const struct ledger *ledger = sheet->ledger;
	const struct probe_start *latest = headline_latest(ledger);

	add_range(out, sheet);
	strbuf_addstr(out, "- recipe: ");
	markup_add_code(out, ledger->recipe.name ? ledger->recipe.name : "",
			WHOLE_WIDTH, false);
	strbuf_addstr(out, ", fingerprint ");
	strbuf_addf(out, "`%.*s`\n- cost: ", FINGERPRINT_SHORT,
		    ledger->recipe.fingerprint);
	words_add_cost(out, ledger);
	if (sheet->rows->running_nr && latest->seconds_left > 0) {
		strbuf_addstr(out, "; about ");
		add_duration(out, ceil(latest->seconds_left));
		strbuf_addstr(out, " to go");
	}
	strbuf_addstr(out, "\n- started: ");
	words_add_date(out, (int64_t)ledger->start.time, true);
	strbuf_addstr(out, "; written: ");
	words_add_date(out, time(NULL), true);
	strbuf_addstr(out, "\n\n");
}

static void add_running_probe(struct strbuf *out, const struct sheet *sheet,
			      const struct probe_entry *entry)
{
	strbuf_addstr(out, "- ");
	captions_add_markdown(out, sheet->captions, &entry->start.commit, true);
	strbuf_addstr(out, " (since ");
	words_add_date(out, (int64_t)entry->start.time, true);
	strbuf_addstr(out, ")\n");
	for (size_t i = 0; i < entry->result.step_nr; i++) {
		if (entry->result.step[i].state != STEP_RUNNING)
			continue;
		strbuf_addstr(out, "  - ");
		sheet_add_step(out, sheet, &entry->result.step[i], false);
		strbuf_addch(out, '\n');
	}
}

static void add_running(struct strbuf *out, const struct sheet *sheet)
{
	const struct rows *rows = sheet->rows;

	if (!rows->running_nr)
		return;
	strbuf_addstr(out, "## Running now\n\n");
	for (size_t i = 0; i < rows->running_nr; i++)
		add_running_probe(
			out, sheet,
			&sheet->ledger->probe[rows->v[rows->running[i]].last]);
	strbuf_addch(out, '\n');
}

static void add_suspects(struct strbuf *out, const struct sheet *sheet)
{
	const struct probe_start *latest = headline_latest(sheet->ledger);

	if (!latest || !latest->suspects.nr ||
	    oid_is_set(&sheet->ledger->stop.culprit))
		return;
	strbuf_addstr(out, "## Suspects\n\n");
	for (size_t i = 0; i < latest->suspects.nr; i++) {
		strbuf_addf(out, "- **%.0f%%** ",
			    floor(latest->probabilities.v[i] * 100));
		captions_add_markdown(out, sheet->captions,
				      &latest->suspects.v[i], true);
		strbuf_addch(out, '\n');
	}
	strbuf_addch(out, '\n');
}

void sheet_add(struct strbuf *out, const struct sheet *sheet)
{
	add_heading(out, sheet->ledger);
	add_facts(out, sheet);
	if (sheet->ledger->stop.outcome != OUTCOME_OPEN &&
	    sheet->ledger->stop.outcome != OUTCOME_ABANDONED) {
		strbuf_addstr(out, "## Result\n\n");
		add_result(out, sheet);
	}
	add_running(out, sheet);
	add_suspects(out, sheet);
	if (sheet->picture)
		strbuf_addf(out, "![The range, probe by probe](%s)\n\n",
			    sheet->picture);
	sheet_add_table(out, sheet);
}
