#ifndef PROBE_JOB_H
#define PROBE_JOB_H

#include "base/process.h"
#include "probe/output.h"

/*
 * The commands that a probe runs, and the one loop that serves them all. What
 * returns -1 here has aborted the probe: by an error of ours, or an interrupt.
 */

struct probe;
struct step;

enum job_state {
	JOB_RUNNING,
	JOB_ENDED, /* its shell has; children may live on */
	JOB_TIMED_OUT
};

struct job {
	/* The caller may change these between job_new() and job_start(). */
	struct sink sink;
	struct process process; /* its `env` can take more */
	double timeout; /* 0 for none */
	const char *input; /* a file for stdin, or NULL */
	struct strbuf *kept; /* gets the start of stdout alone, or NULL */
	size_t kept_limit;
	bool hurried; /* do without the shell if it has nothing to do */
	bool outlives; /* its children are to outlive us */

	enum job_state state;
	double seconds; /* once it no longer runs */

	/* A service is in use; was seen to be ready; was reported dead. */
	bool serving, was_ready, reported_dead;

	size_t line; /* the index of its step in the recipe */
	struct output output[2];
	size_t output_nr;
	double started;
	pid_t group; /* 0 when no member is left */
	double kill_time; /* 0 until it is asked to end */
	bool released;
	struct job *next; /* the one that was made before */
};

/* A job of the running step, with that step's log. The probe owns it. */
struct job *job_new(struct probe *probe);

/* Give it one more stream to read. */
struct output *job_add_output(struct job *job, enum output_kind kind, int fd);

/* Start `command`, or if that is NULL the step's own, in the step's place. */
int job_start(struct probe *probe, struct job *job, const struct step *step,
	      const char *command);

/* Serve all jobs until something happens, or until `deadline` at the latest. */
int jobs_serve(struct probe *probe, double deadline);

/* Start it, and serve until it has ended; one that times out is stopped. */
int job_run(struct probe *probe, struct job *job, const struct step *step,
	    const char *command);

/* Read all that it has said so far, its unfinished lines included. */
void job_catch_up(struct job *job);

/* Whether its shell or any of its children still runs. */
bool job_is_alive(struct probe *probe, struct job *job);

/* Tell its process group to end, so that several can do so at once. */
void job_ask_to_end(struct probe *probe, struct job *job);

/* End its process group, and wait for that. */
void job_stop(struct probe *probe, struct job *job);

/*
 * The caller is done with it; NULL is fine. If its shell still runs, it is
 * stopped. Children that it left are served until jobs_end().
 */
void job_release(struct probe *probe, struct job *job);

/* Stop and free the jobs of the steps from index `line` on. */
void jobs_end(struct probe *probe, size_t line);

#endif /* PROBE_JOB_H */
