#ifndef SEARCH_FAILURE_WORDS_H
#define SEARCH_FAILURE_WORDS_H

#include "base/strset.h"
#include "store/probe-result.h"

/*
 * The words by which a failure and a commit's subject can be about one thing.
 * They are in lower case, and without a plural's "s": "TimerTest.fires_twice"
 * has "timer", "fire" and "twice".
 */

/* Add the words of `text`, but not those that any failure might have. */
void words_add(struct strset *words, const char *text);

/* Add those of the names of the failed tests, and of the failure's lines. */
void words_add_failure(struct strset *words, const struct probe_result *result);

#endif /* SEARCH_FAILURE_WORDS_H */
