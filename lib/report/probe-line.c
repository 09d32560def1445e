#include "base/compat.h"
#include "base/text.h"
#include "base/units.h"
#include "report/phrases.h"
#include "report/probe-line.h"

/* A longer cell takes its room from the subject. */
#define PURPOSE_WIDTH 9
#define VERDICT_WIDTH 6
#define VALUE_WIDTH 12
#define TIME_WIDTH 6
#define LEAST_SUBJECT_WIDTH 10

/* A flaky search shows its likeliest suspect's probability from here on. */
#define LEAST_PROBABILITY 0.5

/* Why the commit was chosen: "32 left", "bad end", "confirm". */
static void add_purpose(struct strbuf *out,
			const struct search_journal *journal,
			const struct probe_entry *entry)
{
	const struct probe_start *start = &entry->start;
	bool searches = start->manual || !strcmp(start->purpose, "search");

	if (search_journal_is_outdated(journal, entry))
		strbuf_addstr(out, "earlier recipe");
	else if (start->manual && journal->start.owned)
		strbuf_addstr(out, "manual");
	else if (start->retry)
		strbuf_addstr(out, "retry");
	else if (searches && start->probabilities.nr &&
		 start->probabilities.v[0] >= LEAST_PROBABILITY)
		strbuf_addf(out, "%.0f%% sure",
			    floor(start->probabilities.v[0] * 100));
	else if (searches && start->left)
		strbuf_addf(out, "%" PRIu64 " left", start->left);
	else
		phrase_add_purpose(out, journal, start);
}

/* "bad", "2 good, 3 bad", "bad 151 ms" or "118 ms x3". */
static void add_verdict(struct strbuf *out,
			const struct search_journal *journal,
			const struct row *row)
{
	if (journal->recipe.compares && row->values == row->entries &&
	    row->count[RUN_GOOD] == row->entries) {
		row_add_value(out, row);
		if (row->entries > 1)
			strbuf_addf(out, " x%zu", row->entries);
		return;
	}
	row_add_states(out, journal, row);
	if (row->count[RUN_GOOD] == row->entries &&
	    journal->probe[row->last].own_verdict == VERDICT_BAD &&
	    journal->probe[row->last].result.verdict == VERDICT_GOOD)
		strbuf_addstr(out, ", others fail");
	strbuf_addstr(out, row->values ? " " : "");
	row_add_value(out, row);
}

static enum color color_of(const struct search_journal *journal,
			   const struct row *row)
{
	switch (row_state(row)) {
	case RUN_GOOD:
		return journal->recipe.compares ? COLOR_NONE : COLOR_GREEN;
	case RUN_BAD:
	case RUN_ABORT:
		return COLOR_RED;
	case RUN_SKIP:
		return COLOR_YELLOW;
	default:
		return COLOR_DIM;
	}
}

/* Escape a cell's text, and pad it on the left or the right. */
static void finish_cell(struct strbuf *cell, size_t width, bool to_right)
{
	struct strbuf visible = STRBUF_INIT;
	size_t used;
	int padding;

	text_add_visible(&visible, cell->buf);
	used = text_columns(visible.buf);
	padding = used < width ? (int)(width - used) : 0;
	strbuf_reset(cell);
	strbuf_addf(cell, "%*s%s%*s", to_right ? padding : 0, "", visible.buf,
		    to_right ? 0 : padding, "");
	strbuf_release(&visible);
}

static void add_commit(struct strbuf *out, struct commit_summaries *summaries,
		       const struct oid *commit, size_t width)
{
	const struct commit_info *info = commit_summaries_find(summaries,
							       commit);

	strbuf_addf(out, "%s", oid_short(commit));
	if (info && !commit->version) {
		size_t least;

		strbuf_addf(out, " %s ", date_text(info->time, false));
		least = out->len + LEAST_SUBJECT_WIDTH;
		text_add_visible(out, info->subject);
		text_shorten(out, width > least ? width : least);
	}
	finish_cell(out, width, false);
}

void probe_line_add(struct strbuf *out, int fd,
		    const struct search_journal *journal,
		    struct commit_summaries *summaries, const struct row *row,
		    size_t number)
{
	const struct probe_start *start = &journal->probe[row->first].start;
	struct strbuf head = STRBUF_INIT, purpose = STRBUF_INIT;
	struct strbuf verdict = STRBUF_INIT, time = STRBUF_INIT;
	size_t rest;

	add_purpose(&purpose, journal, &journal->probe[row->first]);
	finish_cell(&purpose, PURPOSE_WIDTH, true);
	add_verdict(&verdict, journal, row);
	finish_cell(&verdict, row->values ? VALUE_WIDTH : VERDICT_WIDTH, false);
	if (row->seconds > 0)
		strbuf_addstr(&time, duration_text(row->seconds));
	finish_cell(&time, TIME_WIDTH, true);
	rest = strlen("    ") + text_columns(purpose.buf) +
	       text_columns(verdict.buf) + time.len;

	if (number)
		strbuf_addf(&head, "[%zu]", number);
	finish_cell(&head, strlen("[10]"), false);
	strbuf_addch(&head, ' ');
	add_commit(&head, summaries, &start->commit,
		   rest < LINE_WIDTH ? LINE_WIDTH - rest : 0);

	strbuf_addf(out, "%s %s  ", head.buf, purpose.buf);
	color_add(out, fd, color_of(journal, row), verdict.buf);
	strbuf_addf(out, " %s", time.buf);
	strbuf_rtrim(out);
	strbuf_addch(out, '\n');
	strbuf_release(&head);
	strbuf_release(&purpose);
	strbuf_release(&verdict);
	strbuf_release(&time);
}
