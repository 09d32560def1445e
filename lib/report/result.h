#ifndef REPORT_RESULT_H
#define REPORT_RESULT_H

#include "report/json.h"
#include "store/search-journal.h"

/* Print the result of a search or probe. Returns are 0, or -1 on error. */

/* Print a culprit, or the candidates, on stdout. */
int result_print(struct repo *repo, const struct search_journal *journal,
		 const struct search_result *result);

/* Print a single probe's verdict on stdout. */
int result_print_verdict(struct repo *repo,
			 const struct search_journal *journal,
			 const struct probe_entry *entry);

/* Print the result's hints on stderr. */
void result_print_hints(const struct search_result *result);

/*
 * Append a commit's author, date, message and diffstat, with control characters
 * escaped.
 */
int result_add_commit(struct strbuf *out, struct repo *repo,
		      const struct oid *commit);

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
