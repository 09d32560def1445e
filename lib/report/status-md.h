#ifndef REPORT_STATUS_MD_H
#define REPORT_STATUS_MD_H

#include "report/probe-rows.h"

#define SVG_NAME "range.svg"

/* Every SVG file of ours has this, and no other file does. */
#define SVG_START "<svg class=\"git-bisectx\""

/*
 * The writer of status.md and the range.svg beside it. Zero-initialize it, and
 * release it before it is given another journal.
 */
struct status_page {
	bool svg_is_due; /* the caller writes the page again before long */

	/* Private. */
	bool warned;
	uint64_t written_during; /* the number of probes at the last write */
	uint64_t revisions; /* of the journal, then */
	double drawn_time;
	struct rows rows;
};

/*
 * Update the files at `journal->recipe.status_path`. `repo` is NULL outside a
 * repository. Only the first failure is reported, as a warning.
 */
void status_page_write(struct status_page *page, struct repo *repo,
		       const struct search_journal *journal);
void status_page_release(struct status_page *page);

/* range-svg.c: append range.svg. Its size is bounded for any number of rows. */
void range_svg_add(struct strbuf *out, const struct search_journal *journal,
		   const struct rows *rows);

#endif /* REPORT_STATUS_MD_H */
