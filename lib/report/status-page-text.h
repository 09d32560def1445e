#ifndef REPORT_STATUS_PAGE_TEXT_H
#define REPORT_STATUS_PAGE_TEXT_H

#include "report/commit-summary.h"
#include "report/probe-rows.h"

/* The text of status.md. All that it is made from is borrowed. */
struct page_text {
	const struct search_journal *journal;
	struct rows *rows; /* up to date; each keeps its text */
	struct commit_summaries *summaries;
	const char *dir; /* where the file goes, which links start from */
	const char *picture; /* the name of one beside it, or NULL */
};

/* Append all of it. */
void page_text_add(struct strbuf *out, const struct page_text *page);

/* Its parts: the table of probes; a step's verb, command and linked log. */
void page_text_add_table(struct strbuf *out, const struct page_text *page);
void page_text_add_step(struct strbuf *out, const struct page_text *page,
			const struct step_result *step, bool in_cell);

#endif /* REPORT_STATUS_PAGE_TEXT_H */
