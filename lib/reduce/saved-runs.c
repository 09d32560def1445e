/*
 * The runs of earlier commands, from which the loop goes on. They may be out of
 * date, so the two ends and the result are always run anew.
 */

#include "base/compat.h"
#include "reduce/reduce-loop-internal.h"

/* `fact` is taken. It holds for one recipe, on one commit. */
static void make_key(const struct reduce_loop *loop, char *fact,
		     struct digest *key)
{
	const struct session *session = loop->pool->session;
	char *text = xstrfmt("%s %s %s", session->recipe.fingerprint.hex,
			     session->journal.ends.bad.hex, fact);

	sha256_of(text, strlen(text), key);
	free(text);
	free(fact);
}

/* The fact that the next run of set `id` gives this verdict. */
static void run_key(const struct reduce_loop *loop, size_t id,
		    enum subset_verdict seen, struct digest *key)
{
	uint64_t earlier = loop->reduction.tally[id].runs;
	struct strbuf fact = STRBUF_INIT;

	strbuf_addf(&fact, "%" PRIu64 " %d %s %d", loop->whole.signature,
		    loop->options->search_options.any_failure,
		    loop->reduction.contents.items.v[id], (int)seen);
	if (earlier)
		strbuf_addf(&fact, " %" PRIu64, earlier);
	make_key(loop, strbuf_detach(&fact), key);
}

bool saved_runs_want(const struct reduce_loop *loop, size_t id)
{
	const struct reduction *reduction = &loop->reduction;

	return reduction->state != REDUCTION_ENDS &&
	       !(reduction->minimizer.stage == MINIMIZER_DONE &&
		 reduction->tally[id].fails);
}

int saved_runs_put(struct reduce_loop *loop, size_t id,
		   enum subset_verdict seen)
{
	struct digest key;

	if (seen == SUBSET_CANCELLED || !saved_runs_want(loop, id))
		return 0;
	run_key(loop, id, seen, &key);
	return subset_verdicts_put(&loop->verdicts, &key);
}

static void use_run(struct reduce_loop *loop, size_t id,
		    enum subset_verdict seen)
{
	struct reduction *reduction = &loop->reduction;

	if (!loop->used_saved)
		note("going on from the verdicts of an earlier command");
	loop->used_saved = true;
	/* Even under --no-confirm, the result must not rest on them alone. */
	if (!reduction->options.confirm)
		reduction->options.confirm = 1;
	loop->reduced->probes += !reduction->tally[id].runs;
	reduction_record(reduction, id, seen);
	minimizer_best(&reduction->minimizer, &loop->reduced->kept);
}

bool saved_runs_use(struct reduce_loop *loop, size_t id)
{
	for (enum subset_verdict seen = SUBSET_FAILS;
	     saved_runs_want(loop, id) && seen < SUBSET_CANCELLED; seen++) {
		struct digest key;

		run_key(loop, id, seen, &key);
		if (subset_verdicts_has(&loop->verdicts, &key)) {
			use_run(loop, id, seen);
			return true;
		}
	}
	return false;
}

static void flaky_key(const struct reduce_loop *loop, struct digest *key)
{
	const struct reduction *reduction = &loop->reduction;

	make_key(loop,
		 xstrfmt("%s flaky",
			 reduction->contents.items.v[reduction->whole]),
		 key);
}

int saved_runs_put_flaky(struct reduce_loop *loop)
{
	struct digest key;

	flaky_key(loop, &key);
	return subset_verdicts_put(&loop->verdicts, &key);
}

bool saved_runs_are_flaky(const struct reduce_loop *loop)
{
	struct digest key;

	flaky_key(loop, &key);
	return subset_verdicts_has(&loop->verdicts, &key);
}
