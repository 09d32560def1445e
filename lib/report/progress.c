#include "base/compat.h"
#include "base/color.h"
#include "base/text.h"
#include "base/units.h"
#include "report/progress.h"
#include "report/phrases.h"

#define TICK_SECONDS 0.1
#define TICK_WIDTH 79

/* During many repeats, a line is still printed this often. */
#define REPEAT_LINE_SECONDS 30

void progress_init(struct progress *progress,
		   const struct search_journal *journal, bool ticks)
{
	memset(progress, 0, sizeof(*progress));
	progress->journal = journal;
	progress->ticks = ticks && !message_is_quiet() &&
			  terminal_is_capable(STDERR_FILENO);
	progress->last_line = clock_now();
	progress->round = count_probes(journal);
}

static void print_line(struct progress *progress, struct strbuf *line)
{
	strbuf_addch(line, '\n');
	if (!message_is_quiet())
		message_write(line->buf, line->len);
	strbuf_release(line);
	progress->last_line = clock_now();
}

static void add_verdict(struct strbuf *out,
			const struct search_journal *journal,
			enum verdict verdict, int width)
{
	struct strbuf term = STRBUF_INIT;

	text_add_visible(&term, probe_term(journal, verdict));
	color_add(out, STDERR_FILENO, verdict_color(verdict), term.buf);
	if ((int)term.len < width)
		strbuf_addf(out, "%*s", width - (int)term.len, "");
	strbuf_release(&term);
}

/* Why the commit was chosen: "32 left", "bad end", "confirm". */
static void add_purpose(struct strbuf *out, const struct probe_start *start)
{
	size_t at = out->len;

	if (start->retry)
		strbuf_addstr(out, "fresh");
	else if (start->left &&
		 (start->manual || !strcmp(start->purpose, "search")))
		strbuf_addf(out, "%" PRIu64 " left", start->left);
	else
		text_add_visible(out, start->purpose);
	for (; at < out->len; at++) {
		if (out->buf[at] == '-')
			out->buf[at] = ' ';
	}
}

static void add_steps(struct strbuf *out, const struct probe_result *result)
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
	text_add_visible(out, text.buf);
	strbuf_release(&text);
}

static void add_estimates(struct strbuf *out, const struct probe_start *start)
{
	struct strbuf text = STRBUF_INIT;

	for (size_t i = 0;
	     i < start->suspects.nr && start->probabilities.v[i] >= 0.01; i++)
		strbuf_addf(&text, "%s%.*s %.0f%%", i ? ", " : "  suspects ",
			    OID_SHORT, start->suspects.v[i].hex,
			    floor(start->probabilities.v[i] * 100));
	if (start->seconds_left > 0) {
		strbuf_addstr(&text, "  ~");
		add_duration(&text, start->seconds_left);
		strbuf_addstr(&text, " to go");
	}
	if (text.len)
		color_add(out, STDERR_FILENO, COLOR_DIM, text.buf);
	strbuf_release(&text);
}

void progress_flush(struct progress *progress)
{
	struct strbuf line = STRBUF_INIT;
	const char *separator = "";

	message_transient("");
	if (!oid_is_set(&progress->repeated))
		return;
	strbuf_addf(&line, "     %.*s again: ", OID_SHORT,
		    progress->repeated.hex);
	for (enum verdict v = VERDICT_GOOD; v <= VERDICT_SKIP; v++) {
		if (!progress->repeats[v])
			continue;
		strbuf_addf(&line, "%s%" PRIu64 " ", separator,
			    progress->repeats[v]);
		add_verdict(&line, progress->journal, v, 0);
		separator = ", ";
	}
	strbuf_addstr(&line, " in ");
	add_duration(&line, progress->repeat_seconds);
	print_line(progress, &line);
	memset(&progress->repeated, 0, sizeof(progress->repeated));
	memset(progress->repeats, 0, sizeof(progress->repeats));
	progress->repeat_seconds = 0;
}

static void count_repeat(struct progress *progress,
			 const struct probe_entry *entry)
{
	if (!oid_equal(&progress->repeated, &entry->start.commit))
		progress_flush(progress);
	progress->repeated = entry->start.commit;
	progress->repeats[entry->result.verdict]++;
	progress->repeat_seconds += entry->result.seconds;
	if (clock_now() - progress->last_line > REPEAT_LINE_SECONDS)
		progress_flush(progress);
}

static void print_probe(struct progress *progress,
			const struct probe_entry *entry)
{
	struct strbuf line = STRBUF_INIT, purpose = STRBUF_INIT;
	char *round = xstrfmt("[%zu]", progress->round += !entry->start.repeat);

	progress_flush(progress);
	add_purpose(&purpose, &entry->start);
	strbuf_addf(&line, "%-4s %.*s %10s  ", round, OID_SHORT,
		    entry->start.commit.hex, purpose.buf);
	if (entry->discarded)
		strbuf_addstr(&line, "-     ");
	else
		add_verdict(&line, progress->journal, entry->result.verdict, 5);
	strbuf_addstr(&line, entry->discarded ? "" : " ");
	add_steps(&line, &entry->result);
	add_estimates(&line, &entry->start);
	print_line(progress, &line);
	strbuf_release(&purpose);
	free(round);
}

static void print_output(const struct probe_result *result, bool whole)
{
	const char *tail = result->tail && whole ? result->tail : "";
	const struct step_result *step = probe_result_step(result);
	const char *log = step ? step->log : NULL;
	struct strbuf text = STRBUF_INIT;

	while (*tail) {
		size_t len = strcspn(tail, "\n");

		strbuf_addstr(&text, "     | ");
		text_add_visible_lines(&text, tail, len);
		strbuf_addch(&text, '\n');
		tail += len + (tail[len] == '\n');
	}
	if (log && result->tail && *result->tail) {
		strbuf_addstr(&text, "     log: ");
		text_add_visible(&text, relative_path(log));
		strbuf_addch(&text, '\n');
	}
	message_write(text.buf, text.len);
	strbuf_release(&text);
}

/* Whether this kind of failure is seen for the first time. */
static bool is_new_failure(struct progress *progress,
			   const struct probe_result *result)
{
	char *key = xstrfmt("%d %" PRIx64, (int)result->verdict,
			    result->signature);
	size_t known = progress->shown.items.nr;
	bool is_new = strset_add(&progress->shown, key) == known;

	free(key);
	return is_new;
}

void progress_probe(struct progress *progress, const struct probe_entry *entry)
{
	const struct probe_result *result = &entry->result;
	bool failed = result->verdict != VERDICT_GOOD && !entry->discarded;
	bool is_new = failed && is_new_failure(progress, result);

	if (result->interrupted) {
		progress_flush(progress);
		return;
	}
	if (entry->start.repeat && probe_entry_counts(entry) && !is_new) {
		count_repeat(progress, entry);
		return;
	}
	print_probe(progress, entry);
	if (entry->discarded) {
		note("     %s", entry->discarded);
	} else if (result->verdict == VERDICT_ABORT) {
		print_output(result, true);
	} else if (failed && !message_is_quiet()) {
		if (is_new && (result->verdict == VERDICT_SKIP ||
			       !result->tail || !*result->tail))
			note("     %s", result->reason);
		print_output(result, is_new);
		if (is_new && result->hint)
			hint("%s", result->hint);
	}
}

static void add_running(struct strbuf *out, const struct progress *progress,
			const struct probe_entry *entry, size_t others)
{
	const struct probe_result *result = &entry->result;
	const struct step_result *step =
		result->step_nr ? &result->step[result->step_nr - 1] : NULL;

	strbuf_addf(out, "     %.*s ", OID_SHORT, entry->start.commit.hex);
	if (others)
		strbuf_addf(out, "and %zu more, ", others);
	add_duration(out, clock_now() - progress->step_started);
	strbuf_addf(out, "  %s ", step ? step->verb : "checkout");
	text_add_visible(out, step ? step->command : "");
}

void progress_tick(struct progress *progress)
{
	const struct search_journal *journal = progress->journal;
	const struct probe_entry *newest = NULL;
	struct strbuf line = STRBUF_INIT;
	size_t running = 0;

	if (!progress->ticks ||
	    clock_now() - progress->last_tick < TICK_SECONDS)
		return;
	progress->last_tick = clock_now();
	for (size_t i = journal->first_live; i < journal->probe_nr; i++) {
		if (!journal->probe[i].ended) {
			newest = &journal->probe[i];
			running++;
		}
	}
	if (newest)
		add_running(&line, progress, newest, running - 1);
	text_shorten(&line, TICK_WIDTH);
	message_transient(line.buf);
	strbuf_release(&line);
}

void progress_step(struct progress *progress)
{
	progress->step_started = clock_now();
	progress_tick(progress);
}

void progress_cost(const struct search_journal *journal)
{
	struct strbuf cost = STRBUF_INIT;

	phrase_add_cost(&cost, journal);
	note("%s", cost.buf);
	strbuf_release(&cost);
}

void progress_release(struct progress *progress)
{
	progress_flush(progress);
	strset_release(&progress->shown);
}
