#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/strvec.h"

/* The shell is run by its full path, since a recipe may set any PATH. */
#ifndef SHELL_PATH
#define SHELL_PATH "/bin/sh"
#endif

/* A shell's statuses for a command that it could not run. */
enum {
	STATUS_NOT_EXECUTABLE = 126,
	STATUS_NOT_FOUND = 127
};

bool status_means_not_run(int status);

/* "exit 1", "exit 139 (SIGSEGV)" and so on, as a temporary string. */
const char *status_describe(int status);

/* What a child's stream is, when it is not a descriptor of the caller's. */
enum process_stream {
	STREAM_NULL = -1, /* /dev/null */
	STREAM_PIPE = -2, /* a new pipe */
	STREAM_STDOUT = -3, /* stderr only: wherever stdout goes */
};

/*
 * The one way to start a program. Start from PROCESS_INIT or process_init(),
 * fill in the first part, and finish with process_release().
 */
struct process {
	struct strvec args; /* the first is looked up on the child's PATH */
	struct strvec env; /* in order: "NAME=value" sets, "NAME" unsets */
	const char *dir; /* NULL for ours */

	/* An enum process_stream, or a descriptor that stays the caller's. */
	int in, out, err;

	/* A descriptor above 2 that the child inherits too, or -1. */
	int inherit;

	/* Lead a new process group, whose id is then `pid`. */
	bool own_group;

	/* That group is lent the terminal before the program runs. */
	bool foreground;

	/* It ignores Ctrl-C; we send it TERM if event_stop_is_urgent(). */
	bool shielded;

	/*
	 * Called after fork(), when `pid` is known. The program is not run if
	 * this returns -1, or if we die before it returns.
	 */
	int (*announce)(const struct process *process, void *data);
	void *announce_data;

	/*
	 * Unless NULL, process_capture() calls it as the output grows. It may
	 * take bytes out, and returns false to have the child ended.
	 */
	bool (*consume)(struct strbuf *out, void *data);
	void *consume_data;

	/* Set by process_start(). The pipes are our ends, or -1. */
	pid_t pid;
	int in_pipe, out_pipe, err_pipe;

	/* Set once it has ended. `status` is 128 + `signal` after a signal. */
	bool ended;
	int status, signal;
	double cpu_seconds; /* with those of the children that it waited for */
};

#define PROCESS_INIT                                                         \
	{                                                                    \
		.in = STREAM_NULL, .out = STREAM_NULL, .err = STREAM_NULL,   \
		.inherit = -1, .in_pipe = -1, .out_pipe = -1, .err_pipe = -1 \
	}

void process_init(struct process *process);

/* Returns 0, or -1 with errno set and no message. */
int process_start(struct process *process);

/* Whether it has ended; never blocks. Use event_wait() between calls. */
bool process_has_ended(struct process *process);

/* Wait for the end, and return `status`. */
int process_wait(struct process *process);

/*
 * Start it, feed it `input`, append its output to `out` and `err`, and wait.
 * A NULL leaves that stream as `process` has it. Returns `status`, or -1 with
 * errno set and no message.
 */
int process_capture(struct process *process, const struct strbuf *input,
		    struct strbuf *out, struct strbuf *err);

/* Close our pipes and free the lists. It neither waits nor kills. */
void process_release(struct process *process);

/* The path at which `name` would be run, to be freed; or NULL. */
char *process_find_program(const char *name);

#endif /* BASE_PROCESS_H */
