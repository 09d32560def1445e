#include "base/compat.h"
#include "base/units.h"
#include "base/text.h"
#include "report/phrases.h"
#include "report/probe-line.h"
#include "search/search-internal.h"

/* A hunted one, if any has failed. */
static const char *pick_failed_test(const struct search *search,
				    const struct strvec *failed)
{
	const struct hunted_tests *hunted =
		search_journal_hunted(&search->session->journal);

	for (size_t i = 0; i < failed->nr; i++) {
		if (strvec_contains(&hunted->names, failed->v[i]))
			return failed->v[i];
	}
	return failed->v[0];
}

static const char *describe_failure(const struct search *search,
				    const struct probe_entry *entry)
{
	const struct probe_result *result = &entry->result;
	const char *line = known_failure_own_line(&search->failure, result);

	if (result->verdict != entry->own_verdict)
		return result->reason;
	if (result->judged_by == JUDGED_BY_STATUS && result->tests.failed.nr)
		return pick_failed_test(search, &result->tests.failed);
	if (line)
		return line;
	return result->message && *result->message ? result->message :
						     result->reason;
}

const char *search_failure_message(const struct search *search, size_t commit)
{
	const struct search_journal *journal = &search->session->journal;

	for (size_t i = journal->probe_nr; i--;) {
		const struct probe_entry *entry = &journal->probe[i];
		const struct probe_result *result = &entry->result;

		if (probe_entry_counts(entry) &&
		    result->verdict != VERDICT_GOOD &&
		    search_commit_of(search, entry) == commit)
			return describe_failure(search, entry);
	}
	return "it was not probed";
}

/* A build from nothing may take much longer than any so far. */
static void add_confirmation_plan(struct strbuf *text,
				  const struct search *search)
{
	static const char *const how[] = {
		[REBUILD_CLEAN] = "in a clean checkout: a build, and ",
		[REBUILD_IN_PLACE] = "in place: a rebuild, and ",
		[REBUILD_NONE] = "without a rebuild: ",
	};
	double runs = 2 * (double)search->options.confirm;

	if (!search->options.confirm || !search->runs)
		return;
	strbuf_addf(text, "\nconfirming it %s%s ", how[search_rebuild(search)],
		    recipe_has_build(&search->session->recipe) ? "about" :
								 "at least");
	/* A script may build too, which it need not do again for a repeat. */
	add_duration(text, runs * (recipe_has_build(&search->session->recipe) ?
					   search->run_seconds /
						   (double)search->runs :
					   search->fastest_run));
	strbuf_addstr(text, " of repeats");
}

void progress_note_unconfirmed(const struct search *search)
{
	struct strbuf name = STRBUF_INIT;
	struct plan_status status;
	struct oid commit;

	plan_status(search->plan, &status);
	if (status.confirming == NO_COMMIT)
		return;
	commit = commit_range_oid(&search->range, status.confirming);
	phrase_add_commit(&name, search->repo, &commit);
	progress_flush(&search->session->progress);
	warning("the likely culprit is not confirmed: %s", name.buf);
	strbuf_release(&name);
}

/* Every search prints this note, which ends with a subject in parentheses. */
static void fit_subject(struct strbuf *text)
{
	if (text_columns(text->buf) <= LINE_WIDTH ||
	    !has_suffix(text->buf, ")"))
		return;
	text_shorten(text, LINE_WIDTH - 1);
	strbuf_addch(text, ')');
}

void progress_note_print(const struct search *search,
			 const struct plan_notice *notice)
{
	/* The commit goes between `before` and `after`. */
	static const struct {
		bool warns, shows_failure;
		const char *before, *after;
	} texts[] = {
		[NOTICE_LIKELY_CULPRIT] = { false, false,
					    "likely culprit: ", "" },
		[NOTICE_END_DISAGREES] = { false, false, "the end ",
					   " does not behave as it was marked; trying it again" },
		[NOTICE_OLDER_BUG] = { true, false, "an older bug: ",
				       " fails too, and the good commit came after it; going on among the good commit's descendants" },
		[NOTICE_STALE_BUILDS] = { true, false,
					  "builds may be stale: rebuilt,  ",
					  " gets another verdict; going on with a rebuild at each probe, so that no stale build can mislead" },
		[NOTICE_ONE_JOB] = { true, false,
				     "probes may disturb each other: run alone, ",
				     " passes; going on with one job" },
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
				       "several were skipped for the same cause as ",
				       ": " },
		[NOTICE_MEASURE_AGAIN] = { false, false, "",
					   " does not differ from its parent; the machine may be drifting, so searching again in pairs" },
	};
	const struct oid commit = commit_range_oid(&search->range,
						   notice->commit);
	struct strbuf text = STRBUF_INIT;

	progress_flush(&search->session->progress);
	strbuf_addstr(&text, texts[notice->kind].before);
	if (notice->commit != NO_COMMIT)
		phrase_add_commit(&text, search->repo, &commit);
	strbuf_addstr(&text, texts[notice->kind].after);
	if (notice->kind == NOTICE_LIKELY_CULPRIT) {
		fit_subject(&text);
		add_confirmation_plan(&text, search);
	}
	if (texts[notice->kind].shows_failure)
		strbuf_addstr(&text,
			      search_failure_message(search, notice->commit));
	if (texts[notice->kind].warns)
		warning("%s", text.buf);
	else
		note("%s", text.buf);
	strbuf_release(&text);
}

void search_announce(const struct search *search)
{
	const struct search_journal *journal = &search->session->journal;
	struct plan_status status;
	uint64_t probes;

	plan_status(search->plan, &status);
	probes = (uint64_t)fmax(1, round(status.builds_left));
	note("searching %zu %s%s%s between %s and %s, in about %" PRIu64
	     " probe%s",
	     status.left, search_noun(journal), plural(status.left),
	     status.left < journal->ends.commits ? " left" : "",
	     oid_short(journal->ends.good.v), oid_short(&journal->ends.bad),
	     probes, plural(probes));
}

char *search_name_commit(const struct search *search, size_t commit)
{
	const struct oid oid = commit_range_oid(&search->range, commit);
	struct strbuf name = STRBUF_INIT;

	if (commit != NO_COMMIT)
		phrase_add_commit(&name, search->repo, &oid);
	return strbuf_detach(&name);
}
