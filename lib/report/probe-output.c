#include "base/compat.h"
#include "base/text.h"
#include "base/units.h"
#include "report/phrases.h"
#include "report/probe-output.h"

/* How much of a failure's output is shown, unless it stops the search. */
#define QUOTED_LINES 3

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
		if (step->log) {
			strbuf_addch(&text, ' ');
			add_duration(&text, step->seconds);
		}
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

	if (result->message && !strstr(end, result->message)) {
		add_quoted(out, result->message);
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
	if (last.len) {
		strbuf_addstr(&text, INDENT);
		text_add_visible(&text, last.buf);
		strbuf_addch(&text, '\n');
	}
	message_write(text.buf, text.len);
	strbuf_release(&text);
	strbuf_release(&last);
}
