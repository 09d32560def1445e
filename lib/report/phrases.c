#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "report/phrases.h"
#include "store/answers.h"

/* Some projects write a whole paragraph where the subject goes. */
#define SUBJECT_WIDTH 72

const char *verdict_term(const struct search_journal *journal,
			 enum verdict verdict)
{
	if (journal->started && verdict == VERDICT_BAD)
		return journal->start.term_bad;
	if (journal->started && verdict == VERDICT_GOOD)
		return journal->start.term_good;
	return verdict_names[verdict];
}

const char *search_noun(const struct search_journal *journal)
{
	return journal->start.kind == SEARCH_VERSIONS ? "version" : "commit";
}

bool takes_turns(const struct probe_start *start)
{
	return !strcmp(start->purpose, "confirm") ||
	       !strcmp(start->purpose, "compare");
}

bool starts_probe(const struct search_journal *journal, size_t index)
{
	const struct probe_start *start = &journal->probe[index].start;

	if (start->repeat)
		return !strcmp(start->purpose, "select");
	while (takes_turns(start) && index--) {
		const struct probe_start *other = &journal->probe[index].start;

		if (!strcmp(other->purpose, "search"))
			break;
		if (!other->repeat && !strcmp(other->purpose, start->purpose) &&
		    oid_equal(&other->commit, &start->commit))
			return false;
	}
	return true;
}

size_t count_probes(const struct search_journal *journal)
{
	size_t probes = 0;

	for (size_t i = 0; i < journal->probe_nr; i++)
		probes += journal->probe[i].ended && starts_probe(journal, i) &&
			  !journal->probe[i].result.only_built &&
			  !(journal->probe[i].start.ahead &&
			    journal->probe[i].discarded);
	return probes;
}

const char *step_status_text(const struct step_result *step)
{
	static const char *const words[] = {
		[STEP_RUNNING] = "running",   [STEP_PASSED] = "ok",
		[STEP_FAILED] = "failed",     [STEP_TIMED_OUT] = "timed out",
		[STEP_LEFT_OUT] = "left out", [STEP_CACHED] = "cached",
		[STEP_WAITING] = "waiting",
	};
	const char *text = words[step->state];

	if (step->state == STEP_FAILED && step->status)
		text = tempfmt("exit %" PRIu64, step->status);
	return step->note ? tempfmt("%s (%s)", text, step->note) : text;
}

const struct commit_info *commit_find(struct repo *repo,
				      const struct oid *commit)
{
	static struct strset ids;
	static struct commit_info *known; /* by the number in `ids` */
	static size_t alloc;
	size_t number = strset_find(&ids, commit->hex);
	struct commit_info info = COMMIT_INFO_INIT;

	if (number != STRSET_ABSENT)
		return &known[number];
	if (!repo || !oid_is_set(commit) || commit->version ||
	    commit_lookup(repo, commit->hex, &info.oid) <= 0 ||
	    commit_read(repo, commit, &info) < 0) {
		commit_info_release(&info);
		return NULL;
	}
	number = strset_add(&ids, commit->hex);
	ARRAY_GROW(known, number + 1, alloc);
	known[number] = info;
	return &known[number];
}

const char *subject_text(const struct oid *commit, const char *subject)
{
	struct strbuf *text = strbuf_temp();

	if (!subject || commit->version)
		return tempfmt("%s", oid_short(commit));
	strbuf_addstr(text, subject);
	text_shorten(text, SUBJECT_WIDTH);
	return tempfmt("%s (%s)", oid_short(commit), text->buf);
}

const char *commit_text(struct repo *repo, const struct oid *commit)
{
	const struct commit_info *info = commit_find(repo, commit);

	return subject_text(commit, info ? info->subject : NULL);
}

void question_add_subject(struct strbuf *out, struct repo *repo,
			  const struct probe_start *start)
{
	strbuf_addstr(out, commit_text(repo, &start->commit));
	if (!strcmp(start->purpose, "revert"))
		strbuf_addstr(out, ", with the culprit reverted");
	else if (start->tag)
		strbuf_addstr(out, ", altered");
}

static double day_of(struct repo *repo, const struct oid *commit)
{
	const struct commit_info *info = commit_find(repo, commit);

	return info ? (double)info->time / (24 * 60 * 60) : NAN;
}

const char *span_text(struct repo *repo, const struct oid *good,
		      const struct oid *bad, uint64_t commits)
{
	double days = fabs(day_of(repo, bad) - day_of(repo, good));
	const char *count = commits ? count_text(commits, bad->version ?
								  "version" :
								  "commit") :
				      "";

	if (isnan(days))
		return count;
	return tempfmt("%.*f days%s%s", days < 9.95, days, commits ? ", " : "",
		       count);
}

const char *padded_text(const char *text, size_t width, bool to_right)
{
	const char *visible = text_visible(text);
	size_t used = text_columns(visible);
	int padding = used < width ? (int)(width - used) : 0;

	return to_right ? tempfmt("%*s%s", padding, "", visible) :
			  tempfmt("%s%*s", visible, padding, "");
}

const char *date_text(int64_t time, bool with_time)
{
	time_t when = (time_t)time;
	struct tm tm;

	tzset();
	if (when != time || !localtime_r(&when, &tm))
		return tempfmt("@%" PRId64, time);
	return tempfmt(
		"%04ld-%02d-%02d%s", tm.tm_year + 1900L, tm.tm_mon + 1,
		tm.tm_mday,
		with_time ? tempfmt(" %02d:%02d", tm.tm_hour, tm.tm_min) : "");
}

const char *cost_text(const struct search_journal *journal)
{
	/* A script may build without our knowing. */
	const char *builds =
		journal->builds ?
			tempfmt("%s, ", count_text(journal->builds, "build")) :
			"";

	return tempfmt("%s, %s%s, %s",
		       count_text(count_probes(journal), "probe"), builds,
		       count_text(journal->runs, "run"),
		       duration_text(journal->elapsed));
}

const char *value_text(double value, bool is_time)
{
	if (!is_time)
		return fabs(value) < 1e5 ? tempfmt("%.6g", value) :
					   tempfmt("%.15g", round(value));
	return value < 1 ? tempfmt("%.4gms", value * 1000) :
			   tempfmt("%.4gs", value);
}

void phrase_add_measurement(struct strbuf *out, double value, bool is_time,
			    const char *unit)
{
	/* A mean has digits that no measurement had. */
	if (value != round(value)) {
		double scale = pow(10, fmax(0, 3 - floor(log10(fabs(value)))));

		value = round(value * scale) / scale;
	}
	strbuf_addstr(out, value_text(value, is_time));
	if (unit)
		strbuf_addf(out, " %s", unit);
}

const char *relative_path(const char *path)
{
	char *here = path_absolute(".");
	const char *inside = here && strcmp(here, "/") ?
				     path_inside(path, here) :
				     NULL;

	free(here);
	return inside && *inside && *inside != '-' ? inside : path;
}

static const char *progress_text(const struct search_journal *journal)
{
	size_t nr = journal->probe_nr;
	uint64_t left = nr ? journal->probe[nr - 1].start.left : 0;
	uint64_t all = journal->original.commits;

	if (!search_kind_bisects(journal->start.kind))
		return tempfmt("%s under way",
			       search_kind_names[journal->start.kind]);
	if (!journal->ends.good.nr)
		return tempfmt("no %s commit yet",
			       verdict_term(journal, VERDICT_GOOD));
	if (left && left <= all)
		return tempfmt("%" PRIu64 " of %s left", left,
			       count_text(all, search_noun(journal)));
	return "search under way";
}

const char *state_text(const struct search_journal *journal,
		       const struct search_result *result)
{
	const char *name = outcome_names[result->outcome];
	const char *kind = search_kind_names[journal->start.kind];
	const struct probe_entry *question = answers_open_question(journal);
	bool bisects = search_kind_bisects(journal->start.kind);

	if (question && result->outcome < OUTCOME_FOUND)
		return tempfmt("waiting for an answer on %s, with %s",
			       oid_short(&question->start.commit),
			       progress_text(journal));
	if (result->outcome == OUTCOME_OPEN)
		return progress_text(journal);
	if (result->outcome < OUTCOME_FOUND)
		return tempfmt("%s, with %s", name, progress_text(journal));
	if (result->outcome == OUTCOME_FOUND && bisects)
		return tempfmt("%s is the first %s %s",
			       oid_short(&result->culprit),
			       verdict_term(journal, VERDICT_BAD),
			       search_noun(journal));
	if (result->outcome == OUTCOME_FOUND)
		return tempfmt("%s done", kind);
	if (result->outcome == OUTCOME_NARROWED && result->candidates.nr)
		return tempfmt("narrowed to %s",
			       count_text(result->candidates.nr,
					  search_noun(journal)));
	if (result->outcome == OUTCOME_NO_TRANSITION ||
	    result->outcome == OUTCOME_UNCONFIRMED)
		return tempfmt("no culprit (%s)", name);
	return bisects ? name : tempfmt("%s %s", kind, name);
}

bool a_pass_has_line(const struct search_journal *journal, const char *line)
{
	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_result *result = &journal->probe[i].result;

		if (result->verdict == VERDICT_GOOD &&
		    strvec_contains(&result->failure_lines, line))
			return true;
	}
	return false;
}
