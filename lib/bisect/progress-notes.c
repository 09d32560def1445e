#include "base/compat.h"
#include "report/phrases.h"
#include "bisect/search-internal.h"

const char *search_failure_message(const struct search *search, size_t commit)
{
	const struct search_journal *journal = &search->session->journal;

	for (size_t i = journal->probe_nr; i--;) {
		const struct probe_entry *entry = &journal->probe[i];
		const struct probe_result *result = &entry->result;

		if (probe_entry_counts(entry) &&
		    result->verdict != VERDICT_GOOD &&
		    search_commit_of(search, entry) == commit)
			return result->message && *result->message ?
				       result->message :
				       result->reason;
	}
	return "it was not probed";
}

void progress_note_print(const struct search *search,
			 const struct plan_notice *notice)
{
	/* The commit goes between `before` and `after`. */
	static const struct {
		bool warns, shows_failure;
		const char *before, *after;
	} texts[] = {
		[NOTICE_LIKELY_CULPRIT] = { false, false, "likely culprit: ",
					    "; confirming it from fresh builds" },
		[NOTICE_END_DISAGREES] = { false, false, "the end ",
					   " does not behave as it was marked; trying it again" },
		[NOTICE_OLDER_BUG] = { true, false, "an older bug: ",
				       " fails too, and the good commit came after it; going on among the good commit's descendants" },
		[NOTICE_STALE_BUILDS] = { true, false,
					  "builds may be stale: built from nothing, ",
					  " gets another verdict; starting again with every build fresh, so that no stale build can mislead" },
		[NOTICE_OLD_VERDICTS] = { false, false, "as the test is now, ",
					  " contradicts the earlier verdicts; dropping them" },
		[NOTICE_FLAKY] = { true, false,
				   "the test is flaky: its verdict on ",
				   " wavers; going on as a flaky search" },
		[NOTICE_WIDENED] = { true, false,
				     "the paths miss the culprit: ",
				     " fails and touches none of them; searching the commits between" },
		[NOTICE_OTHER_FAILURE] = { false, true, "",
					   " fails, but not as the bad end does: " },
		[NOTICE_SAME_SKIP] = { true, true,
				       "several commits were skipped for the same cause as ",
				       ": " },
		[NOTICE_MEASURE_AGAIN] = { false, false, "",
					   " does not differ from its parent; the machine may be drifting, so searching again in pairs" },
	};
	const struct oid commit = commit_range_oid(&search->range,
						   notice->commit);
	struct strbuf text = STRBUF_INIT;

	progress_flush(&search->session->progress);
	strbuf_addstr(&text, texts[notice->kind].before);
	phrase_add_commit(&text, search->repo, &commit);
	strbuf_addstr(&text, texts[notice->kind].after);
	if (texts[notice->kind].shows_failure)
		strbuf_addstr(&text,
			      search_failure_message(search, notice->commit));
	if (texts[notice->kind].warns)
		warning("%s", text.buf);
	else
		note("%s", text.buf);
	strbuf_release(&text);
}
