#include "base/compat.h"
#include "base/text.h"
#include "base/units.h"
#include "report/phrases.h"
#include "report/progress.h"
#include "store/line-gist.h"

#define TICK_SECONDS 0.1

/* What follows a probe's line starts with this. */
#define INDENT "     "

/* How much of a failure's output is shown, unless it stops the search. */
#define QUOTED_LINES 3

/* No line is held longer; CI services end a job after ten silent minutes. */
#define HOLD_SECONDS 300

/* A search that has less left than this gets no estimate in the log. */
#define ESTIMATE_SECONDS 60

/* A step is said to be slow after this long, and this many times the usual. */
#define SLOW_SECONDS 10
#define SLOW_FACTOR 5

void progress_init(struct progress *progress, struct repo *repo,
		   const struct search_journal *journal, bool verbose)
{
	memset(progress, 0, sizeof(*progress));
	progress->journal = journal;
	progress->repo = repo;
	progress->verbose = verbose;
	progress->ticks = !verbose && !message_is_quiet() &&
			  terminal_is_capable(STDERR_FILENO);
	progress->last_line = clock_now();
	progress->number = count_probes(journal);
	progress->started = journal->probe_nr;
}

/* True the first time that it is asked about this text. */
static bool is_unsaid(struct progress *progress, const char *text)
{
	size_t known = progress->said.items.nr;

	return strset_add(&progress->said, text) == known;
}

static void print_line(struct progress *progress, const struct held_line *held)
{
	struct strbuf line = STRBUF_INIT;

	progress->last_line = clock_now();
	if (message_is_quiet())
		return;
	row_add_line(&line, STDERR_FILENO, progress->repo, progress->journal,
		     &held->row, held->number);
	message_write(line.buf, line.len);
	strbuf_release(&line);
}

void progress_flush(struct progress *progress)
{
	const struct held_line *held = progress->held;

	message_transient("");
	/* A line that began with repeats has got its number late. */
	if (progress->held_nr == 2 && held[1].number &&
	    held[1].number < held[0].number) {
		print_line(progress, &held[1]);
		progress->held_nr--;
	}
	for (size_t i = 0; i < progress->held_nr; i++)
		print_line(progress, &held[i]);
	progress->held_nr = 0;
}

static bool is_busy(const struct search_journal *journal, uint64_t worker)
{
	for (size_t i = journal->probe_nr; i--;) {
		if (journal->probe[i].start.worker == worker)
			return !journal->probe[i].ended;
	}
	return false;
}

/* The same for a parent or an end that is probed during a confirmation. */
static bool joins_turns(const struct progress *progress,
			const struct probe_start *start)
{
	const struct probe_entry *probe = progress->journal->probe;

	return takes_turns(start) ||
	       (progress->held_nr && strcmp(start->purpose, "search") &&
		!strcmp(probe[progress->held[0].row.first].start.purpose,
			"confirm"));
}

/* Print the lines that can get no more repeats, now that `next` has started. */
static void print_finished(struct progress *progress,
			   const struct probe_start *next)
{
	size_t kept = 0;

	if (next->repeat || joins_turns(progress, next))
		return;
	for (size_t i = 0; i < progress->held_nr; i++) {
		const struct held_line *held = &progress->held[i];
		const struct probe_start *start =
			&progress->journal->probe[held->row.first].start;

		if (start->worker != next->worker &&
		    (is_busy(progress->journal, start->worker) ||
		     (takes_turns(start) && !held->number)))
			progress->held[kept++] = *held;
		else
			print_line(progress, held);
	}
	progress->held_nr = kept;
}

static void hold(struct progress *progress, const struct probe_entry *entry)
{
	const struct search_journal *journal = progress->journal;
	const struct probe_start *start = &entry->start;
	size_t index = (size_t)(entry - journal->probe);
	bool is_new = starts_probe(journal, index);
	struct held_line *held = NULL;

	for (size_t i = 0; probe_entry_counts(entry) && i < progress->held_nr;
	     i++) {
		const struct probe_start *first =
			&journal->probe[progress->held[i].row.first].start;

		if (oid_equal(&first->commit, &start->commit) &&
		    (!is_new ||
		     (takes_turns(start) && !progress->held[i].number)))
			held = &progress->held[i];
	}
	if (!held)
		held = ARRAY_PUSH(progress->held, progress->held_nr,
				  progress->held_alloc);
	if (is_new)
		held->number = ++progress->number;
	row_add_entry(&held->row, journal, index);
}

static bool expects_repeats(const struct progress *progress,
			    const struct probe_start *start)
{
	return !progress->verbose && !start->manual &&
	       !progress->journal->command.jobs &&
	       (start->repeat || joins_turns(progress, start) ||
		start->suspects.nr || progress->journal->recipe.compares ||
		progress->journal->options.flaky);
}

/* Print how its steps ended: "build ok 1.2s, test exit 1 35ms". */
static void print_steps(const struct probe_result *result)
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

/* The test that stands for a failure, a hunted one if it can; or NULL. */
static const char *failed_test(const struct search_journal *journal,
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
	const char *test = failed_test(journal, result);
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
	const char *test = failed_test(journal, result);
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
		    !(test && line && strstr(line, all.v[i])))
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

/*
 * Quote a failure's output, and print its reason and its log. An abort's reason
 * is left to the error that follows.
 */
static void print_output(const struct search_journal *journal,
			 const struct probe_result *result)
{
	const struct step_result *step = probe_result_step(result);
	bool aborts = result->verdict == VERDICT_ABORT;
	bool has_output = result->tail && *result->tail;
	const char *last = aborts ? "" : result->reason;
	struct strbuf text = STRBUF_INIT;

	if (has_output && aborts)
		add_quoted(&text, result->tail);
	else if (has_output)
		add_excerpt(&text, journal, result);
	if (has_output && step && step->log)
		last = tempfmt("%s%slog: %s", last, aborts ? "" : "; ",
			       relative_path(step->log));
	if (*last)
		strbuf_addf(&text, INDENT "%s\n", text_visible(last));
	message_write(text.buf, text.len);
	strbuf_release(&text);
}

/* The first bad probe and the first skip are quoted; others get one line. */
static void print_failure(struct progress *progress,
			  const struct probe_result *result)
{
	const char *line = main_line(progress->journal, result);

	if (is_unsaid(progress, verdict_names[result->verdict]))
		print_output(progress->journal, result);
	else if (line && !says_nothing(line))
		note(INDENT "| %s", line);
	else
		note(INDENT "%s", result->reason);
	if (result->hint && is_unsaid(progress, result->hint))
		hint("%s", result->hint);
}

void progress_probe(struct progress *progress, const struct probe_entry *entry)
{
	const struct probe_result *result = &entry->result;
	double seconds_left = entry->start.seconds_left;
	bool counts = probe_entry_counts(entry);
	const char *test = failed_test(progress->journal, result);
	bool new_failure =
		counts && result->verdict != VERDICT_GOOD && !result->answer &&
		is_unsaid(progress,
			  tempfmt("%d %" PRIx64 " %s", (int)result->verdict,
				  test ? 0 : result->signature,
				  test ? test : ""));

	if (result->interrupted) {
		progress_flush(progress);
		return;
	}
	hold(progress, entry);
	if (!counts || new_failure ||
	    !expects_repeats(progress, &entry->start) ||
	    clock_now() - progress->last_line > HOLD_SECONDS)
		progress_flush(progress);
	if (progress->verbose)
		print_steps(result);
	if (entry->discarded)
		note(INDENT "%s", entry->discarded);
	else if (result->verdict == VERDICT_ABORT)
		print_output(progress->journal, result);
	else if (new_failure && !message_is_quiet())
		print_failure(progress, result);
	if (counts && seconds_left >= ESTIMATE_SECONDS &&
	    is_unsaid(progress, "estimate")) {
		progress_flush(progress);
		note(INDENT "about %s to go", duration_text(seconds_left));
	}
}

static void add_running(struct strbuf *out, const struct progress *progress,
			const struct probe_entry *entry, size_t others)
{
	const struct probe_result *result = &entry->result;
	const struct step_result *step =
		result->step_nr ? &result->step[result->step_nr - 1] : NULL;

	strbuf_addf(out, INDENT "%s ",
		    text_visible(oid_short(&entry->start.commit)));
	if (others)
		strbuf_addf(out, "and %zu more, ", others);
	strbuf_addstr(out, duration_text(clock_now() - progress->step_started));
	if (entry->start.seconds_left >= 1)
		strbuf_addf(out, " (~%s to go)",
			    duration_text(entry->start.seconds_left));
	strbuf_addf(out, "  %s %s", step ? step->verb : "checkout",
		    text_visible(step ? step->command : ""));
}

/* Say once that the running step takes far longer than it ever has. */
static void note_if_slow(struct progress *progress,
			 const struct probe_entry *entry)
{
	const struct search_journal *journal = progress->journal;
	double seconds = clock_now() - progress->step_started, longest = 0;
	const struct step_result *step;

	if (seconds < SLOW_SECONDS || !entry->result.step_nr)
		return;
	step = &entry->result.step[entry->result.step_nr - 1];
	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_result *earlier = &journal->probe[i].result;

		for (size_t k = 0; k < earlier->step_nr; k++) {
			if (!strcmp(earlier->step[k].command, step->command))
				longest = fmax(longest,
					       earlier->step[k].seconds);
		}
	}
	if (step->state != STEP_RUNNING || !step->log || longest == 0 ||
	    seconds < SLOW_FACTOR * longest || !is_unsaid(progress, "slow"))
		return;
	progress_flush(progress);
	note("%s has run for %s on %s, and took at most %s before; log: %s",
	     step->verb, duration_text(seconds),
	     oid_short(&entry->start.commit), duration_text(longest),
	     relative_path(step->log));
	/* The option is the test's, and not that of --build. */
	if (!journal->recipe.source.build || strcmp(step->verb, "build"))
		note("if it hangs, --timeout=<duration> ends such a run");
}

void progress_tick(struct progress *progress)
{
	const struct search_journal *journal = progress->journal;
	const struct probe_entry *newest = NULL;
	struct strbuf line = STRBUF_INIT;
	size_t running = 0;

	if (clock_now() - progress->last_tick < TICK_SECONDS)
		return;
	progress->last_tick = clock_now();
	for (size_t i = journal->first_live; i < journal->probe_nr; i++) {
		if (!journal->probe[i].ended) {
			newest = &journal->probe[i];
			running++;
		}
	}
	if (newest)
		note_if_slow(progress, newest);
	if (!progress->ticks)
		return;
	if (newest)
		add_running(&line, progress, newest, running - 1);
	text_shorten(&line, LINE_WIDTH);
	message_transient(line.buf);
	strbuf_release(&line);
}

void progress_step(struct progress *progress)
{
	const struct search_journal *journal = progress->journal;

	while (progress->started < journal->probe_nr)
		print_finished(progress,
			       &journal->probe[progress->started++].start);
	progress->step_started = clock_now();
	progress_tick(progress);
}

void progress_release(struct progress *progress)
{
	progress_flush(progress);
	strset_release(&progress->said);
	free(progress->held);
}
