#ifndef DOCTOR_SHELL_PROGRAMS_H
#define DOCTOR_SHELL_PROGRAMS_H

#include "base/strvec.h"

/*
 * Which programs a shell command is sure to need. This is no parser: it reads
 * the plain commands from the start, and stops at the first thing that could
 * make a later one unnecessary or give its name another meaning.
 */

/* Append their names, in order. Builtins and keywords are left out. */
void shell_list_programs(const char *command, struct strvec *names);

#endif /* DOCTOR_SHELL_PROGRAMS_H */
