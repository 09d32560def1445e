#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "report/phrases.h"
#include "report/probe-output.h"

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
		strbuf_addf(&text, "%s%s ", text.len ? ", " : "", step->verb);
		phrase_add_step_status(&text, step);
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

static const char *last_lines(const char *text, size_t nr)
{
	const char *at = text + strlen(text) - has_suffix(text, "\n");

	while (at > text && (at[-1] != '\n' || --nr))
		at--;
	return at;
}

/* Quote the end of the output, but always the line that says what failed. */
static void add_excerpt(struct strbuf *out, const struct probe_result *result)
{
	/* The names of failed tests get a line of their own. */
	size_t lines = QUOTED_LINES - (result->tests.failed.nr > 0);
	const char *end = last_lines(result->tail, lines);
	const struct strvec *errors = &result->failure_lines;
	const char *line = result->message;

	/* A runner may go on for long after the test that failed. */
	for (size_t i = 0; i < errors->nr && !result->tests.failed.nr; i++) {
		if (!strstr(result->tail, errors->v[i]))
			line = errors->v[i];
		else if (i + 1 < errors->nr)
			line = result->message;
	}
	if (line && !strstr(end, line)) {
		add_quoted(out, line);
		end = last_lines(result->tail, lines - 1);
	}
	add_quoted(out, end);
}

void probe_output_print(const struct probe_result *result)
{
	const struct step_result *step = probe_result_step(result);
	bool aborts = result->verdict == VERDICT_ABORT;
	bool has_output = result->tail && *result->tail;
	struct strbuf text = STRBUF_INIT, last = STRBUF_INIT;

	if (has_output && aborts)
		add_quoted(&text, result->tail);
	else if (has_output)
		add_excerpt(&text, result);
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
