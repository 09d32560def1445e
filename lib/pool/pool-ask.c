#include "base/compat.h"
#include "base/terminal.h"
#include "report/phrases.h"
#include "pool/pool-internal.h"
#include "store/answers.h"

int pool_ask_prepare(struct pool *pool, const struct probe_start *start)
{
	struct session *session = pool->session;
	const struct search_journal *journal = &session->journal;
	struct question *question = &pool->question;
	bool confirms = !strcmp(start->purpose, "confirm");
	struct strbuf heading = STRBUF_INIT;
	char *dir;
	int ret;

	if (!session->recipe.asks || start->ahead)
		return 0;
	progress_flush(&session->progress);
	question_release(question);
	question->attended = terminal_is_attended() && !pool->options.launcher;
	question->may_undo = pool->offers_undo && answers_last(journal);
	strbuf_addstr(&heading, confirms ? "a second look at " : "this is ");
	question_add_subject(&heading, session->repo, start);
	if (confirms)
		strbuf_addstr(&heading,
			      ", to confirm the result; 'skip' declines");
	else if (!strcmp(start->purpose, "search") && start->left)
		strbuf_addf(&heading, "; %" PRIu64 " left", start->left);
	question->heading = strbuf_detach(&heading);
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
