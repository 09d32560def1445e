#ifndef REPORT_RESULT_H
#define REPORT_RESULT_H

#include "report/json.h"
#include "store/search-journal.h"

/* How a search or a probe ended. Functions return 0, or -1 after a message. */

/* Print a culprit, or the candidates, on stdout. */
int result_print(struct repo *repo, const struct search_journal *journal,
		 const struct search_result *result);

/* Print a lone probe's verdict on stdout. */
int result_print_verdict(struct repo *repo,
			 const struct search_journal *journal,
			 const struct probe_entry *entry);

/* Give the way on, on stderr. */
void result_print_hints(const struct search_result *result);

/* Append a commit with its author, date, message and diffstat, made visible. */
int result_add_commit(struct strbuf *out, struct repo *repo,
		      const struct oid *commit);

/* Add a search's members to an open JSON object. */
void result_add_json(struct json *json, const struct search_journal *journal,
		     const struct search_result *result);

/* Add one probe's members to an open JSON object. */
void result_add_probe_json(struct json *json, const struct probe_entry *entry);

/*
 * The same for a lone probe, which may be NULL, with the members that scripts
 * read after a search. With `failure`, its verdict is an abort.
 */
void result_add_single_probe_json(struct json *json,
				  const struct probe_entry *entry,
				  const struct search_result *failure);

#endif /* REPORT_RESULT_H */
