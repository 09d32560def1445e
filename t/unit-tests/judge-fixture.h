#ifndef JUDGE_FIXTURE_H
#define JUDGE_FIXTURE_H

/* Runs of a test step, made from what it printed. */

#include "judge/failure-lines.h"
#include "runner/reader.h"
#include "store/probe-result.h"

#define PASS(name) "ok 1 - " name "\n"
#define SKIP(name) "ok 1 - " name " # SKIP not today\n"
#define FAIL(name) "not ok 1 - " name "\n"
#define SAYS(words) "# " words "\n"
#define AT(line) "#   at t/calc.t line " #line ".\n"
#define END(count) "1.." #count "\n"
#define STOP "Bail out!\n"

static inline struct probe_result run_of(uint64_t status, const char *output)
{
	const struct reader_setup setup = { .top = NULL };
	const struct commit_info commit = COMMIT_INFO_INIT;
	struct probe_result run = {
		.verdict = status ? VERDICT_BAD : VERDICT_GOOD,
		.judged_by = JUDGED_BY_STATUS,
		.deciding_step = status != 0,
	};
	struct step_result *step = ARRAY_PUSH(run.step, run.step_nr,
					      run.step_alloc);
	struct reader *reader = reader_new(&setup, NULL);
	struct failure_lines picked = { .read = 0 };

	step->verb = xstrdup("test");
	step->command = xstrdup("check");
	step->status = status;
	reader_feed(reader, output, strlen(output));
	reader_finish(reader, status != 0, &run.tests);
	reader_free(reader);
	failure_lines_feed(&picked, output, strlen(output));
	failure_lines_finish(&picked, output, &commit, &run.failure_lines);
	failure_lines_release(&picked);
	return run;
}

/* A run of TAP, which fails if one of its tests does. */
static inline struct probe_result tap_run(const char *output)
{
	return run_of(strstr(output, "not ok") != NULL, output);
}

/* `expected` has the names with spaces between them. */
static inline void check_names(const struct strvec *names, const char *expected)
{
	struct strbuf all = STRBUF_INIT;

	for (size_t i = 0; i < names->nr; i++)
		strbuf_addf(&all, "%s%s", i ? " " : "", names->v[i]);
	assert_string_equal(all.buf, expected);
	strbuf_release(&all);
}

#endif /* JUDGE_FIXTURE_H */
