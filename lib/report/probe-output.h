#ifndef REPORT_PROBE_OUTPUT_H
#define REPORT_PROBE_OUTPUT_H

#include "store/probe-result.h"

/* What may follow a probe's line on stderr, each line after this indent. */
#define INDENT "     "

/* Print how its steps ended: "build ok 1.2s, test exit 1 35ms". */
void probe_output_print_steps(const struct probe_result *result);

/*
 * Quote the end of a failure's output, and print its reason and its log. An
 * abort's reason is left to the error that follows.
 */
void probe_output_print(const struct search_journal *journal,
			const struct probe_result *result);

/* Print only the line that says what failed. */
void probe_output_print_line(const struct search_journal *journal,
			     const struct probe_result *result);

/* The test that stands for a failure, a hunted one if it can; or NULL. */
const char *probe_output_failed_test(const struct search_journal *journal,
				     const struct probe_result *result);

/*
 * Append to the empty `out` the earlier lines that say what failed, the first
 * with those around it, and then the end of the output.
 */
void probe_output_add_failure(struct strbuf *out,
			      const struct search_journal *journal,
			      const struct probe_result *failure);

#endif /* REPORT_PROBE_OUTPUT_H */
