#include "base/compat.h"
#include "base/text.h"
#include "base/units.h"
#include "report/phrases.h"
#include "report/probe-rows.h"
#include "store/answers.h"

/* A longer cell takes its room from the subject. */
#define PURPOSE_WIDTH 9
#define VERDICT_WIDTH 6
#define VALUE_WIDTH 12
#define TIME_WIDTH 6
#define LEAST_SUBJECT_WIDTH 10

/* A flaky search shows its likeliest suspect's probability from here on. */
#define LEAST_PROBABILITY 0.5

static enum run_state run_state_of(const struct probe_entry *entry)
{
	static const enum run_state states[] = {
		[VERDICT_ABORT] = RUN_ABORT,
		[VERDICT_GOOD] = RUN_GOOD,
		[VERDICT_BAD] = RUN_BAD,
		[VERDICT_SKIP] = RUN_SKIP,
	};

	if (entry->taken_as && !entry->discarded &&
	    entry->result.verdict == VERDICT_BAD)
		return states[entry->taken_as];
	if (entry->result.only_built)
		return RUN_BUILT;
	if (!entry->discarded && probe_waiting_step(&entry->result))
		return RUN_WAITING;
	if (!entry->ended)
		return RUN_DIED;
	if (entry->discarded)
		return RUN_DISCARDED;
	return entry->result.interrupted ? RUN_INTERRUPTED :
					   states[entry->result.verdict];
}

/* Count the row's last entry, which is no longer running. */
static void count_last_entry(struct row *row,
			     const struct search_journal *journal)
{
	const struct probe_entry *entry = &journal->probe[row->last];
	enum run_state state = run_state_of(entry);
	enum run_state usual = run_state_of(&journal->probe[row->first]);

	row->count[RUN_RUNNING] = 0;
	row->count[state]++;
	row->seconds += entry->result.seconds;
	if (state != usual ||
	    run_state_of(&journal->probe[row->notable]) == usual)
		row->notable = row->last;
	if (probe_entry_counts(entry) && entry->result.has_value) {
		row->values++;
		row->value_sum += entry->result.value;
		row->value_is_time = entry->result.value_is_time;
		row->unit = entry->result.unit;
	}
}

static void start_entry(struct row *row, const struct search_journal *journal,
			size_t index)
{
	if (!row->entries++) {
		row->first = row->notable = index;
		row->place = journal->probe[index].start.place;
	}
	row->last = index;
	row->count[RUN_RUNNING] = 1;
}

void row_add_entry(struct row *row, const struct search_journal *journal,
		   size_t index)
{
	start_entry(row, journal, index);
	count_last_entry(row, journal);
}

/* Count the row's last entry if it has just ended. Returns whether it runs. */
static bool update_row(struct row *row, const struct search_journal *journal,
		       bool alive)
{
	if (row->count[RUN_RUNNING] &&
	    (!alive || row->last < journal->first_live ||
	     journal->probe[row->last].ended))
		count_last_entry(row, journal);
	return row->count[RUN_RUNNING];
}

/* A repeat belongs to the latest row of its own worker and commit. */
static struct row *find_repeated(const struct rows *rows,
				 const struct search_journal *journal,
				 const struct probe_start *start)
{
	for (size_t i = start->repeat ? rows->nr : 0; i--;) {
		struct row *row = &rows->v[i];
		const struct probe_start *first =
			&journal->probe[row->first].start;

		if (first->worker == start->worker &&
		    oid_equal(&first->commit, &start->commit))
			return row->count[RUN_RUNNING] ? NULL : row;
	}
	return NULL;
}

bool rows_update(struct rows *rows, const struct search_journal *journal,
		 bool alive)
{
	bool running = false;

	for (size_t i = 0; i < rows->nr; i++)
		running |= update_row(&rows->v[i], journal, alive);
	for (; rows->taken < journal->probe_nr; rows->taken++) {
		struct row *row = find_repeated(
			rows, journal, &journal->probe[rows->taken].start);

		if (!row)
			row = ARRAY_PUSH(rows->v, rows->nr, rows->alloc);
		start_entry(row, journal, rows->taken);
		running |= update_row(row, journal, alive);
	}
	return running;
}

void rows_release(struct rows *rows)
{
	free(rows->v);
	memset(rows, 0, sizeof(*rows));
}

static const char *state_term(const struct search_journal *journal,
			      enum run_state state)
{
	static const char *const names[] = {
		[RUN_SKIP] = "skip",
		[RUN_ABORT] = "abort",
		[RUN_WAITING] = "unanswered",
		[RUN_BUILT] = "built",
		[RUN_INTERRUPTED] = "interrupted",
		[RUN_DISCARDED] = "discarded",
		[RUN_DIED] = "died",
		[RUN_RUNNING] = "running",
	};

	if (state == RUN_GOOD)
		return journal->recipe.compares ?
			       "measured" :
			       verdict_term(journal, VERDICT_GOOD);
	return state == RUN_BAD ? verdict_term(journal, VERDICT_BAD) :
				  names[state];
}

enum run_state row_state(const struct row *row)
{
	enum run_state state = row->count[RUN_BAD] ? RUN_BAD : RUN_GOOD;

	while (state < RUN_RUNNING && !row->count[state])
		state++;
	return state;
}

const char *row_states_text(const struct search_journal *journal,
			    const struct row *row)
{
	struct strbuf *out = strbuf_temp();

	for (enum run_state state = 0; state < RUN_COUNT; state++) {
		if (!row->count[state])
			continue;
		strbuf_addstr(out, out->len ? ", " : "");
		if (row->entries > 1)
			strbuf_addf(out, "%zu ", row->count[state]);
		strbuf_addstr(out, state_term(journal, state));
	}
	return out->buf;
}

void row_add_value(struct strbuf *out, const struct row *row)
{
	if (row->values)
		phrase_add_measurement(out,
				       row->value_sum / (double)row->values,
				       row->value_is_time, row->unit);
}

/* A probe's purpose in words: "bad end", "merge base". */
static const char *purpose_text(const struct search_journal *journal,
				const struct probe_start *start)
{
	const char *purpose = start->purpose;
	struct strbuf *out = strbuf_temp();

	if (!strcmp(purpose, "bad-end"))
		return tempfmt("%s end", verdict_term(journal, VERDICT_BAD));
	if (!strcmp(purpose, "good-end"))
		return tempfmt("%s end", verdict_term(journal, VERDICT_GOOD));
	if (!strcmp(purpose, "compare"))
		return journal->recipe.compares ? "measure" : "same bug?";
	if (!strcmp(purpose, "select"))
		return "hunted tests only";
	if (!strcmp(purpose, "new-test"))
		return tempfmt("tests of %.7s", start->tests_of.hex);
	if (!strcmp(purpose, "committed"))
		return "without changes";
	if (!strcmp(purpose, "revert"))
		return "culprit reverted";
	for (; *purpose; purpose++)
		strbuf_addch(out, *purpose == '-' ? ' ' : *purpose);
	return out->buf;
}

const char *row_remarks_text(const struct search_journal *journal,
			     const struct row *row)
{
	const struct probe_entry *entry = &journal->probe[row->first];
	const struct probe_start *start = &entry->start;
	struct strbuf *out = strbuf_temp(), *list = strbuf_temp();

	if (strcmp(start->purpose, "search") && strcmp(start->purpose, "probe"))
		strbuf_addf(list, ", %s", purpose_text(journal, start));
	if (start->retry || entry->result.first_failure.nr)
		strbuf_addstr(list, ", fresh retry");
	/* In a bisection that is not ours, every probe is manual. */
	if (start->manual && journal->start.owned)
		strbuf_addstr(list, ", manual");
	if (search_journal_is_outdated(journal, entry))
		strbuf_addstr(list, ", earlier recipe");

	strbuf_addstr(out, row->values ? " " : "");
	row_add_value(out, row);
	if (list->len)
		strbuf_addf(out, " (%s)", list->buf + strlen(", "));
	return out->buf;
}

/* Why the commit was chosen: "32 left", "bad end", "confirm". */
static const char *purpose_cell(const struct search_journal *journal,
				const struct probe_entry *entry)
{
	const struct probe_start *start = &entry->start;
	bool searches = start->manual || !strcmp(start->purpose, "search");

	if (search_journal_is_outdated(journal, entry))
		return "earlier recipe";
	if (start->manual && journal->start.owned)
		return "manual";
	if (start->retry)
		return "retry";
	if (searches && start->probabilities.nr &&
	    start->probabilities.v[0] >= LEAST_PROBABILITY)
		return tempfmt("%.0f%% sure",
			       floor(start->probabilities.v[0] * 100));
	if (searches && start->left)
		return tempfmt("%" PRIu64 " left", start->left);
	return purpose_text(journal, start);
}

/* "bad", "2 good, 3 bad", "bad 151 ms" or "118 ms x3". */
static const char *verdict_cell(const struct search_journal *journal,
				const struct row *row)
{
	const struct probe_entry *last = &journal->probe[row->last];
	bool all_good = row->count[RUN_GOOD] == row->entries;
	struct strbuf *value = strbuf_temp();
	bool others_fail = all_good && last->own_verdict == VERDICT_BAD &&
			   last->result.verdict == VERDICT_GOOD;

	row_add_value(value, row);
	if (!journal->recipe.compares || !all_good ||
	    row->values < row->entries)
		return tempfmt("%s%s%s%s", row_states_text(journal, row),
			       others_fail ? ", others fail" : "",
			       value->len ? " " : "", value->buf);
	if (row->entries > 1)
		strbuf_addf(value, " x%zu", row->entries);
	return value->buf;
}

static enum color color_of(const struct search_journal *journal,
			   const struct row *row)
{
	enum run_state state = row_state(row);

	if (state == RUN_GOOD)
		return journal->recipe.compares ? COLOR_NONE : COLOR_GREEN;
	if (state == RUN_SKIP)
		return COLOR_YELLOW;
	return state > RUN_ABORT ? COLOR_DIM : COLOR_RED;
}

void row_add_line(struct strbuf *out, int fd, struct repo *repo,
		  const struct search_journal *journal, const struct row *row,
		  size_t number)
{
	const struct probe_entry *entry = &journal->probe[row->first];
	const struct oid *commit = &entry->start.commit;
	const struct commit_info *info = commit_find(repo, commit);
	const char *purpose = padded_text(purpose_cell(journal, entry),
					  PURPOSE_WIDTH, true);
	const char *verdict =
		padded_text(verdict_cell(journal, row),
			    row->values ? VALUE_WIDTH : VERDICT_WIDTH, false);
	const char *time =
		padded_text(row->seconds > 0 ? duration_text(row->seconds) : "",
			    TIME_WIDTH, true);
	size_t rest = strlen("    ") + text_columns(purpose) +
		      text_columns(verdict) + strlen(time);
	size_t width = rest < LINE_WIDTH ? LINE_WIDTH - rest : 0, least;
	struct strbuf *head = strbuf_temp();

	strbuf_addf(head, "%-4s %s", number ? tempfmt("[%zu]", number) : "",
		    oid_short(commit));
	if (info) {
		strbuf_addf(head, " %s ", date_text(info->time, false));
		least = head->len + LEAST_SUBJECT_WIDTH;
		text_add_visible(head, info->subject);
		text_shorten(head, width > least ? width : least);
	}
	strbuf_addf(out, "%s %s  ", padded_text(head->buf, width, false),
		    purpose);
	color_add(out, fd, color_of(journal, row), verdict);
	strbuf_addf(out, " %s", time);
	strbuf_rtrim(out);
	strbuf_addch(out, '\n');
}
