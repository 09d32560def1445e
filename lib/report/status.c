#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "report/phrases.h"
#include "report/result.h"
#include "report/status.h"
#include "store/answers.h"
#include "store/paths.h"

#define MOST_ROWS 20

/* By enum search_state. */
static const char *const state_names[] = {
	"none", "running", "stopped", "reset", "over", "unreadable",
};

static void list_range(struct strvec *facts, struct repo *repo,
		       const struct search_journal *journal)
{
	const struct search_ends *ends = &journal->original;

	for (size_t i = 0; i < ends->good.nr; i++)
		strvec_pushl(facts, verdict_term(journal, VERDICT_GOOD),
			     commit_text(repo, &ends->good.v[i]), NULL);
	if (oid_is_set(&ends->bad))
		strvec_pushl(facts, verdict_term(journal, VERDICT_BAD),
			     commit_text(repo, &ends->bad), NULL);
	if (ends->good.nr)
		strvec_pushl(facts, "range",
			     span_text(repo, ends->good.v, &ends->bad,
				       ends->commits),
			     NULL);
}

static void list_running(struct strvec *facts, struct repo *repo,
			 const struct probe_entry *entry)
{
	strvec_push(facts, "now");
	strvec_pushf(facts, "%s, since %s",
		     commit_text(repo, &entry->start.commit),
		     date_text((int64_t)entry->start.time, true));
	for (size_t i = 0; i < entry->result.step_nr; i++) {
		const struct step_result *step = &entry->result.step[i];

		if (step->state != STEP_RUNNING)
			continue;
		strvec_pushl(facts, step->verb, step->command, NULL);
		if (step->log)
			strvec_pushl(facts, "log", relative_path(step->log),
				     NULL);
	}
}

/* The probe with the latest estimates; an empty one if the search is over. */
static const struct probe_start *find_estimates(
	const struct search_journal *journal)
{
	static const struct probe_start none = { .left = 0 };

	if (!journal->probe_nr || journal->result.outcome >= OUTCOME_FOUND)
		return &none;
	return &journal->probe[journal->probe_nr - 1].start;
}

void status_list_facts(struct strvec *facts, struct repo *repo,
		       const struct search_journal *journal,
		       const struct rows *rows)
{
	const struct probe_start *latest = find_estimates(journal);

	list_range(facts, repo, journal);
	if (journal->recipe.name) {
		strvec_push(facts, "recipe");
		strvec_pushf(facts, "%s, fingerprint %.*s",
			     journal->recipe.name, FINGERPRINT_SHORT,
			     journal->recipe.fingerprint);
	}
	strvec_pushl(facts, "started",
		     date_text((int64_t)journal->start.time, true), "cost",
		     cost_text(journal), NULL);
	for (size_t i = 0; i < rows->nr; i++) {
		if (rows->v[i].count[RUN_RUNNING])
			list_running(facts, repo,
				     &journal->probe[rows->v[i].last]);
	}
	if (latest->seconds_left > 0) {
		strvec_push(facts, "to go");
		strvec_pushf(facts, "about %s",
			     duration_text(ceil(latest->seconds_left)));
	}
	for (size_t i = 0; i < latest->suspects.nr; i++) {
		strvec_push(facts, "suspect");
		strvec_pushf(facts, "%.0f%% %s",
			     floor(latest->probabilities.v[i] * 100),
			     commit_text(repo, &latest->suspects.v[i]));
	}
}

static void add_facts(struct strbuf *out, const struct search_reader *search,
		      const struct rows *rows, bool by_number)
{
	const char *page = search->journal.recipe.status_path;
	struct strbuf report = STRBUF_INIT;
	struct strvec facts = STRVEC_INIT;

	status_list_facts(&facts, search->repo, &search->journal, rows);
	/* A later search may have overwritten the page. */
	if (!by_number && page && path_exists(page))
		strvec_pushl(&facts, "page", relative_path(page), NULL);
	if (report_copy_read(search->path, &report)) {
		strvec_push(&facts, "report");
		strvec_pushf(&facts, "git bisectx status --report %zu",
			     search->number);
	}
	for (size_t i = 0; i < facts.nr; i += 2)
		text_add_line(out,
			      tempfmt("  %-9s %s", facts.v[i], facts.v[i + 1]));
	strbuf_release(&report);
	strvec_release(&facts);
}

static void give_hints(const struct search_reader *search)
{
	const struct search_journal *journal = &search->journal;
	enum search_kind kind = journal->start.kind;

	result_print_hints(&journal->result);
	if (search->state == STATE_RESET)
		hint("'git bisectx reset' puts back whatever the search had moved");
	else if (search->state == STATE_STOPPED &&
		 !answers_open_question(journal))
		hint("the same 'git bisectx %s' goes on, and 'git bisectx reset' ends the search",
		     kind == SEARCH_BISECT ? "run" : search_kind_names[kind]);
	else if (search->state == STATE_STOPPED && !journal->result.hints.nr)
		hint("'git bisectx answer' takes the answer, or asks again");
}

static int print_text(const struct search_reader *search,
		      const struct rows *rows, bool by_number)
{
	const struct search_journal *journal = &search->journal;
	struct strbuf out = STRBUF_INIT, result = STRBUF_INIT;

	if (search->state == STATE_RUNNING)
		strbuf_addf(&out, "running (process %ld)",
			    (long)search->holder);
	else if (search->state == STATE_STOPPED)
		strbuf_addstr(&out, "stopped");
	else if (by_number)
		strbuf_addf(&out, "search %zu", search->number);
	else
		strbuf_addstr(&out, "no search is open; the last one");
	strbuf_addf(&out, ": %s%s\n",
		    text_visible(state_text(journal, &journal->result)),
		    search->state == STATE_RESET ?
			    ", since its bisection was reset" :
			    "");
	add_facts(&out, search, rows, by_number);

	strbuf_addstr(&out, rows->nr ? "\n" : "");
	for (size_t i = rows->nr > MOST_ROWS ? rows->nr - MOST_ROWS : 0;
	     i < rows->nr; i++)
		row_add_line(&out, STDOUT_FILENO, search->repo, journal,
			     &rows->v[i], i + 1);

	result_add_text(&result, STDOUT_FILENO, search->repo, journal,
			&journal->result);
	strbuf_addf(&out, "%s%s", result.len ? "\n" : "", result.buf);
	strbuf_release(&result);
	if (message_output_release(&out) < 0)
		return -1;
	give_hints(search);
	return 0;
}

/* Add the members that identify the search. */
static void add_identity(struct json *json, const struct search_reader *search)
{
	const struct search_journal *journal = &search->journal;
	uint64_t commits = journal->original.commits;

	json_count(json, "number", search->number);
	json_string(json, "state", state_names[search->state]);
	json_string(json, "kind", search_kind_names[journal->start.kind]);
	json_count(json, "started", journal->start.time);
	json_string(json, "term_good", journal->start.term_good);
	json_string(json, "term_bad", journal->start.term_bad);
	json_number(json, "commits", commits ? (double)commits : NAN);
	json_string(json, "recipe", journal->recipe.name);
	json_string(json, "fingerprint", journal->recipe.fingerprint);
}

/* Add the members of a search that is not there, or cannot be read. */
static void add_absence(struct json *json, enum search_state state, bool failed)
{
	json_string(json, "state", state_names[state]);
	json_null(json, "outcome");
	json_string(json, "reason", failed ? message_last_error() : NULL);
}

static void add_status(struct json *json, const struct search_reader *search,
		       const struct rows *rows)
{
	const struct search_journal *journal = &search->journal;
	const struct probe_start *latest = find_estimates(journal);

	add_identity(json, search);
	json_number(json, "pid", search->holder ? (double)search->holder : NAN);
	json_string(json, "status_md", journal->recipe.status_path);
	json_number(json, "left", latest->left ? (double)latest->left : NAN);
	json_number(json, "seconds_left",
		    latest->seconds_left > 0 ? latest->seconds_left : NAN);
	json_open_array(json, "suspects");
	for (size_t i = 0; i < latest->suspects.nr; i++) {
		json_open_object(json, NULL);
		json_oid(json, "commit", &latest->suspects.v[i]);
		json_number(json, "probability", latest->probabilities.v[i]);
		json_close_object(json);
	}
	json_close_array(json);
	json_open_array(json, "running");
	for (size_t i = 0; i < rows->nr; i++) {
		const struct probe_entry *last =
			&journal->probe[rows->v[i].last];

		if (!rows->v[i].count[RUN_RUNNING])
			continue;
		json_open_object(json, NULL);
		json_count(json, "started", last->start.time);
		result_add_probe_json(json, last);
		json_close_object(json);
	}
	json_close_array(json);
	result_add_json(json, journal, &journal->result);
	result_add_culprit_json(json, search->repo, &journal->result);
}

/* Like search_reader_next(), but read on to that `number`, unless it is 0. */
static int find_search(struct search_reader *reader, size_t number)
{
	int found;

	do {
		found = search_reader_next(reader);
	} while (found > 0 && number && reader->number > number);
	if (found < 0 || !number || (found && reader->number == number))
		return found;
	error("there is no search %zu", number);
	hint("'git bisectx history' lists them");
	return -1;
}

int status_print(struct search_reader *reader, size_t number, bool as_json)
{
	struct strbuf out = STRBUF_INIT;
	struct rows rows = { .nr = 0 };
	struct json json;
	int found, ret;

	/* Never show an older search in place of the one that is asked for. */
	while ((found = find_search(reader, number)) > 0 &&
	       reader->state == STATE_UNREADABLE) {
		if (number || !reader->is_past) {
			found = -1;
			break;
		}
		warning("leaving out search %zu, which cannot be read",
			reader->number);
	}
	if (found > 0)
		rows_update(&rows, &reader->journal,
			    reader->state == STATE_RUNNING);

	if (as_json) {
		json_begin(&json);
		if (found > 0)
			add_status(&json, reader, &rows);
		else
			add_absence(&json,
				    found && !number ? STATE_UNREADABLE :
						       STATE_NONE,
				    found);
		ret = json_print(&json);
	} else if (!found) {
		strbuf_addstr(&out,
			      "no search is open, and none is on record\n");
		ret = message_output_release(&out);
	} else {
		ret = found < 0 ? -1 : print_text(reader, &rows, number);
	}
	rows_release(&rows);
	return found < 0 ? -1 : ret;
}

int status_print_report(struct search_reader *reader, size_t number)
{
	struct strbuf text = STRBUF_INIT;
	int found;

	while ((found = find_search(reader, number)) > 0) {
		if (report_copy_read(reader->path, &text) && text.len)
			return message_output_release(&text);
		/* Never print an older report in place of the last search's. */
		if (number || reader->journal.start.kind == SEARCH_BISECT)
			break;
	}
	strbuf_release(&text);
	if (found < 0)
		return -1;
	error(found ? "that search has no report" :
		      "no search with a report is on record");
	hint("'git bisectx run' writes one when it ends with a culprit or with candidates");
	return -1;
}

static void add_history_line(struct strbuf *out,
			     const struct search_reader *search)
{
	const struct search_journal *journal = &search->journal;
	const struct search_ends *ends = &journal->original;

	strbuf_addf(out, "%-3zu ", search->number);
	if (search->state == STATE_UNREADABLE) {
		text_add_line(out, tempfmt("unreadable: %s", search->path));
		return;
	}
	strbuf_addf(out, "%s  ", date_text((int64_t)journal->start.time, true));
	for (size_t i = 0; i < ends->good.nr; i++)
		strbuf_addf(out, "%s%s", i ? "," : "",
			    text_visible(oid_short(&ends->good.v[i])));
	if (oid_is_set(&ends->bad))
		strbuf_addf(out, "..%s", text_visible(oid_short(&ends->bad)));
	if (ends->commits)
		strbuf_addf(out, " (%s)",
			    count_text(ends->commits, search_noun(journal)));
	if (journal->recipe.fingerprint)
		text_add_visible(out,
				 tempfmt("  recipe %.*s", FINGERPRINT_SHORT,
					 journal->recipe.fingerprint));
	strbuf_addstr(out, "  ");
	if (search->state == STATE_RUNNING || search->state == STATE_STOPPED)
		strbuf_addf(out, "%s: ", state_names[search->state]);
	else if (journal->result.outcome == OUTCOME_FOUND)
		strbuf_addstr(out, "found: ");
	text_add_visible(out, state_text(journal, &journal->result));
	strbuf_addf(out, "  %s\n", cost_text(journal));
}

static void add_history_object(struct json *json,
			       const struct search_reader *search)
{
	const struct search_journal *journal = &search->journal;

	json_open_object(json, NULL);
	json_string(json, "journal", search->path);
	if (search->state == STATE_UNREADABLE) {
		add_absence(json, search->state, true);
	} else {
		add_identity(json, search);
		json_oid(json, "bad", &journal->original.bad);
		json_oids(json, "good", &journal->original.good);
		result_add_summary_json(json, journal, &journal->result);
	}
	json_close_object(json);
}

int history_print(struct search_reader *reader, bool as_json)
{
	struct strbuf out = STRBUF_INIT;
	struct json json;
	int ret;

	if (as_json) {
		json_begin(&json);
		json_open_array(&json, "searches");
		while ((ret = search_reader_next(reader)) > 0)
			add_history_object(&json, reader);
		json_close_array(&json);
		return json_print_status(&json, ret);
	}
	while ((ret = search_reader_next(reader)) > 0)
		add_history_line(&out, reader);
	if (!ret && !out.len)
		note("no search is on record");
	return message_output_release(&out) < 0 ? -1 : ret;
}
