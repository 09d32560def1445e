#include "base/compat.h"
#include "base/units.h"
#include "report/headline.h"
#include "report/markup.h"
#include "report/result.h"
#include "report/status-page-text.h"
#include "report/phrases.h"

#define MOST_CANDIDATES 100

static void add_heading(struct strbuf *out,
			const struct search_journal *journal)
{
	struct strbuf text = STRBUF_INIT;

	phrase_add_state(&text, journal, &journal->result);
	strbuf_addstr(out, "# git bisectx: ");
	markup_add_text(out, text.buf, WHOLE_WIDTH);
	strbuf_addstr(out, "\n\n");
	strbuf_release(&text);
}

static void add_culprit(struct strbuf *out, const struct page_text *page)
{
	const struct search_journal *journal = page->journal;
	const struct oid *culprit = &journal->result.culprit;
	struct strbuf text = STRBUF_INIT;

	strbuf_addf(&text, "commit %s\n", culprit->hex);
	/* Whatever of it could be read is worth showing. */
	if (commit_summaries_find(page->summaries, culprit))
		(void)result_add_commit(&text, page->summaries->repo, culprit);
	markup_add_block(out, text.buf);
	strbuf_release(&text);
}

static void add_candidates(struct strbuf *out, const struct page_text *page)
{
	const struct search_result *result = &page->journal->result;
	size_t nr = result->candidates.nr;

	for (size_t i = 0; i < nr && i < MOST_CANDIDATES; i++) {
		const struct oid *commit = &result->candidates.v[i];

		strbuf_addstr(out, "- ");
		commit_summaries_add_markdown(out, page->summaries, commit,
					      true);
		strbuf_addstr(out,
			      oid_list_contains(&result->untested, commit) ?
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

static void add_result(struct strbuf *out, const struct page_text *page)
{
	const struct search_result *result = &page->journal->result;

	if (result->reason)
		add_paragraph(out, "", result->reason);
	if (oid_is_set(&result->culprit))
		add_culprit(out, page);
	else
		add_candidates(out, page);
	for (size_t i = 0; i < result->details.nr; i++)
		add_paragraph(out, "", result->details.v[i]);
	/* A hint of several lines holds a command, to be copied as it is. */
	for (size_t i = 0; i < result->hints.nr; i++) {
		if (strchr(result->hints.v[i], '\n'))
			markup_add_block(out, result->hints.v[i]);
		else
			add_paragraph(out, "Hint: ", result->hints.v[i]);
	}
}

static void add_end(struct strbuf *out, const struct page_text *page,
		    enum verdict verdict, const struct oid *commit)
{
	strbuf_addstr(out, "- ");
	markup_add_text(out, verdict_term(page->journal, verdict), WHOLE_WIDTH);
	strbuf_addstr(out, ": ");
	commit_summaries_add_markdown(out, page->summaries, commit, true);
	strbuf_addch(out, '\n');
}

static void add_range(struct strbuf *out, const struct page_text *page)
{
	const struct search_ends *ends = &page->journal->original;

	for (size_t i = 0; i < ends->good.nr; i++)
		add_end(out, page, VERDICT_GOOD, &ends->good.v[i]);
	if (oid_is_set(&ends->bad))
		add_end(out, page, VERDICT_BAD, &ends->bad);
	if (ends->good.nr) {
		strbuf_addstr(out, "- range: ");
		commit_summaries_add_span(out, page->summaries,
					  &ends->good.v[0], &ends->bad,
					  ends->commits);
		strbuf_addch(out, '\n');
	}
}

static void add_facts(struct strbuf *out, const struct page_text *page)
{
	const struct search_journal *journal = page->journal;
	const struct probe_start *latest = latest_probe_start(journal);

	add_range(out, page);
	strbuf_addstr(out, "- recipe: ");
	markup_add_code(out, journal->recipe.name ? journal->recipe.name : "",
			WHOLE_WIDTH, false);
	strbuf_addstr(out, ", fingerprint ");
	strbuf_addf(out, "`%.*s`\n- cost: ", FINGERPRINT_SHORT,
		    journal->recipe.fingerprint);
	phrase_add_cost(out, journal);
	if (page->rows->running_nr && latest->seconds_left > 0) {
		strbuf_addstr(out, "; about ");
		add_duration(out, ceil(latest->seconds_left));
		strbuf_addstr(out, " to go");
	}
	strbuf_addstr(out, "\n- started: ");
	phrase_add_date(out, (int64_t)journal->start.time, true);
	strbuf_addstr(out, "; written: ");
	phrase_add_date(out, time(NULL), true);
	strbuf_addstr(out, "\n\n");
}

static void add_running_probe(struct strbuf *out, const struct page_text *page,
			      const struct probe_entry *entry)
{
	strbuf_addstr(out, "- ");
	commit_summaries_add_markdown(out, page->summaries,
				      &entry->start.commit, true);
	strbuf_addstr(out, " (since ");
	phrase_add_date(out, (int64_t)entry->start.time, true);
	strbuf_addstr(out, ")\n");
	for (size_t i = 0; i < entry->result.step_nr; i++) {
		if (entry->result.step[i].state != STEP_RUNNING)
			continue;
		strbuf_addstr(out, "  - ");
		page_text_add_step(out, page, &entry->result.step[i], false);
		strbuf_addch(out, '\n');
	}
}

static void add_running(struct strbuf *out, const struct page_text *page)
{
	const struct rows *rows = page->rows;

	if (!rows->running_nr)
		return;
	strbuf_addstr(out, "## Running now\n\n");
	for (size_t i = 0; i < rows->running_nr; i++)
		add_running_probe(
			out, page,
			&page->journal->probe[rows->v[rows->running[i]].last]);
	strbuf_addch(out, '\n');
}

static void add_suspects(struct strbuf *out, const struct page_text *page)
{
	const struct probe_start *latest = latest_probe_start(page->journal);

	if (!latest || !latest->suspects.nr ||
	    oid_is_set(&page->journal->result.culprit))
		return;
	strbuf_addstr(out, "## Suspects\n\n");
	for (size_t i = 0; i < latest->suspects.nr; i++) {
		strbuf_addf(out, "- **%.0f%%** ",
			    floor(latest->probabilities.v[i] * 100));
		commit_summaries_add_markdown(out, page->summaries,
					      &latest->suspects.v[i], true);
		strbuf_addch(out, '\n');
	}
	strbuf_addch(out, '\n');
}

void page_text_add(struct strbuf *out, const struct page_text *page)
{
	add_heading(out, page->journal);
	add_facts(out, page);
	if (page->journal->result.outcome != OUTCOME_OPEN &&
	    page->journal->result.outcome != OUTCOME_ABANDONED) {
		strbuf_addstr(out, "## Result\n\n");
		add_result(out, page);
	}
	add_running(out, page);
	add_suspects(out, page);
	if (page->picture)
		strbuf_addf(out, "![The range, probe by probe](%s)\n\n",
			    page->picture);
	page_text_add_table(out, page);
}
