#include "base/compat.h"
#include "base/text.h"
#include "report/headline.h"
#include "report/phrases.h"

const struct probe_start *latest_probe_start(
	const struct search_journal *journal)
{
	return journal->probe_nr ?
		       &journal->probe[journal->probe_nr - 1].start :
		       NULL;
}

static void add_progress(struct strbuf *out,
			 const struct search_journal *journal)
{
	const struct probe_start *latest = latest_probe_start(journal);
	uint64_t all = journal->original.commits;

	if (journal->start.kind != SEARCH_BISECT)
		strbuf_addf(out, "%s under way",
			    search_kind_names[journal->start.kind]);
	else if (!journal->ends.good.nr)
		strbuf_addf(out, "no %s commit yet",
			    verdict_term(journal, VERDICT_GOOD));
	else if (latest && latest->left && latest->left <= all)
		strbuf_addf(out, "%" PRIu64 " of %" PRIu64 " commit%s left",
			    latest->left, all, plural(all));
	else
		strbuf_addstr(out, "search under way");
}

static void add_found(struct strbuf *out, const struct search_journal *journal,
		      const struct search_result *result)
{
	if (journal->start.kind == SEARCH_BISECT)
		strbuf_addf(out, "%.*s is the first %s commit", OID_SHORT,
			    result->culprit.hex,
			    verdict_term(journal, VERDICT_BAD));
	else
		strbuf_addf(out, "%s done",
			    search_kind_names[journal->start.kind]);
}

void phrase_add_state(struct strbuf *out, const struct search_journal *journal,
		      const struct search_result *result)
{
	const char *name = outcome_names[result->outcome];

	if (result->outcome == OUTCOME_OPEN) {
		add_progress(out, journal);
	} else if (result->outcome < OUTCOME_FOUND) {
		strbuf_addf(out, "%s, with ", name);
		add_progress(out, journal);
	} else if (result->outcome == OUTCOME_FOUND) {
		add_found(out, journal, result);
	} else if (result->outcome == OUTCOME_NARROWED &&
		   result->candidates.nr) {
		strbuf_addf(out, "narrowed to %zu commit%s",
			    result->candidates.nr,
			    plural(result->candidates.nr));
	} else if (result->outcome == OUTCOME_NO_TRANSITION ||
		   result->outcome == OUTCOME_UNCONFIRMED) {
		strbuf_addf(out, "no culprit (%s)", name);
	} else if (journal->start.kind != SEARCH_BISECT) {
		strbuf_addf(out, "%s %s",
			    search_kind_names[journal->start.kind], name);
	} else {
		strbuf_addstr(out, name);
	}
}
