#ifndef SESSION_REPORT_FILE_H
#define SESSION_REPORT_FILE_H

#include "report/bug-report.h"
#include "session/session.h"

/*
 * Write report.md beside the logs, and keep a copy with the search's journal.
 * Each sets `session->report_path`, unless it has failed with a warning.
 */

/* After a bisection has closed. Without a result, an old report is removed. */
void report_file_write(struct session *session);

/* After the session has explained the culprit of `search`, add the cause. */
void report_file_add_cause(struct session *session,
			   const struct search_journal *search,
			   const struct explanation *explanation);

/*
 * repeat-command.c: make the commands that repeat the session's search in a new
 * clone: first those that write the recipe or the script, and the kept tests,
 * and then "git bisectx run" with its ends and options. In its words, the value
 * of one of the `variables`, or the home directory, gives way to the variable.
 */
void repeat_make(struct repeat *repeat, const struct session *session,
		 const struct secrets *secrets, const struct strvec *variables);
void repeat_release(struct repeat *repeat);

#endif /* SESSION_REPORT_FILE_H */
