#ifndef SESSION_MARKS_H
#define SESSION_MARKS_H

#include "session/commit-range.h"
#include "session/session.h"

/*
 * Who owns the marks in git's bisection. A mark of ours is in the ledger before
 * it is in git, and leaves it afterwards; so one that the ledger lacks is the
 * user's. Functions return 0, or -1 after an error message.
 */

/* Fill the zeroed `ends` with the user's marks. */
void marks_read_ends(const struct session *session, struct search_ends *ends);

/* Note `ends` in the ledger, unless they are its latest already. */
int marks_record_ends(struct session *session, const struct search_ends *ends);

/* Set COMMIT_USER_SKIP where the user has said "git bisect skip". */
void marks_flag_user_skips(const struct session *session,
			   struct commit_range *range);

/*
 * Make our marks in git be `wanted`, and take back the others. `head`, unless
 * NULL, becomes BISECT_HEAD.
 */
int marks_sync(struct session *session, const struct commit_range *range,
	       const struct mark_list *wanted, const struct oid *head);

/* Set a mark as if the user had: it becomes an end, and is never taken back. */
int marks_set_end(struct session *session, const struct oid *commit,
		  enum verdict verdict);

/* Take back `drop` and all our marks, which join it; and mark `bad` instead. */
int marks_take_back(struct session *session, struct mark_list *drop,
		    const struct oid *bad);

/* Under --no-checkout, point BISECT_HEAD at the commit. */
int marks_set_head(struct session *session, const struct oid *commit);

/* Have git's bisection name the culprit. */
int marks_conclude(struct session *session, const struct oid *culprit);

#endif /* SESSION_MARKS_H */
