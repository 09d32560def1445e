#include "base/compat.h"
#include "base/text.h"
#include "base/units.h"
#include "report/phrases.h"
#include "report/probe-output.h"
#include "report/progress.h"

#define TICK_SECONDS 0.1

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

/* The first bad probe and the first skip are quoted; others get one line. */
static void print_failure(struct progress *progress,
			  const struct probe_result *result)
{
	if (is_unsaid(progress, verdict_names[result->verdict]))
		probe_output_print(progress->journal, result);
	else
		probe_output_print_line(progress->journal, result);
	if (result->hint && is_unsaid(progress, result->hint))
		hint("%s", result->hint);
}

static void print_estimate(struct progress *progress,
			   const struct probe_start *start)
{
	if (start->seconds_left < ESTIMATE_SECONDS ||
	    !is_unsaid(progress, "estimate"))
		return;
	progress_flush(progress);
	note(INDENT "about %s to go", duration_text(start->seconds_left));
}

void progress_probe(struct progress *progress, const struct probe_entry *entry)
{
	const struct probe_result *result = &entry->result;
	bool counts = probe_entry_counts(entry);
	const char *test = probe_output_failed_test(progress->journal, result);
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
		probe_output_print_steps(result);
	if (entry->discarded)
		note(INDENT "%s", entry->discarded);
	else if (result->verdict == VERDICT_ABORT)
		probe_output_print(progress->journal, result);
	else if (new_failure && !message_is_quiet())
		print_failure(progress, result);
	if (counts)
		print_estimate(progress, &entry->start);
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
