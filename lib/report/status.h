#ifndef REPORT_STATUS_H
#define REPORT_STATUS_H

#include "git/repo.h"
#include "report/json.h"
#include "store/search-journal.h"

/* Where searches are kept. */
struct search_place {
	struct repo *repo; /* NULL outside a repository */
	char *state_dir; /* NULL, after an error message, if there is none */
};

void search_place_open(struct search_place *place);
void search_place_release(struct search_place *place);

/*
 * The output of "status" and "history". These print on stdout, and return 0, or
 * -1 after an error message. If the place could not be opened, the JSON reports
 * that error.
 */

/* Print the search with that number; with 0, the open one or else the last. */
int status_print(const struct search_place *place, size_t number, bool as_json);

/*
 * Print the report of that search; with 0, of the last one that has a report.
 */
int status_print_report(const struct search_place *place, size_t number);

/* All searches, newest first. */
int history_print(const struct search_place *place, bool as_json);

/* Read a work tree's searches, without taking a lock or changing anything. */

enum search_state {
	STATE_NONE,
	STATE_RUNNING,
	STATE_STOPPED, /* it can go on */
	STATE_RESET, /* by "git bisect reset", since our last command */
	STATE_OVER,
	STATE_UNREADABLE,
};

/* Indexed by enum search_state. */
extern const char *const search_state_names[];

struct stored_search {
	struct search_journal journal;
	enum search_state state;
	size_t number; /* from 1, the oldest first */
	bool is_past; /* its journal is in the history */
	char *path; /* of its journal */
	pid_t holder; /* of the lock, while it runs */
	char *damage; /* why it is unreadable; that has been printed */

	/* Borrowed from the journal; "abandoned" if the search was reset. */
	struct search_result result;
};

/*
 * Call `fn` on each search, newest first, until it returns false.
 * Returns 0, or -1 after an error message.
 */
typedef bool stored_search_fn(const struct stored_search *search, void *data);
int stored_search_each(const struct search_place *place, stored_search_fn *fn,
		       void *data);

/* Add the members that identify the search to an open JSON object. */
void stored_search_add_json(struct json *json,
			    const struct stored_search *search);

#endif /* REPORT_STATUS_H */
