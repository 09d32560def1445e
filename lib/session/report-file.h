#ifndef SESSION_REPORT_FILE_H
#define SESSION_REPORT_FILE_H

#include "report/explain.h"
#include "session/session.h"

/*
 * Write report.md beside the logs, and keep a copy with the search's journal.
 * Each sets `session->report_path`, unless it has failed with a warning.
 */

/*
 * After a bisection has closed. A search that found nothing
 * removes the report of an earlier one.
 */
void report_file_write(struct session *session);

/* After the session has explained the culprit of `search`, add the cause. */
void report_file_add_cause(struct session *session,
			   const struct search_journal *search,
			   const struct explanation *explanation);

#endif /* SESSION_REPORT_FILE_H */
