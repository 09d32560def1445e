#include "unit.h"
#include "store/probe-result.h"
#include "scene.h"

struct sample {
	char *string;
	struct strvec strings;
	struct oid oid;
	struct oid_list oids;
	bool flag;
	uint64_t count;
	double number;
	struct numbers numbers;
	enum verdict verdict;
};

static const struct member sample_members[] = {
	MEMBER("string", sample, string, STRING),
	MEMBER("strings", sample, strings, STRINGS),
	MEMBER("oid", sample, oid, OID),
	MEMBER("oids", sample, oids, OIDS),
	MEMBER("flag", sample, flag, BOOL),
	MEMBER("count", sample, count, COUNT),
	MEMBER("number", sample, number, NUMBER),
	MEMBER("numbers", sample, numbers, NUMBERS),
	MEMBER_NAMED("verdict", sample, verdict, verdict_names),
	MEMBER_END,
};

static void format_one(const char *value, struct strbuf *line)
{
	struct record record;

	record_init(&record, "type");
	record_add(&record, "key", value);
	record_format(&record, line);
	record_release(&record);
}

static void the_format_stays_as_it_is(void **state UNUSED)
{
	struct strbuf line = STRBUF_INIT;

	format_one("100% a=b\n\xe9", &line);
	assert_built(&line, "type key=100%25%20a=b%0a%e9 #ee4c25ca\n");
}

static void every_byte_comes_back(void **state UNUSED)
{
	struct strbuf value = STRBUF_INIT, line = STRBUF_INIT;
	struct record record;

	for (int byte = 1; byte < 256; byte++)
		strbuf_addch(&value, byte);
	format_one(value.buf, &line);
	assert_int_equal(strcspn(line.buf, "\n"), line.len - 1);
	assert_int_equal(record_parse(&record, line.buf, line.len - 1), 0);
	assert_true(record_is(&record, "type"));
	assert_built(&value, record_get(&record, "key"));
	assert_null(record_get(&record, "other"));
	record_release(&record);
	strbuf_release(&line);
}

static void every_cut_and_every_flipped_bit_is_noticed(void **state UNUSED)
{
	struct strbuf line = STRBUF_INIT;
	struct record record;

	format_one("some value", &line);
	for (size_t i = 0; i < line.len - 1; i++) {
		char byte = line.buf[i];

		assert_int_equal(record_parse(&record, line.buf, i), -1);
		for (int bit = 0; bit < 8; bit++) {
			line.buf[i] = (char)(byte ^ 1 << bit);
			assert_int_equal(
				record_parse(&record, line.buf, line.len - 1),
				-1);
		}
		line.buf[i] = byte;
	}
	strbuf_release(&line);
}

static void each_type_of_member_comes_back(void **state UNUSED)
{
	struct sample from = {
		.string = xstrdup(""),
		.oid = { "0123456789abcdef0123456789abcdef01234567" },
		.flag = true,
		.count = UINT64_MAX,
		.number = 0.1 + 0.2,
		.verdict = VERDICT_SKIP,
	};
	struct sample to = { 0 };

	strvec_pushl(&from.strings, "a", "", "a", NULL);
	oid_list_push(&from.oids, &from.oid);
	numbers_push(&from.numbers, 0);
	numbers_push(&from.numbers, -1e-300);
	members_copy(sample_members, &to, &from);

	assert_string_equal(to.string, "");
	assert_items(&to.strings, "a||a|");
	assert_true(oid_equal(&to.oid, &from.oid));
	assert_true(oid_list_contains(&to.oids, &from.oid));
	assert_true(to.flag && to.count == UINT64_MAX);
	assert_memory_equal(&to.number, &from.number, sizeof(double));
	assert_int_equal(to.numbers.nr, 2);
	assert_memory_equal(to.numbers.v, from.numbers.v, 2 * sizeof(double));
	assert_int_equal(to.verdict, VERDICT_SKIP);
	members_release(sample_members, &from);
	members_release(sample_members, &to);
	assert_null(to.string);
}

static int take_one(const char *key, const char *value)
{
	struct sample sample = { 0 };
	struct record record;
	int ret;

	record_init(&record, "type");
	record_add(&record, key, value);
	ret = record_take(&record, sample_members, &sample);
	members_release(sample_members, &sample);
	record_release(&record);
	return ret;
}

static void unknown_keys_pass_and_bad_values_do_not(void **state UNUSED)
{
	assert_int_equal(take_one("newer", "anything"), 0);
	assert_int_equal(take_one("oid", "0123"), -1);
	assert_int_equal(take_one("oids", ""), -1);
	assert_int_equal(take_one("flag", "yes"), -1);
	assert_int_equal(take_one("count", "-1"), -1);
	assert_int_equal(take_one("count", "18446744073709551616"), -1);
	assert_int_equal(take_one("number", "1x"), -1);
	assert_int_equal(take_one("numbers", ""), -1);
	assert_int_equal(take_one("verdict", "ugly"), -1);
}

static void a_copied_result_owns_its_steps(void **state UNUSED)
{
	struct probe_result from = { .verdict = VERDICT_BAD }, to = { 0 };

	ARRAY_PUSH(from.step, from.step_nr, from.step_alloc)->verb =
		xstrdup("test");
	from.step[0].state = STEP_CACHED;
	probe_result_copy(&to, &from);
	probe_result_release(&from);
	assert_int_equal(to.verdict, VERDICT_BAD);
	assert_int_equal(to.step_nr, 1);
	assert_string_equal(to.step[0].verb, "test");
	assert_int_equal(to.step[0].state, STEP_CACHED);
	probe_result_release(&to);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_format_stays_as_it_is),
		cmocka_unit_test(every_byte_comes_back),
		cmocka_unit_test(every_cut_and_every_flipped_bit_is_noticed),
		cmocka_unit_test(each_type_of_member_comes_back),
		cmocka_unit_test(unknown_keys_pass_and_bad_values_do_not),
		cmocka_unit_test(a_copied_result_owns_its_steps),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
