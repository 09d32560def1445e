#include "base/compat.h"
#include "git/bisection.h"
#include "git/commit.h"
#include "git/rev-list.h"
#include "session/marks.h"

static bool is_ours(const struct session *session, const struct oid *commit,
		    enum verdict verdict)
{
	return mark_list_contains(&session->journal.marks, commit, verdict);
}

void marks_read_ends(const struct session *session, struct search_ends *ends)
{
	const struct bisection *bisection = &session->bisection;

	ends->bad = is_ours(session, &bisection->bad, VERDICT_BAD) ?
			    session->journal.ends.bad :
			    bisection->bad;
	for (size_t i = 0; i < bisection->good.nr; i++) {
		if (!is_ours(session, &bisection->good.v[i], VERDICT_GOOD))
			oid_list_push(&ends->good, &bisection->good.v[i]);
	}
}

void marks_list_users(const struct session *session, enum verdict verdict,
		      struct oid_list *commits)
{
	struct mark_list marks = { 0 };

	bisection_logged_marks(&session->bisection, &marks);
	for (size_t i = 0; i < marks.nr; i++) {
		const struct oid *commit = &marks.v[i].commit;

		if (marks.v[i].verdict == verdict &&
		    !is_ours(session, commit, verdict))
			oid_list_add(commits, commit);
	}
	mark_list_release(&marks);
}

int marks_read_again(struct session *session)
{
	if (bisection_read(session->repo, &session->bisection) < 0)
		return -1;
	if (!bisection_is(&session->bisection, session->journal.start.identity))
		return error("the bisection was reset while the search ran");
	return 0;
}

int marks_record_ends(struct session *session, const struct search_ends *ends)
{
	const struct search_ends *known = &session->journal.ends;
	bool same = oid_equal(&known->bad, &ends->bad) &&
		    known->good.nr == ends->good.nr &&
		    known->commits == ends->commits;

	for (size_t i = 0; same && i < ends->good.nr; i++)
		same = oid_list_contains(&known->good, &ends->good.v[i]);
	return same ? 0 :
		      search_journal_put(&session->journal, RECORD_ENDS, ends);
}

void marks_flag_user_skips(const struct session *session,
			   struct commit_range *range)
{
	const struct oid_list *skips = &session->bisection.skip;

	for (size_t i = 0; i < skips->nr; i++) {
		size_t commit = commit_range_find(range, &skips->v[i]);

		if (commit != NO_COMMIT &&
		    !is_ours(session, &skips->v[i], VERDICT_SKIP))
			range->graph.flags[commit] |= COMMIT_USER_SKIP;
	}
}

static int change(struct session *session, const struct mark_list *drop,
		  const struct mark_list *add, const struct oid *head)
{
	struct search_journal *journal = &session->journal;

	for (size_t i = 0; i < add->nr; i++) {
		const struct mark *mark = &add->v[i];
		bool is_end = mark->verdict == VERDICT_BAD &&
			      oid_equal(&mark->commit, &journal->ends.bad);

		if (!is_end &&
		    !is_ours(session, &mark->commit, mark->verdict) &&
		    search_journal_put(journal, RECORD_MARK, mark) < 0)
			return -1;
	}
	if (bisection_update(session->repo, &session->bisection, drop, add,
			     head) < 0)
		return -1;
	for (size_t i = 0; i < drop->nr; i++) {
		if (search_journal_put(journal, RECORD_UNMARK, &drop->v[i]) < 0)
			return -1;
	}
	return 0;
}

/* Bad marks that are newer than `bad` stay: git's log needs them. */
static bool is_unwanted(const struct commit_range *range,
			const struct mark_list *wanted, const struct oid *bad,
			const struct mark *mark)
{
	size_t commit = commit_range_find(range, &mark->commit);

	if (mark_list_contains(wanted, &mark->commit, mark->verdict))
		return false;
	if (mark->verdict == VERDICT_BAD)
		return commit != NO_COMMIT &&
		       commit > commit_range_find(range, bad);
	return true;
}

int marks_sync(struct session *session, const struct commit_range *range,
	       const struct mark_list *wanted, const struct oid *head)
{
	const struct mark_list *ours = &session->journal.marks;
	struct mark_list drop = { 0 }, add = { 0 };
	struct mark bad = { session->journal.ends.bad, VERDICT_BAD };
	int ret;

	for (size_t i = 0; i < wanted->nr; i++) {
		const struct mark *mark = &wanted->v[i];

		if (mark->verdict == VERDICT_BAD)
			bad = *mark;
		else if (!bisection_has(&session->bisection, mark))
			mark_list_push(&add, &mark->commit, mark->verdict);
	}
	if (!bisection_has(&session->bisection, &bad))
		mark_list_push(&add, &bad.commit, VERDICT_BAD);
	for (size_t i = 0; i < ours->nr; i++) {
		if (is_unwanted(range, wanted, &bad.commit, &ours->v[i]))
			mark_list_push(&drop, &ours->v[i].commit,
				       ours->v[i].verdict);
	}
	ret = change(session, &drop, &add, head);
	mark_list_release(&drop);
	mark_list_release(&add);
	return ret;
}

int marks_set_end(struct session *session, const struct oid *commit,
		  enum verdict verdict)
{
	struct mark mark = { *commit, verdict };
	const struct mark_list add = { &mark, 1, 1 };

	return bisection_update(session->repo, &session->bisection, NULL, &add,
				NULL);
}

int marks_take_back(struct session *session, struct mark_list *drop,
		    const struct oid *bad)
{
	const struct mark_list *ours = &session->journal.marks, none = { 0 };

	for (size_t i = 0; i < ours->nr; i++)
		mark_list_push(drop, &ours->v[i].commit, ours->v[i].verdict);
	/* First, so that git never has a bad mark that our journal lacks. */
	if (marks_set_end(session, bad, VERDICT_BAD) < 0)
		return -1;
	return change(session, drop, &none, NULL);
}

int marks_set_head(struct session *session, const struct oid *commit)
{
	return bisection_update(session->repo, &session->bisection, NULL, NULL,
				session->bisection.no_checkout ? commit : NULL);
}

/*
 * Git closes only when it has nothing left to test, and otherwise checks it
 * out: a parent that did not count for us, or a merge base.
 */
int marks_conclude(struct session *session, const struct oid *culprit)
{
	struct bisection *bisection = &session->bisection;
	struct mark_list drop = { 0 }, add = { 0 };
	struct oid_list good = OID_LIST_INIT;
	struct commit_info info;
	int ret = commit_read(session->repo, culprit, &info);

	for (size_t i = 0;
	     i < info.parents.nr && (!i || !bisection->first_parent); i++)
		oid_list_push(&good, &info.parents.v[i]);
	if (!ret && bisection->first_parent && info.parents.nr > 1)
		ret = commit_merge_bases(session->repo, culprit,
					 &bisection->good, &good);
	for (size_t i = 0; i < good.nr; i++) {
		if (!oid_list_contains(&bisection->good, &good.v[i]) &&
		    !mark_list_contains(&add, &good.v[i], VERDICT_GOOD))
			mark_list_push(&add, &good.v[i], VERDICT_GOOD);
	}
	if (oid_list_contains(&bisection->skip, culprit))
		mark_list_push(&drop, culprit, VERDICT_SKIP);
	if (!ret)
		ret = change(session, &drop, &add, NULL);
	if (!ret)
		ret = bisection_conclude(session->repo, bisection, culprit);
	oid_list_release(&good);
	commit_info_release(&info);
	mark_list_release(&drop);
	mark_list_release(&add);
	return ret;
}

static int resolve_side(struct session *session, const char *name, size_t len,
			struct oid *oid)
{
	return session_resolve(
		session, len ? tempfmt("%.*s", (int)len, name) : "HEAD", oid);
}

int skips_resolve(struct session *session, const struct strvec *words,
		  struct strvec *skips)
{
	for (size_t i = 0; i < words->nr; i++) {
		const char *word = words->v[i], *dots = strstr(word, ".."),
			   *skip;
		struct oid first, last;

		if (!*word || (dots && dots[2] == '.'))
			return error(
				"'--skip' takes <rev> or <rev>..<rev>, not '%s'",
				word);
		if (resolve_side(session, word,
				 dots ? (size_t)(dots - word) : strlen(word),
				 &first) < 0 ||
		    (dots && resolve_side(session, dots + 2, strlen(dots + 2),
					  &last) < 0))
			return -1;
		skip = dots ? tempfmt("%s..%s", first.hex, last.hex) :
			      first.hex;
		if (!strvec_contains(skips, skip))
			strvec_push(skips, skip);
	}
	return 0;
}

static bool add_commit(const struct rev_list_entry *entry, void *commits)
{
	oid_list_push(commits, &entry->oid);
	return true;
}

/* Append the commits that the journal's skips name. */
static int list_skipped(const struct session *session, struct oid_list *commits)
{
	const struct strvec *skips = &session->journal.start.skips;

	for (size_t i = 0; i < skips->nr; i++) {
		struct oid first;
		struct oid_list hidden = { &first, 1, 1 };
		struct rev_list_query query = { .hidden = &hidden };
		const char *rest = oid_parse(&first, skips->v[i]);

		if (rest && !*rest)
			oid_list_push(commits, &first);
		else if (!rest ||
			 !oid_parse(&query.tip, rest + strspn(rest, ".")))
			return error("the journal has a damaged skip, '%s'",
				     skips->v[i]);
		else if (rev_list(session->repo, &query, add_commit, commits) <
			 0)
			return -1;
	}
	return 0;
}

int skips_contain(const struct session *session, const struct oid *commit)
{
	struct oid_list commits = OID_LIST_INIT;
	int ret = list_skipped(session, &commits);

	if (!ret)
		ret = oid_list_contains(&commits, commit);
	oid_list_release(&commits);
	return ret;
}

int skips_flag(const struct session *session, struct commit_range *range)
{
	struct oid_list commits = OID_LIST_INIT;
	int ret = list_skipped(session, &commits);

	for (size_t i = 0; i < commits.nr; i++) {
		size_t commit = commit_range_find(range, &commits.v[i]);

		/* As in git, the ends cannot be skipped. */
		if (commit != BAD_END && commit < range->inside)
			range->graph.flags[commit] |= COMMIT_USER_SKIP;
	}
	oid_list_release(&commits);
	return ret;
}
