#ifndef PLAN_EVIDENCE_H
#define PLAN_EVIDENCE_H

#include "plan/plan.h"

struct score {
	size_t good, bad;
};

/* The totals of one commit's runs, without those that have been dropped. */
struct tally {
	size_t commit;
	struct score today; /* by today's recipe */
	struct score fresh; /* those of them on fresh builds */
	struct score old; /* by earlier recipes */
	size_t skips;
	uint64_t skip_signature; /* the first one */
	bool had_no_chance; /* a skip was for the failure of other tests */
	double seconds; /* of today's runs, without their builds */

	uint64_t *signature; /* of its failures, each once */
	size_t signature_nr, signature_alloc;
};

struct mean {
	double sum;
	size_t nr;
};

/* Every observation of a search, and their totals for each commit. */
struct evidence {
	const struct graph *graph;
	struct observation *log;
	size_t nr, alloc;
	size_t runs_today;

	struct tally *tally; /* in the order of the commits' first runs */
	size_t tally_nr, tally_alloc;
	uint32_t *place; /* for each commit: its tally's number plus one */

	/* Leave out: earlier recipes; reused builds; `parallel` failures. */
	bool without_old, only_fresh, without_parallel;

	bool builds_fresh; /* incremental builds have failed, or misled */
	size_t unexpected; /* the commit of a run that is `unexpected`, or
			      NO_COMMIT */
	size_t last_built; /* a commit, or NO_COMMIT */

	/* For each commit, a bit for each repair that is picked onto it. */
	unsigned char *repairs;

	/* The tests that are carried back, newest first; and who has each. */
	struct plan_layer layer[MAX_LAYERS];
	size_t layer_nr;
	unsigned char *has_layer;

	bool keeps_changes; /* as in struct plan_options */
	bool only_changes; /* of kept and carried files, from now on */
	bool selecting;
	size_t selecting_from; /* an index into `log` */

	/* Failures that count as another, or with 0 as a pass. */
	struct recount {
		uint64_t signature, as;
	} * recount;
	size_t recount_nr, recount_alloc;

	struct mean build, fetch, run; /* seconds */
};

/* The expected seconds for each part of a probe; none is 0. */
struct costs {
	double build, fetch, run;
};

void evidence_init(struct evidence *evidence, const struct graph *graph);
void evidence_release(struct evidence *evidence);

void evidence_add(struct evidence *evidence, const struct observation *given);

/* Stop counting the runs so far in which other tests may have been in the way.
 */
void evidence_begin_selecting(struct evidence *evidence);

/* From now on and so far, count one failure as another; or with 0, as a pass.
 */
void evidence_recount(struct evidence *evidence, uint64_t signature,
		      uint64_t as);

void evidence_apply_recounts(const struct evidence *evidence,
			     struct observation *seen);

/* After a change of `layer`, or of what is left out. */
void evidence_count_again(struct evidence *evidence);

/* Whether no test could start, and whole files of another commit were laid. */
bool evidence_may_need_changes(const struct evidence *evidence,
			       const struct observation *seen);

/* Whether a run has not been dropped; and also has its commit's variant. */
bool evidence_is_valid(const struct evidence *evidence,
		       const struct observation *seen);
bool evidence_counts(const struct evidence *evidence,
		     const struct observation *seen);

struct variant evidence_variant_of(const struct evidence *evidence,
				   size_t commit);
struct variant layer_variant(const struct plan_layer *layer);
bool variants_have_same_files(const struct variant *a, const struct variant *b);

/*
 * Return the commit's tally, which is all zeroes if it never ran. The pointer
 * is valid until the evidence changes.
 */
const struct tally *evidence_of(const struct evidence *evidence, size_t commit);

void evidence_costs(const struct evidence *evidence, struct costs *costs);

void score_add(struct score *score, enum verdict verdict);

static inline size_t score_runs(const struct score *score)
{
	return score->good + score->bad;
}

/*
 * Whether the commit counts as skipped. If some of its runs gave good or bad,
 * that takes more than twice as many skips.
 */
bool tally_is_skipped(const struct tally *tally);

bool tally_has_signature(const struct tally *tally, uint64_t signature);
bool tally_fails_like(const struct tally *tally, const struct tally *other);

#endif /* PLAN_EVIDENCE_H */
