#include "base/compat.h"
#include "base/units.h"
#include "report/markup.h"
#include "report/status-page-text.h"
#include "report/phrases.h"

/* The page is written for every step, so until the end it must stay short. */
#define MOST_ROWS_LIVE 50
#define MOST_ROWS_AT_REST 1000

#define CELL_WIDTH 160
#define COMMAND_WIDTH 80

/* A step's line starts under its probe, after an arrow that turns right. */
#define UNDER_PROBE "| | | | \xe2\x86\xb3 "

/* Append plain text as Markdown, and leave `text` empty. */
static void move_text(struct strbuf *out, struct strbuf *text)
{
	markup_add_text(out, text->buf, CELL_WIDTH);
	strbuf_release(text);
}

void page_text_add_step(struct strbuf *out, const struct page_text *page,
			const struct step_result *step, bool in_cell)
{
	markup_add_text(out, step->verb, CELL_WIDTH);
	strbuf_addch(out, ' ');
	markup_add_code(out, step->command,
			in_cell ? COMMAND_WIDTH : WHOLE_WIDTH, in_cell);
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
	struct strbuf text = STRBUF_INIT;

	strbuf_addf(out, UNDER_PROBE "%s",
		    entry->start.repeat ? "again: " : "");
	page_text_add_step(out, page, step, true);
	strbuf_addstr(out, " | | ");
	if (step->state == STEP_RUNNING && !running)
		strbuf_addstr(&text, "never ended");
	else
		phrase_add_step_status(&text, step);
	if (step->has_value && !step->note) {
		strbuf_addstr(&text, ", ");
		phrase_add_value(&text, step->value,
				 entry->result.value_is_time);
	}
	move_text(out, &text);
	strbuf_addstr(out, " | ");
	if (step->state != STEP_RUNNING && step->state != STEP_LEFT_OUT)
		add_duration(out, step->seconds);
	strbuf_addstr(out, " |\n");
}

/* Why it was not good, unless the status of a step has said it all. */
static void add_reason_line(struct strbuf *out, const struct probe_entry *entry)
{
	const struct probe_result *result = &entry->result;
	bool says_more = result->message && *result->message;

	if (!entry->discarded &&
	    (!entry->ended || result->verdict == VERDICT_GOOD ||
	     (result->verdict == VERDICT_BAD && !says_more)))
		return;
	strbuf_addstr(out, UNDER_PROBE);
	markup_add_text(out,
			entry->discarded ? entry->discarded : result->reason,
			CELL_WIDTH);
	if (says_more) {
		strbuf_addstr(out, ": ");
		markup_add_code(out, result->message, CELL_WIDTH, true);
	}
	strbuf_addstr(out, " | | | |\n");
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

static void add_verdict_cell(struct strbuf *out,
			     const struct search_journal *journal,
			     const struct row *row)
{
	struct strbuf text = STRBUF_INIT;

	strbuf_addstr(out, "**");
	row_add_states(&text, journal, row);
	move_text(out, &text);
	strbuf_addstr(out, "**");
	if (row->values) {
		strbuf_addch(out, ' ');
		row_add_value(out, row);
	}
	row_add_remarks(&text, journal, row);
	if (text.len) {
		strbuf_addstr(out, " (");
		move_text(out, &text);
		strbuf_addch(out, ')');
	}
}

static void add_row(struct strbuf *out, const struct page_text *page, size_t nr)
{
	const struct row *row = &page->rows->v[nr];
	const struct probe_start *start =
		&page->journal->probe[row->first].start;

	strbuf_addf(out, "| %zu | ", nr + 1);
	commit_summaries_add_markdown(out, page->summaries, &start->good,
				      false);
	strbuf_addstr(out, " | ");
	commit_summaries_add_markdown(out, page->summaries, &start->bad, false);
	strbuf_addstr(out, " | ");
	commit_summaries_add_markdown(out, page->summaries, &start->commit,
				      true);
	strbuf_addstr(out, " | ");
	commit_summaries_add_span(out, page->summaries, &start->good,
				  &start->bad, start->left);
	strbuf_addstr(out, " | ");
	add_verdict_cell(out, page->journal, row);
	strbuf_addstr(out, " | ");
	if (row->seconds > 0)
		add_duration(out, row->seconds);
	strbuf_addstr(out, " |\n");

	add_steps(out, page, row, row->first);
	if (row->notable != row->first)
		add_steps(out, page, row, row->notable);
	if (row->count[RUN_RUNNING] && row->last != row->first)
		add_steps(out, page, row, row->last);
}

static void add_row_from_memory(struct strbuf *out,
				const struct page_text *page, size_t nr)
{
	struct row *row = &page->rows->v[nr];

	if (row->count[RUN_RUNNING]) {
		add_row(out, page, nr);
		return;
	}
	if (!row->text) {
		struct strbuf text = STRBUF_INIT;

		add_row(&text, page, nr);
		row->text = strbuf_detach(&text);
	}
	strbuf_addstr(out, row->text);
}

void page_text_add_table(struct strbuf *out, const struct page_text *page)
{
	const struct search_journal *journal = page->journal;
	size_t most = journal->result.outcome == OUTCOME_OPEN ?
			      MOST_ROWS_LIVE :
			      MOST_ROWS_AT_REST;
	size_t nr = page->rows->nr, hidden = nr > most ? nr - most : 0;

	if (!nr)
		return;
	strbuf_addstr(out, "## Probes\n\n");
	if (hidden)
		strbuf_addf(
			out,
			"These are the latest %zu; `git bisectx status --json` has all %zu.\n\n",
			most, nr);
	strbuf_addstr(out, "| # | ");
	markup_add_text(out, verdict_term(journal, VERDICT_GOOD), CELL_WIDTH);
	strbuf_addstr(out, " | ");
	markup_add_text(out, verdict_term(journal, VERDICT_BAD), CELL_WIDTH);
	strbuf_addstr(out, " | probe | range | verdict | time |\n"
			   "|--:|---|---|---|---|---|--:|\n");
	for (size_t i = hidden; i < nr; i++)
		add_row_from_memory(out, page, i);
}
