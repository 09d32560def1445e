#include "unit.h"
#include "reduce/quoted-input.h"
#include "../perf/reduce-world.h"

struct chaos {
	size_t units;
	uint64_t seed, odds;
};

/* Any function of the set at all, but for the two ends. */
static bool chaos_fails(const struct subset *set, void *data)
{
	const struct chaos *chaos = data;
	uint64_t dice;

	if (!set->count || set->count == chaos->units)
		return set->count > 0;
	dice = chaos->seed ^ hash_quick(set->v, set->nr * sizeof(*set->v));
	return !(dice_next(&dice) % chaos->odds);
}

static void assert_minimal(const struct subset *result, struct chaos *chaos)
{
	assert_true(chaos_fails(result, chaos));
	for (size_t i = 1; i < result->nr; i++)
		assert_true(result->v[i - 1].to < result->v[i].from);
	for (size_t out = 0; out < chaos->units; out++) {
		struct subset less = { 0 };

		for (size_t u = 0; u < chaos->units; u++) {
			if (u != out && subset_has(result, u))
				subset_append(&less, u, u + 1);
		}
		assert_true(less.count == result->count ||
			    !chaos_fails(&less, chaos));
		subset_release(&less);
	}
}

static void any_result_fails_in_order_and_is_minimal(void **state UNUSED)
{
	for (uint64_t seed = 0; seed < 300; seed++) {
		struct chaos chaos = { 1 + seed % 41, seed, 2 + seed % 13 };
		struct simulation one = { { chaos.units, .jobs = 1 },
					  .fails = chaos_fails,
					  .data = &chaos };
		struct simulation many = one;

		simulation_run(&one);
		assert_int_equal(one.state, REDUCTION_FOUND);
		assert_int_equal(one.repeats, 0);
		assert_minimal(&one.result, &chaos);

		many.options.jobs = 2 + seed % 6;
		many.options.confirm = seed % 3;
		simulation_run(&many);
		assert_int_equal(many.state, REDUCTION_FOUND);
		assert_true(many.options.confirm || !many.repeats);
		assert_int_equal(many.result.nr, one.result.nr);
		assert_memory_equal(many.result.v, one.result.v,
				    one.result.nr * sizeof(*one.result.v));
		subset_release(&one.result);
		subset_release(&many.result);
	}
}

static void one_of_200_takes_11_runs(void **state UNUSED)
{
	for (size_t unit = 0; unit < 200; unit++) {
		struct needs needs = { .with = 1 };
		struct simulation sim = { { 200, .jobs = 1 },
					  .fails = needs_fail,
					  .data = &needs };

		subset_append(&needs.units, unit, unit + 1);
		simulation_run(&sim);
		assert_true(needs_found(&needs, &sim));
		assert_true(sim.runs <= 11);
		subset_release(&needs.units);
		subset_release(&sim.result);
	}
}

static void confirmation_finds_a_flaky_test_out(void **state UNUSED)
{
	struct needs needs = { .with = 0.6, .without = 0.02, .dice = 1 };
	struct simulation sim = { { 100, .confirm = 5, .confidence = 0.99 },
				  .fails = needs_fail,
				  .data = &needs };
	size_t right = 0, ended = 0;

	for (size_t trial = 0; trial < 200; trial++) {
		sim.options.jobs = 1 + trial % 3;
		needs_plant(&needs, 2, 100, false);
		simulation_run(&sim);
		assert_true(sim.state >= REDUCTION_FOUND);
		ended += sim.state == REDUCTION_FOUND;
		right += needs_found(&needs, &sim);
	}
	assert_true(ended >= 100);
	assert_true(right * 100 >= ended * 95);
	subset_release(&needs.units);
	subset_release(&sim.result);
}

static void a_message_may_only_lose_what_it_quotes(void **state UNUSED)
{
	struct strbuf input = STRBUF_INIT;

	strbuf_addstr(&input, "ant\nbee\ncat\n");
	assert_true(differs_only_in_quoted_input("bad: ant,bee,cat", "bad: bee",
						 &input));
	assert_true(differs_only_in_quoted_input("at 3 'ant\\nbee'", "at 1 ''",
						 &input));
	assert_false(differs_only_in_quoted_input("no key ant", "no key bee",
						  &input));
	assert_false(differs_only_in_quoted_input("crash: ant", "typo: ant",
						  &input));
	assert_false(differs_only_in_quoted_input("assertion failed", "failed",
						  &input));
	assert_false(differs_only_in_quoted_input("crash", NULL, &input));
	strbuf_release(&input);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_result_fails_in_order_and_is_minimal),
		cmocka_unit_test(one_of_200_takes_11_runs),
		cmocka_unit_test(confirmation_finds_a_flaky_test_out),
		cmocka_unit_test(a_message_may_only_lose_what_it_quotes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
