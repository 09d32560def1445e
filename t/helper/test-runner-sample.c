/*
 * usage: test-runner-sample <file>
 *
 * Print a file of t/runners/ with its "@@ =" lines made anew, from what is read
 * in each recorded output. t/runners/README.md has the format.
 */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "probe/output-scan.h"

/* Small, so that lines and escape sequences are cut in two. */
#define PIECE 61

static void print_results(const struct test_results *results)
{
	printf("@@ = %s%s%s%s%s%s%s\n", tests_state_names[results->state],
	       results->runner ? " under " : "",
	       results->runner ? results->runner : "",
	       results->cached ? "; cached" : "",
	       results->cut_short ? "; cut short" : "",
	       results->listed ? "; lists " : "",
	       results->listed ? tests_listed_names[results->listed] : "");
	for (size_t i = 0; i < results->failed.nr; i++) {
		const char *name = results->failed.v[i];
		struct strvec said = STRVEC_INIT;
		bool crashed = results->crashed &&
			       !strcmp(name, results->crashed);

		printf("@@ = %s: %s\n", crashed ? "crashed" : "failed", name);
		test_results_said(results, name, &said);
		for (size_t j = 0; j < said.nr; j++)
			printf("@@ =   said: %s\n", said.v[j]);
		strvec_release(&said);
	}
	for (size_t i = 0; i < results->unfinished.nr; i++)
		printf("@@ = unfinished: %s\n", results->unfinished.v[i]);
}

/* Each "@@ ? <name>" asks what became of a test, had it failed elsewhere. */
static void print_outcomes(const struct test_results *results,
			   const struct strvec *asked)
{
	static const char *const names[] = {
		[TEST_FAILED] = "fails",
		[TEST_PASSED] = "passes",
		[TEST_NOT_RUN] = "is not run",
		[TEST_DID_NOT_FAIL] = "does not fail",
		[TEST_UNDECIDED] = "is undecided",
	};
	struct test_results witness = { .runner = results->runner };

	for (size_t i = 0; i < asked->nr; i++)
		printf("@@ = %s: %s\n",
		       names[test_results_outcome(results, asked->v[i],
						  &witness)],
		       asked->v[i]);
}

/* `how` is "<status>: <command>". */
static void read_run(const char *how, const struct strbuf *output,
		     const struct strvec *asked)
{
	struct reader_setup setup = { .top = "/src/calc" };
	struct test_results results = { .state = TESTS_UNKNOWN };
	struct scan_stream stream;
	struct scan scan;

	scan_init(&scan);
	stream = (struct scan_stream){ .line = STRBUF_INIT };
	scan.tests = reader_new(&setup, how + strspn(how, "0123456789: "));
	for (size_t at = 0; at < output->len; at += PIECE)
		scan_feed(&scan, &stream, output->buf + at,
			  output->len - at < PIECE ? output->len - at : PIECE);
	scan_finish(&scan, &stream);
	reader_finish(scan.tests, *how != '0', &results);
	print_results(&results);
	print_outcomes(&results, asked);
	test_results_release(&results);
	strbuf_release(&stream.line);
	scan_release(&scan);
}

int main(int argc, char **argv)
{
	struct strbuf text = STRBUF_INIT, output = STRBUF_INIT;
	struct strvec asked = STRVEC_INIT;
	const char *how = NULL;
	char *line, *end;

	if (argc != 2 || file_read(argv[1], &text) < 0)
		die("usage: test-runner-sample <file>");
	for (line = text.buf; (end = strchr(line, '\n')); line = end + 1) {
		*end = '\0';
		if (after_prefix(line, "@@ = "))
			continue;
		if (after_prefix(line, "@@ ? ")) {
			strvec_push(&asked, line + strlen("@@ ? "));
		} else if (!after_prefix(line, "@@ ") ||
			   after_prefix(line, "@@ -")) {
			strbuf_addf(&output, "%s\n", line);
		} else {
			if (how)
				read_run(how, &output, &asked);
			how = after_prefix(line, "@@ exit ");
			strbuf_reset(&output);
			strvec_release(&asked);
		}
		puts(line);
	}
	if (how)
		read_run(how, &output, &asked);
	strvec_release(&asked);
	strbuf_release(&output);
	strbuf_release(&text);
	return fflush(stdout) ? 1 : 0;
}
