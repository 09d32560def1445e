/*
 * The runs of earlier commands, from which the loop goes on. They may be out of
 * date, so the two ends and the result are always run anew.
 */

#include "base/compat.h"
#include "reduce/reduce-loop-internal.h"
#include "store/paths.h"

static int take_fact(const struct record *record, void *known)
{
	const char *digest = record_get(record, "digest");

	if (digest && record_is(record, "fact"))
		strset_add(known, digest);
	return 0;
}

int saved_runs_open(struct reduce_loop *loop)
{
	journal_init(&loop->saved,
		     saved_runs_path(loop->pool->session->state_dir));
	return journal_read(&loop->saved, take_fact, &loop->known);
}

static int put_fact(struct reduce_loop *loop, const char *digest)
{
	struct record record;
	int ret;

	record_init(&record, "fact");
	record_add(&record, "digest", digest);
	ret = journal_append(&loop->saved, &record);
	record_release(&record);
	return ret;
}

/* A temporary string. The fact holds for one recipe, on one commit. */
static const char *digest_of(const struct reduce_loop *loop, const char *fact)
{
	const struct session *session = loop->pool->session;
	struct digest key;

	fact = tempfmt("%s %s %s", session->recipe.fingerprint.hex,
		       session->journal.ends.bad.hex, fact);
	sha256_of(fact, strlen(fact), &key);
	return tempfmt("%s", key.hex);
}

/* The fact that the next run of set `id` gives this verdict. */
static const char *run_fact(const struct reduce_loop *loop, size_t id,
			    enum subset_verdict seen)
{
	uint64_t earlier = loop->reduction.tally[id].runs;

	return digest_of(
		loop, tempfmt("%" PRIu64 " %d %s %d%s", loop->whole.signature,
			      loop->options->search_options.any_failure,
			      loop->reduction.contents.items.v[id], (int)seen,
			      earlier ? tempfmt(" %" PRIu64, earlier) : ""));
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
	if (seen == SUBSET_CANCELLED || !saved_runs_want(loop, id))
		return 0;
	return put_fact(loop, run_fact(loop, id, seen));
}

bool saved_runs_use(struct reduce_loop *loop, size_t id)
{
	struct reduction *reduction = &loop->reduction;
	enum subset_verdict seen = SUBSET_FAILS;

	if (!saved_runs_want(loop, id))
		return false;
	while (!strset_contains(&loop->known, run_fact(loop, id, seen))) {
		if (++seen == SUBSET_CANCELLED)
			return false;
	}
	if (!loop->used_saved)
		note("going on from the verdicts of an earlier command");
	loop->used_saved = true;
	/* Even under --no-confirm, the result must not rest on them alone. */
	if (!reduction->options.confirm)
		reduction->options.confirm = 1;
	loop->reduced->probes += !reduction->tally[id].runs;
	reduction_record(reduction, id, seen);
	minimizer_best(&reduction->minimizer, &loop->reduced->kept);
	return true;
}

static const char *flaky_fact(const struct reduce_loop *loop)
{
	return digest_of(
		loop, tempfmt("%s flaky", loop->reduction.contents.items
						  .v[loop->reduction.whole]));
}

int saved_runs_put_flaky(struct reduce_loop *loop)
{
	return put_fact(loop, flaky_fact(loop));
}

bool saved_runs_are_flaky(const struct reduce_loop *loop)
{
	return strset_contains(&loop->known, flaky_fact(loop));
}
