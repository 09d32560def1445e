/* The Markdown of status.md: the range, the result and the table of probes. */

#include "base/compat.h"
#include "base/units.h"
#include "report/commit-summary.h"
#include "report/markup.h"
#include "report/phrases.h"
#include "report/status-md.h"
#include "store/culprits.h"

/* The file is rewritten for every step, so it stays short until the end. */
#define MOST_ROWS_LIVE 50
#define MOST_ROWS_FINAL 1000

/* A row should read well as text too, without being rendered. */
#define CELL_WIDTH 80
#define COMMAND_WIDTH 40
#define MESSAGE_WIDTH 60
#define SUBJECT_WIDTH_IN_ROW 40
#define SUBJECT_WIDTH 80

/* A step's line starts under its probe, after an arrow that turns right. */
#define UNDER_PROBE "| | \xe2\x86\xb3 "

static void add_step(struct strbuf *out, const struct page_text *page,
		     const struct step_result *step, bool in_cell)
{
	strbuf_addf(out, "%s %s", markup_text(step->verb, CELL_WIDTH),
		    markup_code(step->command,
				in_cell ? COMMAND_WIDTH : WHOLE_WIDTH,
				in_cell));
	if (step->log) {
		strbuf_addstr(out, " ([log](");
		markup_add_url(out, page->dir, step->log);
		strbuf_addstr(out, "))");
	}
}

static void add_step_line(struct strbuf *out, const struct page_text *page,
			  const struct probe_entry *entry,
			  const struct step_result *step, bool running)
{
	bool has_run = step->state != STEP_RUNNING &&
		       step->state != STEP_LEFT_OUT;
	struct strbuf text = STRBUF_INIT;

	strbuf_addf(out, UNDER_PROBE "%s",
		    entry->start.repeat ? "again: " : "");
	add_step(out, page, step, true);
	if (step->state == STEP_RUNNING && !running)
		strbuf_addstr(&text, "never ended");
	else
		phrase_add_step_status(&text, step);
	if (step->has_value && !step->note)
		strbuf_addf(
			&text, ", %s",
			value_text(step->value, entry->result.value_is_time));
	strbuf_addf(out, " | | %s | %s |\n", markup_text(text.buf, CELL_WIDTH),
		    has_run ? duration_text(step->seconds) : "");
	strbuf_release(&text);
}

/* Append why the probe was not good, unless a step's status already says so. */
static void add_reason_line(struct strbuf *out, const struct probe_entry *entry)
{
	const struct probe_result *result = &entry->result;
	bool says_more = result->message && *result->message;

	if (!entry->discarded &&
	    (!entry->ended || result->verdict == VERDICT_GOOD ||
	     (result->verdict == VERDICT_BAD && !says_more)))
		return;
	strbuf_addf(out, UNDER_PROBE "%s%s%s | | | |\n",
		    markup_text(entry->discarded ? entry->discarded :
						   result->reason,
				CELL_WIDTH),
		    says_more ? ": " : "",
		    says_more ?
			    markup_code(result->message, MESSAGE_WIDTH, true) :
			    "");
}

static void add_steps(struct strbuf *out, const struct page_text *page,
		      const struct row *row, size_t index)
{
	const struct probe_entry *entry = &page->journal->probe[index];
	bool running = row->count[RUN_RUNNING] && index == row->last;

	for (size_t i = 0; i < entry->result.step_nr; i++)
		add_step_line(out, page, entry, &entry->result.step[i],
			      running);
	add_reason_line(out, entry);
}

static void add_row(struct strbuf *out, const struct page_text *page, size_t nr)
{
	const struct row *row = &page->rows->v[nr];
	const struct probe_start *start =
		&page->journal->probe[row->first].start;
	struct strbuf *text;

	strbuf_addf(out, "| %zu | %s | %s", nr + 1,
		    commit_markdown(page->summaries, &start->commit,
				    SUBJECT_WIDTH_IN_ROW),
		    span_text(page->summaries, &start->good, &start->bad,
			      start->left));
	row_add_states(text = strbuf_temp(), page->journal, row);
	strbuf_addf(out, " | **%s**", markup_text(text->buf, CELL_WIDTH));
	row_add_value(text = strbuf_temp(), row);
	if (row->values)
		strbuf_addf(out, " %s", markup_text(text->buf, CELL_WIDTH));
	row_add_remarks(text = strbuf_temp(), page->journal, row);
	if (text->len)
		strbuf_addf(out, " (%s)", markup_text(text->buf, CELL_WIDTH));
	strbuf_addf(out, " | %s |\n",
		    row->seconds > 0 ? duration_text(row->seconds) : "");

	add_steps(out, page, row, row->first);
	if (row->notable != row->first)
		add_steps(out, page, row, row->notable);
	if (row->count[RUN_RUNNING] && row->last != row->first)
		add_steps(out, page, row, row->last);
}

static void add_table(struct strbuf *out, const struct page_text *page)
{
	const struct search_journal *journal = page->journal;
	size_t most = journal->result.outcome == OUTCOME_OPEN ? MOST_ROWS_LIVE :
								MOST_ROWS_FINAL;
	size_t nr = page->rows->nr, hidden = nr > most ? nr - most : 0;

	if (!nr)
		return;
	strbuf_addstr(out, "## Probes\n\n");
	if (hidden)
		strbuf_addf(
			out,
			"These are the latest %zu; `git bisectx status --json` has all %zu.\n\n",
			most, nr);
	strbuf_addstr(out, "| # | probe | range | verdict | time |\n"
			   "|--:|---|---|---|--:|\n");
	for (size_t i = hidden; i < nr; i++)
		add_row(out, page, i);
}

#define MOST_CANDIDATES 100

static void add_candidates(struct strbuf *out, const struct page_text *page)
{
	const struct search_result *result = &page->journal->result;
	size_t nr = result->candidates.nr;

	for (size_t i = 0; i < nr && i < MOST_CANDIDATES; i++) {
		const struct oid *commit = &result->candidates.v[i];

		strbuf_addf(
			out, "- %s%s\n",
			commit_markdown(page->summaries, commit, SUBJECT_WIDTH),
			oid_list_contains(&result->untested, commit) ?
				" (untested)" :
				"");
	}
	if (nr > MOST_CANDIDATES)
		strbuf_addf(out, "- and %zu more\n", nr - MOST_CANDIDATES);
	strbuf_addstr(out, nr ? "\n" : "");
}

static void add_result(struct strbuf *out, const struct page_text *page)
{
	const struct search_result *result = &page->journal->result;

	if (result->reason)
		strbuf_addf(out, "%s\n\n",
			    markup_text(result->reason, WHOLE_WIDTH));
	for (size_t i = 0;
	     !result->culprit.version && i < search_result_culprit_nr(result);
	     i++) {
		struct strbuf text = STRBUF_INIT;

		culprit_add_commit(&text, -1, page->summaries,
				   search_result_culprit(result, i));
		markup_add_block(out, "", text.buf);
		strbuf_release(&text);
	}
	if (!oid_is_set(&result->culprit))
		add_candidates(out, page);
	for (size_t i = 0; i < result->details.nr; i++)
		strbuf_addf(out, "%s\n\n",
			    markup_text(result->details.v[i], WHOLE_WIDTH));
	/* A hint of several lines holds a command, to be copied as it is. */
	for (size_t i = 0; i < result->hints.nr; i++) {
		if (strchr(result->hints.v[i], '\n'))
			markup_add_block(out, "", result->hints.v[i]);
		else
			strbuf_addf(
				out, "Hint: %s\n\n",
				markup_text(result->hints.v[i], WHOLE_WIDTH));
	}
}

static void add_end(struct strbuf *out, const struct page_text *page,
		    enum verdict verdict, const struct oid *commit)
{
	strbuf_addf(
		out, "- %s: %s\n",
		markup_text(verdict_term(page->journal, verdict), WHOLE_WIDTH),
		commit_markdown(page->summaries, commit, SUBJECT_WIDTH));
}

static void add_facts(struct strbuf *out, const struct page_text *page)
{
	const struct search_journal *journal = page->journal;
	const struct probe_start *latest = latest_probe_start(journal);
	const struct search_ends *ends = &page->journal->original;

	for (size_t i = 0; i < ends->good.nr; i++)
		add_end(out, page, VERDICT_GOOD, &ends->good.v[i]);
	if (oid_is_set(&ends->bad))
		add_end(out, page, VERDICT_BAD, &ends->bad);
	if (ends->good.nr)
		strbuf_addf(out, "- range: %s\n",
			    span_text(page->summaries, &ends->good.v[0],
				      &ends->bad, ends->commits));
	strbuf_addf(
		out, "- recipe: %s, fingerprint `%.*s`\n- cost: %s",
		markup_code(journal->recipe.name ? journal->recipe.name : "",
			    WHOLE_WIDTH, false),
		FINGERPRINT_SHORT, journal->recipe.fingerprint,
		cost_text(journal));
	if (page->rows->running_nr && latest->seconds_left > 0)
		strbuf_addf(out, "; about %s to go",
			    duration_text(ceil(latest->seconds_left)));
	strbuf_addf(out, "\n- started: %s; written: %s\n\n",
		    date_text((int64_t)journal->start.time, true),
		    date_text(time(NULL), true));
}

static void add_running(struct strbuf *out, const struct page_text *page)
{
	const struct rows *rows = page->rows;

	if (!rows->running_nr)
		return;
	strbuf_addstr(out, "## Running now\n\n");
	for (size_t i = 0; i < rows->running_nr; i++) {
		const struct probe_entry *entry =
			&page->journal->probe[rows->v[rows->running[i]].last];

		strbuf_addf(out, "- %s (since %s)\n",
			    commit_markdown(page->summaries,
					    &entry->start.commit,
					    SUBJECT_WIDTH),
			    date_text((int64_t)entry->start.time, true));
		for (size_t j = 0; j < entry->result.step_nr; j++) {
			if (entry->result.step[j].state != STEP_RUNNING)
				continue;
			strbuf_addstr(out, "  - ");
			add_step(out, page, &entry->result.step[j], false);
			strbuf_addch(out, '\n');
		}
	}
	strbuf_addch(out, '\n');
}

static void add_suspects(struct strbuf *out, const struct page_text *page)
{
	const struct probe_start *latest = latest_probe_start(page->journal);

	if (!latest || !latest->suspects.nr ||
	    oid_is_set(&page->journal->result.culprit))
		return;
	strbuf_addstr(out, "## Suspects\n\n");
	for (size_t i = 0; i < latest->suspects.nr; i++)
		strbuf_addf(out, "- **%.0f%%** %s\n",
			    floor(latest->probabilities.v[i] * 100),
			    commit_markdown(page->summaries,
					    &latest->suspects.v[i],
					    SUBJECT_WIDTH));
	strbuf_addch(out, '\n');
}

void page_text_add(struct strbuf *out, const struct page_text *page)
{
	strbuf_addf(
		out, "# git bisectx: %s\n\n",
		markup_text(state_text(page->journal, &page->journal->result),
			    WHOLE_WIDTH));
	add_facts(out, page);
	if (page->journal->result.outcome != OUTCOME_OPEN &&
	    page->journal->result.outcome != OUTCOME_ABANDONED) {
		strbuf_addstr(out, "## Result\n\n");
		add_result(out, page);
	}
	add_running(out, page);
	add_suspects(out, page);
	if (page->svg)
		strbuf_addf(out, "![The range, probe by probe](%s)\n\n",
			    page->svg);
	add_table(out, page);
}
