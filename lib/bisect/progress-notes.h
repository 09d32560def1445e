#ifndef BISECT_PROGRESS_NOTES_H
#define BISECT_PROGRESS_NOTES_H

#include "bisect/search.h"

/* Put on stderr what the plan wants the user to hear. */
void notice_tell(const struct hunt *hunt, const struct plan_notice *notice);

/* What the commit's latest failure said, or else why it failed; never NULL. */
const char *notice_failure_of(const struct hunt *hunt, size_t commit);

#endif /* BISECT_PROGRESS_NOTES_H */
