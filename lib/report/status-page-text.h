#ifndef REPORT_STATUS_PAGE_TEXT_H
#define REPORT_STATUS_PAGE_TEXT_H

#include "report/commit-summary.h"
#include "report/probe-rows.h"

/* The text of status.md. All that it is made from is borrowed. */
struct sheet {
	const struct ledger *ledger;
	struct rows *rows; /* up to date; each keeps its text */
	struct captions *captions;
	const char *dir; /* where the file goes, which links start from */
	const char *picture; /* the name of one beside it, or NULL */
};

/* Append all of it. */
void sheet_add(struct strbuf *out, const struct sheet *sheet);

/* Its parts: the table of probes; a step's verb, command and linked log. */
void sheet_add_table(struct strbuf *out, const struct sheet *sheet);
void sheet_add_step(struct strbuf *out, const struct sheet *sheet,
		    const struct step_result *step, bool in_cell);

#endif /* REPORT_STATUS_PAGE_TEXT_H */
