#include "base/compat.h"
#include "plan/plan.h"
#include "report/probe-rows.h"
#include "report/phrases.h"
#include "store/answers.h"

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

void row_add_entry(struct row *row, const struct search_journal *journal,
		   size_t index)
{
	if (!row->entries++)
		row->first = row->notable = index;
	row->last = index;
	count_last_entry(row, journal);
}

static void count_ended(struct rows *rows, const struct search_journal *journal,
			bool alive)
{
	size_t kept = 0;

	for (size_t i = 0; i < rows->running_nr; i++) {
		struct row *row = &rows->v[rows->running[i]];

		if (alive && row->last >= journal->first_live &&
		    !journal->probe[row->last].ended) {
			rows->running[kept++] = rows->running[i];
		} else {
			count_last_entry(row, journal);
			rows->changes++;
		}
	}
	rows->running_nr = kept;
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

static void take_next(struct rows *rows, const struct search_journal *journal)
{
	const struct probe_start *start = &journal->probe[rows->taken].start;
	struct row *row = find_repeated(rows, journal, start);

	if (!row) {
		row = ARRAY_PUSH(rows->v, rows->nr, rows->alloc);
		row->first = row->notable = rows->taken;
		row->place = start->place;
	}
	row->last = rows->taken++;
	row->entries++;
	row->count[RUN_RUNNING] = 1;
	rows->changes++;
	ARRAY_GROW(rows->running, rows->running_nr + 1, rows->running_alloc);
	rows->running[rows->running_nr++] = (size_t)(row - rows->v);
}

void rows_update(struct rows *rows, const struct search_journal *journal,
		 bool alive)
{
	count_ended(rows, journal, alive);
	while (rows->taken < journal->probe_nr) {
		take_next(rows, journal);
		count_ended(rows, journal, alive);
	}
}

void rows_release(struct rows *rows)
{
	free(rows->v);
	free(rows->running);
	memset(rows, 0, sizeof(*rows));
}

const char *run_state_term(const struct search_journal *journal,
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
		return probe_term(journal, VERDICT_GOOD);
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

bool row_is_mixed(const struct row *row)
{
	return runs_are_flaky(row->count[RUN_GOOD], row->count[RUN_BAD]);
}

void row_add_states(struct strbuf *out, const struct search_journal *journal,
		    const struct row *row)
{
	const char *separator = "";

	for (enum run_state state = 0; state < RUN_COUNT; state++) {
		if (!row->count[state])
			continue;
		strbuf_addstr(out, separator);
		if (row->entries > 1)
			strbuf_addf(out, "%zu ", row->count[state]);
		strbuf_addstr(out, run_state_term(journal, state));
		separator = ", ";
	}
}

void row_add_value(struct strbuf *out, const struct row *row)
{
	if (row->values)
		phrase_add_measurement(out,
				       row->value_sum / (double)row->values,
				       row->value_is_time, row->unit);
}

static void add_remark(struct strbuf *out, size_t start, const char *remark)
{
	strbuf_addf(out, "%s%s", out->len > start ? ", " : "", remark);
}

void row_add_remarks(struct strbuf *out, const struct search_journal *journal,
		     const struct row *row)
{
	const struct probe_entry *entry = &journal->probe[row->first];
	size_t start = out->len;

	if (strcmp(entry->start.purpose, "search") &&
	    strcmp(entry->start.purpose, "probe"))
		phrase_add_purpose(out, journal, &entry->start);
	if (entry->start.retry || entry->result.first_failure.nr)
		add_remark(out, start, "fresh retry");
	/* In a bisection that is not ours, every probe is manual. */
	if (entry->start.manual && journal->start.owned)
		add_remark(out, start, "manual");
	if (search_journal_is_outdated(journal, entry))
		add_remark(out, start, "earlier recipe");
}
