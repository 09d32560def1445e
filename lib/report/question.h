#ifndef REPORT_QUESTION_H
#define REPORT_QUESTION_H

#include "report/json.h"
#include "store/search-journal.h"

/*
 * Append what a probe shows to the person: its commit, and how it is altered.
 */
void question_add_subject(struct strbuf *out, struct repo *repo,
			  const struct probe_start *start);

/* The rest report the question that a search waits on. Without one, they do
 * nothing. */

/* Append the lines for stdout: the commit, its directory and its log. */
void question_add_text(struct strbuf *out, struct repo *repo,
		       const struct search_journal *journal);

/* Add `commit`, `log` and the rest to an open JSON object. */
void question_add_json(struct json *json, const struct search_journal *journal);

/* Append the hint that says how to answer. */
void question_add_hint(struct strvec *hints,
		       const struct search_journal *journal);

#endif /* REPORT_QUESTION_H */
