#ifndef REPORT_PROBE_ROWS_H
#define REPORT_PROBE_ROWS_H

#include "store/search-journal.h"

/* A ledger's probes as people count them: each with its repeats folded in. */

/* What has become of one entry. */
enum run_state {
	RUN_GOOD,
	RUN_BAD,
	RUN_SKIP,

	/* From here on, there is no verdict. */
	RUN_ABORT,
	RUN_INTERRUPTED,
	RUN_DISCARDED,
	RUN_DIED,
	RUN_RUNNING,
	RUN_COUNT
};

struct row {
	size_t first; /* an index into the ledger's probes */

	/*
	 * The repeat most worth a look: the latest that ended otherwise than
	 * `first` did, else the latest that ended. `first` if there is none.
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

	/* A report may keep its rendering here; a change frees it. */
	char *text;
};

/* Zeroes are empty. */
struct rows {
	struct row *v;
	size_t nr, alloc;

	/* The rows that have an entry running, oldest first. */
	size_t *running;
	size_t running_nr, running_alloc;

	size_t taken; /* of the ledger's probes */
	uint64_t changes; /* grows whenever a row does change */
};

/*
 * Take in what the ledger has gained since the last call, in time that does not
 * grow with the rest. Unless it is `alive`, no entry is running.
 */
void rows_update(struct rows *rows, const struct search_journal *journal,
		 bool alive);
void rows_release(struct rows *rows);

/* "bad" in the user's terms, "interrupted" and so on. */
const char *run_state_term(const struct search_journal *journal,
			   enum run_state state);

/* The one fate that stands for a row: bad, if any of its runs was. */
enum run_state row_state(const struct row *row);

/* Whether some of its runs were good, and some bad. */
bool row_is_mixed(const struct row *row);

/* These append plain text, as those of words.h do. */

/* "bad", or "2 good, 3 bad". */
void row_add_states(struct strbuf *out, const struct search_journal *journal,
		    const struct row *row);

/* The mean of its values; nothing if it has none. */
void row_add_value(struct strbuf *out, const struct row *row);

/* "bad end", "manual, earlier recipe" and so on; nothing for a plain probe. */
void row_add_remarks(struct strbuf *out, const struct search_journal *journal,
		     const struct row *row);

#endif /* REPORT_PROBE_ROWS_H */
