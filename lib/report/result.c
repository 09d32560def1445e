#include "base/compat.h"
#include "base/color.h"
#include "base/message.h"
#include "base/text.h"
#include "git/commit.h"
#include "report/result.h"
#include "report/phrases.h"

static void add_indented(struct strbuf *out, const char *text)
{
	while (*text) {
		size_t len = strcspn(text, "\n");

		strbuf_addstr(out, len ? "    " : "");
		strbuf_add(out, text, len - (len && text[len - 1] == '\r'));
		strbuf_addch(out, '\n');
		text += len + (text[len] == '\n');
	}
}

int outcome_add_commit(struct strbuf *out, struct repo *repo,
		       const struct oid *commit)
{
	struct strbuf text = STRBUF_INIT;
	struct commit_info info;
	int ret = commit_read(repo, commit, &info);

	if (!ret) {
		for (size_t i = 0; info.parents.nr > 1 && i < info.parents.nr;
		     i++)
			strbuf_addf(&text, "%s%.*s%s",
				    i ? "" : "Merge:  ", OID_SHORT,
				    info.parents.v[i].hex,
				    i + 1 < info.parents.nr ? " " : "\n");
		strbuf_addf(&text, "Author: %s <%s>\nDate:   ", info.author,
			    info.email);
		words_add_date(&text, info.time, true);
		strbuf_addstr(&text, "\n\n");
		add_indented(&text, info.message);
		strbuf_rtrim(&text);
		strbuf_addstr(&text, "\n\n");
		/* A partial clone may lack the files; the answer stands. */
		(void)commit_diffstat(repo, commit, &text);
		strbuf_rtrim(&text);
		strbuf_addch(&text, '\n');
	}
	text_add_visible_lines(out, text.buf, text.len);
	commit_info_release(&info);
	strbuf_release(&text);
	return ret;
}

static int add_culprit(struct strbuf *out, struct repo *repo,
		       const struct ledger *ledger, const struct oid *culprit)
{
	char *heading = xstrfmt("commit %s", culprit->hex);

	strbuf_addf(out, "%s is the first ", culprit->hex);
	text_add_visible(out, verdict_term(ledger, VERDICT_BAD));
	strbuf_addstr(out, " commit\n");
	color_add(out, STDOUT_FILENO, COLOR_YELLOW, heading);
	strbuf_addch(out, '\n');
	free(heading);
	return outcome_add_commit(out, repo, culprit);
}

static int add_candidates(struct strbuf *out, struct repo *repo,
			  const struct search_stop *stop)
{
	size_t untested = 0;

	for (size_t i = 0; i < stop->candidates.nr; i++) {
		const struct oid *commit = &stop->candidates.v[i];
		struct commit_info info;
		int ret = commit_read(repo, commit, &info);

		strbuf_addf(out, "%s ", commit->hex);
		text_add_visible(out, ret ? "" : info.subject);
		commit_info_release(&info);
		if (ret < 0)
			return -1;
		/* Both lists are in the same order. */
		if (untested < stop->untested.nr &&
		    oid_equal(commit, &stop->untested.v[untested])) {
			strbuf_addstr(out, " (untested)");
			untested++;
		}
		strbuf_addch(out, '\n');
	}
	return 0;
}

static int add_result(struct strbuf *out, struct repo *repo,
		      const struct ledger *ledger,
		      const struct search_stop *stop)
{
	int ret;

	if (oid_is_set(&stop->culprit)) {
		ret = add_culprit(out, repo, ledger, &stop->culprit);
	} else {
		text_add_visible(out, stop->reason ? stop->reason : "");
		strbuf_addch(out, '\n');
		ret = add_candidates(out, repo, stop);
	}
	for (size_t i = 0; i < stop->details.nr; i++) {
		strbuf_addstr(out, i ? "" : "\n");
		text_add_visible(out, stop->details.v[i]);
		strbuf_addch(out, '\n');
	}
	return ret;
}

int outcome_print(struct repo *repo, const struct ledger *ledger,
		  const struct search_stop *stop)
{
	struct strbuf out = STRBUF_INIT;
	int ret = 0;

	if (stop->outcome == OUTCOME_FOUND ||
	    stop->outcome == OUTCOME_NARROWED) {
		ret = add_result(&out, repo, ledger, stop);
		if (message_output(&out) < 0)
			ret = -1;
	} else {
		for (size_t i = 0; i < stop->details.nr; i++)
			note("%s", stop->details.v[i]);
	}
	strbuf_release(&out);
	return ret;
}

int outcome_print_verdict(struct repo *repo, const struct ledger *ledger,
			  const struct probe_entry *entry)
{
	const struct probe_result *result = &entry->result;
	struct strbuf text = STRBUF_INIT, out = STRBUF_INIT;
	int ret;

	strbuf_addf(&text, "%s: ", verdict_term(ledger, result->verdict));
	words_add_commit(&text, repo, &entry->start.commit);
	if (result->verdict != VERDICT_GOOD)
		strbuf_addf(&text, ": %s", result->reason);
	text_add_visible(&out, text.buf);
	strbuf_addch(&out, '\n');
	ret = message_output(&out);
	strbuf_release(&text);
	strbuf_release(&out);
	return ret;
}

void outcome_give_hints(const struct search_stop *stop)
{
	for (size_t i = 0; i < stop->hints.nr; i++)
		hint("%s", stop->hints.v[i]);
}

static void add_step_json(struct json *json, const struct step_result *step)
{
	bool ran = step->state != STEP_RUNNING && step->state != STEP_LEFT_OUT;

	json_open_object(json, NULL);
	json_string(json, "verb", step->verb);
	json_string(json, "command", step->command);
	json_count(json, "line", step->line);
	json_string(json, "state", step_state_names[step->state]);
	json_number(json, "status", ran ? (double)step->status : NAN);
	json_number(json, "seconds", step->seconds);
	json_string(json, "log", step->log);
	json_string(json, "note", step->note);
	json_count(json, "runs", step->runs);
	json_count(json, "failures", step->failures);
	json_number(json, "value", step->has_value ? step->value : NAN);
	json_close_object(json);
}

void outcome_add_probe_json(struct json *json, const struct probe_entry *entry)
{
	const struct probe_result *result = &entry->result;

	json_oid(json, "commit", &entry->start.commit);
	json_string(json, "verdict",
		    entry->ended ? verdict_names[result->verdict] : NULL);
	json_string(json, "reason", result->reason);
	json_string(json, "message", result->message);
	json_string(json, "purpose", entry->start.purpose);
	json_count(json, "worker", entry->start.worker);
	json_bool(json, "repeat", entry->start.repeat);
	json_bool(json, "fresh", entry->start.fresh);
	json_number(json, "value", result->has_value ? result->value : NAN);
	json_number(json, "seconds", result->seconds);
	json_open_array(json, "steps");
	for (size_t i = 0; i < result->step_nr; i++)
		add_step_json(json, &result->step[i]);
	json_close_array(json);
}

void outcome_add_lone_json(struct json *json, const struct probe_entry *entry,
			   const struct search_stop *failure)
{
	struct probe_entry shown = { .ended = false };

	if (entry)
		shown = *entry;
	if (failure) {
		shown.ended = true;
		shown.result.verdict = VERDICT_ABORT;
		shown.result.reason = failure->reason;
	}
	outcome_add_probe_json(json, &shown);
	json_string(json, "outcome",
		    failure ? outcome_names[failure->outcome] : NULL);
	json_null(json, "culprit");
	json_open_array(json, "candidates");
	json_close_array(json);
	json_null(json, "confidence");
	json_count(json, "builds", shown.result.builds);
	json_count(json, "runs", shown.result.runs);
	json_open_array(json, "probes");
	if (entry) {
		json_open_object(json, NULL);
		outcome_add_probe_json(json, &shown);
		json_close_object(json);
	}
	json_close_array(json);
}

/* Verdicts that were thrown away stand apart, so that none is taken for one. */
static void add_probes(struct json *json, const char *key,
		       const struct ledger *ledger, bool discarded)
{
	json_open_array(json, key);
	for (size_t i = 0; i < ledger->probe_nr; i++) {
		const struct probe_entry *entry = &ledger->probe[i];

		if (!entry->ended || entry->result.interrupted ||
		    !entry->discarded == discarded)
			continue;
		json_open_object(json, NULL);
		outcome_add_probe_json(json, entry);
		if (discarded)
			json_string(json, "why", entry->discarded);
		json_close_object(json);
	}
	json_close_array(json);
}

void outcome_add_json(struct json *json, const struct ledger *ledger,
		      const struct search_stop *stop)
{
	bool flaky = stop->confidence > 0;

	json_string(json, "outcome", outcome_names[stop->outcome]);
	json_oid(json, "culprit", &stop->culprit);
	json_oids(json, "candidates", &stop->candidates);
	json_oids(json, "untested", &stop->untested);
	json_string(json, "reason", stop->reason);
	json_strings(json, "details", &stop->details);
	json_strings(json, "hints", &stop->hints);
	json_oid(json, "broke_build", &stop->broke);
	json_oid(json, "repaired_build", &stop->repaired);
	json_number(json, "confidence", flaky ? stop->confidence : NAN);
	json_number(json, "good_failure_rate", flaky ? stop->good_rate : NAN);
	json_number(json, "bad_failure_rate", flaky ? stop->bad_rate : NAN);
	json_number(json, "ratio", stop->has_ratio ? stop->ratio : NAN);
	json_number(json, "ratio_low", stop->has_ratio ? stop->ratio_low : NAN);
	json_number(json, "ratio_high",
		    stop->has_ratio ? stop->ratio_high : NAN);
	json_oid(json, "bad", &ledger->original.bad);
	json_oids(json, "good", &ledger->original.good);
	json_count(json, "builds", ledger->builds);
	json_count(json, "runs", ledger->runs);
	json_number(json, "seconds", ledger->elapsed);
	add_probes(json, "probes", ledger, false);
	add_probes(json, "discarded", ledger, true);
}
