/* The ways in which a search ends, with their words and the way on. */
#include "base/compat.h"
#include "base/text.h"
#include "judge/file-kind.h"
#include "result/result-internal.h"

/* How many runs have that verdict, on `commit` unless it is NULL. */
static size_t count_runs(const struct description *desc, enum verdict verdict,
			 const struct oid *commit)
{
	const struct search_journal *journal = desc->journal;
	size_t nr = 0;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		nr += search_journal_is_evidence(journal, entry) &&
		      entry->result.verdict == verdict &&
		      (!commit || oid_equal(&entry->start.commit, commit));
	}
	return nr;
}

static bool seeks_fix(const struct description *desc)
{
	return desc->search->replay.options.finds_fix;
}

static bool only_tests_differ(const struct description *desc)
{
	return seeks_fix(desc) && desc->answer->layer_nr;
}

static bool measures(const struct description *desc)
{
	return desc->search->replay.options.measure;
}

static bool is_reversed(const struct description *desc)
{
	const struct search_ends *ends = &desc->journal->ends;

	return !desc->search->repo &&
	       was_last_seen(desc, ends->good.v, VERDICT_BAD) &&
	       was_last_seen(desc, &ends->bad, VERDICT_GOOD);
}

static bool has_one_candidate(const struct description *desc)
{
	return desc->answer->candidate_nr == 1;
}

static bool never_failed(const struct description *desc)
{
	return !count_runs(desc, VERDICT_BAD, NULL);
}

static bool failed_at_first(const struct description *desc)
{
	return count_runs(desc, VERDICT_BAD, &desc->journal->ends.bad) &&
	       (desc->answer->outcome != PLAN_NO_CHANGE ||
		count_runs(desc, VERDICT_BAD, NULL) == 1);
}

static void blame_worktrees(const struct description *desc)
{
	if (desc->journal->start.worktree)
		add_hint(desc, HINT_FOR_WORKTREES);
}

/* If only its first run failed, a probe may have changed what the bug needs. */
static void name_changed_files(const struct description *desc)
{
	struct strvec changed = STRVEC_INIT, settings = STRVEC_INIT;

	tree_list_changed(&desc->search->session->tree,
			  (time_t)desc->journal->start.time, &changed);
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
	strvec_release(&changed);
	strvec_release(&settings);
}

static void describe_stretch(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct plan_result *answer = desc->answer;
	const struct search_result *result = desc->result;
	const struct probe_entry *entry = search_last_failure(search,
							      answer->broke);
	bool is_laid = entry && (oid_is_set(&entry->start.tests_of) ||
				 search->session->recipe.keep.nr);
	bool builds = is_laid || (entry && !entry->result.build_failed);
	bool was_tried = desc->journal->repair_nr ||
			 desc->journal->options.auto_fixup;

	add_detail(desc, "%s %s%s: %s", name_of(desc, answer->broke),
		   builds ? "is the first that is skipped" : "broke the build",
		   is_laid ? ", with newer tests laid over it" : "",
		   failure_of(desc, answer->broke));
	if (answer->repaired == NO_COMMIT)
		return;
	add_detail(desc, "%s %s", name_of(desc, answer->repaired),
		   builds ? "is the first after it that is not" :
			    "repaired it");
	/* No cherry-pick makes up for a download that is missing. */
	if (!search->repo || !entry || oid_is_set(&entry->start.tests_of) ||
	    entry->result.tests.failed.nr ||
	    !probe_result_status(&entry->result) ||
	    !(entry->result.builds || entry->result.runs))
		return;
	if (!was_tried && search->session->recipe.is_command)
		add_hint(
			desc,
			"--auto-fixup may open the stretch, by cherry-picking %s",
			oid_short(&result->repaired));
	if (!search->session->recipe.is_command)
		add_hint(
			desc,
			"this line at the top of the recipe may open the stretch:\n"
			"  fixup --in-range=%s..%s --on-conflict=skip --cherry-pick=%s",
			oid_short(&result->broke), oid_short(&result->repaired),
			oid_short(&result->repaired));
	if (!was_tried)
		hint_search_of_candidates(desc, "--auto-fixup");
}

static void describe_skips(const struct description *desc)
{
	const struct plan_result *answer = desc->answer;
	size_t newest = answer->candidate[answer->candidate_nr - 1];

	if (answer->broke != NO_COMMIT)
		describe_stretch(desc);
	if (graph_parent_nr(&desc->search->range.graph, newest) > 1)
		add_hint(
			desc,
			"the newest is a merge; --first-parent judges it without the branch that it merged");
	if (never_failed(desc) && !count_runs(desc, VERDICT_GOOD, NULL))
		blame_worktrees(desc);
}

static void describe_both_failures(const struct description *desc)
{
	size_t other = desc->answer->first_other,
	       same = desc->answer->first_same;

	add_detail(desc, "the test first fails at %s: %s", name_of(desc, other),
		   failure_of(desc, other));
	add_detail(desc, "it first fails as the %s end does at %s: %s",
		   desc->bad, name_of(desc, same), failure_of(desc, same));
	hint_search_of_candidates(desc, "--any-failure");
}

static void describe_new_test(const struct description *desc)
{
	size_t oldest = desc->answer->stopped_at;

	if (oldest == NO_COMMIT)
		add_detail(desc, "its parent cannot be judged by that version");
	else
		add_detail(
			desc,
			"with its tests, no commit passes, and %s fails too: %s",
			name_of(desc, oldest), failure_of(desc, oldest));
}

#define OF(outcome) (1U << PLAN_##outcome)

/* The first that fits is taken. See list_words() for the words in braces. */
static const struct ending {
	unsigned of; /* these outcomes of the plan */
	bool (*fits)(const struct description *desc); /* NULL for always */
	enum outcome outcome;
	const char *reason, *hint;
	void (*add_more)(const struct description *desc);
} endings[] = {
	{ OF(FOUND), NULL, OUTCOME_FOUND, NULL, NULL, describe_found },
	{ OF(SKIPS), has_one_candidate, OUTCOME_NARROWED,
	  "the first {bad} {noun} {which}; it, or one just before it, cannot be tested",
	  NULL, describe_skips },
	{ OF(SKIPS), NULL, OUTCOME_NARROWED,
	  "the first {bad} {noun} {which}; skipped {noun}s hide which", NULL,
	  describe_skips },
	{ OF(OTHER_FAILURE), NULL, OUTCOME_NARROWED,
	  "the first {bad} {noun} {which}; another failure hides which",
	  "if they are one bug, --any-failure takes them as one;\nif not, --fail-pattern=<pattern> on the test tells them apart",
	  describe_both_failures },
	{ OF(NEW_TEST), seeks_fix, OUTCOME_NARROWED,
	  "the test stops failing with this commit, which changes the tests and cannot run the older ones; the fix may be this one or a newer one" },
	{ OF(NEW_TEST), NULL, OUTCOME_NARROWED,
	  "the test fails from its first day: this is the first commit that has this version of it, so the first {bad} commit is this one or an older one",
	  "to look further back, write a test that the older commits can run, and give its file to --keep",
	  describe_new_test },
	{ OF(ROOT_OR_MERGE), NULL, OUTCOME_NARROWED,
	  "the first {bad} {noun} {which}; the second merges in a history whose root, the first, fails already",
	  "--first-parent judges the merge without the history that it merged" },
	{ OF(REPAIR_OR_STRETCH), NULL, OUTCOME_NARROWED,
	  "the first {bad} {noun} {which}; where it first fails, it builds only with the last cherry-picked",
	  "to tell them apart, have --build, or a recipe's 'fixup', apply a patch that only repairs the build" },

	{ OF(FAILS_EVERYWHERE) | OF(FAILS_NOWHERE), is_reversed,
	  OUTCOME_NO_TRANSITION,
	  "the list seems to be newest first, since its first version, {first}, is bad and its last, {last}, is good",
	  "reverse it, as with 'tac' or 'sort -V';\nif it is oldest first, the bug was fixed, and 'test --bad-when=pass <command>' finds where" },
	{ OF(FAILS_EVERYWHERE), seeks_fix, OUTCOME_NO_TRANSITION,
	  "nothing is broken, as the recipe passes on {at} too",
	  "if the bug is in the newer commit, swap --good and --bad;\nif the older one lacks the test, bring that along with --keep=<path>" },
	{ OF(FAILS_EVERYWHERE), is_later_mark, OUTCOME_UNCONFIRMED,
	  "{at} was marked {good}, but the recipe finds it {bad}", NULL,
	  hint_search_without_mark },
	{ OF(FAILS_EVERYWHERE), NULL, OUTCOME_NO_TRANSITION,
	  "the recipe fails everywhere, on the {good} end {at} too: {failure}",
	  "check the recipe on that {noun}{how}, or start from an older one;\nif the test also fails by chance, say --flaky",
	  blame_worktrees },
	{ OF(FAILS_NOWHERE), only_tests_differ, OUTCOME_NO_TRANSITION,
	  "only the tests have changed; the older ones still fail on {at}" },
	{ OF(FAILS_NOWHERE), seeks_fix, OUTCOME_NO_TRANSITION,
	  "nothing is fixed, as the recipe still fails on {at}" },
	{ OF(FAILS_NOWHERE), is_later_mark, OUTCOME_UNCONFIRMED,
	  "{at} was marked {bad}, but the recipe finds it {good}", NULL,
	  hint_search_without_mark },
	{ OF(NO_CHANGE), measures, OUTCOME_NO_TRANSITION,
	  "measured side by side, the {noun}s do not differ",
	  "a change under 2% may be dismissed; 'git bisectx walk' shows a slow creep" },
	{ OF(FAILS_NOWHERE) | OF(NO_CHANGE), failed_at_first,
	  OUTCOME_NO_TRANSITION,
	  "the {bad} end {end} failed at first, and has passed on every run since",
	  "if the first build was stale, the bug may be gone; if it shows only now and then, say --flaky",
	  name_changed_files },
	{ OF(FAILS_NOWHERE), NULL, OUTCOME_NO_TRANSITION,
	  "the recipe fails nowhere, and passes on the {bad} end {at} too",
	  "check the recipe on that {noun}{how};\nif the bug shows only now and then, say --flaky",
	  blame_worktrees },
	{ OF(NO_CHANGE), never_failed, OUTCOME_NO_TRANSITION,
	  "the recipe fails nowhere, in {runs}",
	  "check that it shows the bug at the bad end; a loop, or a recipe's 'hammer', hunts a rarer failure" },
	{ OF(NO_CHANGE), NULL, OUTCOME_NO_TRANSITION,
	  "the test fails as often on the {good} end as on the {bad} one",
	  "the flakiness may be older than the range; start further back" },
	{ OF(BAD_MERGE_BASE), NULL, OUTCOME_NO_TRANSITION,
	  "the merge base {at} is {bad} already, so the bug was fixed on the {good} branch",
	  NULL, hint_searches_from_base },
	{ OF(CONTRADICTION), NULL, OUTCOME_UNCONFIRMED,
	  "the verdicts contradict each other{, at }{at}",
	  "if the test is flaky, --flaky weighs its runs; 'git bisectx doctor --runs=20' measures how flaky" },
	{ OF(NO_REFERENCE), NULL, OUTCOME_UNCONFIRMED,
	  "the {good} end is skipped, so there is no output to compare with: {failure}",
	  "give a good end on which the command runs" },
	{ OF(MAX_RUNS), NULL, OUTCOME_UNCONFIRMED,
	  "the runs are used up, and no {noun} is certain enough",
	  "allow more with --max-runs, ask for less with --confidence, or make the bug show more often with a recipe's 'hammer'" },
	{ OF(REPEATS_FAIL), NULL, OUTCOME_UNCONFIRMED,
	  "the test passes on {at} only once, and its repeats fail: {failure}",
	  "have the test remove what it leaves behind, or search with --no-confirm" },
	{ OF(NEEDS_USERS_TREE), NULL, OUTCOME_UNCONFIRMED,
	  "in a clean checkout, the {bad} end does not fail as it does in your tree",
	  "the recipe may need your untracked files; without --rebuild=clean, it runs only in your tree" },
};

/* Append pairs of a word in braces and what it stands for. */
static void list_words(const struct description *desc, struct strvec *words)
{
	const struct search_ends *ends = search_get_ends(desc->search);
	size_t at = desc->answer->stopped_at, nr = desc->result->candidates.nr;
	const char *older = desc->answer->may_be_older ? ", or an older one" :
							 "";

	strvec_pushl(words, "{good}", desc->good, "{bad}", desc->bad, "{noun}",
		     desc->noun, "{first}", oid_full(ends->good.v), "{last}",
		     oid_full(&ends->bad), NULL);
	strvec_pushl(words, "{at}", name_of(desc, at), NULL);
	strvec_pushl(words, "{, at }", at == NO_COMMIT ? "" : ", at ", NULL);
	strvec_pushl(words, "{failure}", failure_of(desc, at), NULL);
	strvec_pushl(words, "{end}", name_of(desc, BAD_END), NULL);
	strvec_pushl(words, "{runs}", count_text(desc->journal->runs, "run"),
		     NULL);
	strvec_pushl(words, "{which}",
		     nr > 1 ? tempfmt("is one of these %zu%s", nr, older) :
			      "may be this one",
		     NULL);
	strvec_pushl(
		words, "{how}",
		desc->search->repo ?
			" with 'git bisectx probe'" :
			", which it gets as $BISECTX_VERSION, or as {} in a command",
		NULL);
}

/* `text` with those words replaced, after `prefix`; to be freed. */
static char *expand(const struct description *desc, const char *prefix,
		    const char *text)
{
	struct strvec words = STRVEC_INIT;
	struct strbuf out = STRBUF_INIT;

	list_words(desc, &words);
	strbuf_addstr(&out, prefix);
	while (*text) {
		char **word = words.v;

		while (*word && !after_prefix(text, *word))
			word += 2;
		strbuf_add(&out, *word ? word[1] : text,
			   *word ? strlen(word[1]) : 1);
		text += *word ? strlen(*word) : 1;
	}
	strvec_release(&words);
	return strbuf_detach(&out);
}

void describe_ending(const struct description *desc)
{
	const struct ending *ending = endings;
	struct search_result *result = desc->result;

	while (!(ending->of & 1U << desc->answer->outcome) ||
	       (ending->fits && !ending->fits(desc)))
		ending++;
	result->outcome = ending->outcome;
	if (ending->reason)
		result->reason = expand(desc,
					ending->outcome > OUTCOME_NARROWED ?
						"no culprit: " :
						"",
					ending->reason);
	if (ending->hint)
		strvec_take(&result->hints, expand(desc, "", ending->hint));
	if (ending->add_more)
		ending->add_more(desc);
}
