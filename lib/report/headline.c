#include "base/compat.h"
#include "base/text.h"
#include "report/headline.h"
#include "report/phrases.h"

const struct probe_start *headline_latest(const struct ledger *ledger)
{
	return ledger->probe_nr ? &ledger->probe[ledger->probe_nr - 1].start :
				  NULL;
}

static void add_progress(struct strbuf *out, const struct ledger *ledger)
{
	const struct probe_start *latest = headline_latest(ledger);
	uint64_t all = ledger->original.commits;

	if (ledger->start.kind != SEARCH_BISECT)
		strbuf_addf(out, "%s under way",
			    search_kind_names[ledger->start.kind]);
	else if (!ledger->ends.good.nr)
		strbuf_addf(out, "no %s commit yet",
			    verdict_term(ledger, VERDICT_GOOD));
	else if (latest && latest->left && latest->left <= all)
		strbuf_addf(out, "%" PRIu64 " of %" PRIu64 " commit%s left",
			    latest->left, all, plural(all));
	else
		strbuf_addstr(out, "search under way");
}

static void add_found(struct strbuf *out, const struct ledger *ledger,
		      const struct search_stop *stop)
{
	if (ledger->start.kind == SEARCH_BISECT)
		strbuf_addf(out, "%.*s is the first %s commit", OID_SHORT,
			    stop->culprit.hex,
			    verdict_term(ledger, VERDICT_BAD));
	else
		strbuf_addf(out, "%s done",
			    search_kind_names[ledger->start.kind]);
}

void headline_add(struct strbuf *out, const struct ledger *ledger,
		  const struct search_stop *stop)
{
	const char *name = outcome_names[stop->outcome];

	if (stop->outcome == OUTCOME_OPEN) {
		add_progress(out, ledger);
	} else if (stop->outcome < OUTCOME_FOUND) {
		strbuf_addf(out, "%s, with ", name);
		add_progress(out, ledger);
	} else if (stop->outcome == OUTCOME_FOUND) {
		add_found(out, ledger, stop);
	} else if (stop->outcome == OUTCOME_NARROWED && stop->candidates.nr) {
		strbuf_addf(out, "narrowed to %zu commit%s",
			    stop->candidates.nr, plural(stop->candidates.nr));
	} else if (stop->outcome == OUTCOME_NO_TRANSITION ||
		   stop->outcome == OUTCOME_UNCONFIRMED) {
		strbuf_addf(out, "no culprit (%s)", name);
	} else if (ledger->start.kind != SEARCH_BISECT) {
		strbuf_addf(out, "%s %s", search_kind_names[ledger->start.kind],
			    name);
	} else {
		strbuf_addstr(out, name);
	}
}
