/* Give a job the terminal, or abort a probe whose job must not have it. */

#include "base/compat.h"
#include "base/process-group.h"
#include "base/terminal.h"
#include "probe/probe-internal.h"

/* A question that comes this many times in a row has got no answer. */
#define UNANSWERED 20
#define LONGEST_QUESTION 200

static int lend_before_exec(const struct process *process, void *data)
{
	const struct job *job = data;

	if (job->announce && job->announce(process, job->announce_data) < 0)
		return -1;
	/* The child may not have made its group yet. */
	(void)setpgid(process->pid, process->pid);
	return terminal_lend(process->pid);
}

void job_lend_terminal_at_start(struct job *job)
{
	struct process *process = &job->process;

	job->announce = process->announce;
	job->announce_data = process->announce_data;
	process->use_spawn = false;
	process->announce = lend_before_exec;
	process->announce_data = job;
}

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
static int lend_on_demand(struct probe *probe, struct job *job)
{
	if (!job->sink.verbose) {
		/* Its last line is unfinished, and the answer goes there. */
		char *recent = xstrfmt("%s%s", job->sink.scan.recent.buf,
				       job->output[0].text.line.buf);

		secrets_mask(&probe->secrets, &recent);
		message_write(recent, strlen(recent));
		free(recent);
		job->sink.verbose = true;
	}
	job->terminal = TERMINAL_ON_DEMAND;
	return terminal_lend(job->group) < 0 ? probe_abort_last_error(probe) :
					       0;
}

static int refuse(struct probe *probe, struct job *job)
{
	verdict_set(probe, VERDICT_ABORT,
		    "%s wants the terminal, which no step can have",
		    verb_name(probe->setup.recipe->line[job->line].verb));
	verdict_set_hint(
		probe,
		"if it asks for a password, give that beforehand, as with 'sudo -v' or 'ssh-add';\n"
		"if it needs a terminal, run it under script(1)");
	verdict_quote_output(probe, job, false);
	return -1;
}

static bool repeats_question(const struct strbuf *text)
{
	const char *end = text->buf + text->len;

	for (size_t len = 2;
	     len <= LONGEST_QUESTION && len * UNANSWERED <= text->len; len++) {
		const char *start = end - len * UNANSWERED;

		if (!memcmp(start, start + len, len * (UNANSWERED - 1)))
			return strchr(start, '?') || strstr(start, "y/n") ||
			       strstr(start, "Y/n") || strstr(start, "y/N") ||
			       strstr(start, "nswer");
	}
	return false;
}

/* A script that finds stdin empty may ask again for ever. */
static int check_unanswered(struct probe *probe, struct job *job)
{
	if (!probe->setup.recipe->reads_answer ||
	    job->terminal != TERMINAL_NEVER || job->state != JOB_RUNNING ||
	    !job->output_nr || job->kill_time > 0 ||
	    !(repeats_question(&job->sink.scan.recent) ||
	      repeats_question(&job->output[0].text.line)))
		return 0;
	verdict_set(
		probe, VERDICT_ABORT,
		"the script keeps asking, and has no terminal to read the answer from");
	verdict_set_hint(
		probe,
		"search at a terminal, without worktrees; or take the question out, and add --ask");
	return -1;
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
	if (terminal_follow_stop() < 0)
		return probe_abort_last_error(probe);
	for (struct job *job = probe->jobs; job; job = job->next) {
		bool may = (all || job->terminal == TERMINAL_ON_DEMAND) &&
			   may_have_terminal(probe, job);

		if (all && check_unanswered(probe, job) < 0) {
			*refused = job;
			return -1;
		}
		if (!job->group || job->process.ended || job->kill_time > 0 ||
		    job->group == terminal_borrower() ||
		    (!all && !may && job->state != JOB_TIMED_OUT) ||
		    !group_wants_terminal(job->group))
			continue;
		if (may && !terminal_borrower())
			return lend_on_demand(probe, job);
		*refused = job;
		return refuse(probe, job);
	}
	return 0;
}
