#include "base/compat.h"
#include "base/strset.h"
#include "base/text.h"
#include "judge/hunted.h"

#define NAMES_SHOWN 5
#define NAMES_WIDTH 50
#define MOST_SELECTED 8

const char *names_text(const struct strvec *names)
{
	size_t nr = NAMES_SHOWN - (names->nr > NAMES_SHOWN);

	while (nr > 1 && text_columns(text_list(names, "", nr)) > NAMES_WIDTH)
		nr--;
	return text_list(names, "", nr);
}

void names_filter(const struct strvec *names, const struct strvec *filter,
		  bool in, struct strvec *out)
{
	struct strset set = STRSET_INIT;

	for (size_t i = 0; i < filter->nr; i++)
		strset_add(&set, filter->v[i]);
	for (size_t i = 0; i < names->nr; i++) {
		if (strset_contains(&set, names->v[i]) == in)
			strvec_push(out, names->v[i]);
	}
	strset_release(&set);
}

void names_add(struct strvec *names, const struct strvec *more)
{
	names_filter(more, names, false, names);
}

void names_add_renamed(struct strvec *names, const struct hunted_tests *hunted)
{
	const struct strvec *pairs = &hunted->renames;
	size_t before;

	do {
		before = names->nr;
		for (size_t i = 0; i < pairs->nr - pairs->nr % 2; i++) {
			if (strvec_contains(names, pairs->v[i]) &&
			    !strvec_contains(names, pairs->v[i ^ 1]))
				strvec_push(names, pairs->v[i ^ 1]);
		}
	} while (names->nr > before);
}

void names_narrow(struct strvec *names, const struct strvec *filter, bool in)
{
	struct strvec left = STRVEC_INIT;

	names_filter(names, filter, in, &left);
	strvec_release(names);
	*names = left;
}

/* Remove `others` from `names`, unless nothing would be left. */
static bool names_drop(struct strvec *names, const struct strvec *others)
{
	struct strvec left = STRVEC_INIT;

	names_filter(names, others, false, &left);
	if (!left.nr)
		return false;
	strvec_release(names);
	*names = left;
	return true;
}

bool hunted_names_tests(const struct search_journal *journal,
			const struct probe_entry *entry)
{
	/* Only "run" checks, before it blames, that a guess was right. */
	if (test_results_are_guessed(&entry->result.tests) &&
	    journal->start.kind != SEARCH_BISECT)
		return false;
	return search_journal_is_evidence(journal, entry) &&
	       entry->own_verdict == VERDICT_BAD &&
	       entry->result.judged_by == JUDGED_BY_STATUS &&
	       entry->result.tests.failed.nr;
}

static bool shrinks(const struct search_journal *journal)
{
	return journal->start.kind == SEARCH_EXPLAIN ||
	       journal->start.kind == SEARCH_REDUCE;
}

enum end {
	AT_BAD_END = 1 << 0,
	AT_GOOD_END = 1 << 1
};

/* The ends that a probe counts as: where the tests fail, and where not. */
static unsigned ends_of(const struct search_journal *journal,
			const struct hunt *hunt,
			const struct probe_start *start)
{
	const struct oid *commit = &start->commit;
	bool is_laid = oid_is_set(&start->tests_of), bad, good;

	if (shrinks(journal) || start->tag) {
		bad = good = false;
	} else if (journal->start.kind == SEARCH_WALK) {
		bad = hunt->ends && oid_equal(commit, &hunt->ends->bad);
		good = hunt->ends &&
		       oid_list_contains(&hunt->ends->good, commit);
	} else if (journal->start.finds_fix) {
		bad = !strcmp(start->purpose, "good-end");
		good = oid_equal(commit, &journal->ends.bad) && !is_laid;
	} else {
		/* "guide" moves the bad end back from where it started. */
		bad = oid_equal(commit, &journal->ends.bad) ||
		      !strcmp(start->purpose, "bad-end");
		good = oid_list_contains(&journal->ends.good, commit) ||
		       oid_list_contains(&journal->original.good, commit) ||
		       !strcmp(start->purpose, "merge-base");
	}
	bad = (bad && !start->selected.nr && !is_laid) ||
	      !strcmp(start->purpose, "whole");
	good |= !strcmp(start->purpose, "empty");
	return (bad ? AT_BAD_END : 0U) | (good ? AT_GOOD_END : 0U);
}

/* Take the failed tests of the bad end, of good ends and of committed files. */
static void take_ends(const struct search_journal *journal,
		      const struct hunt *hunt, struct hunted_tests *hunted,
		      struct strvec *at_good_end, struct strvec *committed)
{
	const struct probe_start *first = NULL;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_start *start = &journal->probe[i].start;
		const struct strvec *failed =
			&journal->probe[i].result.tests.failed;
		unsigned ends = ends_of(journal, hunt, start);

		if (!hunted_names_tests(journal, &journal->probe[i]))
			continue;
		if (ends & AT_GOOD_END)
			names_add(at_good_end, failed);
		if (start->user_files == USER_FILES_NONE)
			names_add(committed, failed);
		if (!(ends & AT_BAD_END))
			continue;
		first = first ? first : start;
		hunted->witness = first->serial;
		if (oid_equal(&first->commit, &start->commit) &&
		    first->clean == start->clean)
			names_add(&hunted->names, failed);
	}
}

/* Keep the names that have one of `texts`; if none has, perhaps all. */
static void keep_with_text(struct strvec *names, const struct strvec *texts,
			   bool or_all)
{
	struct strvec found = STRVEC_INIT;

	for (size_t i = 0; i < names->nr * texts->nr; i++) {
		if (strstr(names->v[i / texts->nr], texts->v[i % texts->nr]))
			strvec_push(&found, names->v[i / texts->nr]);
	}
	if (found.nr || !or_all)
		names_narrow(names, &found, true);
	strvec_release(&found);
}

void hunted_choose(struct hunted_tests *hunted,
		   const struct search_journal *journal,
		   const struct hunt *hunt)
{
	struct strvec *names = &hunted->names, *old = &hunted->at_good_end;
	struct strvec committed = STRVEC_INIT;

	strvec_release(names);
	strvec_release(old);
	strvec_release(&hunted->not_yours);
	hunted->witness = 0;
	if (!hunt->by_status)
		take_ends(journal, hunt, hunted, old, &committed);
	if (journal->options.tests.nr) {
		keep_with_text(names, &journal->options.tests, false);
	} else {
		/* Prefer those that only the user's changes or files have. */
		strvec_append(&hunted->not_yours, names);
		if (!committed.nr || !names_drop(names, &committed))
			keep_with_text(names, &hunt->new_files, true);
		names_narrow(&hunted->not_yours, names, false);
	}
	strvec_release(&committed);
	names_add_renamed(names, hunted);
	names_drop(names, &hunt->done);
	names_add_renamed(old, hunted);
	names_narrow(old, names, true);

	/* If all fail at a good end, some may do so only by chance. */
	if (old->nr == names->nr)
		names_narrow(old, &hunted->flaky, false);
	if (!names_drop(names, old))
		strvec_release(old);
	names_drop(names, &hunted->flaky);
}

bool hunted_are_equal(const struct hunted_tests *a,
		      const struct hunted_tests *b)
{
	return a->witness == b->witness && strvec_equal(&a->names, &b->names) &&
	       strvec_equal(&a->at_good_end, &b->at_good_end) &&
	       strvec_equal(&a->flaky, &b->flaky) &&
	       strvec_equal(&a->not_yours, &b->not_yours) &&
	       strvec_equal(&a->renames, &b->renames) &&
	       strvec_equal(&a->hiding, &b->hiding);
}

/*
 * The run before `entry` on the same files. A reused and a fresh build are not
 * compared, since one may be stale; nor are the runs of a reduction.
 */
static const struct probe_entry *find_twin(const struct search_journal *journal,
					   const struct probe_entry *entry)
{
	for (const struct probe_entry *twin = entry;
	     !entry->start.tag && twin > journal->probe;) {
		twin--;
		if (search_journal_is_evidence(journal, twin) &&
		    !twin->start.tag &&
		    !twin->start.selected.nr == !entry->start.selected.nr &&
		    oid_equal(&twin->start.tests_of, &entry->start.tests_of) &&
		    twin->start.with_build_files ==
			    entry->start.with_build_files &&
		    twin->start.user_files == entry->start.user_files &&
		    twin->result.fresh == entry->result.fresh &&
		    twin->start.clean == entry->start.clean &&
		    twin->result.judged_by == JUDGED_BY_STATUS &&
		    oid_equal(&twin->start.commit, &entry->start.commit))
			return twin;
	}
	return NULL;
}

static void add_flaky(struct strvec *flaky, const struct probe_result *one,
		      const struct probe_result *other)
{
	for (size_t i = 0; i < one->tests.failed.nr; i++) {
		const char *name = one->tests.failed.v[i];

		if (test_results_outcome(&other->tests, name, &one->tests) &
			    (TEST_PASSED | TEST_NOT_RUN | TEST_DID_NOT_FAIL) &&
		    !strvec_contains(flaky, name))
			strvec_push(flaky, name);
	}
}

bool hunted_learn(struct hunted_tests *hunted,
		  const struct search_journal *journal, const struct hunt *hunt,
		  const struct probe_entry *entry)
{
	const struct probe_entry *twin = NULL;
	size_t before = hunted->flaky.nr;

	if (entry->result.tests.state == TESTS_UNKNOWN ||
	    !search_journal_is_evidence(journal, entry))
		return false;
	if (hunted->names.nr && journal->started && !shrinks(journal))
		twin = find_twin(journal, entry);
	if (twin && before < LIMIT_TEST_NAMES &&
	    !strvec_equal(&twin->result.tests.failed,
			  &entry->result.tests.failed)) {
		add_flaky(&hunted->flaky, &entry->result, &twin->result);
		add_flaky(&hunted->flaky, &twin->result, &entry->result);
	}
	return hunted->flaky.nr > before ||
	       entry->start.user_files == USER_FILES_NONE ||
	       ends_of(journal, hunt, &entry->start);
}

const struct test_results *hunted_witness(const struct search_journal *journal)
{
	const struct hunted_tests *hunted = search_journal_hunted(journal);

	if (hunted->names.nr)
		return &journal->probe[hunted->witness - 1].result.tests;
	if (journal->options.any_failure || journal->start.finds_fix)
		return NULL;
	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];
		const struct test_results *tests = &entry->result.tests;

		if (strcmp(entry->start.purpose, "bad-end") ||
		    !search_journal_is_evidence(journal, entry))
			continue;
		if (entry->result.verdict == VERDICT_BAD &&
		    test_results_only_fail_to_load(tests))
			return tests;
		break;
	}
	return NULL;
}

void hunted_select(const struct search_journal *journal,
		   struct strvec *selected)
{
	const struct hunted_tests *hunted = search_journal_hunted(journal);
	const struct test_results *witness = hunted_witness(journal);
	size_t nr = hunted->names.nr;
	size_t most = nr < MOST_SELECTED || journal->options.all ?
			      nr :
			      MOST_SELECTED;

	if (!nr && witness) {
		const struct strvec *files = &witness->unfinished;

		strvec_push(selected,
			    files->nr ? files->v[files->nr - 1] : ".");
	}

	/* Neighbours are likely to have come with one commit. */
	for (size_t i = 0; i < most; i++)
		strvec_push(selected, hunted->names.v[i * nr / most]);
	names_add_renamed(selected, hunted);
}
