/* Describe what --check-revert has shown. */

#include "base/compat.h"
#include "base/text.h"
#include "report/phrases.h"
#include "result/result.h"

/* Append the outcome in words, and return its name. */
static const char *add_outcome(struct strbuf *line, const struct search *search,
			       const struct plan_revert *revert)
{
	const struct probe_result *last =
		&search->session->journal.probe[revert->last - 1].result;
	const struct known_failure *failure = &search->replay.failure;
	bool fails = revert->verdict == VERDICT_BAD;
	uint64_t runs = revert->passes + revert->failures;

	if (revert->verdict == VERDICT_SKIP) {
		strbuf_addf(line, "cannot be tested: %s", last->reason);
		return "untested";
	}
	if (search->replay.options.measure && !fails && !revert->has_values) {
		strbuf_addstr(line, "cannot be compared with the bad end");
		return "untested";
	}
	strbuf_addstr(line, fails ? "still fails" : "passes");
	if (revert->has_values) {
		strbuf_addstr(line, ", with ");
		phrase_add_measurement(line, revert->value, last->value_is_time,
				       last->unit);
		strbuf_addstr(line, " against ");
		phrase_add_measurement(line, revert->end_value,
				       last->value_is_time, last->unit);
	} else if (runs > 1) {
		strbuf_addf(line, ", in %" PRIu64 " of %" PRIu64 " runs",
			    fails ? revert->failures : revert->passes, runs);
	} else if (!fails && last->tests.failed.nr) {
		strbuf_addf(line, ", apart from %zu other test%s",
			    last->tests.failed.nr,
			    plural(last->tests.failed.nr));
	} else if (fails && !known_failure_matches(failure, last)) {
		strbuf_addf(line, ", but in another way: %s",
			    last->message ? last->message : last->reason);
	}
	return fails ? "fails" : "passes";
}

char *result_describe_revert(const struct search *search,
			     struct search_result *result)
{
	const struct search_journal *journal = &search->session->journal;
	const struct search_fact *fact = search_journal_fact(
		journal, FACT_REVERT, &result->culprit, NULL);
	struct strbuf line = STRBUF_INIT;
	struct plan_result answer;

	if (!fact)
		return NULL;
	plan_result(search->replay.plan, &answer);
	strvec_append(&result->revert_conflicts, &fact->conflicts);
	/* The search for a good commit moves the bad end back. */
	if (!strcmp(journal->probe->start.purpose, "bad-end") &&
	    !oid_equal(&journal->probe->start.commit, &journal->original.bad))
		strbuf_addf(&line, "reverted on %s: ",
			    oid_short(&journal->original.bad));
	else
		strbuf_addf(&line, "reverted on the %s end: ",
			    verdict_term(journal, VERDICT_BAD));
	if (fact->error) {
		result->revert = xstrdup("untested");
		strbuf_addf(&line, "cannot be tested: %s", fact->error);
	} else if (!answer.revert.last) {
		result->revert = xstrdup("conflicts");
		strbuf_addf(&line, "conflicts in %s",
			    names_text(&fact->conflicts));
		if (result->confidence == 0 && !result->has_ratio)
			strvec_push(
				&result->hints,
				"'git bisectx explain' tries to revert only the hunks that matter");
	} else {
		result->revert =
			xstrdup(add_outcome(&line, search, &answer.revert));
		if (fact->conflicts.nr)
			strbuf_addf(&line,
				    " (not reverted, for a conflict: %s)",
				    names_text(&fact->conflicts));
	}
	return strbuf_detach(&line);
}
