#ifndef GIT_BISECTION_H
#define GIT_BISECTION_H

#include "base/oid.h"
#include "base/verdict.h"
#include "git/repo.h"

/*
 * Git's own bisection. "git bisect" starts it, takes the closing mark and
 * resets it. The marks in between are written directly, because for each of
 * them "git bisect" would compute a midpoint, which takes seconds in a large
 * history. Functions return 0, or -1 after an error message. Zeroes are no
 * bisection.
 */
struct bisection {
	bool open;
	char *term_bad, *term_good;
	bool first_parent, no_checkout;
	bool worktree; /* we started it so as to check out in other trees */
	char *when_found; /* of --reset-when-found, with its newline; or "" */
	struct strvec paths;
	char *start; /* the branch or commit that it began on */

	/* Distinguishes it from other bisections in this work tree. */
	char *identity;

	struct oid bad; /* unset until one is marked */
	struct oid_list good, skip;

	char *log; /* as we last read or wrote it */
};

struct mark {
	struct oid commit;
	enum verdict verdict;
};

struct mark_list {
	struct mark *v;
	size_t nr, alloc;
};

void mark_list_push(struct mark_list *list, const struct oid *commit,
		    enum verdict verdict);
bool mark_list_contains(const struct mark_list *list, const struct oid *commit,
			enum verdict verdict);
void mark_list_release(struct mark_list *list);

/* Read the bisection from disk, replacing what `bisection` held. */
int bisection_read(struct repo *repo, struct bisection *bisection);
void bisection_release(struct bisection *bisection);

#define TERM_FIXED "fixed"
#define TERM_BROKEN "broken"

struct bisection_start {
	const char *identity; /* written to the log */
	bool first_parent, no_checkout;
	const struct strvec *paths; /* pathspecs from the top, or NULL */
	bool worktree; /* implies `no_checkout` */
	bool finds_fix; /* in the terms above */
};

/* Start one where none is open. `ends` begins with the bad commit. */
int bisection_start(struct repo *repo, struct bisection *bisection,
		    const struct bisection_start *start,
		    const struct mark_list *ends);

/*
 * In a worktree of ours, replace any bisection with one that has no marks, so
 * that a script can make one. This runs git only if the last one got some.
 */
int bisection_start_empty(struct repo *repo, struct bisection *bisection,
			  const struct oid *commit);

/* Whether it is open, and is the one with that identity, which may be NULL. */
bool bisection_is(const struct bisection *bisection, const char *identity);

/* Whether the commit to probe in this work tree is BISECT_HEAD, not HEAD. */
bool bisection_is_no_checkout(const struct bisection *bisection);

/*
 * An argument of "start" for a log, as a temporary string. "git bisect replay"
 * reads only words that are quoted.
 */
const char *bisection_log_word(const char *word);

/* Whether it holds that mark. */
bool bisection_has(const struct bisection *bisection, const struct mark *mark);

/*
 * Remove the marks in `drop`, then set those in `add`; each may be NULL. A
 * caller that drops the bad mark must add another. `head`, unless NULL, becomes
 * BISECT_HEAD. This fails if bisection_has_moved(), and any failure makes that
 * true until the next bisection_read().
 */
int bisection_update(struct repo *repo, struct bisection *bisection,
		     const struct mark_list *drop, const struct mark_list *add,
		     const struct oid *head);

/* The marks in BISECT_LOG, in the order in which they were made. */

/* Append those of the log as it was last read or written. */
void bisection_logged_marks(const struct bisection *bisection,
			    struct mark_list *marks);

/* Append those that somebody else has logged since. */
void bisection_new_marks(const struct repo *repo,
			 const struct bisection *bisection,
			 struct mark_list *marks);

/* Whether somebody else has marked a commit or reset since we last read it. */
bool bisection_has_moved(const struct repo *repo,
			 const struct bisection *bisection);

/*
 * Give the closing mark through "git bisect", once the culprit's parents are
 * marked good, and check that its log then names the culprit.
 */
int bisection_conclude(struct repo *repo, struct bisection *bisection,
		       const struct oid *culprit);

/* End it, if there is one. HEAD, the index and the files stay as they are. */
int bisection_end(struct repo *repo, struct bisection *bisection);

/*
 * Whether bisection_start() or bisection_end() was cut short, so that it can
 * only be ended. `owned` is whether the journal says that we started one.
 */
bool bisection_is_half_done(const struct bisection *bisection, bool owned);

/* bisection_read() of an open bisection, without the refs. */
int bisection_read_files(const struct repo *repo, struct bisection *bisection);

#endif /* GIT_BISECTION_H */
