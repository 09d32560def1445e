#ifndef REPORT_STATUS_MD_H
#define REPORT_STATUS_MD_H

#include "report/commit-summary.h"
#include "report/probe-rows.h"

#define SVG_NAME "range.svg"

/*
 * The writer of status.md and the range.svg beside it. Zero-initialize it. All
 * members but the last are private.
 */
struct status_page {
	bool warned;
	uint64_t written_during; /* the number of probes at the last write */
	struct commit_summaries summaries;

	/* Cached for the search and recipe that `key` identifies. */
	char *key;
	struct rows rows;
	char *dir;
	char *svg_path; /* NULL if somebody else's file is there */
	char *svg; /* as it was last written */
	uint64_t drawn_changes;
	double drawn_time;
	bool svg_is_due; /* the caller writes the page again before long */
};

/*
 * Update the files at `journal->recipe.status_path`. `repo` is NULL outside a
 * repository. Only the first failure is reported, as a warning.
 */
void status_page_write(struct status_page *page, struct repo *repo,
		       const struct search_journal *journal);
void status_page_release(struct status_page *page);

#endif /* REPORT_STATUS_MD_H */
