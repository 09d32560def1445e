#ifndef RESULT_RESULT_H
#define RESULT_RESULT_H

#include "search/search.h"

/* The words and hints of a search's result. */

/*
 * Put the result of the plan, which is done, into the zeroed `result`. Returns
 * 0; or -1 after a message if the rig has broken, and the failures since
 * are discarded.
 */
int result_describe(const struct search *search, struct search_result *result);

/* What --check-revert has shown, to be freed; or NULL. It adds to `result`. */
char *result_describe_revert(const struct search *search,
			     struct search_result *result);

/* Say so if a lock file changes in the range, or a script that was held still.
 */
void result_note_lock_file(struct session *session,
			   struct search_result *result);
void script_notes_add(const struct session *session,
		      struct search_result *result);

#endif /* RESULT_RESULT_H */
