#include "base/compat.h"
#include "base/text.h"
#include "report/phrases.h"
#include "session/hunted.h"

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

static bool is_bad_end(const struct session *session,
		       const struct probe_start *start)
{
	const struct search_journal *journal = &session->journal;
	const struct search_ends *ends = session->hunt.ends;

	if (!strcmp(start->purpose, "whole"))
		return true;
	if (shrinks(journal) || start->tag)
		return false;
	if (journal->start.kind == SEARCH_WALK)
		return ends && oid_equal(&start->commit, &ends->bad);
	/* "guide" moves the bad end back from where it started. */
	return oid_equal(&start->commit, &journal->ends.bad) ||
	       !strcmp(start->purpose, "bad-end");
}

static bool is_good_end(const struct session *session,
			const struct probe_start *start)
{
	const struct search_journal *journal = &session->journal;
	const struct search_ends *ends = session->hunt.ends;

	if (!strcmp(start->purpose, "empty"))
		return true;
	if (shrinks(journal) || start->tag)
		return false;
	if (journal->start.kind == SEARCH_WALK)
		return ends && oid_list_contains(&ends->good, &start->commit);
	return oid_list_contains(&journal->ends.good, &start->commit) ||
	       oid_list_contains(&journal->original.good, &start->commit) ||
	       !strcmp(start->purpose, "merge-base");
}

static void take_bad_end(const struct session *session,
			 struct hunted_tests *hunted)
{
	const struct search_journal *journal = &session->journal;
	const struct probe_entry *first = NULL;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		if (!hunted_names_tests(journal, entry) ||
		    !is_bad_end(session, &entry->start) ||
		    (first &&
		     (!oid_equal(&first->start.commit, &entry->start.commit) ||
		      first->start.clean != entry->start.clean)))
			continue;
		first = first ? first : entry;
		hunted->witness = first->start.serial;
		names_add(&hunted->names, &entry->result.tests.failed);
	}
}

static void drop_good_ends(const struct session *session,
			   struct hunted_tests *hunted)
{
	const struct search_journal *journal = &session->journal;
	struct strvec failed = STRVEC_INIT;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		if (hunted_names_tests(journal, entry) &&
		    is_good_end(session, &entry->start))
			names_add(&failed, &entry->result.tests.failed);
	}
	names_add_renamed(&failed, hunted);
	names_narrow(&failed, &hunted->names, true);
	/* If all fail there, some may do so only by chance. */
	if (failed.nr == hunted->names.nr)
		names_narrow(&failed, &hunted->flaky, false);
	if (names_drop(&hunted->names, &failed))
		strvec_append(&hunted->at_good_end, &failed);
	strvec_release(&failed);
}

static bool are_equal(const struct hunted_tests *a,
		      const struct hunted_tests *b)
{
	return a->witness == b->witness && strvec_equal(&a->names, &b->names) &&
	       strvec_equal(&a->at_good_end, &b->at_good_end) &&
	       strvec_equal(&a->flaky, &b->flaky) &&
	       strvec_equal(&a->renames, &b->renames) &&
	       strvec_equal(&a->hiding, &b->hiding) &&
	       strvec_equal(&a->accompanying, &b->accompanying);
}

/* Complete `hunted`, of which the other lists are given, and record it. */
static int choose(struct session *session, struct hunted_tests *hunted)
{
	struct search_journal *journal = &session->journal;
	int ret = 0;

	strvec_release(&hunted->names);
	strvec_release(&hunted->at_good_end);
	hunted->witness = 0;
	if (!journal->options.any_failure && !session->recipe.asks &&
	    !session->recipe.has_open_measure)
		take_bad_end(session, hunted);
	if (hunted->names.nr) {
		names_add_renamed(&hunted->names, hunted);
		names_drop(&hunted->names, &session->hunt.explained);
		drop_good_ends(session, hunted);
		names_drop(&hunted->names, &hunted->flaky);
	}
	if (!are_equal(hunted, search_journal_hunted(journal)))
		ret = search_journal_put_hunted(journal, hunted);
	members_release(hunted_tests_members, hunted);
	return ret;
}

int hunted_update(struct session *session)
{
	struct hunted_tests hunted = { .witness = 0 };

	members_copy(hunted_tests_members, &hunted,
		     search_journal_hunted(&session->journal));
	return choose(session, &hunted);
}

int hunted_set_list(struct session *session, size_t list,
		    const struct strvec *names)
{
	struct hunted_tests hunted = { .witness = 0 };
	struct strvec *member =
		(struct strvec *)(void *)((char *)&hunted + list);

	members_copy(hunted_tests_members, &hunted,
		     search_journal_hunted(&session->journal));
	strvec_release(member);
	strvec_append(member, names);
	return choose(session, &hunted);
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

		if (test_outcome_is_no_failure(test_results_outcome(
			    &other->tests, name, &one->tests)) &&
		    !strvec_contains(flaky, name))
			strvec_push(flaky, name);
	}
}

int hunted_learn(struct session *session, const struct probe_entry *entry)
{
	const struct search_journal *journal = &session->journal;
	const struct hunted_tests *hunted = search_journal_hunted(journal);
	const struct probe_entry *twin = NULL;
	struct strvec flaky = STRVEC_INIT;
	int ret = 0;

	if (entry->result.tests.state == TESTS_UNKNOWN ||
	    !search_journal_is_evidence(journal, entry))
		return 0;
	if (hunted->names.nr && journal->started && !shrinks(journal))
		twin = find_twin(journal, entry);
	strvec_append(&flaky, &hunted->flaky);
	if (twin && flaky.nr < LIMIT_TEST_NAMES &&
	    !strvec_equal(&twin->result.tests.failed,
			  &entry->result.tests.failed)) {
		add_flaky(&flaky, &entry->result, &twin->result);
		add_flaky(&flaky, &twin->result, &entry->result);
	}
	if (flaky.nr > hunted->flaky.nr || is_bad_end(session, &entry->start) ||
	    is_good_end(session, &entry->start))
		ret = hunted_set_list(session, HUNTED_LIST(flaky), &flaky);
	strvec_release(&flaky);
	return ret;
}

static void announce_dropped(const struct strvec *dropped,
			     const struct strvec *cause, const char *why)
{
	struct strvec names = STRVEC_INIT;
	struct strbuf text = STRBUF_INIT;

	names_filter(dropped, cause, true, &names);
	test_names_add(&text, &names);
	if (names.nr)
		note("not hunting %s, which fail%s %s; a run that fails nothing else is good",
		     text.buf, names.nr > 1 ? "" : "s", why);
	strvec_release(&names);
	strbuf_release(&text);
}

void hunted_announce(struct session *session)
{
	const struct hunted_tests *hunted =
		search_journal_hunted(&session->journal);
	struct strvec *announced = &session->hunt.announced;
	struct strvec dropped = STRVEC_INIT;
	struct strbuf text = STRBUF_INIT;

	if (strvec_equal(announced, &hunted->names))
		return;
	progress_flush(&session->progress);
	names_filter(announced, &hunted->names, false, &dropped);
	announce_dropped(&dropped, &hunted->at_good_end,
			 shrinks(&session->journal) ? "without the change too" :
						      "at the older end too");
	names_narrow(&dropped, &hunted->at_good_end, false);
	announce_dropped(&dropped, &hunted->flaky, "only by chance");
	test_names_add(&text, &hunted->names);
	if (hunted->names.nr > 1)
		note("hunting %zu tests: %s", hunted->names.nr, text.buf);
	else if (hunted->names.nr)
		note("hunting the test %s", text.buf);
	strvec_release(announced);
	strvec_append(announced, &hunted->names);
	strvec_release(&dropped);
	strbuf_release(&text);
}
