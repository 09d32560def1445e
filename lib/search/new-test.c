#include "base/compat.h"
#include "base/event.h"
#include "search/failure.h"
#include "search/new-test.h"
#include "search/search-internal.h"
#include "search/test-diff.h"
#include "git/change.h"
#include "git/commit.h"
#include "report/phrases.h"
#include "session/hunted.h"

/* Each name costs a pass over the diff, and so does each pair of names. */
#define MOST_NAMES 16

#define MOST_CARRIES 8

/* The oldest bad commit, against one of its parents. */
struct suspect {
	struct search *search;
	size_t commit, parent;
	struct oid oid, parent_oid;
	struct changed_lines diff;
	struct strvec tests; /* the hunted ones that fail in it */
	struct search_carry carry;
};

static void say(const struct suspect *suspect, const char *text)
{
	struct strbuf name = STRBUF_INIT;

	progress_flush(&suspect->search->session->progress);
	phrase_add_commit(&name, suspect->search->repo, &suspect->oid);
	note("%s %s", name.buf, text);
	strbuf_release(&name);
}

static int check_renames(const struct suspect *suspect)
{
	struct session *session = suspect->search->session;
	struct strvec gone = STRVEC_INIT, failed = STRVEC_INIT,
		      renames = STRVEC_INIT;
	size_t known;
	int ret = 0;

	strvec_append(&renames,
		      &search_journal_hunted(&session->journal)->renames);
	known = renames.nr;
	failure_tests_of(suspect->search, suspect->parent, false, &gone);
	failure_tests_of(suspect->search, suspect->commit, false, &failed);
	names_narrow(&gone, &failed, false);
	names_narrow(&gone, &search_journal_hunted(&session->journal)->flaky,
		     false);
	for (size_t i = 0; i < suspect->tests.nr && i < MOST_NAMES; i++) {
		for (size_t j = 0; j < gone.nr && j < MOST_NAMES; j++) {
			if (!strvec_contains(&renames, gone.v[j]) &&
			    test_diff_renames(&suspect->diff, gone.v[j],
					      suspect->tests.v[i]))
				strvec_pushl(&renames, gone.v[j],
					     suspect->tests.v[i], NULL);
		}
	}
	if (renames.nr > known) {
		char *text = xstrfmt("only renames %s, which failed before it",
				     renames.v[known]);

		say(suspect, text);
		free(text);
		ret = hunted_set_list(session, HUNTED_LIST(renames), &renames) <
				      0 ?
			      -1 :
			      1;
		hunted_announce(session);
	}
	strvec_release(&gone);
	strvec_release(&failed);
	strvec_release(&renames);
	return ret;
}

/* The commit is guilty anyway if it breaks one test that is older. */
static enum test_addition find_added_files(struct suspect *suspect,
					   const struct strset *words)
{
	const struct search_carry *carried =
		&suspect->search->session->journal.carry;
	struct strset paths = STRSET_INIT;
	enum test_addition addition = suspect->tests.nr ? TEST_ADDED :
							  TEST_NOT_ADDED;
	struct strvec uncarried = STRVEC_INIT;

	for (size_t i = 0; addition && i < suspect->tests.nr && i < MOST_NAMES;
	     i++) {
		enum test_addition one = test_diff_adds(
			&suspect->diff, suspect->tests.v[i], &paths);

		addition = one < addition ? one : addition;
	}
	if (!addition && words->items.nr)
		addition = test_diff_adds_words(&suspect->diff, words, &paths);
	if (!addition && test_diff_tests_more(&suspect->diff)) {
		addition = TEST_PERHAPS_ADDED;
		test_diff_add_test_files(&suspect->diff, &paths);
	}
	names_filter(&paths.items, &carried->paths, false, &uncarried);
	if (!uncarried.nr)
		addition = TEST_NOT_ADDED;
	test_diff_add_test_files(&suspect->diff, &paths);
	suspect->carry.commit = suspect->oid;
	strvec_append(&suspect->carry.paths, &paths.items);
	/* What is kept is the same in every commit already. */
	names_narrow(&suspect->carry.paths,
		     &suspect->search->session->recipe.keep, false);
	strvec_release(&uncarried);
	strset_release(&paths);
	return suspect->carry.paths.nr ? addition : TEST_NOT_ADDED;
}

/*
 * If the suspect was judged with carried files, its parent needs them too. All
 * files then come from that newer commit. One that it lacks makes the trial a
 * skip, and is left out unless it surely holds the test.
 */
static int join_carried_files(struct suspect *suspect,
			      enum test_addition addition)
{
	const struct work_tree dir = { .repo = suspect->search->repo };
	struct search_carry *carry = &suspect->carry;
	struct probe_request request = { .carry = NULL };
	struct strvec gone = STRVEC_INIT;
	int ret = new_test_carry(suspect->search, &suspect->oid, &request);

	if (ret < 0 || !request.carry)
		return ret;
	carry->commit = request.carry->commit;
	for (size_t i = 0;
	     addition != TEST_ADDED && ret >= 0 && i < carry->paths.nr; i++) {
		ret = changes_tree_has(&dir, &carry->commit, carry->paths.v[i]);
		if (!ret)
			strvec_push(&gone, carry->paths.v[i]);
	}
	names_narrow(&carry->paths, &gone, false);
	names_add(&carry->paths, &request.carry->paths);
	strvec_release(&gone);
	return ret < 0 ? -1 : 0;
}

static const struct probe_entry *find_trial(const struct suspect *suspect,
					    const char *tag)
{
	const struct search_journal *journal =
		&suspect->search->session->journal;

	for (size_t i = journal->probe_nr; i--;) {
		const struct probe_entry *entry = &journal->probe[i];

		if (search_journal_is_evidence(journal, entry) &&
		    entry->start.tag && !strcmp(entry->start.tag, tag) &&
		    oid_equal(&entry->start.commit, &suspect->parent_oid))
			return entry;
	}
	return NULL;
}

/* Probe the parent with the test's files. Returns NULL after a message. */
static const struct probe_entry *try_parent(struct suspect *suspect)
{
	struct pool *pool = suspect->search->pool;
	const struct probe_request request = { .carry = &suspect->carry };
	char *tag = xstrfmt("with the tests of %s", suspect->oid.hex);
	const struct probe_entry *entry = find_trial(suspect, tag);
	int ret = 0;

	if (!entry)
		say(suspect,
		    "changes a test too, which may be all that is new; trying it on the parent");
	while (!ret && (!entry || entry->discarded)) {
		struct probe_start start = { .commit = suspect->parent_oid,
					     .purpose = xstrdup("new-test"),
					     .tag = xstrdup(tag) };

		if (event_stop_signal() || pool_drain(pool) < 0 ||
		    pool_start(pool, 0, &start, &request) < 0 ||
		    pool_wait(pool, &entry) < 0 || entry->result.interrupted)
			ret = -1;
		probe_start_release(&start);
	}
	free(tag);
	return ret < 0 ? NULL : entry;
}

static int start_carrying(struct suspect *suspect)
{
	struct search *search = suspect->search;
	struct search_journal *journal = &search->session->journal;
	struct strbuf paths = STRBUF_INIT;

	if (pool_drain(search->pool) < 0)
		return -1;
	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];
		int has_test = 1;

		if (probe_entry_counts(entry) && !entry->start.tag &&
		    !entry->start.manual)
			has_test = commit_is_ancestor(search->repo,
						      &suspect->carry.commit,
						      &entry->start.commit);
		if (has_test < 0)
			return -1;
		if (!has_test)
			numbers_push(&suspect->carry.lacking,
				     (double)entry->start.serial);
	}
	test_names_add(&paths, &suspect->carry.paths);
	note("carrying %s back to the older commits, and judging them anew",
	     paths.buf);
	strbuf_release(&paths);
	oid_list_release(&search->examined);
	search->carries++;
	return search_journal_put_carry(journal, &suspect->carry) < 0 ? -1 : 1;
}

static int give_up(struct search *search, const struct oid *commit,
		   const char *where, const char *why)
{
	search->first_failing = *commit;
	free(search->why_not_older);
	search->why_not_older = xstrfmt("%s: %s", where, why);
	return 0;
}

static int check_addition(struct suspect *suspect, const struct strset *words)
{
	struct search *search = suspect->search;
	enum test_addition addition = find_added_files(suspect, words);
	const struct probe_entry *trial;
	const struct probe_result *result;
	bool fails;

	if (!addition)
		return 0;
	if (join_carried_files(suspect, addition) < 0)
		return -1;
	trial = try_parent(suspect);
	if (!trial)
		return -1;
	result = &trial->result;
	fails = result->verdict == VERDICT_BAD &&
		known_failure_matches(&search->failure, result);
	if (result->verdict == VERDICT_GOOD &&
	    failure_last_run(search, suspect->parent)->result.verdict ==
		    VERDICT_GOOD)
		return 0;
	if ((fails || result->verdict == VERDICT_GOOD) &&
	    search->carries < MOST_CARRIES)
		return start_carrying(suspect);
	if (!fails && addition != TEST_ADDED)
		return 0;
	return give_up(search, &suspect->oid,
		       "its files do not work on the parent", result->reason);
}

static int examine(struct search *search, size_t commit, size_t parent)
{
	struct suspect suspect = {
		.search = search,
		.commit = commit,
		.parent = parent,
		.oid = commit_range_oid(&search->range, commit),
		.parent_oid = commit_range_oid(&search->range, parent),
	};
	struct strset words = STRSET_INIT;
	int ret = 0;

	failure_tests_of(search, commit, false, &suspect.tests);
	names_narrow(&suspect.tests,
		     &search_journal_hunted(&search->session->journal)->names,
		     true);
	if (!search->failure.by_name ||
	    known_failure_is_guessed(&search->failure))
		known_failure_own_words(
			&search->failure,
			&failure_last_run(search, commit)->result, &words);
	/* Without checkouts no test comes from the commit, which may be
	 * damaged. */
	if ((suspect.tests.nr || words.items.nr) &&
	    !search->pool->options.foreign_commit)
		ret = changed_lines_read(&suspect.diff, search->repo,
					 &suspect.parent_oid, &suspect.oid);
	if (!ret)
		ret = check_renames(&suspect);
	/* Only git's bisection is ours to change, and only with checkouts. */
	if (!ret && !search->side && search->pool->options.place != POOL_AS_IS)
		ret = check_addition(&suspect, &words);
	members_release(search_carry_members, &suspect.carry);
	changed_lines_release(&suspect.diff);
	strvec_release(&suspect.tests);
	strset_release(&words);
	return ret;
}

static bool is_ready(const struct search *search, size_t commit)
{
	const struct probe_entry *run = failure_last_run(search, commit);
	const uint32_t *p;

	if (!run || run->result.verdict != VERDICT_BAD ||
	    run->result.judged_by != JUDGED_BY_STATUS ||
	    !known_failure_matches(&search->failure, &run->result))
		return false;
	for_each_parent (p, &search->range.graph, commit) {
		run = failure_last_run(search, *p);
		if (!run || run->result.verdict == VERDICT_BAD)
			return false;
	}
	return true;
}

/* With the carried files even a good end fails, so they tell nothing. */
static void check_good_ends(struct search *search)
{
	const struct search_journal *journal = &search->session->journal;

	for (size_t i = 0; i < journal->ends.good.nr; i++) {
		const struct probe_entry *run = failure_last_run(
			search, commit_range_find(&search->range,
						  &journal->ends.good.v[i]));

		if (run && run->result.verdict == VERDICT_BAD &&
		    oid_equal(&run->start.commit, &journal->ends.good.v[i]))
			give_up(search, &journal->carry.commit,
				"with its files, the older end fails too",
				search_failure_message(
					search, search_commit_of(search, run)));
	}
}

static bool has_words(const struct search *search)
{
	for (size_t i = 0; i < search->failure.nr; i++) {
		if (search->failure.run[i].failure_lines.nr)
			return true;
	}
	return search->failure.by_name;
}

int new_test_check(struct search *search)
{
	const struct search_journal *journal = &search->session->journal;
	struct plan_status status;
	struct oid commit;
	const uint32_t *p;
	int ret = 0;

	if (!search->repo || search->repo != search->session->repo ||
	    search->failure.any || search->options.measure ||
	    !has_words(search) || (search->side && search->side->inverted))
		return 0;
	if (!search->side && oid_is_set(&journal->carry.commit) &&
	    search->options.flaky != FLAKY_ALWAYS)
		check_good_ends(search);
	plan_status(search->plan, &status);
	commit = commit_range_oid(&search->range, status.bad);
	if (oid_is_set(&search->first_failing) || status.bad == NO_COMMIT ||
	    oid_list_contains(&search->examined, &commit) ||
	    !is_ready(search, status.bad))
		return 0;
	oid_list_push(&search->examined, &commit);
	for_each_parent (p, &search->range.graph, status.bad) {
		if (!ret && !oid_is_set(&search->first_failing))
			ret = examine(search, status.bad, *p);
	}
	return ret;
}

int new_test_carry(const struct search *search, const struct oid *commit,
		   struct probe_request *request)
{
	const struct search_carry *carry = &search->session->journal.carry;
	int has_test = 1;

	if (oid_is_set(&carry->commit) && !search->side)
		has_test = commit_is_ancestor(search->repo, &carry->commit,
					      commit);
	if (!has_test)
		request->carry = carry;
	return has_test < 0 ? -1 : 0;
}

void new_test_describe(const struct search *search,
		       struct search_result *result)
{
	result->outcome = OUTCOME_NARROWED;
	result->reason = xstrfmt(
		"the test fails from its first day, and this commit adds it; the first %s commit is this one or an older one",
		verdict_term(&search->session->journal, VERDICT_BAD));
	oid_list_push(&result->candidates, &search->first_failing);
	strvec_push(&result->details, search->why_not_older);
	strvec_push(
		&result->hints,
		"to look further back, write a test that the older commits can run, and give its file to --keep");
}
