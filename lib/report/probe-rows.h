#ifndef REPORT_PROBE_ROWS_H
#define REPORT_PROBE_ROWS_H

#include "git/repo.h"
#include "store/search-journal.h"

/* A journal's probes as rows. A row is one probe with its repeats. */

/* The width of a line of progress: one less than a terminal of 80 columns. */
#define LINE_WIDTH 79

/* The state of one entry. */
enum run_state {
	RUN_GOOD,
	RUN_BAD,
	RUN_SKIP,
	/* From here on, there is no verdict. */
	RUN_ABORT,
	RUN_WAITING,
	RUN_BUILT,
	RUN_INTERRUPTED,
	RUN_DISCARDED,
	RUN_DIED,
	RUN_RUNNING,
	RUN_COUNT
};

struct row {
	size_t first; /* an index into the journal's probes */
	/*
	 * The repeat to show in detail: the latest whose state differs from
	 * that of `first`, else the latest that ended. `first` if there is no
	 * repeat.
	 */
	size_t notable;
	size_t last; /* the only one that can be running */
	size_t entries, count[RUN_COUNT];
	uint64_t place;
	double seconds;

	/* Of the entries that have a verdict and a value. */
	size_t values;
	double value_sum;
	bool value_is_time;
	const char *unit; /* borrowed from an entry, or NULL */
};

/* Zero-initialize it. */
struct rows {
	struct row *v;
	size_t nr, alloc;
	size_t taken; /* how many of the journal's probes are in rows */
};

/*
 * Add the journal's new entries, without rereading the old ones. `alive` says
 * that the search's process still runs. Returns whether an entry is running.
 */
bool rows_update(struct rows *rows, const struct search_journal *journal,
		 bool alive);
void rows_release(struct rows *rows);

/* Count a probe that has ended in a row that is not part of any `rows`. */
void row_add_entry(struct row *row, const struct search_journal *journal,
		   size_t index);

/* The state of a row as a whole: bad, if any of its runs was. */
enum run_state row_state(const struct row *row);

/* These give plain text, like those of phrases.h. */

/* "bad", or "2 good, 3 bad". */
const char *row_states_text(const struct search_journal *journal,
			    const struct row *row);

/* What follows that: " 118 ms (bad end, earlier recipe)", or less, or "". */
const char *row_remarks_text(const struct search_journal *journal,
			     const struct row *row);

/* The mean of its values, with the unit; nothing if it has none. */
void row_add_value(struct strbuf *out, const struct row *row);

/*
 * Append the row's line, escaped and coloured for `fd`: number, id, date,
 * subject, purpose, verdict or value, and time. A `number` of 0 is left out.
 */
void row_add_line(struct strbuf *out, int fd, struct repo *repo,
		  const struct search_journal *journal, const struct row *row,
		  size_t number);

#endif /* REPORT_PROBE_ROWS_H */
