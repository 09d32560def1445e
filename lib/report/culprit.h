#ifndef REPORT_CULPRIT_H
#define REPORT_CULPRIT_H

#include "report/commit-summary.h"
#include "report/json.h"

/* What reports say of a culprit. The text is escaped for a terminal. */

/* Append the commit as "git show --stat" has it; `fd` is for colour, or -1. */
void culprit_add_commit(struct strbuf *out, int fd,
			struct commit_summaries *summaries,
			const struct oid *culprit);

/* Append the lines "first release: ..." and "Fixes: ...". */
void culprit_add_references(struct strbuf *out,
			    struct commit_summaries *summaries,
			    const struct oid *culprit);

/* Add "first_release" and "fixes" to an open JSON object. */
void culprit_add_json(struct json *json, struct commit_summaries *summaries,
		      const struct oid *culprit);

#endif /* REPORT_CULPRIT_H */
