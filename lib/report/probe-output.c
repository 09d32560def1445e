#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "report/phrases.h"
#include "report/probe-output.h"
#include "store/line-gist.h"

/* How much of a failure's output is shown, unless it stops the search. */
#define QUOTED_LINES 3

/* How much of the log a report shows around the first line of a failure. */
#define LINES_BEFORE 6
#define LINES_AFTER 12
#define MOST_CONTEXT_BYTES 4000
#define MOST_LOG_BYTES ((size_t)16 << 20)

void probe_output_print_steps(const struct probe_result *result)
{
	struct strbuf text = STRBUF_INIT;

	for (size_t i = 0; i < result->step_nr; i++) {
		const struct step_result *step = &result->step[i];
		bool edit = !strcmp(step->verb, "fixup") ||
			    !strcmp(step->verb, "replace");

		if (step->state == STEP_LEFT_OUT ||
		    (!step->log && !edit && step->state == STEP_PASSED))
			continue;
		strbuf_addf(&text, "%s%s %s", text.len ? ", " : "", step->verb,
			    step_status_text(step));
		if (step->log)
			strbuf_addf(&text, " %s", duration_text(step->seconds));
	}
	if (text.len)
		note(INDENT "%s", text.buf);
	strbuf_release(&text);
}

static void add_quoted(struct strbuf *out, const char *text)
{
	while (*text) {
		size_t len = strcspn(text, "\n");

		strbuf_addstr(out, INDENT "| ");
		text_add_visible_lines(out, text, len);
		strbuf_addch(out, '\n');
		text += len + (text[len] == '\n');
	}
}

static bool a_pass_has_line(const struct search_journal *journal,
			    const char *line)
{
	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_result *result = &journal->probe[i].result;

		if (result->verdict == VERDICT_GOOD &&
		    strvec_contains(&result->failure_lines, line))
			return true;
	}
	return false;
}

/* A blank line, a rule, or what a runner prints whatever has failed. */
static bool says_nothing(const char *line)
{
	return !line[strspn(line, " \t=-_*#~")] ||
	       has_suffix(line, "[no test files]") ||
	       after_prefix(line, "ok  \t") ||
	       after_prefix(line, "Ran all test suites") ||
	       after_prefix(line, "Errors while running CTest") ||
	       after_prefix(line, "Output from these tests are in") ||
	       after_prefix(line, "Use \"--rerun-failed");
}

const char *probe_output_failed_test(const struct search_journal *journal,
				     const struct probe_result *result)
{
	const struct strvec *hunted = &search_journal_hunted(journal)->names;
	const struct strvec *failed = &result->tests.failed;

	if (!failed->nr || result->judged_by != JUDGED_BY_STATUS)
		return NULL;
	for (size_t i = 0; i < failed->nr; i++) {
		if (strvec_contains(hunted, failed->v[i]))
			return failed->v[i];
	}
	return failed->v[0];
}

/* The line that best says what failed, or NULL. */
static const char *main_line(const struct search_journal *journal,
			     const struct probe_result *result)
{
	const char *test = probe_output_failed_test(journal, result);
	const struct strvec *lines = &result->failure_lines;

	for (size_t i = lines->nr; i--;) {
		const char *line = lines->v[i];
		struct line_gist gist;

		line_gist_init(&gist, line, strlen(line));
		line_gist_release(&gist);
		if (line_speaks_of_error(line) && !says_nothing(line) &&
		    (test ? strstr(line, test_name_last_part(test)) != NULL :
			    gist.kind == LINE_SPECIFIC) &&
		    !a_pass_has_line(journal, line))
			return line;
	}
	return test ? test : result->message;
}

/* Quote that line; then what the failed test said, or the end of the output. */
static void add_excerpt(struct strbuf *out,
			const struct search_journal *journal,
			const struct probe_result *result)
{
	const char *test = probe_output_failed_test(journal, result);
	const char *line = main_line(journal, result);
	struct strvec all = STRVEC_INIT, rest = STRVEC_INIT;
	size_t from, to;
	bool has_line = !line;

	if (test)
		test_results_said(&result->tests, test, &all);
	else
		strvec_split(&all, result->tail, strlen(result->tail), '\n');
	for (size_t i = 0; i < all.nr; i++) {
		if (!says_nothing(all.v[i]) &&
		    !(test && strstr(line, all.v[i])))
			strvec_push(&rest, all.v[i]);
	}
	to = test && rest.nr >= QUOTED_LINES ? QUOTED_LINES - 1 : rest.nr;
	from = to > QUOTED_LINES ? to - QUOTED_LINES : 0;
	for (size_t i = from; !has_line && i < to; i++)
		has_line = strstr(rest.v[i], line);
	if (!has_line) {
		add_quoted(out, line);
		from += to - from == QUOTED_LINES;
	}
	for (size_t i = from; i < to; i++)
		add_quoted(out, rest.v[i]);
	strvec_release(&all);
	strvec_release(&rest);
}

void probe_output_print_line(const struct search_journal *journal,
			     const struct probe_result *result)
{
	const char *line = main_line(journal, result);

	if (line && *line && !says_nothing(line))
		note(INDENT "| %s", line);
	else
		note(INDENT "%s", result->reason);
}

void probe_output_print(const struct search_journal *journal,
			const struct probe_result *result)
{
	const struct step_result *step = probe_result_step(result);
	bool aborts = result->verdict == VERDICT_ABORT;
	bool has_output = result->tail && *result->tail;
	struct strbuf text = STRBUF_INIT, last = STRBUF_INIT;

	if (has_output && aborts)
		add_quoted(&text, result->tail);
	else if (has_output)
		add_excerpt(&text, journal, result);
	strbuf_addstr(&last, aborts ? "" : result->reason);
	if (has_output && step && step->log)
		strbuf_addf(&last, "%slog: %s", aborts ? "" : "; ",
			    relative_path(step->log));
	if (last.len)
		strbuf_addf(&text, INDENT "%s\n", text_visible(last.buf));
	message_write(text.buf, text.len);
	strbuf_release(&text);
	strbuf_release(&last);
}

/* Append the log's lines around `line`, up to where the tail starts. */
static void add_context(struct strbuf *out, const struct probe_result *failure,
			const char *line)
{
	const struct step_result *step = probe_result_step(failure);
	struct strbuf log = STRBUF_INIT;
	const char *start, *end, *tail;

	if (step && step->log &&
	    !file_read_at_most(step->log, MOST_LOG_BYTES, &log) &&
	    (end = start = strstr(log.buf, line))) {
		tail = strstr(start, failure->tail);
		for (int nr = LINES_BEFORE; start > log.buf; start--) {
			if (start[-1] == '\n' && !nr--)
				break;
		}
		for (int nr = LINES_AFTER; *end && end != tail && nr >= 0;)
			nr -= *end++ == '\n';
		if (end - start <= MOST_CONTEXT_BYTES) {
			strbuf_add(out, start, (size_t)(end - start));
			strbuf_addstr(out, end[-1] == '\n' ? "" : "\n");
		}
	}
	strbuf_release(&log);
}

void probe_output_add_failure(struct strbuf *out,
			      const struct search_journal *journal,
			      const struct probe_result *failure)
{
	const struct strvec *lines = &failure->failure_lines;

	for (size_t i = 0; i < lines->nr; i++) {
		const char *line = lines->v[i];

		if (strstr(failure->tail, line) ||
		    a_pass_has_line(journal, line))
			continue;
		if (!out->len)
			add_context(out, failure, line);
		if (!strstr(out->buf, line))
			strbuf_addf(out, "%s\n", line);
	}
	if (failure->message && !strstr(failure->tail, failure->message) &&
	    !strstr(out->buf, failure->message))
		strbuf_addf(out, "%s\n", failure->message);
	strbuf_addf(out, "%s%s", out->len ? "...\n" : "", failure->tail);
}
