/* The list of past searches, with one line or JSON object for each. */

#include "base/compat.h"
#include "base/text.h"
#include "report/status.h"
#include "report/phrases.h"

static void add_search(struct strbuf *out, const struct stored_search *search)
{
	const struct search_journal *journal = &search->journal;
	const struct search_ends *ends = &journal->original;

	strbuf_addf(out, "%s  ", date_text((int64_t)journal->start.time, true));
	for (size_t i = 0; i < ends->good.nr; i++)
		strbuf_addf(out, "%s%s", i ? "," : "",
			    oid_short(&ends->good.v[i]));
	if (oid_is_set(&ends->bad))
		strbuf_addf(out, "..%s", oid_short(&ends->bad));
	if (ends->commits)
		strbuf_addf(out, " (%s)",
			    count_text(ends->commits, search_noun(journal)));
	if (journal->recipe.fingerprint)
		strbuf_addf(out, "  recipe %.*s", FINGERPRINT_SHORT,
			    journal->recipe.fingerprint);
	strbuf_addstr(out, "  ");
	if (search->state == STATE_RUNNING || search->state == STATE_STOPPED)
		strbuf_addf(out, "%s: ", search_state_names[search->state]);
	else if (search->result.outcome == OUTCOME_FOUND)
		strbuf_addstr(out, "found: ");
	strbuf_addf(out, "%s  %s", state_text(journal, &search->result),
		    cost_text(journal));
}

static bool add_line(const struct stored_search *search, void *out)
{
	struct strbuf line = STRBUF_INIT;

	strbuf_addf(&line, "%-3zu ", search->number);
	if (search->state == STATE_UNREADABLE)
		strbuf_addf(&line, "unreadable: %s", search->path);
	else
		add_search(&line, search);
	text_add_line(out, line.buf);
	strbuf_release(&line);
	return true;
}

static void add_members(struct json *json, const struct stored_search *search)
{
	const struct search_journal *journal = &search->journal;
	const struct search_result *result = &search->result;

	stored_search_add_json(json, search);
	json_oid(json, "bad", &journal->original.bad);
	json_oids(json, "good", &journal->original.good);
	json_string(json, "outcome", outcome_names[result->outcome]);
	json_oid(json, "culprit", &result->culprit);
	json_oids(json, "candidates", &result->candidates);
	json_string(json, "reason", result->reason);
	json_count(json, "builds", journal->builds);
	json_count(json, "runs", journal->runs);
	json_number(json, "seconds", journal->elapsed);
}

static bool add_object(const struct stored_search *search, void *json)
{
	json_open_object(json, NULL);
	json_string(json, "journal", search->path);
	if (search->state == STATE_UNREADABLE) {
		json_string(json, "state", search_state_names[search->state]);
		json_null(json, "outcome");
		json_string(json, "reason", search->damage);
	} else {
		add_members(json, search);
	}
	json_close_object(json);
	return true;
}

static int print_json(const struct search_place *place)
{
	struct json json;
	int ret;

	json_begin(&json);
	json_open_array(&json, "searches");
	ret = stored_search_each(place, add_object, &json);
	json_close_array(&json);
	json_string(&json, "reason", ret < 0 ? message_last_error() : NULL);
	return json_print(&json) < 0 ? -1 : ret;
}

int history_print(const struct search_place *place, bool as_json)
{
	struct strbuf out = STRBUF_INIT;
	int ret;

	if (as_json)
		return print_json(place);
	ret = stored_search_each(place, add_line, &out);
	if (!ret && !out.len)
		note("no search is on record");
	return message_output_release(&out) < 0 ? -1 : ret;
}
