#include "base/compat.h"
#include "search/search.h"
#include "base/units.h"
#include "base/text.h"
#include "report/phrases.h"
#include "report/probe-rows.h"

/* A hunted test if any has failed, and the first thing that it said. */
static const char *describe_test(const struct search *search,
				 const struct test_results *tests)
{
	struct strvec names = STRVEC_INIT, lines = STRVEC_INIT;
	const char *text;

	names_filter(&tests->failed, &search->replay.failure.hunted->names,
		     true, &names);
	strvec_push(&names, tests->failed.v[0]);
	test_results_said(tests, names.v[0], &lines);
	text = tempfmt("%s%s%s", names.v[0], lines.nr ? ": " : "",
		       lines.nr ? lines.v[0] : "");
	strvec_release(&names);
	strvec_release(&lines);
	return text;
}

const struct probe_entry *search_last_failure(const struct search *search,
					      size_t commit)
{
	const struct search_journal *journal = &search->session->journal;
	uint64_t serial = plan_last_unpassed(search->replay.plan, commit);

	return serial ? &journal->probe[serial - 1] : NULL;
}

const char *search_failure_message(const struct search *search, size_t commit)
{
	const struct probe_entry *entry = search_last_failure(search, commit);
	const struct probe_result *result = entry ? &entry->result : NULL;
	const char *line;

	if (!entry)
		return "it was not probed";
	if (result->verdict != entry->own_verdict)
		return result->reason;
	if (result->judged_by == JUDGED_BY_STATUS && result->tests.failed.nr)
		return describe_test(search, &result->tests);
	line = known_failure_own_line(&search->replay.failure, result);
	if (!line)
		line = result->message && *result->message ? result->message :
							     result->reason;
	return line;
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
	const struct replay *replay = &search->replay;
	bool builds = recipe_has_verb(&search->session->recipe, VERB_BUILD);
	double each;

	if (!replay->options.confirm || !replay->runs)
		return;
	/* A script may build too, which it need not do again for a repeat. */
	each = builds ? replay->run_seconds / (double)replay->runs :
			replay->fastest_run;
	strbuf_addf(text, "\nconfirming it %s%s %s of repeats",
		    how[search_rebuild(search)], builds ? "about" : "at least",
		    duration_text(2 * (double)replay->options.confirm * each));
}

void search_note_unconfirmed(const struct search *search)
{
	struct plan_status status;

	plan_status(search->replay.plan, &status);
	if (status.confirming == NO_COMMIT)
		return;
	progress_flush(&search->session->progress);
	warning("the likely culprit is not confirmed: %s",
		search_name_commit(search, status.confirming));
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

/* "v1.2 is good", of the nearest release with that verdict, or of the end. */
static const char *name_bound(const struct search *search, size_t commit,
			      enum verdict verdict)
{
	const struct oid oid = commit == NO_COMMIT ?
				       search_get_ends(search)->good.v[0] :
				       commit_range_oid(&search->range, commit);
	const char *name = oid_short(&oid);

	for (size_t i = search->tags.nr; i--;) {
		if (oid_equal(&search->tags.v[i].commit, &oid))
			name = search->tags.v[i].name;
	}
	return tempfmt("%s is %s", name,
		       session_term(search->session, verdict));
}

static void print_notice(const struct search *search,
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
					  "builds may be stale: rebuilt, ",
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
		[NOTICE_RELEASES_DONE] = { false, false, "",
					   "; searching the commits between" },
		[NOTICE_MERGED_ROOT] = { true, false, "",
					 " fails, but it is the root of a merged history; going on among the good commit's descendants" },
		[NOTICE_WAS_REVERTED] = { false, false, "",
					  " was reverted later; trying the revert" },
		[NOTICE_MIXING] = { false, false, "the tests change with ",
				    ", which may be all that is new; trying them apart from the code" },
		[NOTICE_CARRYING] = { false, false,
				      "going on with the tests of ",
				      " laid over the older commits" },
		[NOTICE_ONLY_CHANGES] = { false, false,
					  "whole newer files may not build or load on ",
					  "; going on with only the changes to them" },
		[NOTICE_SELECTING] = { false, false,
				       "from here on, only the hunted tests are run",
				       "" },
		[NOTICE_CANNOT_SELECT] = { false, false,
					   "run alone, the hunted tests do not fail in the same way on ",
					   ", so your command is run as it is" },
	};
	struct strbuf text = STRBUF_INIT;

	progress_flush(&search->session->progress);
	strbuf_addstr(
		&text,
		notice->kind == NOTICE_SELECTING &&
				!search->replay.failure.by_name ?
			"the tests fail as they load; from here on, none is run" :
			texts[notice->kind].before);
	if (notice->kind == NOTICE_RELEASES_DONE) {
		struct plan_status status;

		plan_status(search->replay.plan, &status);
		strbuf_addf(&text, "%s and %s",
			    name_bound(search, status.good, VERDICT_GOOD),
			    name_bound(search, status.bad, VERDICT_BAD));
	}
	strbuf_addstr(&text, search_name_commit(search, notice->commit));
	strbuf_addstr(&text, notice->kind == NOTICE_CARRYING &&
					     search->replay.options.finds_fix ?
				     " laid over the newer commits" :
				     texts[notice->kind].after);
	if (notice->kind == NOTICE_LIKELY_CULPRIT) {
		fit_subject(&text);
		add_confirmation_plan(&text, search);
	}
	if (texts[notice->kind].shows_failure) {
		size_t width = text_columns(text.buf) + LINE_WIDTH;

		strbuf_addstr(&text,
			      search_failure_message(search, notice->commit));
		text_shorten(&text, width);
	}
	if (texts[notice->kind].warns)
		warning("%s", text.buf);
	else
		note("%s", text.buf);
	strbuf_release(&text);
}

void search_print_notices(struct search *search)
{
	struct plan_notice notice;

	/* A plan that was replayed gives the latest ones again. */
	while (plan_take_notice(search->replay.plan, &notice)) {
		char *key = xstrfmt(
			"%d %s", (int)notice.kind,
			commit_range_oid(&search->range, notice.commit).hex);

		if (!strset_contains(&search->heard, key))
			print_notice(search, &notice);
		strset_add(&search->heard, key);
		free(key);
	}
}

void search_announce(const struct search *search)
{
	const struct search_journal *journal = &search->session->journal;
	struct plan_status status;
	uint64_t probes;

	plan_status(search->replay.plan, &status);
	probes = (uint64_t)fmax(1, round(status.builds_left));
	note("searching %zu %s%s%s between %s and %s, in about %" PRIu64
	     " probe%s",
	     status.left, search_noun(journal), plural(status.left),
	     status.left < journal->ends.commits ? " left" : "",
	     oid_short(journal->ends.good.v), oid_short(&journal->ends.bad),
	     probes, plural(probes));
}

const char *search_name_commit(const struct search *search, size_t commit)
{
	const struct oid oid = commit_range_oid(&search->range, commit);

	return commit == NO_COMMIT ? "" : commit_text(search->repo, &oid);
}
