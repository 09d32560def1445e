#ifndef SESSION_REPEAT_COMMAND_H
#define SESSION_REPEAT_COMMAND_H

#include "report/bug-report.h"
#include "session/session.h"

/*
 * Make the commands that repeat the session's search in a new clone: first
 * those that write the recipe, its patches and the scripts that it names, and
 * then "git bisectx run" with its ends and options.
 */
void repeat_make(struct repeat *repeat, const struct session *session,
		 const struct secrets *secrets);
void repeat_release(struct repeat *repeat);

#endif /* SESSION_REPEAT_COMMAND_H */
