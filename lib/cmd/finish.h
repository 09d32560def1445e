#ifndef CMD_FINISH_H
#define CMD_FINISH_H

#include "explain/explain.h"

/*
 * The last part of a subcommand, up to its exit code. `ret` is what the parts
 * before it gave: after -1, only the failure is reported, as JSON too.
 */

/* Put a result, or a failure, on stdout. Returns 0, or -1 after a message. */
typedef int finish_print_fn(struct session *session,
			    const struct search_result *result, void *data);

/*
 * End with the result in the session's journal, or with the failure: give the
 * cost, have `print` show it, and give the hints. The others all end here.
 */
int finish_command(struct session *session, int ret, finish_print_fn *print,
		   void *data);

/* Print a bisection's result. */
int finish_search(struct session *session, int ret);

/* Explain a culprit, and print the patch. */
int finish_with_explain(struct session *session, int ret,
			const struct explain_options *options);

/*
 * Print the result of `search`, which found a culprit, and explain that. Only a
 * signal changes the search's exit code.
 */
int finish_search_with_explain(struct session *session,
			       const struct search_journal *search,
			       const struct explain_options *options);

/* Judge the current checkout, and print the verdict. */
int finish_with_probe(struct session *session, int ret);

/* Print advice on finding a good commit; see guide_run(). */
int finish_with_guide(struct session *session, int ret, bool force);

#endif /* CMD_FINISH_H */
