#include "base/compat.h"
#include "result/result-internal.h"
#include "base/text.h"
#include "git/commit.h"
#include "session/recipe-setup.h"

/* Append all of the command up to its recipe. */
static void add_run(struct strbuf *out, const struct search *search,
		    const struct oid *good, size_t good_nr,
		    const struct oid *bad)
{
	const struct search_start *start = &search->session->journal.start;

	strbuf_addf(out, "\n  %s",
		    search->session->journal.start.owned ?
			    "" :
			    "git bisectx reset && ");
	setup_add_program(out, search->session);
	strbuf_addstr(out, " run");
	for (size_t i = 0; i < good_nr; i++)
		strbuf_addf(out, " --%s=%.*s",
			    users_verdict(start, VERDICT_GOOD), OID_SHORT,
			    good[i].hex);
	strbuf_addf(out, " --%s=%.*s %s", users_verdict(start, VERDICT_BAD),
		    OID_SHORT, bad->hex,
		    search->option_words ? search->option_words : "");
}

/* Whether the commit is an ancestor of another in the list. */
static bool is_implied(const struct search *search, const struct oid_list *list,
		       size_t index)
{
	for (size_t i = 0; i < list->nr; i++) {
		if (i != index &&
		    commit_is_ancestor(search->repo, &list->v[index],
				       &list->v[i]) > 0)
			return true;
	}
	return false;
}

void hint_search_of_candidates(const struct description *desc,
			       const char *option)
{
	const struct search *search = desc->search;
	const struct plan_result *answer = desc->answer;
	const struct graph *graph = &search->range.graph;
	const struct oid bad = commit_range_oid(
		&search->range, answer->candidate[answer->candidate_nr - 1]);
	bool *listed = xcalloc(graph->nr, sizeof(*listed)), fails = false;
	struct oid_list parents = OID_LIST_INIT, good = OID_LIST_INIT;
	const uint32_t *p;
	struct strbuf text = STRBUF_INIT;

	for (size_t i = 0; i < answer->candidate_nr; i++)
		listed[answer->candidate[i]] = true;
	for (size_t i = 0; i < answer->candidate_nr; i++) {
		for_each_parent (p, graph, answer->candidate[i]) {
			if (!listed[*p])
				commit_range_push(&search->range, *p, &parents);
			listed[*p] = true;
		}
	}
	for (size_t i = 0; search->repo && i < parents.nr; i++) {
		const struct probe_entry *seen = search_journal_last_probe(
			&search->session->journal, &parents.v[i]);

		if (is_implied(search, &parents, i))
			continue;
		oid_list_push(&good, &parents.v[i]);
		fails |= seen && seen->result.verdict == VERDICT_BAD;
	}
	if (good.nr && !fails) {
		strbuf_addf(&text, "to search what is left with %s:", option);
		add_run(&text, search, good.v, good.nr, &bad);
		strbuf_addf(&text, "%s ", option);
		setup_add_recipe_words(&text, search->session);
		strvec_take(&desc->result->hints, strbuf_detach(&text));
	}
	oid_list_release(&parents);
	oid_list_release(&good);
	free(listed);
}

char *next_command_further_back(const struct search *search,
				const struct oid *base)
{
	struct strbuf text = STRBUF_INIT;

	strbuf_addstr(
		&text,
		"to find the commit that brought the bug, search further back:");
	add_run(&text, search, NULL, 0, base);
	setup_add_recipe_words(&text, search->session);
	return strbuf_detach(&text);
}

char *next_command_for_fix(const struct search *search, const struct oid *base)
{
	const struct oid_list *good = &search_get_ends(search)->good;
	struct strbuf text = STRBUF_INIT;
	size_t fixed = 0;

	while (fixed + 1 < good->nr &&
	       !commit_is_ancestor(search->repo, base, &good->v[fixed]))
		fixed++;
	strbuf_addstr(&text, "to find the fix, run:");
	add_run(&text, search, &good->v[fixed], 1, base);
	setup_add_recipe_words(&text, search->session);
	return strbuf_detach(&text);
}

char *next_command_for_wrong_mark(const struct search *search,
				  const struct oid *commit,
				  enum verdict verdict)
{
	const struct search_journal *journal = &search->session->journal;
	bool is_bad = verdict == VERDICT_BAD;
	const struct oid *other = is_bad ? journal->original.good.v :
					   &journal->original.bad;
	struct strbuf text = STRBUF_INIT;

	for (size_t i = journal->probe_nr; i--;) {
		const struct probe_entry *entry = &journal->probe[i];
		const struct oid *seen = &entry->start.commit;

		if (probe_entry_counts(entry) && !oid_equal(seen, commit) &&
		    entry->result.verdict == verdict_opposite(verdict) &&
		    commit_is_ancestor(search->repo, is_bad ? seen : commit,
				       is_bad ? commit : seen) > 0) {
			other = seen;
			break;
		}
	}
	strbuf_addstr(
		&text,
		"if the mark was a slip, this goes on from what the recipe has seen:");
	add_run(&text, search, is_bad ? other : commit, 1,
		is_bad ? commit : other);
	setup_add_recipe_words(&text, search->session);
	return strbuf_detach(&text);
}
