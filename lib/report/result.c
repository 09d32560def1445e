#include "base/compat.h"
#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "git/tag-list.h"
#include "judge/hunted.h"
#include "report/phrases.h"
#include "report/result.h"
#include "store/answers.h"

/* Of a longer list of commits, only the ends are printed. */
#define MOST_CANDIDATES 20
#define CANDIDATES_AT_END 5

/* What Linux and most other projects ask for in a "Fixes:" line. */
#define FIXES_DIGITS 12

/* No tag can have this name. */
#define NO_RELEASE_YET "none yet"

size_t result_culprit_nr(const struct search_result *result)
{
	return result->culprits.nr ? result->culprits.nr :
				     oid_is_set(&result->culprit);
}

const struct oid *result_culprit(const struct search_result *result,
				 size_t index)
{
	return index ? &result->culprits.v[index] : &result->culprit;
}

void result_tests(const struct search_result *result, size_t index,
		  struct strvec *names)
{
	if (index < result->culprit_tests.nr)
		strvec_split(names, result->culprit_tests.v[index],
			     strlen(result->culprit_tests.v[index]), '\n');
}

/*
 * The first release that has the commit, or NO_RELEASE_YET; "" if the project
 * has none. Finding it is slow, so the answers are kept.
 */
static const char *first_release(struct repo *repo, const struct oid *commit)
{
	static struct strset ids;
	static struct strvec names; /* by the number in `ids` */
	const struct commit_info *info = commit_find(repo, commit);
	char *name = NULL;

	if (!info)
		return "";
	if (strset_add(&ids, commit->hex) == names.nr) {
		bool any = release_find_first(repo, info, &name) > 0;

		strvec_take(&names,
			    name ? name : xstrdup(any ? NO_RELEASE_YET : ""));
	}
	return names.v[strset_find(&ids, commit->hex)];
}

/* A temporary string; NULL if the commit cannot be read. */
static const char *fixes_line(struct repo *repo, const struct oid *culprit)
{
	const struct commit_info *info = commit_find(repo, culprit);

	return info ? tempfmt("Fixes: %.*s (\"%s\")", FIXES_DIGITS,
			      culprit->hex, info->subject) :
		      NULL;
}

static void add_culprit(struct strbuf *out, int fd, struct repo *repo,
			const struct search_journal *journal,
			const struct oid *culprit)
{
	const char *term = verdict_term(journal, VERDICT_BAD), *rest;
	struct strbuf shown = STRBUF_INIT;

	text_add_line(out, tempfmt("%s is the first %s %s", oid_full(culprit),
				   journal->start.finds_fix ? "good" : term,
				   search_noun(journal)));
	if (!commit_find(repo, culprit))
		return;
	(void)commit_show(repo, culprit, &shown);
	strbuf_rtrim(&shown);
	color_add(out, fd, fd < 0 ? COLOR_NONE : COLOR_YELLOW,
		  tempfmt("commit %s", culprit->hex));
	rest = shown.buf + strcspn(shown.buf, "\n");
	text_add_visible_lines(out, rest, strlen(rest));
	strbuf_addch(out, '\n');
	strbuf_release(&shown);
}

static void add_candidates(struct strbuf *out, struct repo *repo,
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
		info = commit_find(repo, commit);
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

	result_tests(result, index, &names);
	if (names.nr)
		strbuf_addf(out, "%s %s %s\n",
			    oid_short(&result->culprits.v[index]),
			    result->is_fix ? "fixes" : "breaks",
			    text_visible(names_text(&names)));
	strvec_release(&names);
}

void result_add_commits(struct strbuf *out, int fd, struct repo *repo,
			const struct search_journal *journal,
			const struct search_result *result)
{
	if (!oid_is_set(&result->culprit)) {
		if (result->reason)
			text_add_line(out, result->reason);
		add_candidates(out, repo, result, fd < 0);
	}
	for (size_t i = 0; i < result_culprit_nr(result); i++) {
		strbuf_addstr(out, i ? "\n" : "");
		add_culprit(out, fd, repo, journal, result_culprit(result, i));
	}
	if (result->last_good.version)
		strbuf_addf(out, "%s is the last good version\n",
			    text_visible(result->last_good.version));
}

void result_add_findings(struct strbuf *out, struct repo *repo,
			 const struct search_result *result)
{
	bool several = result->culprits.nr > 1;

	if (!several)
		add_broken_tests(out, result, 0);
	for (size_t i = 0; i < result->details.nr; i++)
		text_add_line(out, result->details.v[i]);
	for (size_t i = 0; i < result_culprit_nr(result); i++) {
		const struct oid *culprit = result_culprit(result, i);
		const char *release = first_release(repo, culprit), *fixes;

		if (several) {
			strbuf_rtrim(out);
			strbuf_addstr(out, out->len ? "\n\n" : "");
			add_broken_tests(out, result, i);
		}
		if (*release)
			text_add_line(out,
				      tempfmt("first release: %s", release));
		if (!result->is_fix && (fixes = fixes_line(repo, culprit)))
			text_add_line(out, fixes);
	}
}

void result_add_text(struct strbuf *out, int fd, struct repo *repo,
		     const struct search_journal *journal,
		     const struct search_result *result)
{
	result_add_commits(out, fd, repo, journal, result);
	strbuf_addstr(out, out->len ? "\n" : "");
	result_add_findings(out, repo, result);
	strbuf_rtrim(out);
	strbuf_addstr(out, out->len ? "\n" : "");
}

/* Append the commit that a question is about, its directory and its log. */
static void add_question(struct strbuf *out, struct repo *repo,
			 const struct probe_entry *entry)
{
	const struct step_result *step = probe_waiting_step(&entry->result);
	struct strbuf text = STRBUF_INIT;
	char *here = path_absolute(".");
	struct stat st;

	strbuf_addstr(&text, "waiting for an answer on ");
	question_add_subject(&text, repo, &entry->start);
	if (!strcmp(entry->start.purpose, "confirm"))
		strbuf_addstr(&text, ", to confirm the result");
	if (step->dir && (!here || strcmp(here, step->dir)))
		strbuf_addf(&text, "\ndirectory: %s", relative_path(step->dir));
	if (step->status)
		strbuf_addf(&text, "\nthe command ended with %s",
			    status_describe((int)step->status));
	if (step->log && !stat(step->log, &st) && st.st_size)
		strbuf_addf(&text, "\nlog: %s", relative_path(step->log));
	text_add_visible_lines(out, text.buf, text.len);
	strbuf_addch(out, '\n');
	strbuf_release(&text);
	free(here);
}

int result_print(struct repo *repo, const struct search_journal *journal,
		 const struct search_result *result, const char *report_path)
{
	const struct probe_entry *question = answers_open_question(journal);
	struct strbuf out = STRBUF_INIT;

	if (result->outcome == OUTCOME_WAITING && question) {
		add_question(&out, repo, question);
	} else if (result->outcome == OUTCOME_FOUND ||
		   result->outcome == OUTCOME_NARROWED) {
		result_add_text(&out, STDOUT_FILENO, repo, journal, result);
		if (report_path)
			strbuf_addf(&out, "report: %s\n",
				    text_visible(relative_path(report_path)));
	} else {
		for (size_t i = 0; i < result->details.nr; i++)
			note("%s", result->details.v[i]);
	}
	return out.len ? message_output_release(&out) : 0;
}

int result_print_verdict(struct repo *repo,
			 const struct search_journal *journal,
			 const struct probe_entry *entry)
{
	const struct probe_result *probe = &entry->result;
	const char *text = commit_text(repo, &entry->start.commit);
	struct strbuf out = STRBUF_INIT;

	if (probe->verdict != VERDICT_GOOD)
		text = tempfmt("%s: %s", text, probe->reason);
	text_add_line(
		&out,
		tempfmt("%s: %s", verdict_term(journal, probe->verdict), text));
	return message_output_release(&out);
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

static void add_culprits_json(struct json *json,
			      const struct search_result *result)
{
	json_open_array(json, "culprits");
	for (size_t i = 0; i < result_culprit_nr(result); i++) {
		struct strvec names = STRVEC_INIT;

		result_tests(result, i, &names);
		json_open_object(json, NULL);
		json_oid(json, "commit", result_culprit(result, i));
		json_strings(json, "tests", &names);
		json_close_object(json);
		strvec_release(&names);
	}
	json_close_array(json);
}

static void add_question_json(struct json *json,
			      const struct probe_entry *entry)
{
	const struct step_result *step = probe_waiting_step(&entry->result);

	json_oid(json, "commit", &entry->start.commit);
	json_string(json, "log", step->log);
	json_string(json, "directory", step->dir);
	json_number(json, "exit_status",
		    step->runs ? (double)step->status : NAN);
	json_bool(json, "second_look",
		  !strcmp(entry->start.purpose, "confirm"));
}

void result_add_summary_json(struct json *json,
			     const struct search_journal *journal,
			     const struct search_result *result)
{
	json_string(json, "outcome", outcome_names[result->outcome]);
	json_oid(json, "culprit", &result->culprit);
	json_oids(json, "candidates", &result->candidates);
	json_string(json, "reason", result->reason);
	json_count(json, "builds", journal->builds);
	json_count(json, "runs", journal->runs);
	json_number(json, "seconds", journal->elapsed);
}

void result_add_json(struct json *json, const struct search_journal *journal,
		     const struct search_result *result)
{
	const struct probe_entry *question = answers_open_question(journal);
	bool flaky = result->confidence > 0;

	result_add_summary_json(json, journal, result);
	if (question && result->outcome < OUTCOME_FOUND)
		add_question_json(json, question);
	if (journal->start.kind == SEARCH_VERSIONS)
		json_oid(json, "last_good", &result->last_good);
	add_culprits_json(json, result);
	json_strings(json, "hunted", &search_journal_hunted(journal)->names);
	json_oids(json, "untested", &result->untested);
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
	if (json_open_if(json, "confirmation", result->confirm_runs)) {
		json_string(json, "rebuild", rebuild_names[result->rebuild]);
		json_count(json, "runs", result->confirm_runs);
		json_close_object(json);
	}
	json_bool(json, "selected", result->selected);
	json_string(json, "direction",
		    result->is_fix || journal->start.finds_fix ? "fix" :
								 "regression");
	add_ends(json, journal);
	if (json_open_if(json, "revert", result->revert)) {
		json_string(json, "outcome", result->revert);
		json_strings(json, "conflicts", &result->revert_conflicts);
		json_close_object(json);
	}
	add_probes(json, "probes", journal, false);
	add_probes(json, "discarded", journal, true);
}

void result_add_culprit_json(struct json *json, struct repo *repo,
			     const struct search_result *result)
{
	const char *release = first_release(repo, &result->culprit);

	json_string(json, "first_release",
		    *release && strcmp(release, NO_RELEASE_YET) ? release :
								  NULL);
	json_string(json, "fixes",
		    result->is_fix ? NULL : fixes_line(repo, &result->culprit));
}
