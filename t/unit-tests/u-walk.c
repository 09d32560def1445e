#include "unit.h"

#include "walk/walk-plan.h"

/* A history whose numbers are known, and a walk on it. */
struct trial {
	struct graph graph;
	struct walk walk;
	uint64_t seed;
	double noise; /* of one run, as a share */
	double (*truth)(size_t commit); /* NAN skips; below 0 is bad */
	size_t runs;
};

static void make_line(struct trial *trial, size_t commits)
{
	for (size_t c = 0; c < commits; c++) {
		graph_add_commit(&trial->graph, 0);
		graph_add_parent(&trial->graph, c + 1);
	}
	graph_add_commit(&trial->graph, COMMIT_OUTSIDE | COMMIT_GOOD_END);
	walk_init(&trial->walk, &trial->graph);
	walk_add_ends(&trial->walk);
}

/* 0 merges the side 3-2 into the line 4-1; both start at the good end, 4. */
static void make_diamond(struct trial *trial)
{
	static const size_t parent[] = { 1, 4, 3, 4 };

	for (size_t c = 0; c < ARRAY_SIZE(parent); c++) {
		graph_add_commit(&trial->graph, 0);
		graph_add_parent(&trial->graph, parent[c]);
		if (!c)
			graph_add_parent(&trial->graph, 2);
	}
	graph_add_commit(&trial->graph, COMMIT_OUTSIDE | COMMIT_GOOD_END);
	walk_init(&trial->walk, &trial->graph);
	walk_add_all(&trial->walk);
}

static void finish(struct trial *trial)
{
	walk_release(&trial->walk);
	graph_release(&trial->graph);
}

static double uniform(struct trial *trial)
{
	trial->seed = trial->seed * 6364136223846793005U + 1442695040888963407U;
	return ldexp((double)(trial->seed >> 11), -53);
}

/* Nearly normal, and one run in twenty is half as slow again. */
static double disturbance(struct trial *trial)
{
	double sum = -6;

	if (trial->noise <= 0)
		return 1;
	for (int i = 0; i < 12; i++)
		sum += uniform(trial);
	return exp(sum * trial->noise) * (uniform(trial) < 0.05 ? 1.5 : 1);
}

static void survey(struct trial *trial)
{
	size_t c;

	do {
		while ((c = walk_next(&trial->walk, NULL, 0)) != NO_COMMIT) {
			double truth = trial->truth(c);
			enum verdict verdict = truth < 0 ? VERDICT_BAD :
							   VERDICT_GOOD;

			walk_observe(&trial->walk, c,
				     isnan(truth) ? VERDICT_SKIP : verdict,
				     truth < 0 ? NAN :
						 truth * disturbance(trial));
			trial->runs++;
		}
	} while (walk_review(&trial->walk));
}

/* A bit for each commit at which something changes. */
static uint64_t changes(struct trial *trial)
{
	uint64_t found = 0;

	survey(trial);
	for (size_t c = 0; c < trial->graph.nr; c++) {
		struct walk_change change;

		if (walk_change_at(&trial->walk, c, &change) &&
		    !change.doubtful)
			found |= (uint64_t)1 << c;
		free(change.neighbour);
	}
	return found;
}

static double flat(size_t commit UNUSED)
{
	return 100;
}

static double two_steps(size_t commit)
{
	return 100 * (commit <= 20 ? 1.15 : 1) * (commit <= 7 ? 1.3 : 1);
}

static void steps_are_even(void **state UNUSED)
{
	for (size_t steps = 1; steps < 40; steps++) {
		struct trial trial = { .seed = 0 };
		size_t last = 0, cuts = steps < 30 ? steps : 30;

		make_line(&trial, 30);
		walk_add_steps(&trial.walk, steps);
		assert_int_equal(trial.walk.nr, cuts + 1);
		for (size_t c = 1; c <= 30; c++) {
			if (!walk_find(&trial.walk, c))
				continue;
			assert_in_range(c - last, 30 / cuts,
					(30 + cuts - 1) / cuts);
			last = c;
		}
		finish(&trial);
	}
}

static void a_steady_number_takes_one_run(void **state UNUSED)
{
	struct trial trial = { .truth = two_steps };
	struct walk_change large, small;

	make_line(&trial, 30);
	walk_add_all(&trial.walk);
	assert_int_equal(changes(&trial), 1 << 20 | 1 << 7);
	assert_int_equal(trial.runs, 29 + 2 * 3);
	assert_true(walk_change_at(&trial.walk, 7, &large));
	assert_true(walk_change_at(&trial.walk, 20, &small));
	assert_true(walk_change_compare(&large, &small) < 0);
	free(large.neighbour);
	free(small.neighbour);
	finish(&trial);
}

static void a_running_commit_is_not_offered(void **state UNUSED)
{
	const struct plan_slot slots[] = { { .commit = 0, .busy = true },
					   { .commit = 1, .busy = true } };
	struct trial trial = { .seed = 0 };

	make_line(&trial, 1);
	assert_int_equal(walk_next(&trial.walk, slots, 1), 1);
	assert_int_equal(walk_next(&trial.walk, slots, 2), NO_COMMIT);
	assert_int_equal(walk_next(&trial.walk, NULL, 0), 0);
	finish(&trial);
}

static const double *table;

static double from_table(size_t commit)
{
	return table[commit];
}

static void merges_inherit(void **state UNUSED)
{
	static const struct {
		double truth[5];
		uint64_t changes;
	} cases[] = {
		{ { -1, 1, -1, -1, 1 }, 1 << 3 },
		{ { -1, -1, 1, 1, 1 }, 1 << 1 },
		{ { -1, 1, 1, 1, 1 }, 1 << 0 },
		{ { 1, 1, 1, -1, 1 }, 1 << 3 | 1 << 2 },
		{ { -1, 1, -1, NAN, 1 }, 1 << 2 },
		/* The good end is behind 2, and so is no neighbour of 0. */
		{ { 1, NAN, -1, -1, 1 }, 1 << 3 | 1 << 0 },
		{ { 9, 5, 9, 9, 5 }, 1 << 3 },
		{ { 6, 3, 9, 9, 5 }, 1 << 3 | 1 << 1 },
		{ { 0, 5, 5, 5, 5 }, 1 << 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct trial trial = { .truth = from_table };

		table = cases[i].truth;
		make_diamond(&trial);
		assert_int_equal(changes(&trial), cases[i].changes);
		finish(&trial);
	}
}

/* Of 200 walks of 30 commits, how many find just what is `expected`. */
static size_t count_right(double (*truth)(size_t), double noise,
			  uint64_t expected)
{
	size_t right = 0;

	for (uint64_t seed = 1; seed <= 200; seed++) {
		struct trial trial = { .seed = seed,
				       .noise = noise,
				       .truth = truth };

		make_line(&trial, 30);
		walk_add_all(&trial.walk);
		right += changes(&trial) == expected;
		finish(&trial);
	}
	return right;
}

static void changes_stand_out_from_noise(void **state UNUSED)
{
	const uint64_t both = 1 << 20 | 1 << 7;

	assert_in_range(count_right(two_steps, 0.02, both), 190, 200);
	assert_in_range(count_right(two_steps, 0.05, both), 185, 200);
}

static void noise_is_no_change(void **state UNUSED)
{
	assert_in_range(count_right(flat, 0.02, 0), 194, 200);
	assert_in_range(count_right(flat, 0.1, 0), 194, 200);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(steps_are_even),
		cmocka_unit_test(a_steady_number_takes_one_run),
		cmocka_unit_test(a_running_commit_is_not_offered),
		cmocka_unit_test(merges_inherit),
		cmocka_unit_test(changes_stand_out_from_noise),
		cmocka_unit_test(noise_is_no_change),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
