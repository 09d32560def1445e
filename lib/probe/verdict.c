#include "base/compat.h"
#include "base/alloc.h"
#include "base/event.h"
#include "base/message.h"
#include "base/units.h"
#include "probe/probe-internal.h"
#include "probe/failure.h"

void ending_release(struct ending *ending)
{
	free(ending->reason);
	free(ending->hint);
	free(ending->tail);
	free(ending->message);
	memset(ending, 0, sizeof(*ending));
}

/* By what the step says, so that it is the same wherever its line moves. */
static uint64_t sign(const struct probe *probe, int status, const char *message)
{
	const struct step_result *record = probe->record;
	char *step = xstrfmt("%s %s", record ? record->verb : "",
			     record ? record->command : "");
	uint64_t signature = failure_signature(step, status, message);

	free(step);
	return signature;
}

void ending_decide(struct probe *probe, enum verdict verdict, const char *fmt,
		   ...)
{
	struct ending *ending = &probe->ending;
	struct strbuf reason = STRBUF_INIT;
	va_list ap;

	if (ending->decided)
		return;
	va_start(ap, fmt);
	strbuf_vaddf(&reason, fmt, ap);
	va_end(ap);
	ending->decided = true;
	ending->verdict = verdict;
	ending->reason = strbuf_detach(&reason);
	if (verdict == VERDICT_GOOD)
		return;
	ending->signature = sign(probe, 0, NULL);
	if (!probe->record)
		return;
	ending->step = probe->result->step_nr;
	if (probe->record->state != STEP_TIMED_OUT)
		probe->record->state = STEP_FAILED;
}

void ending_hint(struct probe *probe, const char *fmt, ...)
{
	struct strbuf text = STRBUF_INIT;
	va_list ap;

	if (probe->ending.hint || probe->ending.interrupted)
		return;
	va_start(ap, fmt);
	strbuf_vaddf(&text, fmt, ap);
	va_end(ap);
	probe->ending.hint = strbuf_detach(&text);
}

static int abort_with(struct probe *probe, const char *reason)
{
	if (probe->ending.verdict != VERDICT_ABORT)
		ending_release(&probe->ending);
	ending_decide(probe, VERDICT_ABORT, "%s", reason);
	return -1;
}

int ending_errno(struct probe *probe, const char *fmt, ...)
{
	struct strbuf reason = STRBUF_INIT;
	int cause = errno;
	va_list ap;

	va_start(ap, fmt);
	strbuf_vaddf(&reason, fmt, ap);
	va_end(ap);
	strbuf_addf(&reason, ": %s", strerror(cause));
	abort_with(probe, reason.buf);
	strbuf_release(&reason);
	return -1;
}

int ending_last_error(struct probe *probe)
{
	const char *text = message_last_error();

	if (ending_check_interrupt(probe) < 0)
		return -1;
	return abort_with(probe, text ? text : "an error occurred");
}

int ending_check_interrupt(struct probe *probe)
{
	if (probe->cleaning ? !event_stop_is_urgent() : !event_stop_signal())
		return 0;
	if (!probe->ending.interrupted) {
		ending_release(&probe->ending);
		ending_decide(probe, VERDICT_ABORT, "interrupted");
		probe->ending.interrupted = true;
	}
	return -1;
}

void ending_quote(struct probe *probe, const struct job *job, bool telling)
{
	const struct scan *scan = &job->sink.scan;
	struct ending *ending = &probe->ending;
	char *line = xstrdup_or_null(scan->fail.line ? scan->fail.line :
						       scan->first_error);
	char *recent = xstrdup(scan->recent.buf);

	/* Mask first: a secret that is cut in two would not be known. */
	secrets_mask(&probe->secrets, &line);
	secrets_mask(&probe->secrets, &recent);
	if (!ending->tail && !ending->interrupted) {
		ending->tail = failure_tail(recent);
		free(ending->message);
		ending->message = line ? failure_trim_line(line, strlen(line)) :
					 failure_last_line(recent);
		/* A compiler's notes can push its error out of the tail. */
		if (scan->first_error && ending->tail &&
		    !strstr(ending->tail, ending->message)) {
			char *tail = ending->tail;

			ending->tail = xstrfmt("%s\n...\n%s", ending->message,
					       tail);
			free(tail);
		}
		if (telling)
			ending->signature = sign(probe, job->process.status,
						 ending->message);
	}
	free(line);
	free(recent);
}

enum verdict reaction_verdict(enum reaction reaction)
{
	switch (reaction) {
	case REACT_SKIP:
		return VERDICT_SKIP;
	case REACT_BAD:
		return VERDICT_BAD;
	default:
		return VERDICT_ABORT;
	}
}

void ending_timeout(struct probe *probe, const struct step *step,
		    const struct job *job)
{
	struct strbuf limit = STRBUF_INIT;

	add_duration(&limit, step->timeout);
	probe->record->state = STEP_TIMED_OUT;
	ending_decide(probe, reaction_verdict(step->on_timeout),
		      "%s timed out after %s", verb_name(step->verb),
		      limit.buf);
	if (step->on_timeout != REACT_BAD)
		ending_hint(
			probe,
			"raise --timeout, or say what a hang means with --on-timeout=%s",
			step->on_timeout == REACT_SKIP ? "bad" : "skip|bad");
	ending_quote(probe, job, false);
	strbuf_release(&limit);
}

static char *hand_over(const struct probe *probe, char **text)
{
	char *taken = *text;

	*text = NULL;
	secrets_mask(&probe->secrets, &taken);
	return taken;
}

void ending_publish(struct probe *probe)
{
	struct probe_result *result = probe->result;
	struct ending *ending = &probe->ending;

	result->verdict = ending->verdict;
	result->reason = hand_over(probe, &ending->reason);
	for (char *p = result->reason; p && (p = strchr(p, '\n'));)
		*p = ' ';
	result->hint = hand_over(probe, &ending->hint);
	result->tail = hand_over(probe, &ending->tail);
	result->message = hand_over(probe, &ending->message);
	result->signature = ending->signature;
	result->deciding_step = ending->step;
	result->interrupted = ending->interrupted;
	result->setup_failed = ending->setup_failed;
	result->build_failed = ending->build_failed;
	ending_release(ending);
}
