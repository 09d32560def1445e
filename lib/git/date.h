#ifndef GIT_DATE_H
#define GIT_DATE_H

#include "base/oid.h"
#include "git/repo.h"

/*
 * Whether `text` is a date: "2024-03-01", perhaps with a time; "3 weeks ago";
 * "yesterday"; or "last friday". Git itself takes any text for one, and so
 * would turn a mistyped revision into a date.
 */
bool date_is_valid(const char *text);

/*
 * Find the newest of `tip` and its first parents that was committed by that
 * date; a day without a time counts to its end. Returns 1, 0 if there is none,
 * or -1 after an error message.
 */
int date_find_commit(const struct repo *repo, const char *date,
		     const struct oid *tip, struct oid *commit);

#endif /* GIT_DATE_H */
