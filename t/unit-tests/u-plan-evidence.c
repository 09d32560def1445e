/*
 * The judge and the plan together, on random histories in which tests are
 * added, renamed, split, switched off, hidden, broken twice and reverted. No
 * innocent commit may be named, and no list may leave out the culprit.
 */

#include "unit.h"

#include "../perf/history.h"
#include "judge/hunted.h"
#include "judge/verdict.h"
#include "plan/replay.h"
#include "runner/reader.h"

#define COMMITS 40
#define TRIALS 1500
#define MOST_MOVES 400
#define NEVER (COMMITS + 1)

/* Commits are counted from 0, the good end. Each stretch excludes its end. */
struct stretch {
	int from, to;
};

struct story {
	uint64_t dice;
	int culprit;
	struct stretch earlier; /* the same test fails in another way */
	struct stretch undone; /* the same bug, until a revert */
	struct stretch other; /* a test that runs first fails */
	struct stretch broken; /* nothing builds */
	struct stretch off; /* the test is skipped */
	int added, sharpened, renamed, split; /* of the test */
	int api; /* tests from here on do not build with older code */
	int touched; /* changes tests to no effect */
	bool stops, is_quiet, can_select; /* of the runner */

	struct graph graph;
	struct search_journal journal;
	struct hunt hunt;
	struct replay replay;
};

static bool is_in(const struct stretch *stretch, int commit)
{
	return commit >= stretch->from && commit < stretch->to;
}

static int number_of(size_t commit)
{
	return COMMITS - (int)commit;
}

static struct oid oid_of(int number)
{
	char *hex = xstrfmt("%040d", number + 1);
	struct oid oid;

	assert_non_null(oid_parse(&oid, hex));
	free(hex);
	return oid;
}

static size_t find(const struct oid *commit, const void *data UNUSED)
{
	return (size_t)(COMMITS + 1 - strtol(commit->hex, NULL, 10));
}

static int perhaps(struct story *story, unsigned one_in, int otherwise)
{
	return dice_below(&story->dice, one_in) ?
		       otherwise :
		       1 + (int)dice_below(&story->dice, COMMITS);
}

/* A stretch that is over by `last`, or none. */
static struct stretch perhaps_stretch(struct story *story, int last)
{
	int from = perhaps(story, 3, NEVER);
	int to = from + 1 + (int)dice_below(&story->dice, 15);

	return (struct stretch){ from, to < last ? to : last };
}

static void make_story(struct story *story, uint64_t seed)
{
	*story = (struct story){ .dice = seed };
	story->culprit = perhaps(story, 1, 0);
	story->earlier = perhaps_stretch(story, COMMITS);
	story->undone = perhaps_stretch(story, story->culprit - 1);
	story->other = perhaps_stretch(story, COMMITS);
	story->broken = perhaps_stretch(story, COMMITS);
	story->off = perhaps_stretch(story, COMMITS);
	story->added = perhaps(story, 3, 0);
	story->sharpened = perhaps(story, 3, 0);
	story->renamed = perhaps(story, 3, 0);
	story->split = perhaps(story, 4, 0);
	story->api = perhaps(story, 4, 0);
	story->touched = dice_below(&story->dice, 2) ? story->culprit : 0;
	story->stops = !dice_below(&story->dice, 3);
	story->is_quiet = dice_below(&story->dice, 2);
	story->can_select = dice_below(&story->dice, 2);
	/*
	 * A revert is found only from a commit that is seen to bring the bug,
	 * so nothing may hide where that starts or ends.
	 */
	if (story->undone.from < story->undone.to) {
		story->earlier = story->broken = story->off =
			(struct stretch){ 0, 0 };
		story->stops = false;
		story->api = 0;
	}
	history_line(&story->graph, COMMITS);
}

static bool changes_tests(const struct story *story, int older, int newer)
{
	const int changes[] = { story->added,	 story->sharpened,
				story->renamed,	 story->split,
				story->api,	 story->touched,
				story->off.from, story->off.to };

	for (size_t i = 0; i < ARRAY_SIZE(changes); i++) {
		if (changes[i] > older && changes[i] <= newer)
			return true;
	}
	return false;
}

/* A run as "go test" prints it. */
struct output {
	struct strbuf text;
	const struct strvec *selected;
	bool is_verbose, stops, failed;
};

static void add_test(struct output *out, const char *name, const char *result,
		     const char *message)
{
	char *full = xstrfmt("ex" TEST_NAME_SEPARATOR "%s", name);
	bool runs = !(out->failed && out->stops) &&
		    (!out->selected->nr ||
		     strvec_contains(out->selected, full));

	free(full);
	if (!runs || (!message && !out->is_verbose))
		return;
	if (out->is_verbose)
		strbuf_addf(&out->text, "=== RUN   %s\n", name);
	if (message && out->is_verbose)
		strbuf_addf(&out->text, "    a_test.go:1: %s\n", message);
	strbuf_addf(&out->text, "--- %s: %s (0.00s)\n",
		    message ? "FAIL" : result, name);
	if (message && !out->is_verbose)
		strbuf_addf(&out->text, "    a_test.go:1: %s\n", message);
	out->failed |= !!message;
}

static void print_tests(const struct story *story, int code, int tests,
			struct output *out)
{
	const char *name = tests < story->renamed ? "TestOld" : "TestSum";
	const char *message = NULL;
	bool has_bug = code >= story->culprit || is_in(&story->undone, code);

	if (has_bug && tests >= story->sharpened)
		message = "the sum is 5";
	if (is_in(&story->earlier, code))
		message = "no such table";
	if (tests < story->split)
		name = "TestAll";
	add_test(out, "TestFirst", "PASS",
		 is_in(&story->other, code) ? "no route" : NULL);
	if (tests >= story->added && is_in(&story->off, tests))
		add_test(out, name, "SKIP", NULL);
	else if (tests >= story->added)
		add_test(out, name, "PASS", message);
	add_test(out, "TestLast", "PASS", NULL);
	strbuf_addstr(&out->text, out->failed ? "FAIL\nFAIL\tex\t0.1s\nFAIL\n" :
						"PASS\nok  \tex\t0.1s\n");
}

static void make_result(const struct story *story, int code, int tests,
			const struct strvec *selected,
			struct probe_result *result)
{
	struct output out = { STRBUF_INIT, selected,
			      !story->is_quiet || selected->nr, story->stops,
			      false };
	const struct reader_setup setup = { .top = NULL };
	struct step_result *step = ARRAY_PUSH(result->step, result->step_nr,
					      result->step_alloc);
	struct reader *reader;

	step->verb = xstrdup("test");
	result->verdict = VERDICT_SKIP;
	result->judged_by = JUDGED_BY_RECIPE;
	if (is_in(&story->broken, code) ||
	    (tests >= story->api && code < story->api))
		return;
	print_tests(story, code, tests, &out);
	reader = reader_new(&setup, "make test");
	reader_feed(reader, out.text.buf, out.text.len);
	reader_finish(reader, out.failed, &result->tests);
	reader_free(reader);
	result->verdict = out.failed ? VERDICT_BAD : VERDICT_GOOD;
	result->judged_by = JUDGED_BY_STATUS;
	result->deciding_step = step->status = out.failed;
	strbuf_release(&out.text);
}

static void record_hunted(struct story *story, struct hunted_tests *hunted)
{
	hunted_choose(hunted, &story->journal, &story->hunt);
	if (!hunted_are_equal(hunted, search_journal_hunted(&story->journal)))
		assert_int_equal(search_journal_put(&story->journal,
						    RECORD_HUNTED, hunted),
				 0);
	judge_journal(&story->journal);
	members_release(hunted_tests_members, hunted);
}

static struct hunted_tests copy_hunted(const struct story *story)
{
	struct hunted_tests hunted = { .witness = 0 };

	members_copy(hunted_tests_members, &hunted,
		     search_journal_hunted(&story->journal));
	return hunted;
}

/* There is one file of tests, so the last layer gives it. */
static const struct probe_entry *probe(struct story *story,
				       const struct plan_move *move)
{
	struct search_journal *journal = &story->journal;
	struct hunted_tests hunted = copy_hunted(story);
	int code = number_of(move->commit), tests = code;
	struct probe_start start = {
		.commit = oid_of(code),
		.purpose = xstrdup(plan_purpose_names[move->purpose]),
		.user_files = move->variant.user_files,
	};
	struct probe_result result = { .fresh = move->fresh };
	struct probe_entry *entry;

	if (move->layer_nr) {
		start.tests_of = oid_of(number_of(move->variant.tests_of));
		tests = number_of(move->layer[move->layer_nr - 1].from);
	}
	if (move->variant.selected)
		hunted_select(journal, &start.selected);
	make_result(story, code, tests, &start.selected, &result);
	assert_int_equal(search_journal_put_probe(journal, &start), 0);
	assert_int_equal(search_journal_put_verdict(journal, start.serial,
						    &result, NULL, 0),
			 0);
	entry = &journal->probe[start.serial - 1];
	judge_probe(journal, entry);
	hunted_learn(&hunted, journal, &story->hunt, entry);
	record_hunted(story, &hunted);
	probe_start_release(&start);
	probe_result_release(&result);
	return entry;
}

static void look_up(struct story *story, const struct plan_move *move)
{
	int commit = number_of(move->commit);
	struct search_fact fact = { .kind = move->fact,
				    .commit = oid_of(commit) };

	if (move->fact == FACT_FILES) {
		fact.parent = oid_of(number_of(move->other));
		if (changes_tests(story, number_of(move->other), commit))
			strvec_push(&fact.tests, "a_test.go");
	} else if (commit == story->undone.from && commit < story->undone.to) {
		fact.reverted_by = oid_of(story->undone.to);
	}
	assert_int_equal(
		search_journal_put(&story->journal, RECORD_FACT, &fact), 0);
	members_release(search_fact_members, &fact);
}

static void take_vanished(struct story *story, const struct plan_move *move)
{
	const struct probe_entry *entry = story->journal.probe;
	struct hunted_tests hunted = copy_hunted(story);

	assert_non_null(parent_take_vanished(&hunted, move->vanished,
					     &story->replay.failure,
					     &entry[move->pass - 1].result,
					     &entry[move->failure - 1].result));
	record_hunted(story, &hunted);
}

static void search(struct story *story, struct plan_result *result)
{
	const struct plan_slot slot = { .commit = NO_COMMIT };
	struct oid good = oid_of(0);
	const struct search_ends ends = { oid_of(COMMITS), { &good, 1, 1 } };
	struct plan_move move = { .kind = MOVE_WAIT };
	struct replay *replay = &story->replay;

	assert_int_equal(search_journal_open(&story->journal, NULL), 0);
	assert_int_equal(
		search_journal_put(&story->journal, RECORD_ENDS, &ends), 0);
	story->journal.started = true;
	replay->journal = &story->journal;
	replay->graph = &story->graph;
	replay->find = find;
	replay->options =
		(struct plan_options){ .confirm = 2,
				       .confidence = 0.99,
				       .jobs = 1,
				       .may_select = story->can_select,
				       .may_lay = true,
				       .has_history = true };
	replay_update(replay, NULL);
	for (int moves = 0; move.kind != MOVE_DONE; moves++) {
		const struct probe_entry *ended = NULL;

		assert_in_range(moves, 0, MOST_MOVES);
		plan_next(replay->plan, &slot, 1, &move);
		if (move.kind == MOVE_PROBE)
			ended = probe(story, &move);
		else if (move.kind == MOVE_LOOK_UP)
			look_up(story, &move);
		else if (move.kind == MOVE_HUNT)
			take_vanished(story, &move);
		replay_update(replay, ended);
	}
	/* That last replay was from nothing, as that of a resumed search is. */
	plan_next(replay->plan, &slot, 1, &move);
	assert_int_equal(move.kind, MOVE_DONE);
	plan_result(replay->plan, result);
}

/* Whether the result is true. One that says "or older" must be no older. */
static bool is_true(const struct story *story, const struct plan_result *result)
{
	int oldest, newest;

	if (!result->candidate_nr)
		return false;
	oldest = number_of(result->candidate[0]);
	newest = number_of(result->candidate[result->candidate_nr - 1]);
	return story->culprit <= newest &&
	       (story->culprit >= oldest ||
		(result->outcome != PLAN_FOUND && result->may_be_older));
}

static void names_the_culprit_or_lists_it(void **state UNUSED)
{
	size_t found = 0;

	for (uint64_t seed = 0; seed < TRIALS; seed++) {
		struct plan_result result;
		struct story story;

		make_story(&story, seed);
		search(&story, &result);
		if (!is_true(&story, &result))
			fail_msg("seed %" PRIu64 " ends with outcome %d", seed,
				 (int)result.outcome);
		found += result.outcome == PLAN_FOUND;
		replay_release(&story.replay);
		search_journal_release(&story.journal);
		graph_release(&story.graph);
	}
	assert_in_range(found, 3 * TRIALS / 4, TRIALS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_the_culprit_or_lists_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
