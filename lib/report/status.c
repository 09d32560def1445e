#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "judge/hunted.h"
#include "report/commit-summary.h"
#include "report/phrases.h"
#include "report/probe-line.h"
#include "report/probe-rows.h"
#include "report/result.h"
#include "report/status.h"
#include "store/answers.h"
#include "store/culprits.h"
#include "store/paths.h"

#define MOST_ROWS 20
#define MOST_CANDIDATES 20

struct status {
	size_t wanted; /* the number of a search, or 0 */
	bool as_json, shown, is_latest;
	int ret;
	struct commit_summaries summaries;

	const struct stored_search *search;
	const struct search_journal *journal;
	struct rows rows;
	struct strbuf out;
};

/* Append a line that has a label. Its text is escaped here. */
static void add_fact(struct status *status, const char *label, const char *text)
{
	text_add_visible(&status->out, tempfmt("  %-9s %s", label, text));
	strbuf_rtrim(&status->out);
	strbuf_addch(&status->out, '\n');
}

static const char *name_of(struct status *status, const struct oid *commit)
{
	const struct commit_info *info =
		commit_summaries_find(&status->summaries, commit);

	return subject_text(commit, info ? info->subject : NULL);
}

static void add_state(struct status *status)
{
	const struct stored_search *search = status->search;
	const char *lead = "no search is open; the last one";

	if (search->state == STATE_RUNNING)
		lead = tempfmt("running (process %ld)", (long)search->holder);
	else if (search->state == STATE_STOPPED)
		lead = "stopped";
	else if (status->wanted)
		lead = tempfmt("search %zu", search->number);
	strbuf_addf(&status->out, "%s: %s%s\n", lead,
		    text_visible(state_text(status->journal, &search->result)),
		    search->state == STATE_RESET ?
			    ", since its bisection was reset" :
			    "");
}

static void add_culprit(struct status *status, size_t index)
{
	const struct search_result *result = &status->search->result;
	const struct oid *culprit = search_result_culprit(result, index);
	struct strvec tests = STRVEC_INIT;
	const char *release;

	add_fact(status, "culprit", name_of(status, culprit));
	search_result_tests(result, index, &tests);
	if (tests.nr)
		add_fact(status, "breaks", names_text(&tests));
	if (commit_summaries_first_release(&status->summaries, culprit,
					   &release))
		add_fact(status, "release", release ? release : "none yet");
	strvec_release(&tests);
}

static void add_result(struct status *status)
{
	const struct search_result *result = &status->search->result;
	size_t nr = oid_is_set(&result->culprit) ? 0 : result->candidates.nr;

	for (size_t i = 0; i < search_result_culprit_nr(result); i++)
		add_culprit(status, i);
	if (result->reason)
		add_fact(status, "reason", result->reason);
	for (size_t i = 0; i < nr && i < MOST_CANDIDATES; i++)
		add_fact(status, "candidate",
			 name_of(status, &result->candidates.v[i]));
	if (nr > MOST_CANDIDATES)
		add_fact(status, "",
			 tempfmt("and %zu more", nr - MOST_CANDIDATES));
	for (size_t i = 0; i < result->details.nr; i++)
		add_fact(status, "note", result->details.v[i]);
}

static void add_range(struct status *status)
{
	const struct search_journal *journal = status->journal;
	const struct search_ends *ends = &journal->original;

	for (size_t i = 0; i < ends->good.nr; i++)
		add_fact(status, verdict_term(journal, VERDICT_GOOD),
			 name_of(status, &ends->good.v[i]));
	if (oid_is_set(&ends->bad))
		add_fact(status, verdict_term(journal, VERDICT_BAD),
			 name_of(status, &ends->bad));
	if (ends->good.nr)
		add_fact(status, "range",
			 span_text(&status->summaries, &ends->good.v[0],
				   &ends->bad, ends->commits));
}

static void add_facts(struct status *status)
{
	const struct search_journal *journal = status->journal;
	const struct search_recipe *recipe = &journal->recipe;
	struct strbuf report = STRBUF_INIT;

	if (recipe->name)
		add_fact(status, "recipe",
			 tempfmt("%s, fingerprint %.*s", recipe->name,
				 FINGERPRINT_SHORT, recipe->fingerprint));
	add_fact(status, "started",
		 date_text((int64_t)journal->start.time, true));
	add_fact(status, "cost", cost_text(journal));
	/* Any later search has overwritten the page. */
	if (status->is_latest && recipe->status_path &&
	    path_exists(recipe->status_path))
		add_fact(status, "page", relative_path(recipe->status_path));
	if (report_copy_read(status->search->path, &report))
		add_fact(status, "report",
			 tempfmt("git bisectx status --report %zu",
				 status->search->number));
	strbuf_release(&report);
}

static void add_running(struct status *status, const struct probe_entry *entry)
{
	double seconds = (double)time(NULL) - (double)entry->start.time;

	add_fact(status, "now",
		 tempfmt("%s, for %s", name_of(status, &entry->start.commit),
			 duration_text(fmax(0, seconds))));
	for (size_t i = 0; i < entry->result.step_nr; i++) {
		const struct step_result *step = &entry->result.step[i];

		if (step->state != STEP_RUNNING)
			continue;
		add_fact(status, "",
			 tempfmt("%s %s", step->verb, step->command));
		if (step->log)
			add_fact(status, "",
				 tempfmt("log: %s", relative_path(step->log)));
	}
}

/* The probe that has the latest estimates, or NULL if the search is over. */
static const struct probe_start *find_estimates(const struct status *status)
{
	return status->search->result.outcome < OUTCOME_FOUND ?
		       latest_probe_start(status->journal) :
		       NULL;
}

static void add_estimates(struct status *status)
{
	const struct probe_start *latest = find_estimates(status);

	if (latest && latest->seconds_left > 0)
		add_fact(status, "to go",
			 tempfmt("about %s",
				 duration_text(ceil(latest->seconds_left))));
	for (size_t i = 0; latest && i < latest->suspects.nr; i++)
		add_fact(status, "suspect",
			 tempfmt("%.0f%% %s",
				 floor(latest->probabilities.v[i] * 100),
				 name_of(status, &latest->suspects.v[i])));
}

static const struct probe_entry *running_entry(const struct status *status,
					       size_t nr)
{
	const struct rows *rows = &status->rows;

	return &status->journal->probe[rows->v[rows->running[nr]].last];
}

static void give_hints(const struct status *status)
{
	const struct stored_search *search = status->search;

	result_print_hints(&search->result);
	if (search->state == STATE_STOPPED &&
	    answers_open_question(status->journal)) {
		if (!search->result.hints.nr)
			hint("'git bisectx answer' takes the answer, or asks again");
	} else if (search->state == STATE_STOPPED)
		hint("the same 'git bisectx %s' goes on, and 'git bisectx reset' ends the search",
		     status->journal->start.kind == SEARCH_BISECT ?
			     "run" :
			     search_kind_names[status->journal->start.kind]);
	else if (search->state == STATE_RESET)
		hint("'git bisectx reset' puts back whatever the search had moved");
}

static int print_text(struct status *status)
{
	size_t nr = status->rows.nr;

	add_state(status);
	add_result(status);
	add_range(status);
	add_facts(status);
	for (size_t i = 0; i < status->rows.running_nr; i++)
		add_running(status, running_entry(status, i));
	add_estimates(status);
	if (nr)
		strbuf_addch(&status->out, '\n');
	for (size_t i = nr > MOST_ROWS ? nr - MOST_ROWS : 0; i < nr; i++)
		probe_line_add(&status->out, STDOUT_FILENO, status->journal,
			       &status->summaries, &status->rows.v[i], i + 1);
	if (message_output(&status->out) < 0)
		return -1;
	give_hints(status);
	return 0;
}

static void add_estimates_json(struct json *json,
			       const struct probe_start *latest)
{
	json_number(json, "left",
		    latest && latest->left ? (double)latest->left : NAN);
	json_number(json, "seconds_left",
		    latest && latest->seconds_left > 0 ? latest->seconds_left :
							 NAN);
	json_open_array(json, "suspects");
	for (size_t i = 0; latest && i < latest->suspects.nr; i++) {
		json_open_object(json, NULL);
		json_oid(json, "commit", &latest->suspects.v[i]);
		json_number(json, "probability", latest->probabilities.v[i]);
		json_close_object(json);
	}
	json_close_array(json);
}

static int print_json(struct status *status)
{
	const struct stored_search *search = status->search;
	struct json json;

	json_begin(&json);
	stored_search_add_json(&json, search);
	json_number(&json, "pid",
		    search->holder ? (double)search->holder : NAN);
	json_string(&json, "status_md", status->journal->recipe.status_path);
	add_estimates_json(&json, find_estimates(status));
	json_open_array(&json, "running");
	for (size_t i = 0; i < status->rows.running_nr; i++) {
		const struct probe_entry *entry = running_entry(status, i);

		json_open_object(&json, NULL);
		json_count(&json, "started", entry->start.time);
		result_add_probe_json(&json, entry);
		json_close_object(&json);
	}
	json_close_array(&json);
	result_add_json(&json, status->journal, &search->result);
	culprit_add_json(&json, &status->summaries, &search->result.culprit,
			 search->result.is_fix);
	return json_print(&json);
}

static bool show(const struct stored_search *search, void *data)
{
	struct status *status = data;

	if (status->wanted && search->number != status->wanted) {
		/* An explanation has a page of its own. */
		status->is_latest &= search->journal.start.kind ==
				     SEARCH_EXPLAIN;
		return search->number > status->wanted;
	}
	/* Never show an older search in place of the one that is asked for. */
	if (search->state == STATE_UNREADABLE) {
		status->ret = search->is_past && !status->wanted ? 0 : -1;
		if (!status->ret)
			warning("leaving out search %zu, which cannot be read",
				search->number);
		return !status->ret;
	}
	status->shown = true;
	status->search = search;
	status->journal = &search->journal;
	rows_update(&status->rows, status->journal,
		    search->state == STATE_RUNNING);
	status->ret = status->as_json ? print_json(status) : print_text(status);
	return false;
}

static int print_nothing(struct status *status)
{
	struct json json;

	if (!status->as_json) {
		strbuf_addstr(&status->out,
			      "no search is open, and none is on record\n");
		return status->ret < 0 ? -1 : message_output(&status->out);
	}
	json_begin(&json);
	json_string(&json, "state",
		    search_state_names[status->ret < 0 && !status->wanted ?
					       STATE_UNREADABLE :
					       STATE_NONE]);
	json_null(&json, "outcome");
	json_string(&json, "reason",
		    status->ret < 0 ? message_last_error() : NULL);
	return json_print(&json) < 0 ? -1 : status->ret;
}

/* Say that no search has this number. Returns -1. */
static int refuse_number(size_t number)
{
	error("there is no search %zu", number);
	hint("'git bisectx history' lists them");
	return -1;
}

int status_print(const struct search_place *place, size_t number, bool as_json)
{
	struct status status = {
		.wanted = number,
		.as_json = as_json,
		.is_latest = true,
		.summaries = { .repo = place->repo },
		.out = STRBUF_INIT,
	};

	if (stored_search_each(place, show, &status) < 0)
		status.ret = -1;
	if (!status.shown && number && !status.ret)
		status.ret = refuse_number(number);
	if (!status.shown)
		status.ret = print_nothing(&status);
	rows_release(&status.rows);
	commit_summaries_release(&status.summaries);
	strbuf_release(&status.out);
	return status.ret;
}

/* "status --report": print the report that a search has left. */

struct report_request {
	size_t wanted;
	bool seen;
	struct strbuf text;
};

static bool find_report(const struct stored_search *search, void *data)
{
	struct report_request *request = data;

	if (request->wanted && search->number != request->wanted)
		return search->number > request->wanted;
	request->seen = true;
	if (report_copy_read(search->path, &request->text) || request->wanted)
		return false;
	/* Never print an older report in place of the last search's. */
	return search->journal.start.kind != SEARCH_BISECT;
}

int status_print_report(const struct search_place *place, size_t number)
{
	struct report_request request = { .wanted = number,
					  .text = STRBUF_INIT };
	int ret = stored_search_each(place, find_report, &request);

	if (!ret && number && !request.seen) {
		ret = refuse_number(number);
	} else if (!ret && !request.text.len) {
		ret = error(request.seen ? "that search has no report" :
					   "no search is on record");
		hint("'git bisectx run' writes one when it ends with a culprit or with candidates");
	} else if (!ret) {
		ret = message_output(&request.text);
	}
	strbuf_release(&request.text);
	return ret;
}
