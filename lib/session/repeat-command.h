#ifndef SESSION_REPEAT_COMMAND_H
#define SESSION_REPEAT_COMMAND_H

#include "report/bug-report.h"
#include "session/session.h"

/*
 * Make the commands that repeat the session's search in a new clone: first
 * those that write the recipe or the script, and the kept tests, and then "git
 * bisectx run" with its ends and options. In its words, the value of one of the
 * `variables`, or the home directory, gives way to the variable.
 */
void repeat_make(struct repeat *repeat, const struct session *session,
		 const struct secrets *secrets, const struct strvec *variables);
void repeat_release(struct repeat *repeat);

#endif /* SESSION_REPEAT_COMMAND_H */
