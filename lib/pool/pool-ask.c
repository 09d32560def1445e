#include "base/compat.h"
#include "base/terminal.h"
#include "report/phrases.h"
#include "pool/pool-internal.h"
#include "store/answers.h"

void pool_ask_prepare(struct pool *pool, const struct probe_start *start,
		      struct question *question)
{
	struct session *session = pool->session;
	const struct search_journal *journal = &session->journal;
	bool confirms = !strcmp(start->purpose, "confirm");
	struct strbuf heading = STRBUF_INIT;

	if (!session->recipe.asks || start->ahead)
		return;
	progress_flush(&session->progress);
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
}

int questions_undo(struct session *session)
{
	struct search_journal *journal = &session->journal;
	const struct probe_entry *last = answers_last(journal);
	const struct probe_entry *open = answers_open_question(journal);
	struct search_answer undo = { .unanswered = open ? open->start.serial :
							   0 };

	if (!last)
		return error("there is no answer to take back");
	undo.serial = last->start.serial;
	if (search_journal_put(journal, RECORD_UNDO, &undo) < 0)
		return -1;
	note("took back '%s' for %s",
	     verdict_term(journal, last->result.verdict),
	     commit_text(session->repo, &last->start.commit));
	return 0;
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
