/* Hints that end in the command for a further search, which can be pasted. */
#include "base/compat.h"
#include "base/text.h"
#include "git/commit.h"
#include "result/result-internal.h"
#include "session/marks.h"
#include "session/recipe-setup.h"

/* The user's own bisection is still open, and no other can start beside it. */
#define RESET_FIRST                                                                              \
	";\nit drops your bisection's marks and skips, which 'git bisect log' can save first:\n" \
	"  git bisectx reset && "

static void hint_search(const struct description *desc, const char *purpose,
			const struct oid *good, size_t good_nr,
			const struct oid *bad, const char *option)
{
	const struct search *search = desc->search;
	const struct search_start *start = &desc->journal->start;
	struct strbuf text = STRBUF_INIT;

	strbuf_addf(&text, "%s%s", purpose,
		    start->owned ? ":\n  " : RESET_FIRST);
	setup_add_program(&text, search->session);
	strbuf_addstr(&text, " run");
	for (size_t i = 0; i < good_nr; i++)
		strbuf_addf(&text, " --%s=%s",
			    users_verdict(start, VERDICT_GOOD),
			    oid_short(&good[i]));
	strbuf_addf(&text, " --%s=%s ", users_verdict(start, VERDICT_BAD),
		    oid_short(bad));
	text_add_shell_words(&text, &search->option_words);
	strbuf_addf(&text, "%s%s", search->option_words.nr ? " " : "", option);
	setup_add_recipe_words(&text, search->session);
	strvec_take(&desc->result->hints, strbuf_detach(&text));
}

void hint_search_of_candidates(const struct description *desc,
			       const char *option)
{
	const struct commit_range *range = &desc->search->range;
	const struct oid_list *candidates = &desc->result->candidates;
	struct oid_list good = OID_LIST_INIT;
	bool fails = false;
	const uint32_t *p;

	for (size_t i = 0; i < desc->answer->candidate_nr; i++) {
		for_each_parent (p, &range->graph, desc->answer->candidate[i]) {
			const struct oid parent = commit_range_oid(range, *p);

			if (oid_list_contains(candidates, &parent))
				continue;
			oid_list_add(&good, &parent);
			fails |= was_last_seen(desc, &parent, VERDICT_BAD);
		}
	}
	if (desc->search->repo && good.nr && !fails)
		hint_search(desc, "to search what is left", good.v, good.nr,
			    &candidates->v[candidates->nr - 1],
			    tempfmt("%s ", option));
	oid_list_release(&good);
}

void hint_searches_from_base(const struct description *desc)
{
	const struct oid_list *good = &search_get_ends(desc->search)->good;
	size_t fixed = 0;

	while (fixed + 1 < good->nr &&
	       !commit_is_ancestor(desc->search->repo, &desc->at,
				   &good->v[fixed]))
		fixed++;
	hint_search(
		desc,
		"to find the commit that brought the bug, search further back",
		NULL, 0, &desc->at, "");
	hint_search(desc, "to find the fix, run", &good->v[fixed], 1, &desc->at,
		    "");
}

/*
 * Find the last commit beyond a wrong mark that the user, or a probe, has
 * called the same: an ancestor of a good mark, or a descendant of a bad one.
 */
static bool find_beyond(const struct description *desc, enum verdict verdict,
			struct oid *other)
{
	const struct search_journal *journal = desc->journal;
	const struct session *session = desc->search->session;
	bool is_good = verdict == VERDICT_GOOD, found = false;
	struct oid_list seen = OID_LIST_INIT;

	if (session->bisection.open && !journal->start.owned)
		marks_list_users(session, verdict, &seen);
	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		if (probe_entry_counts(entry) &&
		    entry->result.verdict == verdict)
			oid_list_add(&seen, &entry->start.commit);
	}
	oid_list_remove(&seen, &desc->at);
	for (size_t i = seen.nr; !found && i--;) {
		found = commit_is_ancestor(
				session->repo, is_good ? &seen.v[i] : &desc->at,
				is_good ? &desc->at : &seen.v[i]) > 0;
		if (found)
			*other = seen.v[i];
	}
	oid_list_release(&seen);
	return found;
}

bool is_later_mark(const struct description *desc)
{
	const struct search_journal *journal = desc->journal;
	const unsigned char *flags = desc->search->range.graph.flags;
	bool is_users = !journal->start.owned;
	struct oid other;

	if (desc->search->side || !desc->search->repo)
		return false;
	if (desc->answer->outcome == PLAN_FAILS_NOWHERE)
		return !oid_equal(&journal->original.bad, &desc->at) ||
		       (is_users && find_beyond(desc, VERDICT_BAD, &other));
	return (is_users &&
		flags[desc->answer->stopped_at] & COMMIT_LATER_MARK) ||
	       (oid_list_contains(&journal->ends.good, &desc->at) &&
		!oid_list_contains(&journal->original.good, &desc->at));
}

void hint_search_without_mark(const struct description *desc)
{
	const struct search_ends *ends = &desc->journal->original;
	bool is_bad = desc->answer->outcome == PLAN_FAILS_EVERYWHERE;
	struct oid other = is_bad ? ends->good.v[0] : ends->bad;

	(void)find_beyond(desc, is_bad ? VERDICT_GOOD : VERDICT_BAD, &other);
	hint_search(
		desc,
		"if the mark was a slip, this goes on from what has been seen",
		is_bad ? &other : &desc->at, 1, is_bad ? &desc->at : &other,
		"");
	add_hint(
		desc,
		"if it was right, check the recipe on that commit with 'git bisectx probe'");
}
