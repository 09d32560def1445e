#include "base/compat.h"
#include "base/alloc.h"
#include "report/probe-rows.h"
#include "report/phrases.h"

static enum fate fate_of(const struct probe_entry *entry)
{
	static const enum fate fates[] = {
		[VERDICT_ABORT] = FATE_ABORT,
		[VERDICT_GOOD] = FATE_GOOD,
		[VERDICT_BAD] = FATE_BAD,
		[VERDICT_SKIP] = FATE_SKIP,
	};

	if (!entry->ended)
		return FATE_DIED;
	if (entry->discarded)
		return FATE_DISCARDED;
	return entry->result.interrupted ? FATE_INTERRUPTED :
					   fates[entry->result.verdict];
}

static void note_change(struct rows *rows, struct row *row)
{
	xstrset(&row->text, NULL);
	rows->changes++;
}

/* Count the row's last entry, which runs no more. */
static void settle(struct row *row, const struct ledger *ledger)
{
	const struct probe_entry *entry = &ledger->probe[row->last];
	enum fate fate = fate_of(entry);
	enum fate usual = fate_of(&ledger->probe[row->first]);

	row->count[FATE_RUNNING] = 0;
	row->count[fate]++;
	row->seconds += entry->result.seconds;
	if (fate != usual || fate_of(&ledger->probe[row->notable]) == usual)
		row->notable = row->last;
	if (probe_entry_counts(entry) && entry->result.has_value) {
		row->values++;
		row->value_sum += entry->result.value;
		row->value_is_time = entry->result.value_is_time;
	}
}

static void settle_ended(struct rows *rows, const struct ledger *ledger,
			 bool alive)
{
	size_t kept = 0;

	for (size_t i = 0; i < rows->running_nr; i++) {
		struct row *row = &rows->v[rows->running[i]];

		if (alive && row->last >= ledger->first_live &&
		    !ledger->probe[row->last].ended) {
			rows->running[kept++] = rows->running[i];
		} else {
			settle(row, ledger);
			note_change(rows, row);
		}
	}
	rows->running_nr = kept;
}

/* A repeat belongs to the latest row of its own worker. */
static struct row *find_repeated(const struct rows *rows,
				 const struct ledger *ledger,
				 const struct probe_start *start)
{
	for (size_t i = start->repeat ? rows->nr : 0; i--;) {
		struct row *row = &rows->v[i];
		const struct probe_start *first =
			&ledger->probe[row->first].start;

		if (first->worker != start->worker)
			continue;
		if (row->count[FATE_RUNNING] ||
		    !oid_equal(&first->commit, &start->commit))
			break;
		return row;
	}
	return NULL;
}

static void take_next(struct rows *rows, const struct ledger *ledger)
{
	const struct probe_start *start = &ledger->probe[rows->taken].start;
	struct row *row = find_repeated(rows, ledger, start);

	if (!row) {
		row = ARRAY_PUSH(rows->v, rows->nr, rows->alloc);
		row->first = row->notable = rows->taken;
		row->place = start->place;
	}
	row->last = rows->taken++;
	row->entries++;
	row->count[FATE_RUNNING] = 1;
	note_change(rows, row);
	ARRAY_GROW(rows->running, rows->running_nr + 1, rows->running_alloc);
	rows->running[rows->running_nr++] = (size_t)(row - rows->v);
}

void rows_update(struct rows *rows, const struct ledger *ledger, bool alive)
{
	settle_ended(rows, ledger, alive);
	while (rows->taken < ledger->probe_nr) {
		take_next(rows, ledger);
		settle_ended(rows, ledger, alive);
	}
}

void rows_release(struct rows *rows)
{
	for (size_t i = 0; i < rows->nr; i++)
		free(rows->v[i].text);
	free(rows->v);
	free(rows->running);
	memset(rows, 0, sizeof(*rows));
}

const char *fate_term(const struct ledger *ledger, enum fate fate)
{
	static const char *const names[] = {
		[FATE_SKIP] = "skip",
		[FATE_ABORT] = "abort",
		[FATE_INTERRUPTED] = "interrupted",
		[FATE_DISCARDED] = "discarded",
		[FATE_DIED] = "died",
		[FATE_RUNNING] = "running",
	};

	if (fate == FATE_GOOD)
		return probe_term(ledger, VERDICT_GOOD);
	return fate == FATE_BAD ? verdict_term(ledger, VERDICT_BAD) :
				  names[fate];
}

enum fate row_fate(const struct row *row)
{
	enum fate fate = row->count[FATE_BAD] ? FATE_BAD : FATE_GOOD;

	while (fate < FATE_RUNNING && !row->count[fate])
		fate++;
	return fate;
}

bool row_is_mixed(const struct row *row)
{
	return row->count[FATE_GOOD] && row->count[FATE_BAD];
}

void row_add_fates(struct strbuf *out, const struct ledger *ledger,
		   const struct row *row)
{
	const char *separator = "";

	for (enum fate fate = 0; fate < FATE_COUNT; fate++) {
		if (!row->count[fate])
			continue;
		strbuf_addstr(out, separator);
		if (row->entries > 1)
			strbuf_addf(out, "%zu ", row->count[fate]);
		strbuf_addstr(out, fate_term(ledger, fate));
		separator = ", ";
	}
}

void row_add_value(struct strbuf *out, const struct row *row)
{
	if (row->values)
		words_add_value(out, row->value_sum / (double)row->values,
				row->value_is_time);
}

static void add_remark(struct strbuf *out, size_t start, const char *remark)
{
	strbuf_addf(out, "%s%s", out->len > start ? ", " : "", remark);
}

static void add_purpose(struct strbuf *out, const struct ledger *ledger,
			const char *purpose)
{
	if (!strcmp(purpose, "bad-end")) {
		strbuf_addf(out, "%s end", verdict_term(ledger, VERDICT_BAD));
	} else if (!strcmp(purpose, "good-end")) {
		strbuf_addf(out, "%s end", verdict_term(ledger, VERDICT_GOOD));
	} else if (strcmp(purpose, "search") && strcmp(purpose, "probe")) {
		for (; *purpose; purpose++)
			strbuf_addch(out, *purpose == '-' ? ' ' : *purpose);
	}
}

void row_add_remarks(struct strbuf *out, const struct ledger *ledger,
		     const struct row *row)
{
	const struct probe_entry *entry = &ledger->probe[row->first];
	size_t start = out->len;

	add_purpose(out, ledger, entry->start.purpose);
	if (entry->start.retry)
		add_remark(out, start, "fresh retry");
	/* When git drives, every probe is one of those. */
	if (entry->start.manual && ledger->start.owned)
		add_remark(out, start, "manual");
	if (ledger_is_outdated(ledger, entry))
		add_remark(out, start, "earlier recipe");
}
