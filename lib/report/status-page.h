#ifndef REPORT_STATUS_PAGE_H
#define REPORT_STATUS_PAGE_H

#include "report/commit-summary.h"
#include "report/probe-rows.h"

#define SVG_NAME "range.svg"

/*
 * A search's status.md, and the range.svg beside it. Zeroes are a fresh page.
 * The members are private.
 */
struct status_page {
	bool warned;
	struct commit_summaries summaries;

	/* What is remembered of one search under one recipe, and of which. */
	char *key;
	struct rows rows;
	char *dir;
	char *picture_path; /* NULL if somebody else's file is there */
	char *picture; /* as it was last written */
	uint64_t drawn_changes;
};

/*
 * Bring the files at `ledger->recipe.status_path` up to date. `repo` is NULL
 * outside a repository. A failure is a warning, and only the first is given.
 */
void status_page_write(struct status_page *page, struct repo *repo,
		       const struct search_journal *journal);
void status_page_release(struct status_page *page);

#endif /* REPORT_STATUS_PAGE_H */
