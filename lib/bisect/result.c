#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/commit.h"
#include "report/phrases.h"
#include "bisect/search-internal.h"
#include "session/abort-hints.h"

struct description {
	const struct search *search;
	const struct plan_result *answer;
	struct search_result *result;
	const char *bad, *good; /* the user's terms */
	const char *noun;
	char *stopped_at; /* named with its subject */
};

static void add_hint(const struct description *desc, const char *text)
{
	strvec_push(&desc->result->hints, text);
}

/* A hint gives options to those who gave options, and else a recipe's line. */
static const char *worded(const struct description *desc,
			  const char *for_command, const char *for_recipe)
{
	return desc->search->session->recipe.is_command ? for_command :
							  for_recipe;
}

static const char *fail_pattern_words(const struct description *desc)
{
	return worded(desc, "--fail-pattern=<pattern>",
		      "'test --fail-pattern=<pattern>'");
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

static char *name_commit(const struct search *search, size_t commit)
{
	const struct oid oid = commit_range_oid(&search->range, commit);
	struct strbuf name = STRBUF_INIT;

	if (commit != NO_COMMIT)
		phrase_add_commit(&name, search->repo, &oid);
	return strbuf_detach(&name);
}

static void describe_narrowed(const struct description *desc, const char *cause)
{
	struct search_result *result = desc->result;
	const struct plan_result *answer = desc->answer;

	result->outcome = OUTCOME_NARROWED;
	result->reason =
		result->candidates.nr > 1 ?
			xstrfmt("the first %s %s is one of these %zu; %s",
				desc->bad, desc->noun, result->candidates.nr,
				cause) :
			xstrfmt("the first %s %s may be this one; %s",
				desc->bad, desc->noun, cause);
	for (size_t i = 0; i < answer->candidate_nr; i++) {
		if (!plan_has_probed(desc->search->plan, answer->candidate[i]))
			oid_list_push(&result->untested,
				      &result->candidates.v[i]);
	}
}

/* "; 118 ms against 100 ms", from the runs that compared it with its parent. */
static void add_values(struct strbuf *out, const struct description *desc)
{
	const struct search_journal *journal = &desc->search->session->journal;
	struct row culprit = { .entries = 0 }, parent = { .entries = 0 };
	const struct oid *other = NULL;

	for (size_t i = journal->probe_nr; i--;) {
		const struct probe_start *start = &journal->probe[i].start;
		bool is_culprit = oid_equal(&start->commit,
					    &desc->result->culprit);

		if (strcmp(start->purpose, "confirm"))
			break;
		if (!is_culprit && !other)
			other = &start->commit;
		if (is_culprit || oid_equal(&start->commit, other))
			row_add_entry(is_culprit ? &culprit : &parent, journal,
				      i);
	}
	if (!culprit.values || !parent.values)
		return;
	strbuf_addstr(out, "; ");
	row_add_value(out, &culprit);
	strbuf_addstr(out, " against ");
	row_add_value(out, &parent);
}

static bool measures_time(const struct probe_result *result)
{
	static const char *const units[] = { "s",  "sec",  "seconds",
					     "ms", "us",   "\xc2\xb5s",
					     "ns", "ns/op" };

	for (size_t i = 0; result->unit && i < ARRAY_SIZE(units); i++) {
		if (!strcmp(result->unit, units[i]))
			return true;
	}
	return result->value_is_time;
}

/* "18% slower, 16 to 20" */
static void describe_ratio(const struct description *desc)
{
	const struct plan_result *answer = desc->answer;
	const struct search_journal *journal = &desc->search->session->journal;
	const struct probe_entry *entry =
		search_journal_last_probe(journal, &desc->result->culprit);
	bool is_time = entry && measures_time(&entry->result),
	     up = answer->ratio > 1;
	double change = fabs(answer->ratio - 1) * 100, sign = up ? 100 : -100;
	double near = ((up ? answer->ratio_low : answer->ratio_high) - 1) *
		      sign;
	double far = ((up ? answer->ratio_high : answer->ratio_low) - 1) * sign;
	int digits = change < 1 ? 3 : change < 10;
	struct strbuf line = STRBUF_INIT;

	strbuf_addf(&line, "against %s: %.*f%% %s",
		    desc->search->repo ? "its parent" : "the version before",
		    digits, change,
		    is_time ? (up ? "slower" : "faster") :
			      (up ? "higher" : "lower"));
	if (far > near)
		strbuf_addf(&line, ", %.*f to %.*f", digits, near, digits, far);
	add_values(&line, desc);
	strvec_take(&desc->result->details, strbuf_detach(&line));
}

/*
 * A cherry-picked repair brings all that it did, perhaps the bug too. Only a
 * good commit that had it clears the repair and the start of the stretch.
 */
static bool repair_may_be_guilty(const struct description *desc)
{
	const struct repairs *repairs = &desc->search->repairs;
	const struct plan_result *answer = desc->answer;
	struct search_result *result = desc->result;
	size_t nr = answer->candidate_nr;

	for (size_t i = 0; nr && i < repairs->nr; i++) {
		const struct search_repair *repair = repairs->v[i].record;

		if (repairs->v[i].applies[answer->candidate[nr - 1]] &&
		    oid_list_contains(&result->candidates, &repair->broke))
			oid_list_add(&result->candidates, &repair->repaired);
	}
	if (result->candidates.nr == nr)
		return false;
	describe_narrowed(
		desc,
		"where it first fails, it builds only with the last cherry-picked");
	add_hint(
		desc,
		worded(desc,
		       "to tell them apart, make --build apply a patch that only repairs the build",
		       "a 'fixup' with a patch that only repairs the build tells them apart"));
	return true;
}

/* A merge that brings in a failing root may fail for its sake, or not. */
static bool root_may_be_guilty(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct graph *graph = &search->range.graph;
	size_t merge = desc->answer->culprit, with_root = 0;
	struct oid_list *candidates = &desc->result->candidates;
	const uint32_t *p;

	if (!oid_is_set(&search->root))
		return false;
	for_each_parent (p, graph, merge) {
		const struct oid parent = commit_range_oid(&search->range, *p);

		with_root += commit_is_ancestor(search->repo, &search->root,
						&parent) != 0;
	}
	if (!with_root || with_root == graph_parent_nr(graph, merge))
		return false;
	commit_range_push(&search->range, merge, candidates);
	candidates->v[0] = search->root;
	describe_narrowed(
		desc,
		"the second merges in a history whose root, the first, fails already");
	add_hint(
		desc,
		"--first-parent judges the merge without the history that it merged");
	return true;
}

/* In worktrees, the culprit may only be where the recipe first needs a file. */
static void check_untracked(const struct description *desc)
{
	static const char separators[] = " \t'\"`:;,<>|&()=";
	const struct session *session = desc->search->session;
	const char *text = search_failure_message(desc->search,
						  desc->answer->culprit);
	bool found = !session->journal.start.worktree;

	while (!found && *(text += strspn(text, separators))) {
		char *word = xstrndup(text, strcspn(text, separators));
		char *path = path_join(session->top, word);

		found = path_inside(path, session->top) && *word != '.' &&
			path_exists(path) &&
			repo_path_state(session->repo, path) == PATH_UNTRACKED;
		if (found)
			strvec_pushf(
				&desc->result->hints,
				"the failure names '%s', which is untracked; worktrees lack your copy of it",
				word);
		text += strlen(word);
		free(word);
		free(path);
	}
}

static void describe_confirmation(const struct description *desc)
{
	static const char *const how[] = {
		[REBUILD_CLEAN] = "in a clean checkout",
		[REBUILD_IN_PLACE] = "in place, after a rebuild",
		[REBUILD_NONE] = "without a rebuild",
	};
	struct search_result *result = desc->result;

	result->confirm_runs = desc->answer->confirm_runs;
	result->rebuild = search_rebuild(desc->search);
	if (desc->search->side)
		return;
	if (desc->search->options.second_look)
		strvec_push(
			&result->details,
			result->confirm_runs ?
				"confirmed by a second look" :
				"not confirmed, as the second look was declined");
	else if (result->confirm_runs)
		strvec_pushf(&result->details,
			     "confirmed %s, by %" PRIu64 " more run%s",
			     how[result->rebuild], result->confirm_runs,
			     plural((size_t)result->confirm_runs));
	else
		strvec_push(&result->details,
			    "not confirmed, as --no-confirm asks");
}

static void describe_found(const struct description *desc)
{
	const struct plan_result *answer = desc->answer;
	struct search_result *result = desc->result;

	if (root_may_be_guilty(desc))
		return;
	result->outcome = OUTCOME_FOUND;
	result->culprit = commit_range_oid(&desc->search->range,
					   answer->culprit);
	if (answer->has_ratio)
		describe_ratio(desc);
	if (answer->confidence > 0)
		strvec_pushf(
			&result->details,
			"confidence %.1f%%; the test fails %.0f%% of the time before it, and %.0f%% from it on",
			floor(answer->confidence * 1000) / 10,
			answer->good_rate * 100, answer->bad_rate * 100);
	if (answer->first_other != NO_COMMIT) {
		char *other = name_commit(desc->search, answer->first_other);

		strvec_pushf(
			&result->details,
			"the test also fails earlier, in another way, as at %s: %s",
			other,
			search_failure_message(desc->search,
					       answer->first_other));
		free(other);
	}
	check_untracked(desc);
	describe_confirmation(desc);
}

static void describe_stretch(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct plan_result *answer = desc->answer;
	struct search_result *result = desc->result;
	const struct probe_entry *entry = search_journal_last_probe(
		&search->session->journal, &result->broke);
	bool builds = entry && !entry->result.build_failed, may_open;
	char *broke = name_commit(search, answer->broke);
	char *repaired = name_commit(search, answer->repaired);

	strvec_pushf(&result->details, "%s %s: %s", broke,
		     builds ? "is the first that is skipped" :
			      "broke the build",
		     search_failure_message(search, answer->broke));
	if (*repaired)
		strvec_pushf(&result->details,
			     builds ? "%s is the first after it that is not" :
				      "%s repaired it",
			     repaired);
	/* No cherry-pick makes up for a download that is missing. */
	may_open = *repaired && search->repo && entry &&
		   probe_result_status(&entry->result) &&
		   (entry->result.builds || entry->result.runs);
	if (may_open && search->session->recipe.is_command) {
		if (!search->repairs.nr)
			strvec_pushf(
				&result->hints,
				"--auto-fixup may open the stretch, by cherry-picking %s",
				oid_short(&result->repaired));
	} else if (may_open) {
		strvec_pushf(
			&result->hints,
			"this line at the top of the recipe may open the stretch%s:\n"
			"  fixup --in-range=%.*s..%.*s --on-conflict=skip --cherry-pick=%.*s",
			search->repairs.nr ? "" : ", and --auto-fixup tries it",
			OID_SHORT, result->broke.hex, OID_SHORT,
			result->repaired.hex, OID_SHORT, result->repaired.hex);
	}
	free(broke);
	free(repaired);
}

static void describe_skips(const struct description *desc)
{
	const struct plan_result *answer = desc->answer;
	const struct graph *graph = &desc->search->range.graph;
	size_t newest = answer->candidate[answer->candidate_nr - 1];

	describe_narrowed(
		desc,
		answer->candidate_nr > 1 ?
			(desc->search->repo ? "skipped commits hide which" :
					      "skipped versions hide which") :
		desc->search->repo ? "it, or a parent, cannot be tested" :
				     "it, or the one before, cannot be tested");
	if (answer->broke != NO_COMMIT)
		describe_stretch(desc);
	if (graph_parent_nr(graph, newest) > 1)
		add_hint(
			desc,
			"the newest is a merge; --first-parent judges it without the branch that it merged");
	if (desc->search->repo)
		strvec_take(&desc->result->hints,
			    next_command_for_candidates(desc->search, answer));
}

static void describe_other_failure(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct plan_result *answer = desc->answer;
	char *other = name_commit(search, answer->first_other);
	char *same = name_commit(search, answer->first_same);

	describe_narrowed(desc, "another failure hides which");
	strvec_pushf(&desc->result->details, "the test first fails at %s: %s",
		     other,
		     search_failure_message(search, answer->first_other));
	strvec_pushf(&desc->result->details,
		     "it first fails as the %s end does at %s: %s", desc->bad,
		     same, search_failure_message(search, answer->first_same));
	strvec_pushf(
		&desc->result->hints,
		"if they are one bug, --any-failure takes them as one;\nif not, %s tells them apart",
		fail_pattern_words(desc));
	if (desc->search->repo)
		strvec_take(&desc->result->hints,
			    next_command_for_candidates(desc->search, answer));
	free(other);
	free(same);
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

static void describe_fails_everywhere(const struct description *desc)
{
	if (blames_later_mark(desc, VERDICT_BAD))
		return;

	no_culprit(
		desc, OUTCOME_NO_TRANSITION,
		"the recipe fails everywhere, on the %s end %s too: %s",
		desc->good, desc->stopped_at,
		search_failure_message(desc->search, desc->answer->stopped_at));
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

static void describe_fails_nowhere(const struct description *desc)
{
	if (blames_later_mark(desc, VERDICT_GOOD))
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
}

static void describe_bad_merge_base(const struct description *desc)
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

static void describe_contradiction(const struct description *desc)
{
	no_culprit(desc, OUTCOME_UNCONFIRMED,
		   "the verdicts contradict each other%s%s",
		   *desc->stopped_at ? ", at " : "", desc->stopped_at);
	add_hint(
		desc,
		"if the test is flaky, --flaky weighs its runs; 'git bisectx doctor --runs=20' measures how flaky");
}

static bool has_ever_failed(const struct search_journal *journal)
{
	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		if (probe_entry_counts(entry) &&
		    entry->result.verdict == VERDICT_BAD)
			return true;
	}
	return false;
}

static void describe_no_change(const struct description *desc)
{
	const struct search_journal *journal = &desc->search->session->journal;

	if (desc->search->options.measure) {
		no_culprit(desc, OUTCOME_NO_TRANSITION,
			   "measured side by side, the %ss do not differ",
			   desc->noun);
		add_hint(
			desc,
			"a change under 2% may be dismissed; 'git bisectx walk' shows a slow creep");
	} else if (!has_ever_failed(journal)) {
		no_culprit(desc, OUTCOME_NO_TRANSITION,
			   "the recipe fails nowhere, in %" PRIu64 " runs",
			   journal->runs);
		add_hint(
			desc,
			worded(desc,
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

static void describe_max_runs(const struct description *desc)
{
	no_culprit(desc, OUTCOME_UNCONFIRMED,
		   "the runs are used up, and no %s is certain enough",
		   desc->noun);
	add_hint(
		desc,
		worded(desc,
		       "allow more with --max-runs, or ask for less with --confidence",
		       "allow more with --max-runs, ask for less with --confidence, or make the bug show more often with 'hammer'"));
}

static void describe_repeats_fail(const struct description *desc)
{
	no_culprit(
		desc, OUTCOME_UNCONFIRMED,
		"the test passes on %s only once, and its repeats fail: %s",
		desc->stopped_at,
		search_failure_message(desc->search, desc->answer->stopped_at));
	add_hint(
		desc,
		"have the test remove what it leaves behind, or search with --no-confirm");
}

static void describe_needs_users_tree(const struct description *desc)
{
	no_culprit(
		desc, OUTCOME_UNCONFIRMED,
		"the recipe does not tell the ends apart in a clean checkout");
	add_hint(
		desc,
		"it may need your untracked files; --rebuild=in-place confirms in your tree");
}

void result_describe(const struct search *search, struct search_result *result)
{
	static void (*const describe[])(const struct description *) = {
		[PLAN_FOUND] = describe_found,
		[PLAN_SKIPS] = describe_skips,
		[PLAN_OTHER_FAILURE] = describe_other_failure,
		[PLAN_FAILS_EVERYWHERE] = describe_fails_everywhere,
		[PLAN_FAILS_NOWHERE] = describe_fails_nowhere,
		[PLAN_BAD_MERGE_BASE] = describe_bad_merge_base,
		[PLAN_CONTRADICTION] = describe_contradiction,
		[PLAN_NO_CHANGE] = describe_no_change,
		[PLAN_MAX_RUNS] = describe_max_runs,
		[PLAN_REPEATS_FAIL] = describe_repeats_fail,
		[PLAN_NEEDS_USERS_TREE] = describe_needs_users_tree,
	};
	const struct search_journal *journal = &search->session->journal;
	struct plan_result answer;
	struct description desc = {
		search,
		&answer,
		result,
		verdict_term(journal, VERDICT_BAD),
		verdict_term(journal, VERDICT_GOOD),
		search_noun(journal),
		NULL,
	};

	plan_result(search->plan, &answer);
	for (size_t i = 0; i < answer.candidate_nr; i++)
		commit_range_push(&search->range, answer.candidate[i],
				  &result->candidates);
	result->broke = commit_range_oid(&search->range, answer.broke);
	result->repaired = commit_range_oid(&search->range, answer.repaired);
	result->has_ratio = answer.has_ratio;
	result->ratio = answer.ratio;
	result->ratio_low = answer.ratio_low;
	result->ratio_high = answer.ratio_high;
	result->confidence = answer.confidence;
	result->good_rate = answer.good_rate;
	result->bad_rate = answer.bad_rate;
	desc.stopped_at = name_commit(search, answer.stopped_at);
	if (!repair_may_be_guilty(&desc))
		describe[answer.outcome](&desc);
	if (!search->repo)
		versions_describe(search, &answer, result);
	free(desc.stopped_at);
}
