/* The "capture" verb: judge the output of a command, file or serial port. */

#include "base/compat.h"
#include "base/file.h"
#include "base/serial.h"
#include "base/units.h"
#include "probe/probe-internal.h"

#include <termios.h>

/* A port on USB takes a moment to come back after a flash. */
#define PORT_WAIT_SECONDS 5
#define PORT_RETRY_SECONDS 0.02

/* A board may boot this long before the command that flashes it has ended. */
#define BOOT_SECONDS 1.0

struct capture {
	struct probe *probe;
	const struct step *step;
	struct job *watched; /* the job whose output is scanned */
	struct job *command; /* `watched`, unless there is a port; or NULL */
	struct output *file, *port;
};

static int follow_log_file(struct capture *capture)
{
	char *path = path_join(capture->probe->tmp, ".bisectx-log");

	capture->file = job_add_output(capture->watched, OUTPUT_FILE, -1);
	capture->file->path = path;
	(void)path_remove(path);
	return probe_write_file(capture->probe, path, "", 0600);
}

static int refuse_port(struct probe *probe, const char *name)
{
	const char *advice = "check the cable, and the name of the port";

	if (errno == EACCES)
		advice = "join the group that owns the port, often 'dialout'";
	else if (errno == ENOTTY)
		advice =
			"to follow a plain file, write \"capture tail -f <file>\"";
	return probe_abort_errno(probe, "open the serial port", name, advice);
}

static int open_port(struct capture *capture)
{
	const struct step *step = capture->step;
	struct probe *probe = capture->probe;
	double deadline = clock_now() + fmin(step->duration, PORT_WAIT_SECONDS);
	struct output *port = job_add_output(capture->watched, OUTPUT_PIPE, -1);

	port->path = path_join(probe->setup.tree->top, step->serial);
	port->baud = step->baud;
	while ((port->fd = serial_open(port->path, port->baud)) < 0) {
		if (errno == ENOTTY || clock_now() >= deadline)
			return refuse_port(probe, step->serial);
		if (jobs_serve(probe, clock_now() + PORT_RETRY_SECONDS) < 0)
			return -1;
	}
	/* Input that is already buffered came from an earlier commit. */
	(void)tcflush(port->fd, TCIFLUSH);
	port->kind = OUTPUT_PORT;
	capture->port = port;
	return 0;
}

static int start_command(struct capture *capture)
{
	const struct step *step = capture->step;

	if (!step->command)
		return 0;
	capture->command = capture->port ? job_new(capture->probe) :
					   capture->watched;
	strvec_pushf(&capture->command->process.env, "BISECTX_LOG=%s",
		     capture->file->path);
	return job_start(capture->probe, capture->command, step, NULL);
}

static bool output_is_gone(const struct capture *capture)
{
	const struct job *command = capture->command;

	return command && command->state != JOB_RUNNING &&
	       !(capture->port && job_succeeded(command));
}

/* Matches that were heard during a flash, when the old firmware may run. */
struct early_matches {
	char *fail, *pass;
	double time;
};

/*
 * With a port, the command resets or flashes the board, and must finish. Only
 * --timeout cuts it short. `early` is for one that outlasts --for.
 */
static int wait_for_flash(struct capture *capture, struct early_matches *early)
{
	struct scan *scan = &capture->watched->sink.scan;
	double slow_from = clock_now() + capture->step->duration;

	while (capture->port && capture->command &&
	       capture->command->state == JOB_RUNNING) {
		if (jobs_serve(capture->probe, clock_now() + BOOT_SECONDS / 4))
			return -1;
		if (clock_now() <= slow_from ||
		    (!scan->fail.line && !scan->pass.line))
			continue;
		free(early->fail);
		free(early->pass);
		*early = (struct early_matches){ scan->fail.line,
						 scan->pass.line, clock_now() };
		scan->fail.line = scan->pass.line = NULL;
	}
	return 0;
}

static int wait_for_match(struct capture *capture)
{
	struct scan *scan = &capture->watched->sink.scan;
	struct early_matches early = { NULL, NULL, 0 };
	int ret = wait_for_flash(capture, &early);
	double start = clock_now(), deadline = start + capture->step->duration;

	while (!ret && clock_now() < deadline && !output_is_gone(capture) &&
	       !scan->fail.line && (!scan->pass.line || scan->fail.pattern))
		ret = jobs_serve(capture->probe, deadline);
	if (!scan->fail.line && !scan->pass.line &&
	    early.time > start - BOOT_SECONDS) {
		xstrset(&scan->fail.line, early.fail);
		xstrset(&scan->pass.line, early.pass);
	}
	free(early.fail);
	free(early.pass);
	return ret;
}

/*
 * Ignore what the command prints while it is being stopped, but keep scanning
 * $BISECTX_LOG, which holds the board's output.
 */
static void stop_capture(struct capture *capture)
{
	struct job *watched = capture->watched;

	job_catch_up(watched);
	for (size_t i = 0; i < watched->output_nr; i++)
		watched->output[i].muted = &watched->output[i] != capture->file;
	if (capture->command)
		job_stop(capture->probe, capture->command);
	job_catch_up(watched);
}

static bool saw_any_text(const struct capture *capture)
{
	const struct job *watched = capture->watched;

	/* A logger that writes to the file prints only its own banner. */
	if (!capture->port && strstr(capture->step->text, "BISECTX_LOG"))
		return capture->file->text.has_text;
	for (size_t i = 0; i < watched->output_nr; i++) {
		if (watched->output[i].text.has_text)
			return true;
	}
	return false;
}

static void judge_capture(struct capture *capture)
{
	struct probe *probe = capture->probe;
	const struct step *step = capture->step;
	const struct scan *scan = &capture->watched->sink.scan;
	const struct job *command = capture->command;
	bool gone = output_is_gone(capture), matched;
	bool unplugged = capture->port && capture->port->fd < 0;
	enum finding finding;

	stop_capture(capture);
	matched = scan->fail.line || scan->pass.line;
	probe->record->runs = 1;
	if (gone && command->state == JOB_TIMED_OUT) {
		verdict_set_timeout(probe, step, command);
	} else if (gone && (capture->port || !matched)) {
		probe->record->status = (uint64_t)command->process.status;
		job_fail(
			probe, command, VERDICT_ABORT,
			tempfmt("the command of capture ended with %s before a verdict",
				status_describe(command->process.status)),
			"check the command, and the connection to the board;\n"
			"for a command that ends by itself, 'test' takes the same patterns");
	} else if (unplugged && !matched) {
		probe_abort(
			probe,
			tempfmt("the serial port '%s' vanished, and did not come back",
				step->serial),
			"check the cable, or raise --for");
	} else if (!matched && !saw_any_text(capture)) {
		verdict_advise(
			probe, reaction_verdict(step->on_silence),
			tempfmt("capture heard nothing in %s",
				duration_text(step->duration)),
			step->on_silence == REACT_BAD ?
				NULL :
				"check the board, its cable and --baud, or raise --for;\n"
				"if silence is the bug, add --on-silence=bad");
	} else if ((finding = judge_run(probe, step, capture->watched)) &&
		   finding_verdict(step, finding) != VERDICT_GOOD) {
		probe->record->failures = finding_verdict(step, finding) ==
					  VERDICT_BAD;
		judge_conclude(probe, step, capture->watched, finding, NULL);
	}
}

void do_capture(struct probe *probe, const struct step *step)
{
	struct capture capture = { .probe = probe, .step = step };

	capture.watched = judge_new_job(probe, step, 0);
	if (capture.watched && !follow_log_file(&capture) &&
	    (!step->serial || !open_port(&capture)) &&
	    !start_command(&capture) && !wait_for_match(&capture))
		judge_capture(&capture);
	if (capture.command != capture.watched)
		job_release(probe, capture.command);
	job_release(probe, capture.watched);
}
