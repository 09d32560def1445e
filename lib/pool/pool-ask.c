#include "base/compat.h"
#include "base/event.h"
#include "base/process-group.h"
#include "base/terminal.h"
#include "report/phrases.h"
#include "report/question.h"
#include "pool/pool-ask.h"
#include "store/answers.h"

static char *word_heading(struct session *session,
			  const struct probe_start *start)
{
	const char *purpose = start->purpose;
	bool confirms = !strcmp(purpose, "confirm");
	struct strbuf text = STRBUF_INIT;

	strbuf_addstr(&text, confirms ? "a second look at " : "this is ");
	question_add_subject(&text, session->repo, start);
	if (confirms)
		strbuf_addstr(&text,
			      ", to confirm the result; 'skip' declines");
	else if (!strcmp(purpose, "search") && start->left)
		strbuf_addf(&text, "; %" PRIu64 " left", start->left);
	return strbuf_detach(&text);
}

int pool_ask_prepare(struct pool *pool, const struct probe_start *start)
{
	struct session *session = pool->session;
	const struct search_journal *journal = &session->journal;
	struct question *question = &pool->question;
	char *dir;
	int ret;

	if (!session->recipe.asks || start->ahead)
		return 0;
	progress_flush(&session->progress);
	question_release(question);
	question->attended = terminal_is_attended() && !pool->options.launcher;
	question->may_undo = pool->offers_undo && answers_last(journal);
	question->heading = word_heading(session, start);
	question->name = xstrdup(oid_is_set(&start->commit) ?
					 oid_short(&start->commit) :
					 "this");
	question->term_good = xstrdup(verdict_term(journal, VERDICT_GOOD));
	question->term_bad = xstrdup(verdict_term(journal, VERDICT_BAD));
	if (!pool->slot[start->worker].has_worker)
		return 0;
	dir = worker_request_dir(session->state_dir);
	ret = question_write(question, dir);
	free(dir);
	return ret;
}

int pool_ask_lend_terminal(struct slot *slot, const struct probe_entry *run,
			   bool over)
{
	pid_t worker = slot->client.process.pid;

	if (slot->has_terminal && over) {
		terminal_take_back();
		slot->has_terminal = false;
		/*
		 * Ctrl-C was meant for the search, but reached only the worker.
		 */
		if (run && run->ended && run->result.interrupted &&
		    !slot->cancelled && !event_stop_signal())
			(void)raise(SIGINT);
		return 0;
	}
	if (slot->has_terminal)
		return terminal_follow_stop();
	if (over || !run || !probe_waiting_step(&run->result) ||
	    slot->client.cancelled || !group_wants_terminal(worker))
		return 0;
	slot->has_terminal = !terminal_lend(worker);
	return slot->has_terminal ? 0 : -1;
}

const char *pool_ask_why_discarded(const struct slot *slot)
{
	const struct probe_result *result = &slot->result;
	const struct search_journal *journal = &slot->pool->session->journal;

	if (result->answer == ANSWER_UNDO)
		return "the answer before it was taken back";
	if (result->only_built)
		return "it was only built, for a later question";
	/* It may never be needed; if it is, it aborts again. */
	if (journal->probe[slot->serial - 1].start.ahead &&
	    result->verdict == VERDICT_ABORT && !result->interrupted)
		return "it failed while it was built for a later question";
	return NULL;
}

int questions_undo(struct session *session)
{
	const struct probe_entry *last = answers_last(&session->journal);
	int ret;

	if (!last)
		return error("there is no answer to take back");
	ret = answers_put_undo(&session->journal);
	if (!ret)
		note("took back '%s' for %s",
		     verdict_term(&session->journal, last->result.verdict),
		     commit_text(session->repo, &last->start.commit));
	return ret;
}

bool questions_note_slip(const struct search_journal *journal,
			 const struct probe_entry *entry)
{
	const struct probe_entry *first = answers_find_opposite(journal, entry);

	if (first)
		warning("%s was called %s before; taking that as a slip, and going on from '%s'",
			oid_short(&entry->start.commit),
			verdict_term(journal, first->result.verdict),
			verdict_term(journal, entry->result.verdict));
	return first;
}
