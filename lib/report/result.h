#ifndef REPORT_RESULT_H
#define REPORT_RESULT_H

#include "report/json.h"
#include "store/search-journal.h"

/* How a search or a probe ended. Functions return 0, or -1 after a message. */

/* Print a culprit, or the candidates, on stdout. */
int outcome_print(struct repo *repo, const struct ledger *ledger,
		  const struct search_stop *stop);

/* Print a lone probe's verdict on stdout. */
int outcome_print_verdict(struct repo *repo, const struct ledger *ledger,
			  const struct probe_entry *entry);

/* Give the way on, on stderr. */
void outcome_give_hints(const struct search_stop *stop);

/* Append a commit with its author, date, message and diffstat, made visible. */
int outcome_add_commit(struct strbuf *out, struct repo *repo,
		       const struct oid *commit);

/* Add a search's members to an open JSON object. */
void outcome_add_json(struct json *json, const struct ledger *ledger,
		      const struct search_stop *stop);

/* Add one probe's members to an open JSON object. */
void outcome_add_probe_json(struct json *json, const struct probe_entry *entry);

/*
 * The same for a lone probe, which may be NULL, with the members that scripts
 * read after a search. With `failure`, its verdict is an abort.
 */
void outcome_add_lone_json(struct json *json, const struct probe_entry *entry,
			   const struct search_stop *failure);

#endif /* REPORT_RESULT_H */
