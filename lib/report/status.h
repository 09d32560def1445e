#ifndef REPORT_STATUS_H
#define REPORT_STATUS_H

#include "report/probe-rows.h"

enum search_state {
	STATE_NONE,
	STATE_RUNNING,
	STATE_STOPPED, /* it can go on */
	STATE_RESET, /* by "git bisect reset", since our last command */
	STATE_OVER,
	STATE_UNREADABLE, /* the cause is the latest error */
};

/* Reads a work tree's searches, without taking a lock or changing anything. */
struct search_reader {
	struct repo *repo; /* NULL outside a repository */
	char *state_dir; /* NULL, after an error message, if there is none */

	/* The search that was read last. */
	struct search_journal journal;
	enum search_state state;
	size_t number; /* from 1, the oldest first */
	bool is_past; /* its journal is in the history */
	char *path; /* of its journal */
	pid_t holder; /* of the lock, while it runs */

	/* Private. */
	struct strvec past;
	size_t visited;
};

void search_reader_open(struct search_reader *reader);
void search_reader_release(struct search_reader *reader);

/* Read the next, newest first. Returns 1, 0 at the end, or -1 on an error. */
int search_reader_next(struct search_reader *reader);

/*
 * The output of "status" and "history". These print on stdout, and return 0, or
 * -1 after an error message. If the reader could not be opened, the JSON
 * reports that error.
 */

/* Print the search with that number; with 0, the open one or else the last. */
int status_print(struct search_reader *reader, size_t number, bool as_json);

/* Print the report of that search; with 0, of the last "run". */
int status_print_report(struct search_reader *reader, size_t number);

/* All searches, newest first. */
int history_print(struct search_reader *reader, bool as_json);

/*
 * Append what "status" and status.md say of a search's range, cost and running
 * probes, as pairs of a label and plain text.
 */
void status_list_facts(struct strvec *facts, struct repo *repo,
		       const struct search_journal *journal,
		       const struct rows *rows);

#endif /* REPORT_STATUS_H */
