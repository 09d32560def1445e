#include "base/compat.h"
#include "bisect/bisect.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "cmd/finish.h"
#include "git/commit.h"
#include "report/phrases.h"
#include "session/recipe-setup.h"
#include "store/answers.h"
#include "versions/versions.h"

static const char answer_usage[] =
	"git bisectx answer good [<options>] [<commit>]\n"
	"git bisectx answer bad [<options>] [<commit>]\n"
	"git bisectx answer skip [<options>] [<commit>]\n"
	"git bisectx answer undo [<options>]\n"
	"git bisectx answer [<options>]";

/*
 * The session is open, and has no recipe yet. These return 0, or -1 after a
 * message; see finish_begin().
 */

static int require_search(const struct session *session)
{
	const struct search_journal *journal = &session->journal;

	if (journal->started && search_kind_bisects(journal->start.kind) &&
	    journal->command.jobs)
		return 0;
	error(journal->started ?
		      "the open search asks no questions" :
		      "no search is open, so no question is waiting");
	hint(journal->started ?
		     "its own command goes on with it" :
		     "'git bisectx status' shows the last one, and 'git bisectx run --ask' starts one");
	return -1;
}

static int parse_verdict(const struct search_journal *journal, const char *word,
			 enum verdict *verdict)
{
	for (*verdict = VERDICT_GOOD; *verdict <= VERDICT_SKIP; ++*verdict) {
		if (!strcmp(word, verdict_term(journal, *verdict)))
			return 0;
	}
	error("'%s' is no answer", word);
	hint("say %s, %s, skip or undo", verdict_term(journal, VERDICT_GOOD),
	     verdict_term(journal, VERDICT_BAD));
	return -1;
}

static bool is_named(struct session *session, const struct probe_entry *entry,
		     const char *name)
{
	struct oid oid;

	if (!entry)
		return false;
	if (entry->start.commit.version)
		return !strcmp(name, entry->start.commit.version);
	return commit_lookup(session->repo, name, &oid) > 0 &&
	       oid_equal(&oid, &entry->start.commit);
}

/*
 * Record `word`: a verdict in the search's terms, or "undo". `name`, unless
 * NULL, is the commit or version that the user means.
 */
static int answer_record(struct session *session, const char *word,
			 const char *name)
{
	struct search_journal *journal = &session->journal;
	const struct probe_entry *question = answers_open_question(journal);
	const struct probe_entry *last = answers_last(journal);
	struct search_answer answer = { .serial = 0 };
	int ret;

	if (!strcmp(word, "undo"))
		return questions_undo(session);
	if (parse_verdict(journal, word, &answer.verdict) < 0)
		return -1;
	if (!question || (name && !is_named(session, question, name))) {
		/* A command that was killed may be given again. */
		if (name && is_named(session, last, name) &&
		    last->result.verdict == answer.verdict)
			return 0;
		if (question)
			error("the question is about %s, not '%s'",
			      oid_short(&question->start.commit), name);
		else
			error("no question is waiting");
		hint("'git bisectx answer' alone goes on to the next question");
		return -1;
	}
	answer.serial = question->start.serial;
	answer.reason = xstrfmt("the answer was '%s'", word);
	ret = search_journal_put(journal, RECORD_ANSWER, &answer);
	free(answer.reason);
	if (ret < 0)
		return -1;
	note("%s: %s", word,
	     commit_text(session->repo, &question->start.commit));
	questions_note_slip(journal, question);
	return 0;
}

/* Go on with the open search, as the command that last asked would. */
static int answer_go_on(struct session *session)
{
	const struct search_command *command = &session->journal.command;
	/* The journal's own copy is replaced as the search goes on. */
	char *launcher = xstrdup_or_null(command->launcher);
	const struct bisect_options options = {
		.answers = true,
		.no_reset = command->no_reset,
		.placement = { .worktree = command->worktree,
			       .autostash = command->autostash,
			       .jobs = command->jobs,
			       .launcher = launcher },
	};
	int ret = session->of_versions ? versions_read_kept(session) : 0;

	session->no_cache = command->no_cache;
	setup_copy_source(&session->source, &session->journal.recipe);
	if (!ret)
		ret = setup_recipe(session);
	if (!ret)
		ret = session->of_versions ? versions_run(session, &options) :
					     bisect_run(session, &options);
	free(launcher);
	return ret;
}

int cmd_answer(const char **argv)
{
	struct common common = { .quiet = false };
	struct session *session = &common.session;
	const struct strvec *words = &common.arguments.words;
	const struct option options[] = {
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	int ret;

	common_parse(&common, argv, options, answer_usage);
	common_limit_words(&common,
			   words->nr && !strcmp(words->v[0], "undo") ? 1 : 2);

	ret = session_open(session, SESSION_OPEN_VERSIONS);
	if (!ret)
		ret = require_search(session);
	if (!ret && words->nr)
		ret = answer_record(session, words->v[0],
				    words->nr > 1 ? words->v[1] : NULL);
	if (!ret)
		ret = answer_go_on(session);
	return common_end(&common, finish_search(session, ret));
}
