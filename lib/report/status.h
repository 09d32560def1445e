#ifndef REPORT_STATUS_H
#define REPORT_STATUS_H

#include "git/repo.h"

/*
 * The output of "status" and "history". These print on stdout, and return 0, or
 * -1 after an error message. `repo` is NULL if it could not be opened; the JSON
 * then reports that error.
 */

/* Print the open search, else the last one, else that there is none. */
int status_print(struct repo *repo, bool as_json);

/* All searches, newest first. */
int history_print(struct repo *repo, bool as_json);

#endif /* REPORT_STATUS_H */
