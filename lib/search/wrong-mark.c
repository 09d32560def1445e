#include "base/compat.h"
#include "base/text.h"
#include "search/search-internal.h"
#include "search/wrong-mark.h"
#include "git/bisection-log.h"
#include "git/commit.h"
#include "report/phrases.h"
#include "session/marks.h"
#include "session/recipe-setup.h"

/* The user's marks of that kind, oldest first. */
static void list_marks(const struct session *session, enum verdict verdict,
		       struct oid_list *commits)
{
	struct mark_list marks = { 0 };

	bisection_logged_marks(&session->bisection, &marks);
	for (size_t i = 0; i < marks.nr; i++) {
		const struct oid *commit = &marks.v[i].commit;

		if (marks.v[i].verdict == verdict &&
		    !mark_list_contains(&session->journal.marks, commit,
					verdict))
			oid_list_add(commits, commit);
	}
	mark_list_release(&marks);
}

static void add_mark_command(struct strbuf *out, const struct session *session,
			     enum verdict verdict, const struct oid *commit)
{
	strbuf_addstr(out, "git bisect ");
	text_add_shell_word(out, session_term(session, verdict));
	strbuf_addf(out, " %.*s && ", OID_SHORT, commit->hex);
}

/* `undo` has the commands that take the mark back, each followed by "&&". */
static int describe(const struct search *search, const struct mark *wrong,
		    struct strbuf *undo, struct search_result *result)
{
	const struct session *session = search->session;
	struct strbuf name = STRBUF_INIT;

	phrase_add_commit(&name, search->repo, &wrong->commit);
	result->outcome = OUTCOME_UNCONFIRMED;
	result->reason = xstrfmt(
		"no culprit: %s was marked %s, but the recipe finds it %s",
		name.buf, session_term(session, wrong->verdict),
		session_term(session, wrong->verdict == VERDICT_BAD ?
					      VERDICT_GOOD :
					      VERDICT_BAD));
	strbuf_addf(undo, "git bisectx run %s", search->option_words);
	setup_add_recipe_words(undo, session);
	strvec_pushf(
		&result->hints,
		"if the mark was a slip, this takes it back and goes on:\n  %s",
		undo->buf);
	strvec_push(
		&result->hints,
		"if it was right, check the recipe on that commit with 'git bisectx probe'");
	strbuf_release(&name);
	strbuf_release(undo);
	return 1;
}

/* Git keeps one bad mark, so the one before takes the wrong one's place. */
static int find_wrong_bad(struct search *search, struct search_result *result)
{
	const struct mark wrong = { search_get_ends(search)->bad, VERDICT_BAD };
	struct oid_list bad = OID_LIST_INIT;
	struct strbuf undo = STRBUF_INIT;
	int found = 0;

	list_marks(search->session, VERDICT_BAD, &bad);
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
		describe(search, &wrong, &undo, result);
	}
	oid_list_release(&bad);
	return found;
}

/*
 * The recipe's latest run on the commit, made now if need be; NULL on errors.
 */
static const struct probe_entry *run_on(struct search *search,
					const struct oid *commit)
{
	const struct search_journal *journal = &search->session->journal;
	const struct probe_entry *entry = search_journal_last_probe(journal,
								    commit);
	struct probe_start start = { .commit = *commit };
	int ret;

	if (entry && search_journal_is_evidence(journal, entry))
		return entry;
	start.purpose = xstrdup(plan_purpose_names[PURPOSE_GOOD_END]);
	ret = marks_set_head(search->session, commit);
	if (!ret)
		ret = pool_probe(search->pool, &start, NULL, &entry);
	progress_flush(&search->session->progress);
	probe_start_release(&start);
	return ret < 0 || !entry || entry->result.interrupted ? NULL : entry;
}

/* Whether `mark` cleared the failing commit `below`, and fails as that does. */
static int is_wrong_good(struct search *search, const struct oid *mark,
			 const struct oid *below)
{
	const struct search_journal *journal = &search->session->journal;
	int clears = commit_is_ancestor(search->repo, below, mark);
	const struct probe_entry *entry;

	if (clears <= 0)
		return clears;
	entry = run_on(search, mark);
	if (!entry)
		return -1;
	return probe_entry_counts(entry) &&
	       entry->result.verdict == VERDICT_BAD &&
	       entry->result.signature ==
		       search_journal_last_probe(journal, below)
			       ->result.signature;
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
	return describe(search, &wrong, &undo, result);
}

static int check_marks_above(struct search *search, const struct oid *below,
			     struct search_result *result)
{
	struct oid_list good = OID_LIST_INIT;
	int found = 0;

	list_marks(search->session, VERDICT_GOOD, &good);
	while (!found && good.nr-- > 1) {
		if (oid_list_contains(&search->session->bisection.good,
				      &good.v[good.nr]))
			found = is_wrong_good(search, &good.v[good.nr], below);
	}
	if (found > 0)
		found = describe_wrong_good(search, &good.v[good.nr], result);
	oid_list_release(&good);
	return found;
}

/* A commit that fails outside the range has been cleared by a good mark. */
static int find_wrong_good(struct search *search, struct search_result *result)
{
	const struct search_journal *journal = &search->session->journal;
	int found = 0;

	for (size_t c = search->range.inside;
	     !found && c < search->range.graph.nr; c++) {
		const struct oid below = commit_range_oid(&search->range, c);
		const struct probe_entry *entry =
			plan_has_probed(search->plan, c) ?
				search_journal_last_probe(journal, &below) :
				NULL;

		if (entry && entry->result.verdict == VERDICT_BAD)
			found = check_marks_above(search, &below, result);
	}
	return found;
}

int wrong_mark_find(struct search *search, struct search_result *result)
{
	const struct session *session = search->session;
	struct plan_result answer;

	if (search->side || !session->bisection.open ||
	    session->journal.start.owned)
		return 0;
	plan_result(search->plan, &answer);
	if (answer.outcome == PLAN_FAILS_NOWHERE)
		return find_wrong_bad(search, result);
	/* Where runs disagree, one failure proves nothing. */
	if (answer.confidence > 0 || answer.outcome == PLAN_CONTRADICTION ||
	    answer.outcome == PLAN_NO_CHANGE || answer.outcome == PLAN_MAX_RUNS)
		return 0;
	return find_wrong_good(search, result);
}

int wrong_mark_tidy_log(struct session *session)
{
	struct mark_list logged = { 0 }, gone = { 0 };
	int ret = 0;

	bisection_logged_marks(&session->bisection, &logged);
	for (size_t i = 0; i < logged.nr; i++) {
		if (logged.v[i].verdict == VERDICT_GOOD &&
		    !bisection_has(&session->bisection, &logged.v[i]))
			mark_list_push(&gone, &logged.v[i].commit,
				       VERDICT_GOOD);
	}
	if (gone.nr)
		ret = bisection_update(session->repo, &session->bisection,
				       &gone, NULL, NULL);
	mark_list_release(&logged);
	mark_list_release(&gone);
	return ret;
}
