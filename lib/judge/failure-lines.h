#ifndef JUDGE_FAILURE_LINES_H
#define JUDGE_FAILURE_LINES_H

#include "base/strset.h"
#include "git/commit.h"

/*
 * Pick from a test's output the lines that may tell one failure from another:
 * those that speak of an error, the lines beside them that name a test, and the
 * last one that says anything. Memory is constant. Zeroes are the start.
 */
struct failure_lines {
	struct strvec lines;
	struct strset gists;
	size_t read; /* lines that spoke of an error, the same ones included */
	char *before; /* the last line so far */
	bool takes_next;
	unsigned long planned; /* by TAP; a number means one test only among as
				  many */
};

/* Read whole lines, which are separated by newlines. */
void failure_lines_feed(struct failure_lines *picked, const char *text,
			size_t len);

/*
 * Append the picked lines to `out`, and last of all the last line of `recent`,
 * the end of the output. Lines that quote `commit`, which may be empty, are
 * left out.
 */
void failure_lines_finish(const struct failure_lines *picked,
			  const char *recent, const struct commit_info *commit,
			  struct strvec *out);

void failure_lines_release(struct failure_lines *picked);

#endif /* JUDGE_FAILURE_LINES_H */
