#ifndef REPORT_PROGRESS_H
#define REPORT_PROGRESS_H

#include "report/probe-rows.h"

/* A line that is not printed yet, since repeats may be added to it. */
struct held_line {
	struct row row;
	size_t number; /* 0 if it has only repeats */
};

/*
 * Progress on stderr: a line for each probe with its repeats, and on a terminal
 * the running step with its time.
 */
struct progress {
	const struct search_journal *journal;
	struct repo *repo;
	bool verbose, ticks;
	double last_tick, step_started, last_line;
	size_t number; /* of the latest probe that has a line */

	/* How many of the journal's probes were seen to start. */
	size_t started;

	struct held_line *held;
	size_t held_nr, held_alloc;

	struct strset said; /* what is said only once */
};

/* `repo` may be NULL. With `verbose`, the steps' own output goes to stderr. */
void progress_init(struct progress *progress, struct repo *repo,
		   const struct search_journal *journal, bool verbose);

/* A probe or a step has started; time has passed; a probe has ended. */
void progress_step(struct progress *progress);
void progress_tick(struct progress *progress);
void progress_probe(struct progress *progress, const struct probe_entry *entry);

/* Print the held lines. Call it before printing anything else. */
void progress_flush(struct progress *progress);

void progress_release(struct progress *progress);

#endif /* REPORT_PROGRESS_H */
