#ifndef REPORT_STATUS_MD_INTERNAL_H
#define REPORT_STATUS_MD_INTERNAL_H

#include "report/commit-summary.h"
#include "report/probe-rows.h"

/* Every SVG file of ours starts with this, and no other file does. */
#define SVG_START "<svg class=\"git-bisectx\""

/* The input for the text of status.md. All of it is borrowed. */
struct page_text {
	const struct search_journal *journal;
	struct rows *rows; /* up to date; each caches its text */
	struct commit_summaries *summaries;
	const char *dir; /* where the file goes, which links start from */
	const char *svg; /* the name of the SVG file beside it, or NULL */
};

/* status-md-text.c: append the whole of status.md. */
void page_text_add(struct strbuf *out, const struct page_text *page);

/* range-svg.c: append range.svg. Its size is bounded for any number of rows. */
void range_svg_add(struct strbuf *out, const struct search_journal *journal,
		   const struct rows *rows);

#endif /* REPORT_STATUS_MD_INTERNAL_H */
