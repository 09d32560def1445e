#ifndef STORE_SUBSET_VERDICTS_H
#define STORE_SUBSET_VERDICTS_H

#include "base/hash.h"
#include "base/strset.h"
#include "store/journal.h"

/*
 * What the candidates of a "reduce" or an "explain" came to, for when it is
 * stopped and typed again. Functions return 0, or -1 after an error message.
 */
struct memo {
	struct journal journal;
	struct strset known; /* what earlier commands put there */
};

/* Fill a zeroed one; call memo_release() whatever this returns. */
int memo_open(struct memo *memo, const char *state_dir);
void memo_release(struct memo *memo);

/* A fact is a digest of a question and its answer. */
int memo_put(struct memo *memo, const struct digest *fact);
bool memo_has(const struct memo *memo, const struct digest *fact);

/* Delete the file, which is not open. */
int memo_remove(const char *state_dir);

#endif /* STORE_SUBSET_VERDICTS_H */
