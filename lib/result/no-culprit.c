/* Describe a result that has no culprit, and the way on. */

#include "base/compat.h"
#include "base/text.h"
#include "git/bisection.h"
#include "git/commit.h"
#include "judge/file-kind.h"
#include "pool/pool.h"
#include "report/phrases.h"
#include "result/result-internal.h"
#include "session/marks.h"
#include "session/recipe-setup.h"

static void add_mark_command(struct strbuf *out, const struct session *session,
			     enum verdict verdict, const struct oid *commit)
{
	strbuf_addstr(out, "git bisect ");
	text_add_shell_word(out, session_term(session, verdict));
	strbuf_addf(out, " %.*s && ", OID_SHORT, commit->hex);
}

/* `undo` has the commands that take the mark back, each followed by "&&". */
static int blame_mark(const struct search *search, const struct mark *wrong,
		      struct strbuf *undo, struct search_result *result)
{
	const struct session *session = search->session;

	result->outcome = OUTCOME_UNCONFIRMED;
	result->reason = xstrfmt(
		"no culprit: %s was marked %s, but the recipe finds it %s",
		commit_text(search->repo, &wrong->commit),
		session_term(session, wrong->verdict),
		session_term(session, verdict_opposite(wrong->verdict)));
	setup_add_program(undo, session);
	strbuf_addf(undo, " run %s", search->option_words);
	setup_add_recipe_words(undo, session);
	strvec_pushf(
		&result->hints,
		"if the mark was a slip, this takes it back and goes on:\n  %s",
		undo->buf);
	strvec_push(
		&result->hints,
		"if it was right, check the recipe on that commit with 'git bisectx probe'");
	strbuf_release(undo);
	return 1;
}

/* Git keeps one bad mark, so the one before takes the wrong one's place. */
static int find_wrong_bad(const struct search *search,
			  struct search_result *result)
{
	const struct mark wrong = { search_get_ends(search)->bad, VERDICT_BAD };
	struct oid_list bad = OID_LIST_INIT;
	struct strbuf undo = STRBUF_INIT;
	int found = 0;

	marks_list_users(search->session, VERDICT_BAD, &bad);
	while (!found && bad.nr--) {
		if (!oid_equal(&bad.v[bad.nr], &wrong.commit))
			found = commit_is_ancestor(search->repo, &wrong.commit,
						   &bad.v[bad.nr]);
	}
	if (found > 0) {
		add_mark_command(&undo, search->session, VERDICT_BAD,
				 &bad.v[bad.nr]);
		add_mark_command(&undo, search->session, VERDICT_GOOD,
				 &wrong.commit);
		blame_mark(search, &wrong, &undo, result);
	}
	oid_list_release(&bad);
	return found;
}

static int describe_wrong_good(const struct search *search,
			       const struct oid *commit,
			       struct search_result *result)
{
	const struct session *session = search->session;
	const struct mark wrong = { *commit, VERDICT_GOOD };
	int is_older = commit_is_ancestor(search->repo, commit,
					  &session->bisection.bad);
	struct strbuf undo = STRBUF_INIT;
	char *ref;

	if (is_older < 0)
		return -1;
	ref = xstrfmt("refs/bisect/%s-%s", session->bisection.term_good,
		      commit->hex);
	strbuf_addstr(&undo, "git update-ref -d ");
	text_add_shell_word(&undo, ref);
	strbuf_addstr(&undo, " && ");
	free(ref);
	if (is_older)
		add_mark_command(&undo, session, VERDICT_BAD, commit);
	return blame_mark(search, &wrong, &undo, result);
}

/*
 * The first good and the first bad mark of the user's own bisection are its
 * ends. If a later one is wrong, it may be a slip: say how to undo it.
 */
static bool describe_wrong_mark(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct plan_result *answer = desc->answer;
	const struct oid mark = commit_range_oid(&search->range,
						 answer->stopped_at);

	if (search->side || !search->session->bisection.open ||
	    search->session->journal.start.owned)
		return false;
	if (answer->outcome == PLAN_FAILS_NOWHERE)
		return find_wrong_bad(search, desc->result) > 0;
	return search->range.graph.flags[answer->stopped_at] &
		       COMMIT_LATER_MARK &&
	       describe_wrong_good(search, &mark, desc->result) > 0;
}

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
		   name_of(desc, desc->answer->stopped_at),
		   is_bad ? desc->good : desc->bad,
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
		   desc->good, name_of(desc, desc->answer->stopped_at),
		   failure_of(desc, desc->answer->stopped_at));
	add_hint(
		desc, "%s",
		desc->search->repo ?
			"check the recipe on that commit with 'git bisectx probe', or start from an older one" :
			"check the recipe on that version, or start the list with an older one");
	add_hint(desc, "if the test also fails by chance, say --flaky");
	if (desc->search->session->journal.start.worktree)
		add_hint(desc, "%s",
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
		add_hint(
			desc,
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
		   desc->bad, name_of(desc, desc->answer->stopped_at));
	add_hint(
		desc, "%s",
		desc->search->repo ?
			"check with 'git bisectx probe' that the recipe shows the bug on that commit" :
			"check that the recipe shows the bug on that version; it gets it as $BISECTX_VERSION, or as {} in a command");
	add_hint(desc, "if the bug shows only now and then, say --flaky");
	if (desc->search->session->journal.start.worktree)
		add_hint(desc, "%s",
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
		name_of(desc, desc->answer->stopped_at), desc->bad, desc->good);
	strvec_take(&result->hints,
		    next_command_further_back(desc->search, &base));
	strvec_take(&result->hints, next_command_for_fix(desc->search, &base));
}

void describe_contradiction(const struct description *desc)
{
	no_culprit(desc, OUTCOME_UNCONFIRMED,
		   "the verdicts contradict each other%s%s",
		   desc->answer->stopped_at != NO_COMMIT ? ", at " : "",
		   name_of(desc, desc->answer->stopped_at));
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
			"a change under 2%% may be dismissed; 'git bisectx walk' shows a slow creep");
	} else if (!count_failures(journal, NULL)) {
		no_culprit(desc, OUTCOME_NO_TRANSITION,
			   "the recipe fails nowhere, in %" PRIu64 " runs",
			   journal->runs);
		add_hint(
			desc, "%s",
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
		desc, "%s",
		hint_words(
			desc,
			"allow more with --max-runs, or ask for less with --confidence",
			"allow more with --max-runs, ask for less with --confidence, or make the bug show more often with 'hammer'"));
}

void describe_repeats_fail(const struct description *desc)
{
	no_culprit(desc, OUTCOME_UNCONFIRMED,
		   "the test passes on %s only once, and its repeats fail: %s",
		   name_of(desc, desc->answer->stopped_at),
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

void describe_no_reference(const struct description *desc)
{
	no_culprit(
		desc, OUTCOME_UNCONFIRMED,
		"the %s end is skipped, so there is no output to compare with: %s",
		desc->good, failure_of(desc, desc->answer->stopped_at));
	add_hint(desc, "give a good end on which the command runs");
}

bool describe_no_fix(const struct description *desc)
{
	const struct plan_result *answer = desc->answer;
	const char *end = name_of(desc, answer->stopped_at);

	if (!desc->search->replay.options.finds_fix)
		return false;
	if (answer->outcome == PLAN_NEW_TEST) {
		desc->result->outcome = OUTCOME_NARROWED;
		desc->result->reason = xstrdup(
			"the test stops failing with this commit, which changes the tests and cannot run the older ones; the fix may be this one or a newer one");
	} else if (answer->outcome == PLAN_FAILS_NOWHERE) {
		no_culprit(
			desc, OUTCOME_NO_TRANSITION,
			answer->layer_nr ?
				"only the tests have changed; the older ones still fail on %s" :
				"nothing is fixed, as the recipe still fails on %s",
			end);
	} else if (answer->outcome == PLAN_FAILS_EVERYWHERE) {
		no_culprit(desc, OUTCOME_NO_TRANSITION,
			   "nothing is broken, as the recipe passes on %s too",
			   end);
		add_hint(
			desc,
			"if the bug is in the newer commit, swap --good and --bad;\nif the older one lacks the test, bring that along with --keep=<path>");
	} else {
		return false;
	}
	return true;
}
