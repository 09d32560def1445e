/* Set a probe's verdict, with its reason, hint and quoted output. */

#include "base/compat.h"
#include "base/event.h"
#include "base/units.h"
#include "probe/probe-internal.h"
#include "judge/last-words.h"

const char *probe_mask(const struct probe *probe, const char *text)
{
	char *copy = xstrdup_or_null(text);

	secrets_mask(&probe->secrets, &copy);
	text = copy ? tempfmt("%s", copy) : NULL;
	free(copy);
	return text;
}

void pending_verdict_release(struct pending_verdict *pending)
{
	free(pending->reason);
	free(pending->hint);
	free(pending->tail);
	free(pending->message);
	memset(pending, 0, sizeof(*pending));
}

/* Use the step's text, not its line number, which an edit may change. */
static uint64_t step_signature(const struct probe *probe, int status,
			       const char *message)
{
	const struct step_result *record = probe->record;
	const char *step =
		record ? tempfmt("%s %s", record->verb, record->command) : " ";

	return failure_signature(step, status, message);
}

int verdict_set(struct probe *probe, enum verdict verdict, const char *fmt, ...)
{
	struct pending_verdict *pending = &probe->pending;
	va_list ap;

	if (pending->decided)
		return -1;
	va_start(ap, fmt);
	pending->reason = xstrvfmt(fmt, ap);
	va_end(ap);
	pending->decided = true;
	pending->verdict = verdict;
	if (verdict != VERDICT_GOOD)
		pending->signature = step_signature(probe, 0, NULL);
	if (verdict != VERDICT_GOOD && probe->record) {
		pending->step = probe->result->step_nr;
		if (probe->record->state != STEP_TIMED_OUT)
			probe->record->state = STEP_FAILED;
	}
	return -1;
}

int verdict_advise(struct probe *probe, enum verdict verdict,
		   const char *reason, const char *advice)
{
	if (!probe->pending.decided)
		probe->pending.hint = xstrdup_or_null(advice);
	return verdict_set(probe, verdict, "%s", reason);
}

int probe_abort(struct probe *probe, const char *reason, const char *advice)
{
	if (probe->pending.verdict != VERDICT_ABORT)
		pending_verdict_release(&probe->pending);
	return verdict_advise(probe, VERDICT_ABORT, reason, advice);
}

int probe_abort_errno(struct probe *probe, const char *what, const char *path,
		      const char *advice)
{
	return probe_abort(
		probe,
		tempfmt("cannot %s '%s': %s", what, path, strerror(errno)),
		advice);
}

int probe_abort_for_log(struct probe *probe, const char *path)
{
	return probe_abort_errno(
		probe, "write the log", path,
		probe->setup.recipe->is_command ?
			"make room there" :
			"make room there, or move the logs with 'set logs <dir>'");
}

int probe_abort_last_error(struct probe *probe)
{
	const char *text = message_last_error();

	if (probe_check_interrupt(probe) < 0)
		return -1;
	return probe_abort(probe, text ? text : "an error occurred", NULL);
}

int probe_check_interrupt(struct probe *probe)
{
	if (probe->cleaning ? !event_stop_is_urgent() : !event_stop_signal())
		return 0;
	if (!probe->pending.interrupted) {
		pending_verdict_release(&probe->pending);
		verdict_set(probe, VERDICT_ABORT, "interrupted");
		probe->pending.interrupted = true;
	}
	return -1;
}

int verdict_quote_output(struct probe *probe, const struct job *job,
			 bool in_signature)
{
	const struct scan *scan = &job->sink.scan;
	struct pending_verdict *pending = &probe->pending;
	const char *line = scan->fail.line ? scan->fail.line : scan->error.line;
	const char *recent;

	if (pending->tail || pending->interrupted)
		return -1;
	/* Mask first: a secret that is cut in two would not be recognised. */
	line = probe_mask(probe, line);
	recent = probe_mask(probe, scan->recent.buf);
	pending->tail = failure_tail(recent);
	free(pending->message);
	pending->message = line ? failure_trim_line(line, strlen(line)) :
				  failure_last_line(recent);
	/* A compiler's notes can push its error out of the tail. */
	if (scan->error.line && pending->tail &&
	    !strstr(pending->tail, pending->message))
		xstrset(&pending->tail, tempfmt("%s\n...\n%s", pending->message,
						pending->tail));
	if (in_signature)
		pending->signature = step_signature(probe, job->process.status,
						    pending->message);
	return -1;
}

int job_fail(struct probe *probe, const struct job *job, enum verdict verdict,
	     const char *reason, const char *advice)
{
	verdict_advise(probe, verdict, reason, advice);
	return verdict_quote_output(probe, job, true);
}

enum verdict reaction_verdict(enum reaction reaction)
{
	if (reaction == REACT_SKIP)
		return VERDICT_SKIP;
	return reaction == REACT_BAD ? VERDICT_BAD : VERDICT_ABORT;
}

int verdict_set_timeout(struct probe *probe, const struct step *step,
			const struct job *job)
{
	static const char *const advice[REACT_BAD + 1] = {
		"raise --timeout, or say what a hang means with --on-timeout=skip|bad",
		"raise --timeout, or say what a hang means with --on-timeout=bad",
	};

	probe->record->state = STEP_TIMED_OUT;
	verdict_advise(probe, reaction_verdict(step->on_timeout),
		       tempfmt("%s timed out after %s", verb_name(step->verb),
			       duration_text(step->timeout)),
		       advice[step->on_timeout]);
	return verdict_quote_output(probe, job, false);
}

void verdict_move_to_result(struct probe *probe)
{
	struct probe_result *result = probe->result;
	struct pending_verdict *pending = &probe->pending;

	result->verdict = pending->verdict;
	result->reason = xstrdup_or_null(probe_mask(probe, pending->reason));
	for (char *p = result->reason; p && (p = strchr(p, '\n'));)
		*p = ' ';
	result->hint = xstrdup_or_null(probe_mask(probe, pending->hint));
	result->tail = xstrdup_or_null(probe_mask(probe, pending->tail));
	result->message = xstrdup_or_null(probe_mask(probe, pending->message));
	if (pending->verdict == VERDICT_GOOD ?
		    result->judged_by != JUDGED_BY_STATUS :
		    !pending->by_status) {
		result->judged_by = JUDGED_BY_RECIPE;
		strvec_release(&result->failure_lines);
	}
	result->signature = pending->signature;
	result->deciding_step = pending->step;
	result->interrupted = pending->interrupted;
	result->setup_failed = pending->setup_failed;
	result->build_failed = pending->build_failed;
	pending_verdict_release(pending);
}
