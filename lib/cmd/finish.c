#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "cmd/finish.h"
#include "guide/guide.h"
#include "pool/single-probe.h"
#include "report/phrases.h"
#include "report/result.h"
#include "session/report-file.h"
#include "store/answers.h"

/* Whether this command's last probe stopped at a question, with no error. */
static bool is_waiting(const struct session *session,
		       const struct probe_entry *question)
{
	return question && question->result.answer == ANSWER_LATER &&
	       question->start.serial > session->journal.first_live;
}

/*
 * Fill in why the command failed, from the signal or the last error, and keep
 * any open search for later. To stop at a question that has no answer counts as
 * failing, with the outcome "waiting".
 */
static void note_failure(struct session *session, struct search_result *result)
{
	const struct search_journal *journal = &session->journal;
	const struct probe_entry *question =
		session->resumed ? answers_open_question(journal) : NULL;
	int sig = event_stop_signal();

	if (question)
		strvec_pushf(
			&result->hints,
			"answer with 'git bisectx answer (%s | %s | skip%s)';\n"
			"'git bisectx answer' alone asks again, and 'git bisectx reset' gives up",
			verdict_term(journal, VERDICT_GOOD),
			verdict_term(journal, VERDICT_BAD),
			answers_last(journal) ? " | undo" : "");
	result->outcome = OUTCOME_WAITING;
	if (!sig && is_waiting(session, question) &&
	    !session_put_result(session, result) && !tree_pause(&session->tree))
		return;

	result->outcome = sig ? OUTCOME_INTERRUPTED : OUTCOME_ABORTED;
	result->reason = sig ? xstrfmt("stopped by signal %d", sig) :
			       xstrdup_or_null(message_last_error());
	progress_flush(&session->progress);
	if (sig)
		note("%s", result->reason);

	/* A command that was refused before it started changes no search. */
	if (!session->resumed)
		return;
	if (!search_journal_is_over(journal))
		(void)session_put_result(session, result);
	(void)tree_pause(&session->tree);
	if (!journal->in_memory && !question &&
	    (journal->start.kind != SEARCH_BISECT ||
	     repo_has_file(session->repo, "BISECT_START")))
		hint("the search is kept: the same command goes on, and 'git bisectx reset' ends it");
	if (tree_has_stash(&session->tree))
		hint("your changes stay stashed until it ends");
}

const struct search_result *finish_begin(struct session *session, int ret)
{
	if (ret) {
		note_failure(session, &session->failure);
		return &session->failure;
	}
	if (!session->journal.in_memory)
		note("%s", cost_text(&session->journal));
	return &session->journal.result;
}

int finish_end(const struct search_result *result, int printed)
{
	if (result->outcome > OUTCOME_NARROWED)
		error("%s", result->reason);
	result_print_hints(result);
	if (result->outcome == OUTCOME_INTERRUPTED)
		return EXIT_SIGNAL(event_stop_signal());
	if (result->outcome == OUTCOME_WAITING)
		return EXIT_WAITING;
	if (result->outcome < OUTCOME_FOUND || printed < 0)
		return EXIT_ABORT;
	if (result->outcome == OUTCOME_FOUND)
		return EXIT_OK;
	return result->outcome == OUTCOME_NARROWED ? EXIT_NARROWED :
						     EXIT_NO_CULPRIT;
}

static void add_search_json(struct json *json, struct session *session,
			    const struct search_journal *journal,
			    const struct search_result *result)
{
	result_add_json(json, journal, result);
	result_add_culprit_json(json, session->repo, result);
	json_string(json, "report", session->report_path);
}

int finish_search(struct session *session, int ret)
{
	const struct search_result *result = finish_begin(session, ret);
	const struct search_journal *journal = &session->journal;
	struct json json;

	if (!session->json)
		return finish_end(result,
				  result_print(session->repo, journal, result,
					       session->report_path));
	json_begin(&json);
	add_search_json(&json, session, journal, result);
	return finish_end(result, json_print(&json));
}

/* `search` is one that the same command made, or NULL. */
static int print_explanation(struct session *session,
			     const struct search_result *result,
			     const struct explanation *explanation,
			     const struct search_journal *search)
{
	struct json json;

	if (result->outcome == OUTCOME_NARROWED)
		warning("%s", result->reason);
	if (!session->json)
		return result->outcome < OUTCOME_FOUND ?
			       0 :
			       explanation_print(explanation, result);
	json_begin(&json);
	if (search) {
		add_search_json(&json, session, search, &search->result);
		json_open_object(&json, "explanation");
	}
	result_add_json(&json, &session->journal, result);
	if (search)
		json_close_object(&json);
	explanation_add_json(&json, explanation);
	return json_print(&json);
}

/* A command that is about to exit with 0 must leave no search open. */
static int give_up_explaining(struct session *session)
{
	int ret = session->resumed ? session_abandon(session, TREE_GO_HOME) : 0;

	session->resumed = ret < 0;
	if (!ret)
		hint("the culprit stands; once that is put right, 'git bisectx explain' explains it");
	return ret;
}

int finish_with_explain(struct session *session, int ret,
			const struct explain_options *options,
			const struct search_journal *search, bool is_own)
{
	struct explanation explanation = EXPLANATION_INIT;
	const struct search_result *result;
	bool stands = is_own;
	int printed;

	if (!ret)
		ret = explain_run(session, options, search, &explanation);
	if (!ret)
		report_file_add_cause(session, search, &explanation);
	else if (is_own)
		stands = !event_stop_signal() && !give_up_explaining(session);

	result = finish_begin(session, ret);
	printed = print_explanation(session, result, &explanation,
				    is_own ? search : NULL);
	if (!is_own && session->report_path)
		note("added to the report: %s",
		     relative_path(session->report_path));
	if (ret && explanation.patch_file &&
	    path_exists(explanation.patch_file))
		hint("the hunks that matter are known, and are in '%s'",
		     explanation.patch_file);
	ret = finish_end(result, printed);
	explanation_release(&explanation);
	return stands && !printed ? EXIT_OK : ret;
}

/*
 * A look at the current checkout gives a probe, advice, or both. Returns
 * EXIT_OK unless something has failed.
 */
static int finish_judgement(struct session *session, int ret,
			    const struct probe_entry *entry,
			    struct guide_report *advice)
{
	const struct search_result *failure =
		ret < 0 ? finish_begin(session, ret) : NULL;
	struct json json;

	if (session->json) {
		json_begin(&json);
		result_add_single_probe_json(&json, entry, failure);
		if (advice->state)
			guide_report_add_json(&json, session->repo, advice);
		ret = json_print(&json);
	}
	guide_report_release(advice);
	if (failure)
		return finish_end(failure, 0);
	return ret < 0 ? EXIT_ABORT : EXIT_OK;
}

/* A commit that does not build gets its advice, although the probe aborts. */
static int print_verdict(struct session *session,
			 const struct probe_entry *entry,
			 struct guide_report *advice)
{
	if ((session->bisection.open && !session->bisection.good.nr &&
	     (probe_entry_counts(entry) || guide_cannot_judge(entry))) &&
	    (guide_advise(session, entry, advice) < 0 ||
	     (!session->json && guide_report_print(session->repo, advice) < 0)))
		return -1;
	if (!probe_entry_counts(entry))
		return pool_report_abort(session, entry);
	if (session->json || advice->state)
		return 0;
	return result_print_verdict(session->repo, &session->journal, entry);
}

int finish_with_probe(struct session *session, int ret)
{
	/* By verdict: the exit code that means it to "git bisect run". */
	static const int codes[] = { EXIT_ABORT, EXIT_OK, EXIT_BAD, EXIT_SKIP };
	struct guide_report advice = { .state = NULL };
	const struct probe_entry *entry = NULL;

	if (!ret)
		ret = single_probe_run(session, &entry);
	if (!ret)
		ret = print_verdict(session, entry, &advice);
	ret = finish_judgement(session, ret, entry, &advice);
	return ret || !entry ? ret : codes[entry->result.verdict];
}

int finish_with_guide(struct session *session, int ret, bool force)
{
	struct guide_report advice = { .state = NULL };
	const struct probe_entry *entry = NULL;

	if (!ret)
		ret = guide_run(session, force, &entry, &advice);
	if (!ret && !session->json)
		ret = guide_report_print(session->repo, &advice);
	return finish_judgement(session, ret, entry, &advice);
}
