#ifndef EXPLAIN_EXPLAIN_H
#define EXPLAIN_EXPLAIN_H

#include "explain/hunks.h"
#include "report/explain.h"
#include "pool/start.h"

/*
 * Explain a culprit: find the hunks that matter, the other commits that the
 * failure needs, and the dependencies that the hunks move. Functions return 0,
 * or -1 after a message or a signal; see finish_begin().
 */
struct explain_options {
	/* As typed. What is left out is taken from the last search. */
	const char *commit;
	struct strvec good;

	enum hunk_split split;
	struct strvec upstream; /* "<name>=<clone>" */
	struct placement placement;
	struct search_options search_options;
};

/*
 * Read the newest finished bisection into the zeroed `last`, which is not
 * `started` if there is none. Call search_journal_release() whatever it
 * returns.
 */
int explain_read_last(const struct session *session,
		      struct search_journal *last);

/*
 * Start an explanation in the open session, or resume the one that it has, and
 * put the result in its journal. The recipe is not yet set up, and the
 * session's `source` may be empty.
 */
int explain_run(struct session *session, const struct explain_options *options,
		const struct search_journal *last,
		struct explanation *explanation);

#endif /* EXPLAIN_EXPLAIN_H */
