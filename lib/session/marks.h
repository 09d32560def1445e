#ifndef SESSION_MARKS_H
#define SESSION_MARKS_H

#include "session/commit-range.h"
#include "session/session.h"

/*
 * The marks in git's bisection. Ours enter the journal before they reach git,
 * and leave it last, so a mark that the journal lacks is the user's.
 * Functions return 0, or -1 after an error message.
 */

/* Fill the zeroed `ends` with the user's marks. */
void marks_read_ends(const struct session *session, struct search_ends *ends);

/* Append the user's marks of that kind, oldest first. */
void marks_list_users(const struct session *session, enum verdict verdict,
		      struct oid_list *commits);

/* Read git's bisection after it has moved; it must still be the search's. */
int marks_read_again(struct session *session);

/* Record `ends` in the journal, unless they are unchanged. */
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

/* Add all our marks to `drop`, take those back, and mark `bad` as bad. */
int marks_take_back(struct session *session, struct mark_list *drop,
		    const struct oid *bad);

/* Under --no-checkout, point BISECT_HEAD at the commit. */
int marks_set_head(struct session *session, const struct oid *commit);

/* Have git's bisection name the culprit. */
int marks_conclude(struct session *session, const struct oid *culprit);

/*
 * --skip. The journal keeps each as "<id>" or "<id>..<id>", since git's
 * bisection would need a ref for every commit of a range.
 */

/* Append the skips that `words` name to `skips`, unless they are there. */
int skips_resolve(struct session *session, const struct strvec *words,
		  struct strvec *skips);

/* Whether the journal's skips name the commit: 1 or 0, or -1. */
int skips_contain(const struct session *session, const struct oid *commit);

/* Set COMMIT_USER_SKIP on the commits that the journal's skips name. */
int skips_flag(const struct session *session, struct commit_range *range);

#endif /* SESSION_MARKS_H */
