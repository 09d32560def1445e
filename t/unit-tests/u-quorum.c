#include "unit.h"
#include "probe/quorum.h"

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

static void check_all_runs(struct quorum before)
{
	for (int passed = 0; passed <= 1; passed++) {
		struct quorum quorum = before;
		enum quorum_state state = quorum_count(&quorum, passed);
		uint64_t made = before.passes + before.failures + 1;

		assert_int_equal(
			state, by_trial(before.passes + (uint64_t)passed,
					quorum.attempts - made, quorum.needed));
		if (state == QUORUM_OPEN)
			check_all_runs(quorum);
	}
}

static void stops_at_the_first_run_that_decides(void **state UNUSED)
{
	for (uint64_t attempts = 1; attempts <= 12; attempts++) {
		for (uint64_t needed = 1; needed <= attempts; needed++) {
			struct quorum quorum = { attempts, needed, 0, 0 };

			check_all_runs(quorum);
		}
	}
}

static void the_largest_ones_do_too(void **state UNUSED)
{
	struct quorum any = { UINT64_MAX, 1, 0, UINT64_MAX - 2 };
	struct quorum all = { UINT64_MAX, UINT64_MAX, UINT64_MAX - 2, 0 };

	assert_int_equal(quorum_count(&any, false), QUORUM_OPEN);
	assert_int_equal(quorum_count(&any, false), QUORUM_MISSED);
	assert_int_equal(quorum_count(&all, true), QUORUM_OPEN);
	assert_int_equal(quorum_count(&all, true), QUORUM_MET);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(stops_at_the_first_run_that_decides),
		cmocka_unit_test(the_largest_ones_do_too),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
