#include "base/compat.h"
#include "judge/hunted.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "report/commit-summary.h"
#include "report/culprit.h"
#include "report/probe-line.h"
#include "report/result.h"
#include "report/probe-rows.h"
#include "report/status.h"
#include "report/phrases.h"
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
	struct strbuf line; /* control characters are not yet escaped */
};

static void end_line(struct status *status)
{
	strbuf_rtrim(&status->line);
	text_add_line(&status->out, status->line.buf);
	strbuf_reset(&status->line);
}

static struct strbuf *start_fact(struct status *status, const char *label)
{
	strbuf_addf(&status->line, "  %-9s ", label);
	return &status->line;
}

static void add_commit(struct status *status, const struct oid *commit)
{
	const struct commit_info *info =
		commit_summaries_find(&status->summaries, commit);

	strbuf_addstr(&status->line,
		      subject_text(commit, info ? info->subject : NULL));
}

static void add_commit_fact(struct status *status, const char *label,
			    const struct oid *commit)
{
	start_fact(status, label);
	add_commit(status, commit);
	end_line(status);
}

static void add_state(struct status *status)
{
	const struct stored_search *search = status->search;

	if (search->state == STATE_RUNNING)
		strbuf_addf(&status->line,
			    "running (process %ld): ", (long)search->holder);
	else if (search->state == STATE_STOPPED)
		strbuf_addstr(&status->line, "stopped: ");
	else if (status->wanted)
		strbuf_addf(&status->line, "search %zu: ", search->number);
	else
		strbuf_addstr(&status->line,
			      "no search is open; the last one: ");
	phrase_add_state(&status->line, status->journal, &search->result);
	if (search->state == STATE_RESET)
		strbuf_addstr(&status->line, ", since its bisection was reset");
	end_line(status);
}

static void add_culprit(struct status *status, size_t index)
{
	const struct search_result *result = &status->search->result;
	const struct oid *culprit = search_result_culprit(result, index);
	struct strvec tests = STRVEC_INIT;
	const char *release;

	add_commit_fact(status, "culprit", culprit);
	search_result_tests(result, index, &tests);
	if (tests.nr) {
		test_names_add(start_fact(status, "breaks"), &tests);
		end_line(status);
	}
	if (commit_summaries_first_release(&status->summaries, culprit,
					   &release)) {
		strbuf_addstr(start_fact(status, "release"),
			      release ? release : "none yet");
		end_line(status);
	}
	strvec_release(&tests);
}

static void add_result(struct status *status)
{
	const struct search_result *result = &status->search->result;
	size_t nr = oid_is_set(&result->culprit) ? 0 : result->candidates.nr;

	for (size_t i = 0; i < search_result_culprit_nr(result); i++)
		add_culprit(status, i);
	if (result->reason) {
		strbuf_addstr(start_fact(status, "reason"), result->reason);
		end_line(status);
	}
	for (size_t i = 0; i < nr && i < MOST_CANDIDATES; i++)
		add_commit_fact(status, "candidate", &result->candidates.v[i]);
	if (nr > MOST_CANDIDATES) {
		strbuf_addf(start_fact(status, ""), "and %zu more",
			    nr - MOST_CANDIDATES);
		end_line(status);
	}
	for (size_t i = 0; i < result->details.nr; i++) {
		strbuf_addstr(start_fact(status, "note"), result->details.v[i]);
		end_line(status);
	}
}

static void add_range(struct status *status)
{
	const struct search_journal *journal = status->journal;
	const struct search_ends *ends = &journal->original;

	for (size_t i = 0; i < ends->good.nr; i++)
		add_commit_fact(status, verdict_term(journal, VERDICT_GOOD),
				&ends->good.v[i]);
	if (oid_is_set(&ends->bad))
		add_commit_fact(status, verdict_term(journal, VERDICT_BAD),
				&ends->bad);
	if (ends->good.nr) {
		commit_summaries_add_span(start_fact(status, "range"),
					  &status->summaries, &ends->good.v[0],
					  &ends->bad, ends->commits);
		end_line(status);
	}
}

static void add_facts(struct status *status)
{
	const struct search_journal *journal = status->journal;
	const struct search_recipe *recipe = &journal->recipe;
	struct strbuf report = STRBUF_INIT;

	if (recipe->name) {
		strbuf_addf(start_fact(status, "recipe"),
			    "%s, fingerprint %.*s", recipe->name,
			    FINGERPRINT_SHORT, recipe->fingerprint);
		end_line(status);
	}
	strbuf_addstr(start_fact(status, "started"),
		      date_text((int64_t)journal->start.time, true));
	end_line(status);
	phrase_add_cost(start_fact(status, "cost"), journal);
	end_line(status);
	/* Any later search has overwritten the page. */
	if (status->is_latest && recipe->status_path &&
	    path_exists(recipe->status_path)) {
		strbuf_addstr(start_fact(status, "page"),
			      relative_path(recipe->status_path));
		end_line(status);
	}
	if (report_copy_read(status->search->path, &report)) {
		strbuf_addf(start_fact(status, "report"),
			    "git bisectx status --report %zu",
			    status->search->number);
		end_line(status);
	}
	strbuf_release(&report);
}

static void add_running(struct status *status, const struct probe_entry *entry)
{
	start_fact(status, "now");
	add_commit(status, &entry->start.commit);
	strbuf_addf(&status->line, ", for %s",
		    duration_text(fmax(0, (double)time(NULL) -
						  (double)entry->start.time)));
	end_line(status);
	for (size_t i = 0; i < entry->result.step_nr; i++) {
		const struct step_result *step = &entry->result.step[i];

		if (step->state != STEP_RUNNING)
			continue;
		strbuf_addf(start_fact(status, ""), "%s %s", step->verb,
			    step->command);
		end_line(status);
		if (step->log) {
			strbuf_addf(start_fact(status, ""), "log: %s",
				    relative_path(step->log));
			end_line(status);
		}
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

	if (latest && latest->seconds_left > 0) {
		strbuf_addstr(start_fact(status, "to go"), "about ");
		strbuf_addstr(&status->line,
			      duration_text(ceil(latest->seconds_left)));
		end_line(status);
	}
	for (size_t i = 0; latest && i < latest->suspects.nr; i++) {
		strbuf_addf(start_fact(status, "suspect"), "%.0f%% ",
			    floor(latest->probabilities.v[i] * 100));
		add_commit(status, &latest->suspects.v[i]);
		end_line(status);
	}
}

static void add_row(struct status *status, size_t nr)
{
	probe_line_add(&status->out, STDOUT_FILENO, status->journal,
		       &status->summaries, &status->rows.v[nr], nr + 1);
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
		end_line(status);
	for (size_t i = nr > MOST_ROWS ? nr - MOST_ROWS : 0; i < nr; i++)
		add_row(status, i);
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
	culprit_add_json(&json, &status->summaries, &search->result.culprit);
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

int status_print(const struct search_place *place, size_t number, bool as_json)
{
	struct status status = {
		.wanted = number,
		.as_json = as_json,
		.is_latest = true,
		.summaries = { .repo = place->repo },
		.out = STRBUF_INIT,
		.line = STRBUF_INIT,
	};

	if (stored_search_each(place, show, &status) < 0)
		status.ret = -1;
	if (!status.shown && number && !status.ret)
		status.ret = stored_search_refuse_number(number);
	if (!status.shown)
		status.ret = print_nothing(&status);
	rows_release(&status.rows);
	commit_summaries_release(&status.summaries);
	strbuf_release(&status.out);
	strbuf_release(&status.line);
	return status.ret;
}
