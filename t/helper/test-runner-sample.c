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
	printf("@@ = %s%s%s%s%s\n", tests_state_names[results->state],
	       results->runner ? " under " : "",
	       results->runner ? results->runner : "",
	       results->cached ? "; cached" : "",
	       results->cut_short ? "; cut short" : "");
	for (size_t i = 0; i < results->failed.nr; i++) {
		const char *name = results->failed.v[i];
		bool crashed = results->crashed &&
			       !strcmp(name, results->crashed);

		printf("@@ = %s: %s\n", crashed ? "crashed" : "failed", name);
	}
	for (size_t i = 0; i < results->unfinished.nr; i++)
		printf("@@ = unfinished: %s\n", results->unfinished.v[i]);
}

/* `how` is "<status>: <command>". */
static void read_run(const char *how, const struct strbuf *output)
{
	struct reader_setup setup = { .top = "/src/calc" };
	struct test_results results = { .state = TESTS_UNKNOWN };
	struct scan_stream stream;
	struct scan scan;

	scan_init(&scan);
	scan_stream_init(&stream);
	scan.tests = reader_new(&setup, how + strspn(how, "0123456789: "));
	for (size_t at = 0; at < output->len; at += PIECE)
		scan_feed(&scan, &stream, output->buf + at,
			  output->len - at < PIECE ? output->len - at : PIECE);
	scan_finish(&scan, &stream);
	reader_finish(scan.tests, *how != '0', &results);
	print_results(&results);
	test_results_release(&results);
	scan_stream_release(&stream);
	scan_release(&scan);
}

int main(int argc, char **argv)
{
	struct strbuf text = STRBUF_INIT, output = STRBUF_INIT;
	const char *how = NULL;
	char *line, *end;

	if (argc != 2 || file_read(argv[1], &text) < 0)
		die("usage: test-runner-sample <file>");
	for (line = text.buf; (end = strchr(line, '\n')); line = end + 1) {
		*end = '\0';
		if (after_prefix(line, "@@ = "))
			continue;
		if (!after_prefix(line, "@@ ")) {
			strbuf_addf(&output, "%s\n", line);
		} else {
			if (how)
				read_run(how, &output);
			how = after_prefix(line, "@@ exit ");
			strbuf_reset(&output);
		}
		puts(line);
	}
	if (how)
		read_run(how, &output);
	strbuf_release(&output);
	strbuf_release(&text);
	return fflush(stdout) ? 1 : 0;
}
