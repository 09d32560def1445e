#ifndef REPORT_RESULT_H
#define REPORT_RESULT_H

#include "report/commit-summary.h"
#include "report/json.h"
#include "store/search-journal.h"

/* Print the result of a search or probe. Returns are 0, or -1 on error. */

/* Print a culprit, or the candidates, on stdout. `report_path` may be NULL. */
int result_print(struct commit_summaries *summaries,
		 const struct search_journal *journal,
		 const struct search_result *result, const char *report_path);

/* Print a single probe's verdict on stdout. */
int result_print_verdict(struct repo *repo,
			 const struct search_journal *journal,
			 const struct probe_entry *entry);

/* Print the result's hints on stderr. */
void result_print_hints(const struct search_result *result);

/*
 * Append the two halves of what result_print() prints: the culprit or the
 * candidates, in colour for `fd` unless that is -1; and what else was found.
 */
void result_add_commits(struct strbuf *out, int fd,
			struct commit_summaries *summaries,
			const struct search_journal *journal,
			const struct search_result *result);
void result_add_findings(struct strbuf *out, struct commit_summaries *summaries,
			 const struct search_result *result);

/* Add a search's members to an open JSON object. */
void result_add_json(struct json *json, const struct search_journal *journal,
		     const struct search_result *result);

/* Add one probe's members to an open JSON object. */
void result_add_probe_json(struct json *json, const struct probe_entry *entry);

/*
 * Likewise for a single probe, which may be NULL, plus the members that scripts
 * read after a search. With `failure`, the verdict is "abort".
 */
void result_add_single_probe_json(struct json *json,
				  const struct probe_entry *entry,
				  const struct search_result *failure);

#endif /* REPORT_RESULT_H */
