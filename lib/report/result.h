#ifndef REPORT_RESULT_H
#define REPORT_RESULT_H

#include "git/repo.h"
#include "report/json.h"
#include "store/search-journal.h"

/* The result of a search or probe. Printing returns 0, or -1 on error. */

/* A result's culprits, oldest first: none, one, or after --all several. */
size_t result_culprit_nr(const struct search_result *result);
const struct oid *result_culprit(const struct search_result *result,
				 size_t index);

/* Append the names of the tests that one of them breaks, if they are known. */
void result_tests(const struct search_result *result, size_t index,
		  struct strvec *names);

/* Print a culprit, or the candidates, on stdout. `report_path` may be NULL. */
int result_print(struct repo *repo, const struct search_journal *journal,
		 const struct search_result *result, const char *report_path);

/* Print a single probe's verdict on stdout. */
int result_print_verdict(struct repo *repo,
			 const struct search_journal *journal,
			 const struct probe_entry *entry);

/* Print the result's hints on stderr. */
void result_print_hints(const struct search_result *result);

/*
 * Put into the empty `out` what result_print() prints, escaped, and in colour
 * for `fd` unless that is -1. The other two append its halves: the culprit or
 * the candidates, and what else was found.
 */
void result_add_text(struct strbuf *out, int fd, struct repo *repo,
		     const struct search_journal *journal,
		     const struct search_result *result);
void result_add_commits(struct strbuf *out, int fd, struct repo *repo,
			const struct search_journal *journal,
			const struct search_result *result);
void result_add_findings(struct strbuf *out, struct repo *repo,
			 const struct search_result *result);

/* Add a search's members to an open JSON object. */
void result_add_json(struct json *json, const struct search_journal *journal,
		     const struct search_result *result);

/* Only those of them that "history" has: the outcome and the cost. */
void result_add_summary_json(struct json *json,
			     const struct search_journal *journal,
			     const struct search_result *result);

/* Add "first_release" and "fixes". */
void result_add_culprit_json(struct json *json, struct repo *repo,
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
