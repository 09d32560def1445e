#ifndef GUIDE_OLDER_H
#define GUIDE_OLDER_H

#include "git/bisection.h"
#include "report/guide.h"

/*
 * The older commits that "guide" offers. These return 0, or -1 after a message.
 */

/*
 * Fill the advice's `older` with those of the two months before `from`; and, if
 * `further`, its `further` and `releases` with those before that.
 */
int older_list(struct guide_report *advice, struct repo *repo,
	       const struct oid *from, bool further);

/*
 * Choose the one to try, and say why in the advice's `lead`. That is the oldest
 * of the two months, until the bisection's bad marks span as long; from then
 * on, each step doubles that span, and goes to a release if one is near.
 */
int older_choose(struct guide_report *advice, struct repo *repo,
		 const struct bisection *bisection, struct oid *choice);

#endif /* GUIDE_OLDER_H */
