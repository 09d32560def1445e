#ifndef DOCTOR_DOCTOR_H
#define DOCTOR_DOCTOR_H

#include "report/doctor.h"
#include "session/session.h"

struct doctor_options {
	bool has_recipe; /* in the session's source */
	uint64_t runs; /* 0 runs nothing, and changes nothing */
	uint64_t space; /* commits; 0 for the open range */
};

/*
 * Open the session, and fill the empty `report`. Any error becomes a failed
 * check, and the remaining checks still run where they can.
 */
void doctor_examine(struct session *session,
		    const struct doctor_options *options,
		    struct doctor_report *report);

/* Two of those checks. The session must have its recipe. */
void doctor_check_tools(const struct session *session,
			struct doctor_report *report);
void doctor_try_recipe(struct session *session, uint64_t runs,
		       struct doctor_report *report);

/*
 * List the programs that a shell command is sure to need. This is not a full
 * parser: it reads plain commands from the start, and stops at the first thing
 * that could make a later one unnecessary or change what its name means.
 * Builtins and keywords are left out.
 */
void shell_list_programs(const char *command, struct strvec *names);

#endif /* DOCTOR_DOCTOR_H */
