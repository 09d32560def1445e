#ifndef REPORT_PROBE_LINE_H
#define REPORT_PROBE_LINE_H

#include "report/commit-summary.h"
#include "report/probe-rows.h"

/* The width of a line of progress: one less than a terminal of 80 columns. */
#define LINE_WIDTH 79

/*
 * Append the line for a probe and its repeats, escaped and coloured for `fd`:
 * number, id, date, subject, purpose, verdict or value, and time. A `number` of
 * 0 is left out.
 */
void probe_line_add(struct strbuf *out, int fd,
		    const struct search_journal *journal,
		    struct commit_summaries *summaries, const struct row *row,
		    size_t number);

#endif /* REPORT_PROBE_LINE_H */
