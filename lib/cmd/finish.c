#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "cmd/finish.h"
#include "guide/guide.h"
#include "pool/single-probe.h"
#include "report/phrases.h"
#include "report/result.h"
#include "session/report-file.h"

static int exit_code_of(enum outcome outcome)
{
	if (outcome == OUTCOME_FOUND)
		return EXIT_OK;
	return outcome == OUTCOME_NARROWED ? EXIT_NARROWED : EXIT_NO_CULPRIT;
}

int finish_command(struct session *session, int ret, finish_print_fn *print,
		   void *data)
{
	struct search_result failure = { .outcome = OUTCOME_OPEN };
	const struct search_result *result = ret ? &failure :
						   &session->journal.result;
	int code = ret ? session_fail(session, &failure) :
			 exit_code_of(result->outcome);
	bool lost;

	if (!ret && !session->journal.in_memory)
		note("%s", cost_text(&session->journal));
	lost = print(session, result, data) < 0;
	if (code == EXIT_NO_CULPRIT)
		error("%s", result->reason);
	result_print_hints(result);
	search_result_release(&failure);
	return lost && !ret ? EXIT_ABORT : code;
}

static void add_search_json(struct json *json, struct session *session,
			    const struct search_journal *journal,
			    const struct search_result *result)
{
	result_add_json(json, journal, result);
	result_add_culprit_json(json, session->repo, result);
	json_string(json, "report", session->report_path);
}

static int print_search(struct session *session,
			const struct search_result *result, void *data UNUSED)
{
	struct json json;

	if (!session->json)
		return result_print(session->repo, &session->journal, result,
				    session->report_path);
	json_begin(&json);
	add_search_json(&json, session, &session->journal, result);
	return json_print(&json);
}

int finish_search(struct session *session, int ret)
{
	return finish_command(session, ret, print_search, NULL);
}

struct explained {
	struct explanation explanation;

	/* That the same command made, or NULL. */
	const struct search_journal *search;

	bool lost; /* the output could not be written */
};

static int print_explanation(struct session *session,
			     const struct search_result *result, void *data)
{
	struct explained *explained = data;
	const struct search_journal *search = explained->search;
	const char *patch = explained->explanation.patch_file;
	struct json json;

	if (result->outcome == OUTCOME_NARROWED)
		warning("%s", result->reason);
	if (session->json) {
		json_begin(&json);
		if (search) {
			add_search_json(&json, session, search,
					&search->result);
			json_open_object(&json, "explanation");
		}
		result_add_json(&json, &session->journal, result);
		if (search)
			json_close_object(&json);
		explanation_add_json(&json, &explained->explanation);
		explained->lost = json_print(&json) < 0;
	} else if (result->outcome >= OUTCOME_FOUND) {
		explained->lost = explanation_print(&explained->explanation,
						    result) < 0;
	}
	if (!search && session->report_path)
		note("added to the report: %s",
		     relative_path(session->report_path));
	if (result->outcome < OUTCOME_FOUND && patch && path_exists(patch))
		hint("the hunks that matter are known, and are in '%s'", patch);
	return explained->lost ? -1 : 0;
}

int finish_with_explain(struct session *session, int ret,
			const struct explain_options *options)
{
	struct explained explained = { .explanation = EXPLANATION_INIT };
	struct search_journal last = { .started = false };

	if (!ret)
		ret = explain_read_last(session, &last);
	if (!ret)
		ret = explain_run(session, options, &last,
				  &explained.explanation);
	if (!ret)
		report_file_add_cause(session, &last, &explained.explanation);
	ret = finish_command(session, ret, print_explanation, &explained);
	explanation_release(&explained.explanation);
	search_journal_release(&last);
	return ret;
}

static int print_culprit(struct session *session,
			 const struct search_journal *search)
{
	struct strbuf gap = STRBUF_INIT;
	int ret = 0;

	note("%s", cost_text(search));
	strbuf_addch(&gap, '\n');
	if (!session->json &&
	    (result_print(session->repo, search, &search->result,
			  session->report_path) < 0 ||
	     message_output(&gap) < 0))
		ret = -1;
	result_print_hints(&search->result);
	strbuf_release(&gap);
	return ret;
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

int finish_search_with_explain(struct session *session,
			       const struct search_journal *search,
			       const struct explain_options *options)
{
	struct explained explained = { EXPLANATION_INIT, search, false };
	int ret, code = EXIT_OK;

	if (print_culprit(session, search) < 0)
		return EXIT_ABORT;
	ret = explain_run(session, options, search, &explained.explanation);
	if (ret < 0 && event_stop_signal())
		code = EXIT_SIGNAL(event_stop_signal());
	else if (ret < 0 && give_up_explaining(session) < 0)
		code = EXIT_ABORT;
	if (!ret)
		report_file_add_cause(session, search, &explained.explanation);
	(void)finish_command(session, ret, print_explanation, &explained);
	explanation_release(&explained.explanation);
	return explained.lost ? EXIT_ABORT : code;
}

/* A look at the current checkout gives a probe, advice, or both. */
struct judgement {
	const struct probe_entry *entry;
	struct guide_report advice;
};

static int print_judgement_json(struct session *session,
				const struct search_result *failure, void *data)
{
	const struct judgement *judgement = data;
	struct json json;

	if (!session->json)
		return 0;
	json_begin(&json);
	result_add_single_probe_json(&json, judgement->entry, failure);
	if (judgement->advice.state)
		guide_report_add_json(&json, session->repo, &judgement->advice);
	return json_print(&json);
}

/* Returns EXIT_OK unless something has failed. */
static int finish_judgement(struct session *session, int ret,
			    struct judgement *judgement)
{
	if (ret < 0)
		ret = finish_command(session, ret, print_judgement_json,
				     judgement);
	else if (print_judgement_json(session, NULL, judgement) < 0)
		ret = EXIT_ABORT;
	guide_report_release(&judgement->advice);
	return ret;
}

/* A commit that does not build gets its advice, although the probe aborts. */
static int judge_checkout(struct session *session, struct judgement *judgement)
{
	const struct probe_entry *entry;
	struct guide_report *advice = &judgement->advice;

	if (single_probe_run(session, &judgement->entry) < 0)
		return -1;
	entry = judgement->entry;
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
	struct judgement judgement = { .entry = NULL };

	if (!ret)
		ret = judge_checkout(session, &judgement);
	ret = finish_judgement(session, ret, &judgement);
	if (ret || !judgement.entry)
		return ret;
	return (int)verdict_exit_code(judgement.entry->result.verdict);
}

int finish_with_guide(struct session *session, int ret, bool force)
{
	struct judgement judgement = { .entry = NULL };

	if (!ret)
		ret = guide_run(session, force, &judgement.entry,
				&judgement.advice);
	if (!ret && !session->json)
		ret = guide_report_print(session->repo, &judgement.advice);
	return finish_judgement(session, ret, &judgement);
}
