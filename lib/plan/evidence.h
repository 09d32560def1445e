#ifndef PLAN_EVIDENCE_H
#define PLAN_EVIDENCE_H

#include "plan/plan.h"

struct score {
	size_t good, bad, runs;
};

/* The totals of one commit's runs, without those that have been dropped. */
struct tally {
	size_t commit;
	struct tally *next; /* in the order of the commits' first runs */
	struct score today; /* by today's recipe */
	struct score fresh; /* those of them on fresh builds */
	struct score old; /* by earlier recipes */
	size_t skips;
	uint64_t skip_signature; /* the first one */
	uint64_t last_unpassed; /* a serial */
	bool had_no_chance; /* a skip was for the failure of other tests */
	double seconds; /* of today's runs, without their builds */

	uint64_t *signature; /* of its failures, each once */
	size_t signature_nr, signature_alloc;
};

struct mean {
	double sum;
	size_t nr;
};

/* The expected seconds for each part of a probe; none is 0. */
struct costs {
	double build, fetch, run;
};

/* `seen` is copied. */
void plan_add_run(struct plan *plan, const struct observation *seen);

/*
 * Move `*seen`, which starts as NULL, to the next run of today's recipe on
 * `commit`, or with NO_COMMIT on any. Returns false after the last.
 */
bool plan_each_run(const struct plan *plan, size_t commit,
		   const struct observation **seen);

/* From now on and so far, count one failure as another; or with 0, as a pass.
 */
void plan_recount(struct plan *plan, uint64_t signature, uint64_t as);
void plan_apply_recounts(const struct plan *plan, struct observation *seen);

/* After a change of `layer`, or of what is left out. */
void plan_count_again(struct plan *plan);

/* Whether no test could start, and whole files of another commit were laid. */
bool plan_may_need_changes(const struct plan *plan,
			   const struct observation *seen);

struct variant plan_variant_of(const struct plan *plan, size_t commit);

struct variant layer_variant(const struct plan_layer *layer);
bool variants_have_same_files(const struct variant *a, const struct variant *b);

/* The commit's tally, which is all zeroes if it never ran. */
const struct tally *plan_tally(const struct plan *plan, size_t commit);

struct costs plan_costs(const struct plan *plan);

void score_add(struct score *score, enum verdict verdict);

/*
 * Whether the commit counts as skipped. If some of its runs gave good or bad,
 * that takes more than twice as many skips.
 */
bool tally_is_skipped(const struct tally *tally);

bool tally_has_signature(const struct tally *tally, uint64_t signature);

#endif /* PLAN_EVIDENCE_H */
