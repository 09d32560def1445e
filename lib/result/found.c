/* Describe a result that names the culprit. */

#include "base/compat.h"
#include "git/change.h"
#include "judge/verdict.h"
#include "store/line-gist.h"
#include "base/file.h"
#include "base/text.h"
#include "result/result-internal.h"
#include "report/phrases.h"

#define TIME_UNITS " s sec seconds ms us \xc2\xb5s ns ns/op "

/* "; 118 ms against 100 ms", from the runs that compared it with its parent. */
static void add_values(struct strbuf *out, const struct description *desc)
{
	const struct search_journal *journal = desc->journal;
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

/* "18% slower, 16 to 20" */
static void describe_ratio(const struct description *desc)
{
	const struct plan_result *answer = desc->answer;
	const struct probe_entry *entry = search_journal_last_probe(
		desc->journal, &desc->result->culprit);
	const char *unit = entry && entry->result.unit ? entry->result.unit :
							 "?";
	bool is_time = (entry && entry->result.value_is_time) ||
		       text_list_has(TIME_UNITS, unit, strlen(unit));
	bool up = answer->ratio > 1;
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

/* In worktrees, the culprit may only be where the recipe first needs a file. */
static void check_untracked(const struct description *desc)
{
	static const char separators[] = " \t'\"`:;,<>|&()=";
	const struct session *session = desc->search->session;
	const char *text = failure_of(desc, desc->answer->culprit);
	bool found = !session->journal.start.worktree;

	while (!found && *(text += strspn(text, separators))) {
		char *word = xstrndup(text, strcspn(text, separators));
		char *path = path_join(session->top, word);

		found = path_inside(path, session->top) && *word != '.' &&
			path_exists(path) &&
			repo_path_state(session->repo, path) == PATH_UNTRACKED;
		if (found)
			add_hint(
				desc,
				"the failure names '%s', which is untracked; worktrees lack your copy of it",
				word);
		text += strlen(word);
		free(word);
		free(path);
	}
}

/* The numbers in the line that best says how a run fails; temporary. */
static const char *values_of(const struct known_failure *failure,
			     const struct probe_result *run)
{
	const char *line = known_failure_own_line(failure, run), *values;
	struct line_gist gist;

	line_gist_init(&gist, line ? line : "", line ? strlen(line) : 0);
	values = tempfmt("%s", gist.values.buf);
	line_gist_release(&gist);
	return values;
}

/* Numbers that change with the commit are taken as one failure; say so. */
static void compare_values(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct search_journal *journal = desc->journal;
	const struct known_failure *failure = &search->replay.failure;
	struct strset seen = STRSET_INIT;

	if (failure->any || failure->by_name || !failure->nr)
		return;
	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		if (search_journal_is_evidence(journal, entry) &&
		    entry->result.verdict == VERDICT_BAD &&
		    oid_equal(&entry->start.commit, &desc->result->culprit))
			strset_add(&seen, values_of(failure, &entry->result));
	}
	if (seen.items.nr == 1 &&
	    !strset_contains(&seen, values_of(failure, failure->run)))
		add_hint(
			desc,
			"the culprit fails with: %s\nthe %s end fails with: %s\n"
			"if these are two bugs, --fail-pattern=<pattern> on the test picks out yours",
			failure_of(desc, desc->answer->culprit), desc->bad,
			failure_of(desc, BAD_END));
	strset_release(&seen);
}

static void describe_twins(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct search_fact *history = search_journal_fact(
		desc->journal, FACT_HISTORY, &desc->result->culprit, NULL);

	for (size_t i = 0; history && i < history->twins.nr; i++)
		add_detail(desc, "the same change also landed as %s",
			   commit_text(search->repo, &history->twins.v[i]));
}

static void describe_output(const struct description *desc)
{
	const struct probe_entry *entry =
		search_last_failure(desc->search, desc->answer->culprit);
	struct strvec lines = STRVEC_INIT;

	if (entry && entry->result.output &&
	    output_differs(desc->journal, &entry->result, &lines))
		add_detail(desc, "its output, against that of the %s end:",
			   desc->good);
	for (size_t i = 0; i < lines.nr; i++)
		add_detail(desc, "  %.200s", lines.v[i]);
	strvec_release(&lines);
}

static void describe_merge(const struct description *desc)
{
	const struct plan *plan = desc->search->replay.plan;
	const uint32_t *p;

	for_each_parent (p, &desc->search->range.graph, desc->answer->culprit) {
		if (plan_has_probed(plan, *p) && !plan_last_unpassed(plan, *p))
			continue;
		add_detail(
			desc,
			"the cause may lie in what it merges, as its parent %s was not seen to be %s",
			name_of(desc, *p), desc->good);
		return;
	}
	add_hint(
		desc,
		"each of its parents is %s; 'git bisectx explain' finds the commits that fail together",
		desc->good);
}

/* The cause of a merge, or of a submodule's move, lies in other commits. */
static void offer_explain(const struct description *desc)
{
	const struct search *search = desc->search;
	const struct work_tree dir = { .repo = search->repo };
	struct changes changes = { 0 };

	if (search->side || !search->repo || search->repo->bare ||
	    desc->result->is_fix || search->session->recipe.compares_output)
		return;
	if (graph_parent_nr(&search->range.graph, desc->answer->culprit) > 1) {
		describe_merge(desc);
		return;
	}
	if (path_exists(path_temp(search->session->top, ".gitmodules")))
		(void)changes_of_commit(&dir, &desc->result->culprit, &changes);
	for (size_t i = 0; i < changes.nr; i++) {
		if (changes.v[i].from.mode == MODE_GITLINK &&
		    changes.v[i].to.mode == MODE_GITLINK) {
			add_hint(
				desc,
				"it moves the submodule '%s'; 'git bisectx explain' goes on in there",
				changes.v[i].path);
			break;
		}
	}
	changes_release(&changes);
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
	if (desc->search->replay.options.second_look)
		strvec_push(
			&result->details,
			result->confirm_runs ?
				"confirmed by a second look" :
				"not confirmed, as the second look was declined");
	else if (result->confirm_runs)
		add_detail(desc, "confirmed %s, by %" PRIu64 " more run%s",
			   how[result->rebuild], result->confirm_runs,
			   plural((size_t)result->confirm_runs));
	else
		add_detail(desc, "not confirmed, as --no-confirm asks");
}

void describe_found(const struct description *desc)
{
	const struct plan_result *answer = desc->answer;
	struct search_result *result = desc->result;

	result->culprit = commit_range_oid(&desc->search->range,
					   answer->culprit);
	if (answer->has_ratio)
		describe_ratio(desc);
	if (answer->confidence > 0)
		add_detail(
			desc,
			"confidence %.1f%%; the test fails %.0f%% of the time before it, and %.0f%% from it on",
			floor(answer->confidence * 1000) / 10,
			answer->good_rate * 100, answer->bad_rate * 100);
	if (answer->first_other != NO_COMMIT)
		add_detail(
			desc,
			"the test also fails earlier, in another way, as at %s: %s",
			name_of(desc, answer->first_other),
			failure_of(desc, answer->first_other));
	if (answer->reworded != NO_COMMIT &&
	    answer->reworded != answer->culprit)
		add_detail(
			desc,
			"it fails in the words of the %s end only from %s on; at first it said: %s",
			desc->bad, name_of(desc, answer->reworded),
			failure_of(desc, answer->culprit));
	if (answer->rewrites_test)
		add_detail(
			desc,
			"it rewrites the line of the test that fails, and the %s end fails that line too: the fault is in the test, or else older than the range",
			desc->good);
	compare_values(desc);
	describe_output(desc);
	describe_twins(desc);
	offer_explain(desc);
	check_untracked(desc);
	describe_confirmation(desc);
}
