#ifndef RUNNER_READER_H
#define RUNNER_READER_H

#include "base/secret.h"
#include "regex/pattern.h"
#include "store/test-results.h"

/*
 * Reads from a command's output what its test runners say, in linear time and
 * constant memory. No I/O is done.
 */
struct reader;

/* Any of these may be NULL. They must outlive the reader. */
struct reader_setup {
	const char *top; /* this directory is taken out of names */
	const struct secrets *secrets; /* these are masked in names */
	const struct pattern *name_pattern; /* its first group is a failure */
	const struct strvec *wanted; /* tests of which nothing is left out */
};

/* `command` may tell that a runner stops at the first failure. */
struct reader *reader_new(const struct reader_setup *setup,
			  const char *command);
void reader_free(struct reader *reader);

/* Read whole lines, without colour codes or CRs; the only NUL is at `len`. */
void reader_feed(struct reader *reader, const char *lines, size_t len);

/* Fill zeroed results, once. `failed` is false after an exit status of 0. */
void reader_finish(struct reader *reader, bool failed,
		   struct test_results *results);

#endif /* RUNNER_READER_H */
