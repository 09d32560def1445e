#include "base/compat.h"
#include "base/message.h"
#include "base/text.h"
#include "report/read-searches.h"
#include "report/headline.h"
#include "report/status.h"
#include "report/phrases.h"

static void add_range(struct strbuf *out, const struct search_ends *ends)
{
	for (size_t i = 0; i < ends->good.nr; i++)
		strbuf_addf(out, "%s%.*s", i ? "," : "", OID_SHORT,
			    ends->good.v[i].hex);
	if (oid_is_set(&ends->bad))
		strbuf_addf(out, "..%.*s", OID_SHORT, ends->bad.hex);
	if (ends->commits)
		strbuf_addf(out, " (%" PRIu64 " commit%s)", ends->commits,
			    plural(ends->commits));
}

static void add_search(struct strbuf *out, const struct glance *glance)
{
	const struct ledger *ledger = &glance->ledger;

	words_add_date(out, (int64_t)ledger->start.time, true);
	strbuf_addstr(out, "  ");
	add_range(out, &ledger->original);
	if (ledger->recipe.fingerprint)
		strbuf_addf(out, "  recipe %.*s", FINGERPRINT_SHORT,
			    ledger->recipe.fingerprint);
	strbuf_addstr(out, "  ");
	if (glance->state == STATE_RUNNING || glance->state == STATE_STOPPED)
		strbuf_addf(out, "%s: ", search_state_names[glance->state]);
	else if (glance->stop.outcome == OUTCOME_FOUND)
		strbuf_addstr(out, "found: ");
	headline_add(out, ledger, &glance->stop);
	strbuf_addstr(out, "  ");
	words_add_cost(out, ledger);
}

static bool add_line(const struct glance *glance, size_t nr UNUSED, void *out)
{
	struct strbuf line = STRBUF_INIT;

	if (glance->state == STATE_UNREADABLE)
		strbuf_addf(&line, "unreadable: %s", glance->path);
	else
		add_search(&line, glance);
	text_add_visible(out, line.buf);
	strbuf_addch(out, '\n');
	strbuf_release(&line);
	return true;
}

static void add_members(struct json *json, const struct glance *glance)
{
	const struct ledger *ledger = &glance->ledger;
	const struct search_stop *stop = &glance->stop;

	glance_add_json(json, glance);
	json_oid(json, "bad", &ledger->original.bad);
	json_oids(json, "good", &ledger->original.good);
	json_string(json, "outcome", outcome_names[stop->outcome]);
	json_oid(json, "culprit", &stop->culprit);
	json_oids(json, "candidates", &stop->candidates);
	json_string(json, "reason", stop->reason);
	json_count(json, "builds", ledger->builds);
	json_count(json, "runs", ledger->runs);
	json_number(json, "seconds", ledger->elapsed);
}

static bool add_object(const struct glance *glance, size_t nr UNUSED,
		       void *json)
{
	json_open_object(json, NULL);
	json_string(json, "journal", glance->path);
	if (glance->state == STATE_UNREADABLE) {
		json_string(json, "state", search_state_names[glance->state]);
		json_null(json, "outcome");
		json_string(json, "reason", glance->damage);
	} else {
		add_members(json, glance);
	}
	json_close_object(json);
	return true;
}

static int print_json(struct repo *repo)
{
	struct json json;
	int ret;

	json_begin(&json);
	json_open_array(&json, "searches");
	ret = repo ? glance_each(repo, add_object, &json) : -1;
	json_close_array(&json);
	json_string(&json, "reason", ret < 0 ? message_last_error() : NULL);
	return json_print(&json) < 0 ? -1 : ret;
}

int history_print(struct repo *repo, bool as_json)
{
	struct strbuf out = STRBUF_INIT;
	int ret;

	if (as_json)
		return print_json(repo);
	ret = repo ? glance_each(repo, add_line, &out) : -1;
	if (!ret && !out.len)
		note("no search is on record");
	if (message_output(&out) < 0)
		ret = -1;
	strbuf_release(&out);
	return ret;
}
