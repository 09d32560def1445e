#ifndef STORE_QUESTION_H
#define STORE_QUESTION_H

#include "store/record.h"

/* What an "ask" step needs to know of the search. Zeroes are empty. */
struct question {
	bool attended; /* somebody is at the terminal */
	bool may_undo;
	char *heading; /* which commit it is, and why it is shown */
	char *name; /* of the commit, for the prompt */
	char *term_good, *term_bad;
};

/*
 * A worker reads it from a file among the requests in `dir`, which need not
 * exist. These return 0, or -1 after an error message.
 */
int question_write(const struct question *question, const char *dir);
int question_read(struct question *question, const char *dir);

void question_release(struct question *question);

#endif /* STORE_QUESTION_H */
