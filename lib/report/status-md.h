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

/* The rest is private to the files that write the page. */

/* Every SVG file of ours starts with this, and no other file does. */
#define SVG_START "<svg class=\"git-bisectx\""

/* The input for the text of status.md. All of it is borrowed. */
struct page_text {
	const struct search_journal *journal;
	const struct rows *rows; /* up to date */
	struct commit_summaries *summaries;
	const char *dir; /* where the file goes, which links start from */
	const char *svg; /* the name of the SVG file beside it, or NULL */
};

/* status-md-text.c: append the whole of status.md. */
void page_text_add(struct strbuf *out, const struct page_text *page);

/* range-svg.c: append range.svg. Its size is bounded for any number of rows. */
void range_svg_add(struct strbuf *out, const struct search_journal *journal,
		   const struct rows *rows);

#endif /* REPORT_STATUS_MD_H */
