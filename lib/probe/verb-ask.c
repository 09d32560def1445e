/* The "ask" verb: show the commit to a person, whose answer is the verdict. */

#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/probe-internal.h"

#include <termios.h>

/* How often the services' output is read while the prompt is up. */
#define SERVE_SECONDS 0.05

enum reply {
	REPLY_GOOD,
	REPLY_BAD,
	REPLY_SKIP,
	REPLY_RETRY,
	REPLY_UNDO,
	REPLY_SHELL,
	REPLY_QUIT,
	REPLY_NONE
};

struct prompt {
	struct probe *probe;
	const struct step *step;
	const char *word[REPLY_NONE]; /* NULL if it is not on offer */
};

static bool has_command(const struct step *step)
{
	return step->command || step->argv.nr;
}

/* Write to the terminal, wherever stderr goes. */
PRINTF_LIKE(1, 2)
static void print_tty(const char *fmt, ...)
{
	struct strbuf *text = strbuf_temp(), *visible = strbuf_temp();
	va_list ap;

	va_start(ap, fmt);
	strbuf_vaddf(text, fmt, ap);
	va_end(ap);
	text_add_visible_lines(visible, text->buf, text->len);
	message_transient("");
	/* If it has gone, reading the reply fails too. */
	(void)fd_write_all(terminal_fd(), visible->buf, visible->len);
}

/* Run the step's command, or else the user's shell. Returns 0 or -1. */
static int show(struct probe *probe, const struct step *step, bool shell)
{
	struct job *job = job_new(probe);
	int ret;

	if (probe->setup.question->attended)
		job->terminal = TERMINAL_AT_START;
	job->timeout = shell ? NO_DEADLINE : 0;
	ret = job_run(probe, job, step,
		      shell ? "exec \"${SHELL:-" SHELL_PATH "}\"" : NULL);
	if (!ret && !shell) {
		probe->record->runs++;
		probe->record->status = (uint64_t)job->process.status;
	}
	job_release(probe, job);
	return ret;
}

static void show_again(const struct prompt *prompt)
{
	const struct step_result *record = prompt->probe->record;

	if (show(prompt->probe, prompt->step, false) < 0 || !record->status)
		return;
	if (record->status == EXIT_SIGNAL(SIGINT))
		print_tty("\n");
	else
		print_tty("the command ended with %s\n",
			  status_describe((int)record->status));
}

static void explain_replies(const struct prompt *prompt)
{
	static const char *const meaning[] = {
		[REPLY_GOOD] = "it behaves as before the change",
		[REPLY_BAD] = "it shows the change that you are looking for",
		[REPLY_SKIP] = "you cannot tell",
		[REPLY_RETRY] = "run the command again",
		[REPLY_UNDO] = "take back your last answer",
		[REPLY_SHELL] = "look around in a shell, and then answer",
		[REPLY_QUIT] = "stop, and answer later",
	};

	for (enum reply reply = REPLY_GOOD; reply < REPLY_NONE; reply++) {
		if (prompt->word[reply])
			print_tty("  %-7s %s\n", prompt->word[reply],
				  meaning[reply]);
	}
	print_tty("the start of a word is enough\n");
}

/* The reply that `text` spells, or is the start of; or REPLY_NONE. */
static enum reply parse_reply(const struct prompt *prompt, const char *text)
{
	enum reply found = REPLY_NONE, also = REPLY_NONE;

	for (enum reply reply = REPLY_GOOD; reply < REPLY_NONE; reply++) {
		const char *word = prompt->word[reply];

		if (!word || strncasecmp(word, text, strlen(text)))
			continue;
		if (!strcmp(word, text))
			return reply;
		*(found == REPLY_NONE ? &found : &also) = reply;
	}
	if (also != REPLY_NONE)
		print_tty("'%s' could be %s or %s\n", text, prompt->word[found],
			  prompt->word[also]);
	else if (found == REPLY_NONE)
		explain_replies(prompt);
	return also == REPLY_NONE ? found : REPLY_NONE;
}

/* The end of input, as after Ctrl-D, means "quit". */
static enum reply read_reply(const struct prompt *prompt)
{
	unsigned suspensions = event_count_suspensions();
	struct strbuf *others = strbuf_temp(), line = STRBUF_INIT;
	struct probe *probe = prompt->probe;
	enum reply reply = REPLY_NONE;

	for (enum reply other = REPLY_SKIP; other < REPLY_NONE; other++) {
		if (prompt->word[other])
			strbuf_addf(others, "%s, ", prompt->word[other]);
	}
	/* A key that was pressed during the build is not an answer. */
	(void)tcflush(terminal_fd(), TCIFLUSH);
	print_tty("is %s %s or %s? [%s?] ", probe->setup.question->name,
		  prompt->word[REPLY_GOOD], prompt->word[REPLY_BAD],
		  others->buf);
	while (!strpbrk(line.buf, "\r\n") && !probe->pending.decided &&
	       reply == REPLY_NONE) {
		struct pollfd input = { terminal_fd(), POLLIN, 0 };

		if (event_wait(&input, 1, clock_now() + SERVE_SECONDS) < 0)
			probe_abort_last_error(probe);
		else if (jobs_serve(probe, 0) < 0 ||
			 suspensions != event_count_suspensions())
			break; /* After Ctrl-Z, ask again. */
		else if (input.revents && fd_read_some(input.fd, &line) <= 0)
			reply = REPLY_QUIT;
	}
	strbuf_trim(&line);
	if (probe->pending.decided || reply == REPLY_QUIT)
		print_tty("\n");
	else if (line.len)
		reply = parse_reply(prompt, line.buf);
	strbuf_release(&line);
	return reply;
}

static void act_on(const struct prompt *prompt, enum reply reply)
{
	static const enum verdict verdicts[] = { VERDICT_GOOD, VERDICT_BAD,
						 VERDICT_SKIP };
	struct probe *probe = prompt->probe;

	if (reply <= REPLY_SKIP) {
		verdict_set(probe, verdicts[reply], "the answer was '%s'",
			    prompt->word[reply]);
		probe->result->answer = ANSWER_GIVEN;
		if (reply == REPLY_GOOD)
			probe->record->state = STEP_PASSED;
	} else if (reply == REPLY_RETRY) {
		show_again(prompt);
	} else if (reply == REPLY_SHELL) {
		print_tty("leave the shell to come back to the question\n");
		show(probe, prompt->step, true);
	} else if (reply != REPLY_NONE) {
		verdict_set(probe, VERDICT_ABORT, "no answer was given");
		probe->result->answer = reply == REPLY_UNDO ? ANSWER_UNDO :
							      ANSWER_LATER;
	}
}

static void ask_at_terminal(struct probe *probe, const struct step *step)
{
	const struct question *question = probe->setup.question;
	const struct prompt prompt = {
		probe,
		step,
		{ question->term_good, question->term_bad, "skip",
		  has_command(step) ? "retry" : NULL,
		  question->may_undo ? "undo" : NULL, "shell", "quit" },
	};

	probe->prompting = true;
	for (bool first = true; !probe->pending.decided; first = false) {
		if (terminal_await_foreground() < 0) {
			probe_abort_last_error(probe);
		} else if (first) {
			print_tty("\n%s\n", question->heading);
			act_on(&prompt,
			       has_command(step) ? REPLY_RETRY : REPLY_NONE);
		} else {
			act_on(&prompt, read_reply(&prompt));
		}
	}
	probe->prompting = false;
}

void do_ask(struct probe *probe, const struct step *step)
{
	const struct question *question = probe->setup.question;
	bool attended = question && question->attended;

	if (question && !attended && has_command(step) &&
	    show(probe, step, false) < 0)
		return;

	/* From here on "git bisectx answer" works, even after a crash. */
	probe->record->state = STEP_WAITING;
	probe->record->dir = xstrdup(step->cwd);
	step_notify_observer(probe);
	if (attended) {
		ask_at_terminal(probe, step);
	} else {
		verdict_set(probe, VERDICT_ABORT,
			    "'ask' needs a person, and there is no terminal");
		probe->result->answer = ANSWER_LATER;
	}
	if (probe->pending.verdict == VERDICT_ABORT &&
	    probe->result->answer != ANSWER_UNDO)
		probe->record->state = STEP_WAITING;
}
