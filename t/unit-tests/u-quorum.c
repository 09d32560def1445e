#include "unit.h"
#include "probe/probe-internal.h"

enum quorum_state {
	QUORUM_OPEN,
	QUORUM_MET,
	QUORUM_MISSED
};

/* The definition: try every way in which the remaining runs can go. */
static enum quorum_state by_trial(uint64_t passes, uint64_t left,
				  uint64_t needed)
{
	enum quorum_state state;

	if (!left)
		return passes >= needed ? QUORUM_MET : QUORUM_MISSED;
	state = by_trial(passes, left - 1, needed);
	return state == by_trial(passes + 1, left - 1, needed) ? state :
								 QUORUM_OPEN;
}

/* The run that closes a quorum says whether it is met. */
static void check_all_runs(const struct step *step, uint64_t passes,
			   uint64_t made)
{
	for (uint64_t passed = 0; passed <= 1; passed++) {
		uint64_t now = passes + passed;
		enum quorum_state state = passed ? QUORUM_MET : QUORUM_MISSED;

		if (quorum_is_open(step, now, made + 1 - now))
			state = QUORUM_OPEN;
		assert_int_equal(state, by_trial(now, step->attempts - made - 1,
						 step->min_passes));
		if (state == QUORUM_OPEN)
			check_all_runs(step, now, made + 1);
	}
}

static void stops_at_the_first_run_that_decides(void **state UNUSED)
{
	for (uint64_t attempts = 1; attempts <= 12; attempts++) {
		for (uint64_t needed = 1; needed <= attempts; needed++) {
			struct step step = { .attempts = attempts,
					     .min_passes = needed };

			check_all_runs(&step, 0, 0);
		}
	}
}

static void the_largest_ones_do_too(void **state UNUSED)
{
	struct step any = { .attempts = UINT64_MAX, .min_passes = 1 };
	struct step all = { .attempts = UINT64_MAX, .min_passes = UINT64_MAX };

	assert_true(quorum_is_open(&any, 0, UINT64_MAX - 1));
	assert_false(quorum_is_open(&any, 0, UINT64_MAX));
	assert_true(quorum_is_open(&all, UINT64_MAX - 1, 0));
	assert_false(quorum_is_open(&all, UINT64_MAX, 0));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(stops_at_the_first_run_that_decides),
		cmocka_unit_test(the_largest_ones_do_too),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
