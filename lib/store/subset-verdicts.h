#ifndef STORE_SUBSET_VERDICTS_H
#define STORE_SUBSET_VERDICTS_H

#include "base/hash.h"
#include "base/strset.h"
#include "store/journal.h"

/*
 * The verdicts on the subsets that "reduce" or "explain" has tried, so that the
 * command can resume. Functions return 0, or -1 after an error message.
 */
struct subset_verdicts {
	struct journal journal;
	struct strset known; /* what earlier commands put there */
};

/* Fill a zeroed one; call subset_verdicts_release() whatever this returns. */
int subset_verdicts_open(struct subset_verdicts *verdicts,
			 const char *state_dir);
void subset_verdicts_release(struct subset_verdicts *verdicts);

/* A `fact` is a digest of a subset together with its verdict. */
int subset_verdicts_put(struct subset_verdicts *verdicts,
			const struct digest *fact);
bool subset_verdicts_has(const struct subset_verdicts *verdicts,
			 const struct digest *fact);

/* Delete the file, which is not open. */
int subset_verdicts_remove(const char *state_dir);

#endif /* STORE_SUBSET_VERDICTS_H */
