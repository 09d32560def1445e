#ifndef CMD_FINISH_H
#define CMD_FINISH_H

#include "explain/explain.h"

/*
 * The last part of a subcommand, up to its exit code. `ret` is what the parts
 * before it gave: after -1, only the failure is reported, as JSON too.
 */

/*
 * Give the cost, and return the result in the session's journal, or the
 * failure. The caller prints that, and passes on what printing gave, 0 or -1.
 * The second gives the hints, and returns the exit code. The others do all
 * three.
 */
const struct search_result *finish_begin(struct session *session, int ret);
int finish_end(const struct search_result *result, int printed);

/* Print a bisection's result. */
int finish_search(struct session *session, int ret);

/*
 * Explain a culprit, by default that of `search`, and print the patch. If that
 * search `is_own`, of the same command, its exit code of 0 stands, unless a
 * signal comes or something is lost.
 */
int finish_with_explain(struct session *session, int ret,
			const struct explain_options *options,
			const struct search_journal *search, bool is_own);

/* Judge the current checkout, and print the verdict. */
int finish_with_probe(struct session *session, int ret);

/* Print advice on finding a good commit; see guide_run(). */
int finish_with_guide(struct session *session, int ret, bool force);

#endif /* CMD_FINISH_H */
