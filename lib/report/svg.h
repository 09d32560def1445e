#ifndef REPORT_SVG_H
#define REPORT_SVG_H

#include "report/probe-rows.h"

/* How every picture of ours starts, and no other file does. */
#define SVG_START "<svg class=\"git-bisectx\""

/* Append range.svg. Its size has a bound, however many rows there are. */
void svg_add(struct strbuf *out, const struct search_journal *journal,
	     const struct rows *rows);

#endif /* REPORT_SVG_H */
