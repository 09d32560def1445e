#ifndef REPORT_REPLAY_LOG_H
#define REPORT_REPLAY_LOG_H

#include "base/secret.h"
#include "report/commit-summary.h"
#include "store/search-journal.h"

/*
 * Append a log with which "git bisect replay" comes to the search's result in
 * any clone. Git's own log will not do: it has the ends as they were typed,
 * such as HEAD.
 */
void replay_log_add(struct strbuf *out, const struct search_journal *journal,
		    struct commit_summaries *summaries,
		    const struct secrets *secrets);

#endif /* REPORT_REPLAY_LOG_H */
