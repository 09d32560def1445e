#include "unit.h"
#include "judge/failure.h"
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

static void make_random_graph(struct unit_graph *graph, size_t units,
			      uint64_t dice)
{
	unit_graph_init(graph, units);
	for (size_t i = dice_below(&dice, 2 * units); i--;) {
		size_t unit = dice_below(&dice, units);

		unit_graph_add_need(graph, unit, dice_below(&dice, units));
	}
	graph->file_nr = 0;
	for (size_t to = units, from; to; to = from) {
		from = dice_below(&dice, to);
		graph->file[graph->file_nr++] = (struct unit_span){ from, to };
	}
	graph->suspect_nr = dice_below(&dice, graph->file_nr);
}

static void any_result_fails_in_order_and_is_minimal(void **state UNUSED)
{
	for (uint64_t seed = 0; seed < 600; seed++) {
		struct chaos chaos = { 1 + seed % 41, seed, 2 + seed % 13 };
		struct simulation one = { { chaos.units, .jobs = 1 },
					  .fails = chaos_fails,
					  .data = &chaos };
		struct simulation many;
		struct unit_graph graph;

		/* A graph that is all wrong may cost probes, and nothing else.
		 */
		make_random_graph(&graph, chaos.units, seed);
		one.options.graph = seed < 300 ? NULL : &graph;
		many = one;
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
		unit_graph_release(&graph);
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

/* Units 40 to 69 of 100, which the graph ties together. */
static void make_group(struct unit_graph *graph)
{
	unit_graph_init(graph, 100);
	for (size_t unit = 41; unit < 70; unit++) {
		unit_graph_add_need(graph, unit, 40);
		unit_graph_add_need(graph, 40, unit);
	}
}

static bool splits_group(const struct subset *set, void *data UNUSED)
{
	size_t count = 0;

	for (size_t unit = 40; unit < 70; unit++)
		count += subset_has(set, unit);
	return count % 30 != 0;
}

static void a_group_costs_one_build_a_unit(void **state UNUSED)
{
	struct needs needs = { .with = 1 };
	struct unit_graph graph;
	struct simulation sim = { { 100, .jobs = 1, .graph = &graph },
				  .fails = needs_fail,
				  .breaks = splits_group,
				  .data = &needs };

	make_group(&graph);
	subset_append(&needs.units, 55, 56);
	simulation_run(&sim);
	assert_int_equal(sim.result.count, 30);
	assert_true(sim.runs <= 2 + 8 + 30);

	/* If its units do build apart, they go in strides. */
	sim.breaks = NULL;
	simulation_run(&sim);
	assert_true(needs_found(&needs, &sim));
	assert_true(sim.runs <= 2 + 8 + 15);
	subset_release(&needs.units);
	subset_release(&sim.result);
	unit_graph_release(&graph);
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
		cmocka_unit_test(a_group_costs_one_build_a_unit),
		cmocka_unit_test(confirmation_finds_a_flaky_test_out),
		cmocka_unit_test(a_message_may_only_lose_what_it_quotes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
