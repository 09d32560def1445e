#ifndef BISECT_PROGRESS_NOTES_H
#define BISECT_PROGRESS_NOTES_H

#include "bisect/search.h"

/* Put on stderr what the plan wants the user to hear. */
void progress_note_print(const struct search *search,
			 const struct plan_notice *notice);

/* What the commit's latest failure said, or else why it failed; never NULL. */
const char *search_failure_message(const struct search *search, size_t commit);

#endif /* BISECT_PROGRESS_NOTES_H */
