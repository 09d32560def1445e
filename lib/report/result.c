#include "base/compat.h"
#include "judge/hunted.h"
#include "base/text.h"
#include "report/commit-summary.h"
#include "report/question.h"
#include "report/result.h"
#include "report/phrases.h"
#include "store/culprits.h"

/* Of a longer list of commits, only the ends are printed. */
#define MOST_CANDIDATES 20
#define CANDIDATES_AT_END 5

static void add_version(struct strbuf *out, const struct oid *version,
			const char *which)
{
	strbuf_addf(out, "%s is the %s version\n",
		    text_visible(version->version), which);
}

static void add_culprit(struct strbuf *out, int fd,
			struct commit_summaries *summaries,
			const struct search_journal *journal,
			const struct oid *culprit)
{
	if (culprit->version) {
		add_version(out, culprit, "first bad");
		return;
	}
	strbuf_addf(out, "%s is the first %s commit\n", culprit->hex,
		    journal->start.finds_fix ?
			    "good" :
			    text_visible(verdict_term(journal, VERDICT_BAD)));
	culprit_add_commit(out, fd, summaries, culprit);
}

static void add_candidates(struct strbuf *out,
			   struct commit_summaries *summaries,
			   const struct search_result *result, bool all)
{
	size_t nr = result->candidates.nr, untested = 0;

	for (size_t i = 0; i < nr; i++) {
		const struct oid *commit = &result->candidates.v[i];
		const struct commit_info *info;
		/* Both lists are in the same order. */
		bool is_untested = untested < result->untested.nr &&
				   oid_equal(commit,
					     &result->untested.v[untested]);

		untested += is_untested;
		if (!all && !commit->version && nr > MOST_CANDIDATES &&
		    i >= CANDIDATES_AT_END && i < nr - CANDIDATES_AT_END) {
			if (i == CANDIDATES_AT_END)
				strbuf_addf(
					out,
					"... %zu more, which the report and --json list\n",
					nr - 2 * i);
			continue;
		}
		info = commit_summaries_find(summaries, commit);
		strbuf_addf(out, "%s%s%s%s\n", text_visible(oid_full(commit)),
			    commit->version ? "" : " ",
			    text_visible(info ? info->subject : ""),
			    is_untested ? " (untested)" : "");
	}
}

static void add_broken_tests(struct strbuf *out,
			     const struct search_result *result, size_t index)
{
	struct strvec names = STRVEC_INIT;

	search_result_tests(result, index, &names);
	if (names.nr)
		strbuf_addf(out, "%s %s %s\n",
			    oid_short(&result->culprits.v[index]),
			    result->is_fix ? "fixes" : "breaks",
			    text_visible(names_text(&names)));
	strvec_release(&names);
}

void result_add_commits(struct strbuf *out, int fd,
			struct commit_summaries *summaries,
			const struct search_journal *journal,
			const struct search_result *result)
{
	if (oid_is_set(&result->culprit)) {
		add_culprit(out, fd, summaries, journal, &result->culprit);
		for (size_t i = 1; i < result->culprits.nr; i++) {
			strbuf_addch(out, '\n');
			add_culprit(out, fd, summaries, journal,
				    &result->culprits.v[i]);
		}
	} else {
		text_add_line(out, result->reason ? result->reason : "");
		add_candidates(out, summaries, result, fd < 0);
	}
	if (result->last_good.version)
		add_version(out, &result->last_good, "last good");
}

void result_add_findings(struct strbuf *out, struct commit_summaries *summaries,
			 const struct search_result *result)
{
	bool several = result->culprits.nr > 1;

	if (!several)
		add_broken_tests(out, result, 0);
	for (size_t i = 0; i < result->details.nr; i++)
		text_add_line(out, result->details.v[i]);
	for (size_t i = 0; i < search_result_culprit_nr(result); i++) {
		if (several) {
			strbuf_rtrim(out);
			strbuf_addstr(out, out->len ? "\n\n" : "");
			add_broken_tests(out, result, i);
		}
		culprit_add_references(out, summaries,
				       search_result_culprit(result, i),
				       result->is_fix);
	}
}

static void add_result(struct strbuf *out, struct commit_summaries *summaries,
		       const struct search_journal *journal,
		       const struct search_result *result,
		       const char *report_path)
{
	result_add_commits(out, STDOUT_FILENO, summaries, journal, result);
	strbuf_addch(out, '\n');
	result_add_findings(out, summaries, result);
	if (report_path)
		strbuf_addf(out, "report: %s",
			    text_visible(relative_path(report_path)));
	strbuf_rtrim(out);
	strbuf_addch(out, '\n');
}

int result_print(struct commit_summaries *summaries,
		 const struct search_journal *journal,
		 const struct search_result *result, const char *report_path)
{
	struct strbuf out = STRBUF_INIT;
	int ret;

	if (result->outcome == OUTCOME_WAITING) {
		question_add_text(&out, summaries->repo, journal);
	} else if (result->outcome == OUTCOME_FOUND ||
		   result->outcome == OUTCOME_NARROWED) {
		add_result(&out, summaries, journal, result, report_path);
	} else {
		for (size_t i = 0; i < result->details.nr; i++)
			note("%s", result->details.v[i]);
	}
	ret = out.len ? message_output(&out) : 0;
	strbuf_release(&out);
	return ret;
}

int result_print_verdict(struct repo *repo,
			 const struct search_journal *journal,
			 const struct probe_entry *entry)
{
	const struct probe_result *probe = &entry->result;
	struct strbuf text = STRBUF_INIT, out = STRBUF_INIT;
	int ret;

	strbuf_addf(&text, "%s: %s", verdict_term(journal, probe->verdict),
		    commit_text(repo, &entry->start.commit));
	if (probe->verdict != VERDICT_GOOD)
		strbuf_addf(&text, ": %s", probe->reason);
	text_add_line(&out, text.buf);
	ret = message_output(&out);
	strbuf_release(&text);
	strbuf_release(&out);
	return ret;
}

void result_print_hints(const struct search_result *result)
{
	for (size_t i = 0; i < result->hints.nr; i++)
		hint("%s", result->hints.v[i]);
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

void result_add_probe_json(struct json *json, const struct probe_entry *entry)
{
	const struct probe_result *probe = &entry->result;

	json_oid(json, "commit", &entry->start.commit);
	json_string(json, "verdict",
		    entry->ended ? verdict_names[probe->verdict] : NULL);
	json_string(json, "reason", probe->reason);
	json_string(json, "message", probe->message);
	json_strings(json, "failed_tests", &probe->tests.failed);
	json_string(json, "purpose", entry->start.purpose);
	json_bool(json, "selected", entry->start.selected.nr);
	json_oid(json, "tests_of", &entry->start.tests_of);
	json_count(json, "worker", entry->start.worker);
	json_bool(json, "repeat", entry->start.repeat);
	json_bool(json, "fresh", entry->start.fresh || entry->result.fresh);
	json_number(json, "value", probe->has_value ? probe->value : NAN);
	json_string(json, "unit", probe->unit);
	json_number(json, "seconds", probe->seconds);
	json_open_array(json, "steps");
	for (size_t i = 0; i < probe->step_nr; i++)
		add_step_json(json, &probe->step[i]);
	json_close_array(json);
}

void result_add_single_probe_json(struct json *json,
				  const struct probe_entry *entry,
				  const struct search_result *failure)
{
	struct probe_entry shown = { .ended = false };

	if (entry)
		shown = *entry;
	if (failure) {
		shown.ended = true;
		shown.result.verdict = VERDICT_ABORT;
		shown.result.reason = failure->reason;
	}
	result_add_probe_json(json, &shown);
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
		result_add_probe_json(json, &shown);
		json_close_object(json);
	}
	json_close_array(json);
}

/* Discarded probes get their own array, so that no script counts them. */
static void add_probes(struct json *json, const char *key,
		       const struct search_journal *journal, bool discarded)
{
	json_open_array(json, key);
	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];
		struct probe_entry shown = *entry;

		if (!entry->ended || entry->result.interrupted ||
		    !entry->discarded == discarded)
			continue;
		if (journal->start.finds_fix)
			shown.result.verdict =
				verdict_opposite(entry->result.verdict);
		json_open_object(json, NULL);
		result_add_probe_json(json, &shown);
		if (discarded)
			json_string(json, "why", entry->discarded);
		json_close_object(json);
	}
	json_close_array(json);
}

/* As the user gave them. */
static void add_ends(struct json *json, const struct search_journal *journal)
{
	struct search_ends ends = journal->original;
	const struct oid_list newer = { &ends.bad, 1, 1 };
	bool swapped = journal->start.finds_fix && ends.good.nr;

	json_oid(json, "bad", swapped ? ends.good.v : &ends.bad);
	json_oids(json, "good", swapped ? &newer : &ends.good);
}

static void add_confirmation(struct json *json,
			     const struct search_result *result)
{
	if (!result->confirm_runs) {
		json_null(json, "confirmation");
		return;
	}
	json_open_object(json, "confirmation");
	json_string(json, "rebuild", rebuild_names[result->rebuild]);
	json_count(json, "runs", result->confirm_runs);
	json_close_object(json);
}

static void add_revert(struct json *json, const struct search_result *result)
{
	if (!result->revert) {
		json_null(json, "revert");
		return;
	}
	json_open_object(json, "revert");
	json_string(json, "outcome", result->revert);
	json_strings(json, "conflicts", &result->revert_conflicts);
	json_close_object(json);
}

static void add_culprits_json(struct json *json,
			      const struct search_result *result)
{
	json_open_array(json, "culprits");
	for (size_t i = 0; i < search_result_culprit_nr(result); i++) {
		struct strvec names = STRVEC_INIT;

		search_result_tests(result, i, &names);
		json_open_object(json, NULL);
		json_oid(json, "commit", search_result_culprit(result, i));
		json_strings(json, "tests", &names);
		json_close_object(json);
		strvec_release(&names);
	}
	json_close_array(json);
}

void result_add_json(struct json *json, const struct search_journal *journal,
		     const struct search_result *result)
{
	bool flaky = result->confidence > 0;

	json_string(json, "outcome", outcome_names[result->outcome]);
	if (result->outcome < OUTCOME_FOUND)
		question_add_json(json, journal);
	json_oid(json, "culprit", &result->culprit);
	if (journal->start.kind == SEARCH_VERSIONS)
		json_oid(json, "last_good", &result->last_good);
	add_culprits_json(json, result);
	json_strings(json, "hunted", &search_journal_hunted(journal)->names);
	json_oids(json, "candidates", &result->candidates);
	json_oids(json, "untested", &result->untested);
	json_string(json, "reason", result->reason);
	json_strings(json, "details", &result->details);
	json_strings(json, "hints", &result->hints);
	json_oid(json, "broke_build", &result->broke);
	json_oid(json, "repaired_build", &result->repaired);
	json_number(json, "confidence", flaky ? result->confidence : NAN);
	json_number(json, "good_failure_rate", flaky ? result->good_rate : NAN);
	json_number(json, "bad_failure_rate", flaky ? result->bad_rate : NAN);
	json_number(json, "ratio", result->has_ratio ? result->ratio : NAN);
	json_number(json, "ratio_low",
		    result->has_ratio ? result->ratio_low : NAN);
	json_number(json, "ratio_high",
		    result->has_ratio ? result->ratio_high : NAN);
	add_confirmation(json, result);
	json_bool(json, "selected", result->selected);
	json_string(json, "direction",
		    result->is_fix || journal->start.finds_fix ? "fix" :
								 "regression");
	add_ends(json, journal);
	json_count(json, "builds", journal->builds);
	json_count(json, "runs", journal->runs);
	json_number(json, "seconds", journal->elapsed);
	add_revert(json, result);
	add_probes(json, "probes", journal, false);
	add_probes(json, "discarded", journal, true);
}
