#include "base/compat.h"
#include "base/file.h"
#include "base/serial.h"
#include "base/units.h"
#include "probe/judge.h"

/* A port on USB takes a moment to come back after a flash. */
#define PORT_PATIENCE 5
#define PORT_RETRY_SECONDS 0.02

struct capture {
	struct probe *probe;
	const struct step *step;
	struct job *ear; /* what the patterns listen to */
	struct job *command; /* the same, unless there is a port; or NULL */
	struct output *file, *port;
};

static int follow_log_file(struct capture *capture)
{
	char *path = xstrfmt("%s/.bisectx-log", capture->probe->tmp);

	capture->file = job_add_output(capture->ear, OUTPUT_FILE, -1);
	capture->file->path = path;
	if (path_remove(path) < 0 || file_write(path, "", 0, 0600) < 0)
		return probe_abort_errno(capture->probe, "cannot write '%s'",
					 path);
	return 0;
}

static int refuse_port(struct probe *probe, const char *name)
{
	int cause = errno;

	probe_abort_errno(probe, "cannot open the serial port '%s'", name);
	if (cause == EACCES)
		verdict_set_hint(
			probe,
			"join the group that owns the port, often 'dialout'");
	else if (cause == ENOTTY)
		verdict_set_hint(
			probe,
			"to follow a plain file, write \"capture tail -f <file>\"");
	else
		verdict_set_hint(probe,
				 "check the cable, and the name of the port");
	return -1;
}

static int open_port(struct capture *capture)
{
	const struct step *step = capture->step;
	struct probe *probe = capture->probe;
	double deadline = clock_now() + fmin(step->duration, PORT_PATIENCE);
	struct output *port = job_add_output(capture->ear, OUTPUT_PIPE, -1);

	port->path = path_join(probe->setup.tree->top, step->serial);
	port->baud = step->baud;
	while ((port->fd = serial_open(port->path, port->baud)) < 0) {
		if (errno == ENOTTY || clock_now() >= deadline)
			return refuse_port(probe, step->serial);
		if (jobs_serve(probe, clock_now() + PORT_RETRY_SECONDS) < 0)
			return -1;
	}
	/* What waits in the port was said by some other commit. */
	serial_discard(port->fd);
	port->kind = OUTPUT_PORT;
	capture->port = port;
	return 0;
}

static int start_command(struct capture *capture)
{
	const struct step *step = capture->step;

	if (!step->command || !*step->command)
		return 0;
	capture->command = capture->port ? job_new(capture->probe) :
					   capture->ear;
	capture->command->timeout = step->timeout;
	strvec_pushf(&capture->command->process.env, "BISECTX_LOG=%s",
		     capture->file->path);
	return job_start(capture->probe, capture->command, step, NULL);
}

static bool is_certain(const struct scan *scan)
{
	return scan->fail.line || (scan->pass.line && !scan->fail.pattern);
}

/* Beside a port, the command is a reset or a flash, which must not be cut. */
static bool is_flashing(const struct capture *capture)
{
	return capture->port && capture->command &&
	       capture->command->state == JOB_RUNNING;
}

static bool output_is_gone(const struct capture *capture)
{
	const struct job *command = capture->command;

	if (!command || command->state == JOB_RUNNING)
		return false;
	return !capture->port || command->state == JOB_TIMED_OUT ||
	       command->process.status;
}

static int listen_for_verdict(struct capture *capture)
{
	double deadline = clock_now() + capture->step->duration;

	while (clock_now() < deadline && !output_is_gone(capture)) {
		bool flashing = is_flashing(capture);

		if (!flashing && is_certain(&capture->ear->sink.scan))
			break;
		if (jobs_serve(capture->probe, deadline) < 0)
			return -1;
		/* The board gets its whole time after the reset. */
		if (flashing && !is_flashing(capture))
			deadline = clock_now() + capture->step->duration;
	}
	return 0;
}

/* What a command says as it is stopped is not the board's; its file is. */
static void stop_listening(struct capture *capture)
{
	struct job *ear = capture->ear;

	job_catch_up(ear);
	for (size_t i = 0; i < ear->output_nr; i++)
		ear->output[i].muted = &ear->output[i] != capture->file;
	if (capture->command)
		job_stop(capture->probe, capture->command);
	job_catch_up(ear);
}

static bool heard_anything(const struct capture *capture)
{
	const struct job *ear = capture->ear;

	/* A logger that writes to the file prints only its own banner. */
	if (!capture->port && strstr(capture->step->text, "BISECTX_LOG"))
		return capture->file->text.heard;
	for (size_t i = 0; i < ear->output_nr; i++) {
		if (ear->output[i].text.heard)
			return true;
	}
	return false;
}

static void report_death(struct capture *capture)
{
	struct probe *probe = capture->probe;
	const struct job *command = capture->command;
	const char *status = status_describe(command->process.status);

	probe->record->status = (uint64_t)command->process.status;
	verdict_set(probe, VERDICT_ABORT,
		    "the command of capture ended with %s before a verdict",
		    status);
	if (!capture->port && !command->process.status)
		verdict_set_hint(
			probe,
			"for a command that ends by itself, 'test' takes the same patterns");
	else
		verdict_set_hint(
			probe,
			"check the command, and the connection to the board");
	verdict_quote_output(probe, command, true);
}

static void report_silence(struct capture *capture)
{
	const struct step *step = capture->step;
	struct strbuf time = STRBUF_INIT;

	add_duration(&time, step->duration);
	verdict_set(capture->probe, reaction_verdict(step->on_silence),
		    "capture heard nothing in %s", time.buf);
	if (step->on_silence != REACT_BAD)
		verdict_set_hint(
			capture->probe,
			"check the board, its cable and --baud, or raise --for;\n"
			"if silence is the bug, add --on-silence=bad");
	strbuf_release(&time);
}

static void judge_capture(struct capture *capture)
{
	struct probe *probe = capture->probe;
	const struct step *step = capture->step;
	const struct scan *scan = &capture->ear->sink.scan;
	bool gone = output_is_gone(capture), matched;
	bool unplugged = capture->port && capture->port->fd < 0;
	struct judgement judgement;

	stop_listening(capture);
	matched = scan->fail.line || scan->pass.line;
	probe->record->runs = 1;
	if (gone && capture->command->state == JOB_TIMED_OUT) {
		verdict_set_timeout(probe, step, capture->command);
	} else if (gone && (capture->port || !matched)) {
		report_death(capture);
	} else if (unplugged && !matched) {
		verdict_set(
			probe, VERDICT_ABORT,
			"the serial port '%s' vanished, and did not come back",
			step->serial);
		verdict_set_hint(probe, "check the cable, or raise --for");
	} else if (!matched && !heard_anything(capture)) {
		report_silence(capture);
	} else if (!judge_run(probe, step, capture->ear, 0, &judgement) &&
		   judgement.verdict != VERDICT_GOOD) {
		probe->record->failures = judgement.verdict == VERDICT_BAD;
		judge_conclude(probe, step, capture->ear, &judgement, NULL);
	}
}

void do_capture(struct probe *probe, const struct step *step)
{
	struct capture capture = { .probe = probe, .step = step };

	capture.ear = judge_new_job(probe, step, 0);
	if (capture.ear && !follow_log_file(&capture) &&
	    (!step->serial || !open_port(&capture)) &&
	    !start_command(&capture) && !listen_for_verdict(&capture))
		judge_capture(&capture);
	if (capture.command != capture.ear)
		job_release(probe, capture.command);
	job_release(probe, capture.ear);
}
