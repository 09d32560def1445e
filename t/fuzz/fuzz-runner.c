/*
 * The input is a test runner's output. Its reading must keep to the limits,
 * must not depend on how the lines are handed over, and must agree with itself.
 */
#include "fuzz.h"
#include "runner/reader.h"

static void read_output(const char *output, bool by_line,
			struct test_results *results)
{
	struct reader_setup setup = { .top = "/src/calc" };
	struct reader *reader = reader_new(&setup, NULL);
	size_t len;

	do {
		char *lines = xstrndup(
			output, len = strcspn(output, by_line ? "\n" : ""));

		reader_feed(reader, lines, len);
		free(lines);
		output += len;
	} while (*output++);
	reader_finish(reader, true, results);
	reader_free(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct test_results whole = { .state = TESTS_UNKNOWN }, by_line = whole;
	char *output = xstrndup((const char *)data, size);

	read_output(output, false, &whole);
	read_output(output, true, &by_line);
	CHECK(whole.state == by_line.state);
	CHECK(strvec_equal(&whole.failed, &by_line.failed));
	CHECK(strvec_equal(&whole.said, &by_line.said));
	CHECK(whole.failed.nr <= LIMIT_TEST_NAMES);
	CHECK(!whole.runner == (whole.state == TESTS_UNKNOWN));
	CHECK(whole.runner || !whole.failed.nr);
	for (size_t i = 0; i < whole.failed.nr; i++) {
		const char *name = whole.failed.v[i];

		CHECK(*name && !strchr(name, '\n'));
		CHECK(test_results_outcome(&by_line, name, &whole) ==
		      TEST_FAILED);
	}
	test_results_release(&whole);
	test_results_release(&by_line);
	free(output);
	return 0;
}
