/* Give a job the terminal, or abort a probe whose job must not have it. */

#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/process-group.h"
#include "base/terminal.h"
#include "base/units.h"
#include "probe/probe-internal.h"

/* A job that reads an empty stdin in this many ticks may wait for an answer. */
#define PERSISTENT_READS 10

/* A question that comes this many times in a row has got no answer. */
#define UNANSWERED 20
#define LONGEST_QUESTION 200

/* For a job to set the terminal's modes, once it has the terminal. */
#define MODE_CHANGE_SECONDS 0.02

#define HINT_ASK                                                                \
	"if it asks you a question, search at a terminal, without worktrees;\n" \
	"or take the question out, and add --ask"

/* An earlier run of this process has read its empty stdin. */
static bool stdin_was_read;

void job_return_terminal(const struct job *job)
{
	if (!job->process.pid || terminal_borrower() != job->process.pid)
		return;
	terminal_take_back();
	/* Ctrl-C was meant for the search, but reached only the job. */
	if (job->terminal == TERMINAL_ON_DEMAND && job->process.ended &&
	    job->process.status == EXIT_SIGNAL(SIGINT))
		(void)raise(SIGINT);
}

/* The question that it asks is in the output that has been kept from view. */
static void show_output(struct probe *probe, struct job *job)
{
	const char *recent;

	if (job->sink.verbose)
		return;
	/* Its last line is unfinished, and the answer goes there. */
	recent = probe_mask(probe, tempfmt("%s%s", job->sink.scan.recent.buf,
					   job->output[0].text.line.buf));
	message_write(recent, strlen(recent));
	job->sink.verbose = true;
}

/* `sig` has stopped the job: SIGTTIN for a read, SIGTTOU for new modes. */
static int lend_on_demand(struct probe *probe, struct job *job, int sig)
{
	job->terminal = TERMINAL_ON_DEMAND;
	job->asked |= sig == SIGTTIN && !terminal_hides_line();
	if (sig == SIGTTIN)
		show_output(probe, job);
	if (terminal_lend(job->group) < 0)
		return probe_abort_last_error(probe);
	/* Only a read shows that it waits, so that must stop it again. */
	if (sig == SIGTTOU && !job->asked) {
		double deadline = clock_now() + MODE_CHANGE_SECONDS;

		while (clock_now() < deadline && !event_stop_signal())
			(void)event_wait(NULL, 0, deadline);
		terminal_withhold();
	}
	show_output(probe, job);
	return 0;
}

/* Whether the file was read since the last call, by its time of access. */
static bool take_access(const char *path)
{
	static const struct timespec never[2] = { { 1, 0 }, { 0, UTIME_OMIT } };
	struct stat st;

	return !stat(path, &st) && st.st_atime != never[0].tv_sec &&
	       !utimensat(AT_FDCWD, path, never, 0);
}

/* An empty file whose reading shows, to be freed; or NULL. */
static char *make_empty_stdin(const struct probe *probe)
{
	const char *path = path_temp(probe->tmp, ".bisectx-stdin");

	if (file_write(path, "", 0, 0600) < 0 || !take_access(path) ||
	    file_read(path, strbuf_temp()) < 0 || !take_access(path))
		return NULL;
	return xstrdup(path);
}

/*
 * A script has the terminal, as under git. A command must first show that it
 * reads stdin, since some test runners never end if that is a terminal.
 */
void job_watch_stdin(struct probe *probe, struct job *job)
{
	const struct recipe *recipe = probe->setup.recipe;
	bool attended = terminal_is_attended();

	if (!recipe->is_command || job->input)
		return;
	if (!attended ||
	    !(recipe->script.text || recipe->asks || stdin_was_read))
		job->input = job->empty_stdin = make_empty_stdin(probe);
	if (attended && !job->input)
		job->terminal = TERMINAL_ON_DEMAND;
}

static int abort_unanswered(struct probe *probe, const char *what)
{
	return probe_abort(
		probe,
		tempfmt("the test %s, and has no terminal to read the answer from",
			what),
		HINT_ASK);
}

bool job_lacked_terminal(struct probe *probe, struct job *job)
{
	bool first = !stdin_was_read;

	if (!job->empty_stdin ||
	    !(job->stdin_reads || take_access(job->empty_stdin)))
		return false;
	stdin_was_read = true;
	if (terminal_is_attended())
		return true;
	if (probe->setup.recipe->asks)
		return abort_unanswered(probe, "has asked you before");
	if (first)
		note("the test reads its stdin, which is empty;\n" HINT_ASK);
	return false;
}

static bool ends_in_repeats(const struct strbuf *text)
{
	for (size_t len = 2;
	     len <= LONGEST_QUESTION && len * UNANSWERED <= text->len; len++) {
		const char *start = text->buf + text->len - len * UNANSWERED;

		if (!memcmp(start, start + len, len * (UNANSWERED - 1)))
			return true;
	}
	return false;
}

/* On each tick: whether a job that finds stdin empty may ask for ever. */
static bool is_unanswered(struct job *job)
{
	bool attended = terminal_is_attended();

	if (!job->empty_stdin || job->state != JOB_RUNNING ||
	    job->kill_time > 0)
		return false;
	if (take_access(job->empty_stdin))
		job->stdin_reads++;
	else if (job->stdin_reads && !attended)
		job->stdin_reads = 1;
	return job->stdin_reads >= PERSISTENT_READS &&
	       (attended || ends_in_repeats(&job->sink.scan.recent) ||
		ends_in_repeats(&job->output[0].text.line));
}

/* As under git, a command may ask for a password. */
static bool may_have_terminal(const struct probe *probe, const struct job *job)
{
	return job->state == JOB_RUNNING &&
	       (job->terminal == TERMINAL_ON_DEMAND ||
		(probe->setup.recipe->is_command && terminal_is_attended()));
}

int jobs_check_terminal(struct probe *probe, bool all, struct job **refused)
{
	for (struct job *job = probe->jobs; job; job = job->next) {
		bool borrows = job->group && job->group == terminal_borrower();
		bool may = (all || job->terminal == TERMINAL_ON_DEMAND) &&
			   may_have_terminal(probe, job);
		int sig;

		if (all && is_unanswered(job)) {
			*refused = job;
			return terminal_is_attended() ?
				       0 :
				       abort_unanswered(probe, "keeps asking");
		}
		/* A question may follow a password. */
		if (all && may && borrows && !job->asked &&
		    job->terminal == TERMINAL_ON_DEMAND &&
		    !terminal_hides_line())
			terminal_withhold();
		if (!job->group || job->process.ended || job->kill_time > 0 ||
		    (borrows && job->terminal == TERMINAL_AT_START) ||
		    (!all && !may && job->state != JOB_TIMED_OUT) ||
		    !(sig = group_wants_terminal(job->group)))
			continue;
		if (may && (borrows || !terminal_borrower()))
			return lend_on_demand(probe, job, sig);
		*refused = job;
		verdict_advise(
			probe, VERDICT_ABORT,
			tempfmt("%s wants the terminal, which no step can have",
				verb_name(probe->setup.recipe->line[job->line]
						  .verb)),
			"if it asks for a password, give that beforehand, as with 'sudo -v' or 'ssh-add';\n"
			"if it needs a terminal, run it under script(1)");
		return verdict_quote_output(probe, job, false);
	}
	return terminal_follow_stop() < 0 ? probe_abort_last_error(probe) : 0;
}
