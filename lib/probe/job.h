#ifndef PROBE_JOB_H
#define PROBE_JOB_H

#include "base/process.h"
#include "base/verdict.h"
#include "probe/output.h"

/*
 * A job is one command that a probe runs. A single poll loop reads the output
 * of all jobs. A function that returns -1 has aborted the probe, because of an
 * error of ours or an interrupt.
 */

struct probe;
struct step;

enum job_state {
	JOB_RUNNING,
	JOB_ENDED, /* its shell has exited; children may still run */
	JOB_TIMED_OUT
};

enum job_terminal {
	/* If it uses the terminal, the probe is aborted. */
	TERMINAL_NEVER,

	/*
	 * The terminal is its stdin, and is lent to it once it reads that. From
	 * then on its output is shown too, and Ctrl-C still stops the search.
	 */
	TERMINAL_ON_DEMAND,

	/*
	 * The terminal is its three streams from the start, so nothing is
	 * logged. Ctrl-C ends only the job.
	 */
	TERMINAL_AT_START,
};

struct job {
	/* The caller may change these between job_new() and job_start(). */
	struct sink sink;
	struct process process; /* more variables can go in its `env` */
	double timeout; /* 0 for the step's; NO_DEADLINE for none */
	const char *input; /* a file for stdin, or NULL */
	bool skip_shell; /* run a simple command without a shell */
	bool outlives; /* its children may keep running after we exit */
	enum job_terminal terminal; /* see terminal_is_attended() */

	enum job_state state;
	double seconds; /* set when it ends or times out */

	/* It has waited to read the terminal, for more than a password. */
	bool asked;

	/* From job_watch_stdin(): the file, and the ticks that saw it read. */
	char *empty_stdin;
	unsigned stdin_reads;

	/* A service: is in use; became ready; was reported dead. */
	bool serving, was_ready, reported_dead;

	size_t line; /* the index of its step in the recipe */
	struct output output[2];
	size_t output_nr;
	double started;
	pid_t group; /* its process group; 0 once that is empty */
	double kill_time; /* 0 until it is asked to end */
	bool released;

	struct job *next; /* the next older job */
};

/* Make a job for the running step, with its log. The probe owns the job. */
struct job *job_new(struct probe *probe);

/* Add a stream to those that are read for the job, which then owns `fd`. */
struct output *job_add_output(struct job *job, enum output_kind kind, int fd);

/* Start `command`, or if NULL the step's own, in the step's directory. */
int job_start(struct probe *probe, struct job *job, const struct step *step,
	      const char *command);

/* Read all jobs' output and note their exits, until an event or `deadline`. */
int jobs_serve(struct probe *probe, double deadline);

/* Start the job and wait for its end. If it times out, it is stopped. */
int job_run(struct probe *probe, struct job *job, const struct step *step,
	    const char *command);

/* "gave exit 3" or "timed out", as a temporary string. */
const char *job_describe_end(const struct job *job);

/* Run and release `job`. Returns 1 if `command` exits 0, 0 if 1, else -1. */
int job_ask(struct probe *probe, struct job *job, const struct step *step,
	    const char *option, const char *command);

/* Whether it has ended in time, with status 0. */
bool job_succeeded(const struct job *job);

/*
 * Set the verdict for a step whose command has timed out, or else `verdict`,
 * with `what` and its status as the reason. Returns -1.
 */
int job_conclude(struct probe *probe, const struct step *step,
		 const struct job *job, enum verdict verdict, const char *what,
		 const char *advice);

/* Read and scan the job's output so far, including unfinished lines. */
void job_catch_up(struct job *job);

/* Whether its shell or any of its children still runs. */
bool job_is_alive(struct probe *probe, struct job *job);

/* Signal its process group without waiting, so that several can end at once. */
void job_ask_to_end(struct probe *probe, struct job *job);

/* End its process group, and wait for that. */
void job_stop(struct probe *probe, struct job *job);

/*
 * Give up the job, which may be NULL. If its shell still runs, it is stopped.
 * The output of children that it left is logged until jobs_end().
 */
void job_release(struct probe *probe, struct job *job);

/* Stop and free the jobs of the steps from index `line` on. */
void jobs_end(struct probe *probe, size_t line);

/* job-terminal.c */

/* Before a command or script judges: choose a stdin that shows if it asks. */
void job_watch_stdin(struct probe *probe, struct job *job);

/* After its run: whether to run it again, with the terminal as stdin. */
bool job_lacked_terminal(struct probe *probe, struct job *job);

/* Take the terminal back if this job has it. */
void job_return_terminal(const struct job *job);

/*
 * Deal with a job that is stopped because it uses the terminal. It would wait
 * for ever, or its timeout would become a verdict. Without `all`, check only
 * the jobs that may have the terminal or have timed out. If one cannot go on,
 * it is put in `refused`, and the caller asks it to end.
 */
int jobs_check_terminal(struct probe *probe, bool all, struct job **refused);

#endif /* PROBE_JOB_H */
