#include "unit.h"
#include "base/units.h"
#include "scene.h"

static void assert_parsed(int (*parse)(const char *text, double *value),
			  const char *text, double expected)
{
	double value;

	assert_int_equal(parse(text, &value), 0);
	assert_true(fabs(value - expected) < 1e-9);
}

static void durations_and_numbers_take_their_units(void **state UNUSED)
{
	assert_parsed(parse_duration, "90", 90);
	assert_parsed(parse_duration, "1.5s", 1.5);
	assert_parsed(parse_duration, "200ms", 0.2);
	assert_parsed(parse_duration, "5m", 300);
	assert_parsed(parse_duration, "2H", 7200);
	assert_parsed(parse_number, "-.5k", -512);
	assert_parsed(parse_number, "1M", 1048576);
	assert_parsed(parse_number, "010g", 10737418240.0);
}

static void anything_else_is_refused(void **state UNUSED)
{
	static const char *const invalid[] = {
		"",	".",   "-",   "m",     " 1",  "1 ",  "1 m", "1e3",
		"0x10", "inf", "nan", "1.2.3", "1,5", "1mm", "--1",
	};
	double value;

	for (size_t i = 0; i < ARRAY_SIZE(invalid); i++) {
		assert_int_equal(parse_duration(invalid[i], &value), -1);
		assert_int_equal(parse_number(invalid[i], &value), -1);
	}
	assert_int_equal(parse_duration("-1s", &value), -1);
	assert_int_equal(parse_duration("1k", &value), -1);
}

static void counts_are_whole(void **state UNUSED)
{
	uint64_t count;

	assert_int_equal(parse_count("1.5k", &count), 0);
	assert_int_equal(count, 1536);
	assert_int_equal(parse_count("1.5", &count), -1);
	assert_int_equal(parse_count("-1", &count), -1);
	assert_int_equal(parse_count("18446744073709551616", &count), -1);
}

static void durations_round_into_the_next_unit(void **state UNUSED)
{
	static const double seconds[] = { 0.035, 0.9996, 59.4, 59.6,
					  185,	 3599.6, 7799 };
	struct strbuf out = STRBUF_INIT;

	for (size_t i = 0; i < ARRAY_SIZE(seconds); i++)
		strbuf_addf(&out, "%s ", duration_text(seconds[i]));
	assert_built(&out, "35ms 1.0s 59.4s 1m00s 3m05s 1h00m 2h10m ");
}

static void sizes_round_into_the_next_unit(void **state UNUSED)
{
	static const uint64_t bytes[] = { 1023, 1536, 1048575, UINT64_MAX };
	struct strbuf out = STRBUF_INIT;

	for (size_t i = 0; i < ARRAY_SIZE(bytes); i++)
		strbuf_addf(&out, "%s|", size_text(bytes[i]));
	assert_built(&out, "1023 B|1.5 KiB|1.0 MiB|16777216.0 TiB|");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(durations_and_numbers_take_their_units),
		cmocka_unit_test(anything_else_is_refused),
		cmocka_unit_test(counts_are_whole),
		cmocka_unit_test(durations_round_into_the_next_unit),
		cmocka_unit_test(sizes_round_into_the_next_unit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
