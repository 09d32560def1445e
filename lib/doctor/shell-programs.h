#ifndef DOCTOR_SHELL_PROGRAMS_H
#define DOCTOR_SHELL_PROGRAMS_H

#include "base/strvec.h"

/*
 * List the programs that a shell command is sure to need. This is not a full
 * parser: it reads plain commands from the start, and stops at the first thing
 * that could make a later one unnecessary or change what its name means.
 */

/* Append their names, in order. Builtins and keywords are left out. */
void shell_list_programs(const char *command, struct strvec *names);

#endif /* DOCTOR_SHELL_PROGRAMS_H */
