#ifndef POOL_WORKER_LAUNCH_H
#define POOL_WORKER_LAUNCH_H

#include "store/worker-request.h"
#include "worktree/worktree.h"

/*
 * Start and control one worker process (pool/worker.h), here or behind a
 * launcher such as Slurm's srun. Functions
 * return 0, or -1 after an error message. A zeroed struct has no worker.
 */
struct worker_client {
	bool alive;
	struct process process;
	bool launched;
	bool has_begun; /* its record has shown a run */
	char *dir; /* of the requests */
	char *request_path;

	char *record_path;

	/* The record of its latest run, as far as it has come. */
	struct search_journal record;

	bool cancelled;
	double term_at, kill_at; /* once it is cancelled */
};

/* Remember how this program was started, so as to start workers alike. */
void worker_client_set_program(const char *argv0);

/* Start a worker, behind `launcher` unless that is NULL. `tree` journals it. */
int worker_client_start(struct worker_client *client, struct tree *tree,
			const struct worker_request *request,
			const char *launcher);

/* Ask an idle worker to run its probe again. If it has gone, it is lost. */
int worker_client_repeat(struct worker_client *client, uint64_t serial,
			 const struct test_request *tests);

/* Put the descriptors to wait for into two entries of `fds`. */
void worker_client_watch(const struct worker_client *client,
			 struct pollfd *fds);

/*
 * Pass on what it has printed, read its record, and reap it if it has ended.
 * `*run` is its latest run so far, or NULL.
 */
int worker_client_poll(struct worker_client *client, struct tree *tree,
		       const struct probe_entry **run);

/* Tell it to end: at once if `now`, else once it is idle. Never waits. */
void worker_client_dismiss(struct worker_client *client, bool now);

/* Tell it to end once it is idle, and wait until it has. */
int worker_client_end(struct worker_client *client, struct tree *tree);

/* Only once it has ended. */
void worker_client_release(struct worker_client *client);

#endif /* POOL_WORKER_LAUNCH_H */
