/* Describe a result that has no culprit, and the way on. */

#include "base/compat.h"
#include "judge/file-kind.h"
#include "base/text.h"
#include "result/result-internal.h"
#include "pool/abort-hints.h"

PRINTF_LIKE(3, 4)
static void no_culprit(const struct description *desc, enum outcome outcome,
		       const char *fmt, ...)
{
	struct strbuf reason = STRBUF_INIT;
	va_list ap;

	strbuf_addstr(&reason, "no culprit: ");
	va_start(ap, fmt);
	strbuf_vaddf(&reason, fmt, ap);
	va_end(ap);
	desc->result->outcome = outcome;
	desc->result->reason = strbuf_detach(&reason);
}

/* Whether the end that proved to be `verdict` is a mark made along the way. */
static bool blames_later_mark(const struct description *desc,
			      enum verdict verdict)
{
	const struct search *search = desc->search;
	const struct search_journal *journal = &search->session->journal;
	const struct oid end = commit_range_oid(&search->range,
						desc->answer->stopped_at);
	bool is_bad = verdict == VERDICT_BAD;

	if (describe_wrong_mark(desc))
		return true;
	if (search->side ||
	    (is_bad ? !oid_list_contains(&journal->ends.good, &end) ||
			      oid_list_contains(&journal->original.good, &end) :
		      oid_equal(&journal->original.bad, &end)))
		return false;
	no_culprit(desc, OUTCOME_UNCONFIRMED,
		   "%s was marked %s, but the recipe finds it %s",
		   desc->stopped_at, is_bad ? desc->good : desc->bad,
		   is_bad ? desc->bad : desc->good);
	strvec_take(&desc->result->hints,
		    next_command_for_wrong_mark(search, &end, verdict));
	return true;
}

void describe_fails_everywhere(const struct description *desc)
{
	if (blames_later_mark(desc, VERDICT_BAD))
		return;

	no_culprit(desc, OUTCOME_NO_TRANSITION,
		   "the recipe fails everywhere, on the %s end %s too: %s",
		   desc->good, desc->stopped_at,
		   failure_of(desc, desc->answer->stopped_at));
	add_hint(
		desc,
		desc->search->repo ?
			"check the recipe on that commit with 'git bisectx probe', or start from an older one" :
			"check the recipe on that version, or start the list with an older one");
	add_hint(desc, "if the test also fails by chance, say --flaky");
	if (desc->search->session->journal.start.worktree)
		add_hint(desc,
			 hint_for_worktrees(&desc->search->session->recipe));
}

static size_t count_failures(const struct search_journal *journal,
			     const struct oid *commit)
{
	size_t nr = 0;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		nr += search_journal_is_evidence(journal, entry) &&
		      entry->result.verdict == VERDICT_BAD &&
		      (!commit || oid_equal(&entry->start.commit, commit));
	}
	return nr;
}

/* If only its first run failed, a probe may have changed what the bug needs. */
static bool describe_failed_once(const struct description *desc)
{
	const struct session *session = desc->search->session;
	const struct search_journal *journal = &session->journal;
	struct strvec changed = STRVEC_INIT, settings = STRVEC_INIT;

	if (!journal->probe_nr ||
	    !count_failures(journal, &journal->ends.bad) ||
	    (desc->answer->outcome == PLAN_NO_CHANGE &&
	     count_failures(journal, NULL) > 1))
		return false;
	no_culprit(
		desc, OUTCOME_NO_TRANSITION,
		"the %s end %s failed at first, and has passed on every run since",
		desc->bad, name_of(desc, BAD_END));
	tree_list_changed(&session->tree, (time_t)journal->start.time,
			  &changed);
	/* Settings are likelier causes than what a compiler has written. */
	for (size_t i = 0; i < changed.nr; i++) {
		if (file_kind_of(changed.v[i]) >= FILE_BUILD)
			strvec_push(&settings, changed.v[i]);
	}
	names_add(&settings, &changed);
	if (settings.nr)
		strvec_pushf(
			&desc->result->hints,
			"probes have changed these untracked files of yours: %s\n"
			"if the bug needs one as it was, have each build start from a copy of it",
			text_list(&settings, "", 8));
	add_hint(
		desc,
		"if the first build was stale, the bug may be gone; if it shows only now and then, say --flaky");
	strvec_release(&changed);
	strvec_release(&settings);
	return true;
}

void describe_fails_nowhere(const struct description *desc)
{
	if (blames_later_mark(desc, VERDICT_GOOD) || describe_failed_once(desc))
		return;

	no_culprit(desc, OUTCOME_NO_TRANSITION,
		   "the recipe fails nowhere, and passes on the %s end %s too",
		   desc->bad, desc->stopped_at);
	add_hint(
		desc,
		desc->search->repo ?
			"check with 'git bisectx probe' that the recipe shows the bug on that commit" :
			"check that the recipe shows the bug on that version; it gets it as $BISECTX_VERSION, or as {} in a command");
	add_hint(desc, "if the bug shows only now and then, say --flaky");
	if (desc->search->session->journal.start.worktree)
		add_hint(desc,
			 hint_for_worktrees(&desc->search->session->recipe));
}

void describe_bad_merge_base(const struct description *desc)
{
	const struct oid base = commit_range_oid(&desc->search->range,
						 desc->answer->stopped_at);
	struct search_result *result = desc->result;

	no_culprit(
		desc, OUTCOME_NO_TRANSITION,
		"the merge base %s is %s already, so the bug was fixed on the %s branch",
		desc->stopped_at, desc->bad, desc->good);
	strvec_take(&result->hints, next_command_for_fix(desc->search, &base));
}

void describe_contradiction(const struct description *desc)
{
	no_culprit(desc, OUTCOME_UNCONFIRMED,
		   "the verdicts contradict each other%s%s",
		   *desc->stopped_at ? ", at " : "", desc->stopped_at);
	add_hint(
		desc,
		"if the test is flaky, --flaky weighs its runs; 'git bisectx doctor --runs=20' measures how flaky");
}

void describe_no_change(const struct description *desc)
{
	const struct search_journal *journal = &desc->search->session->journal;

	if (!desc->search->replay.options.measure && describe_failed_once(desc))
		return;
	if (desc->search->replay.options.measure) {
		no_culprit(desc, OUTCOME_NO_TRANSITION,
			   "measured side by side, the %ss do not differ",
			   desc->noun);
		add_hint(
			desc,
			"a change under 2% may be dismissed; 'git bisectx walk' shows a slow creep");
	} else if (!count_failures(journal, NULL)) {
		no_culprit(desc, OUTCOME_NO_TRANSITION,
			   "the recipe fails nowhere, in %" PRIu64 " runs",
			   journal->runs);
		add_hint(
			desc,
			hint_words(
				desc,
				"check that it shows the bug at the bad end; for a rarer failure, make the command loop",
				"check that it shows the bug at the bad end; 'hammer' hunts a rarer failure"));
	} else {
		no_culprit(
			desc, OUTCOME_NO_TRANSITION,
			"the test fails as often on the %s end as on the %s one",
			desc->good, desc->bad);
		add_hint(
			desc,
			"the flakiness may be older than the range; start further back");
	}
}

void describe_max_runs(const struct description *desc)
{
	no_culprit(desc, OUTCOME_UNCONFIRMED,
		   "the runs are used up, and no %s is certain enough",
		   desc->noun);
	add_hint(
		desc,
		hint_words(
			desc,
			"allow more with --max-runs, or ask for less with --confidence",
			"allow more with --max-runs, ask for less with --confidence, or make the bug show more often with 'hammer'"));
}

void describe_repeats_fail(const struct description *desc)
{
	no_culprit(desc, OUTCOME_UNCONFIRMED,
		   "the test passes on %s only once, and its repeats fail: %s",
		   desc->stopped_at,
		   failure_of(desc, desc->answer->stopped_at));
	add_hint(
		desc,
		"have the test remove what it leaves behind, or search with --no-confirm");
}

void describe_needs_users_tree(const struct description *desc)
{
	no_culprit(
		desc, OUTCOME_UNCONFIRMED,
		"in a clean checkout, the %s end does not fail as it does in your tree",
		desc->bad);
	add_hint(
		desc,
		"the recipe may need your untracked files; without --rebuild=clean, it runs only in your tree");
}
