#ifndef REPORT_PROGRESS_H
#define REPORT_PROGRESS_H

#include "store/search-journal.h"

/*
 * Progress on stderr: a line for each probe, and on a terminal the running step
 * with its time. Consecutive repeats share one line.
 */
struct progress {
	const struct search_journal *journal;
	bool ticks;
	double last_tick, step_started, last_line;
	size_t round;

	/* Repeats that have not been printed yet. */
	struct oid repeated;
	uint64_t repeats[VERDICT_SKIP + 1];
	double repeat_seconds;

	struct strset shown; /* signatures whose output has been shown */
};

/* `ticks` is false when the steps' own output goes to stderr. */
void progress_init(struct progress *progress,
		   const struct search_journal *journal, bool ticks);

/* A step has started or ended; time has passed; a probe has ended. */
void progress_step(struct progress *progress);
void progress_tick(struct progress *progress);
void progress_probe(struct progress *progress, const struct probe_entry *entry);

/* Print the pending repeats. Call it before printing anything else. */
void progress_flush(struct progress *progress);

/* Say what the search has cost. */
void progress_cost(const struct search_journal *journal);

void progress_release(struct progress *progress);

#endif /* REPORT_PROGRESS_H */
