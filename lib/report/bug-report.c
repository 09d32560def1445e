#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/version.h"
#include "git/bisection.h"
#include "report/bug-report.h"
#include "report/markup.h"
#include "report/phrases.h"
#include "report/result.h"

#include <sys/utsname.h>

/* Trackers refuse a text of over 65,000 characters. */
#define MOST_BLOCK_BYTES 12000

#define SUBJECT_WIDTH 100
#define MOST_TESTS 30

/* How much of the log a report shows around the first line of a failure. */
#define LINES_BEFORE 6
#define LINES_AFTER 12
#define MOST_CONTEXT_BYTES 4000
#define MOST_LOG_BYTES ((size_t)16 << 20)

/* Git needs no skip, and a search may have made thousands. */
#define MOST_SKIPS 50
#define LOG_SUBJECT_WIDTH 72

/* `text` as it may be published, in a temporary buffer. */
static struct strbuf *masked(const struct secrets *secrets, const char *text)
{
	struct strbuf *out = strbuf_temp();
	char *copy = xstrdup(text);

	secrets_mask_for_public(secrets, &copy);
	strbuf_addstr(out, copy);
	free(copy);
	return out;
}

/* Likewise as a code span. */
static const char *code(const struct bug_report *report, const char *text)
{
	return markup_code(masked(report->secrets, text)->buf, WHOLE_WIDTH,
			   false);
}

/* Append `text` as a block, with the secrets masked, unless it is empty. */
static void add_block(struct strbuf *out, const struct secrets *secrets,
		      const char *language, const char *text)
{
	struct strbuf *block = masked(secrets, text);
	size_t cut = MOST_BLOCK_BYTES;
	bool is_long = block->len > cut;

	while (is_long && cut > MOST_BLOCK_BYTES / 2 &&
	       block->buf[cut - 1] != '\n')
		cut--;
	if (is_long)
		strbuf_setlen(block, cut);
	if (block->len)
		markup_add_block(out, language, block->buf);
	strbuf_addstr(out, is_long ? "The rest is left out.\n\n" : "");
}

/* Append "`a`, `b`" between two texts, unless there are no `items`. */
static void add_list(struct strbuf *out, const struct bug_report *report,
		     const char *before, const struct strvec *items,
		     const char *after)
{
	for (size_t i = 0; i < items->nr; i++)
		strbuf_addf(out, "%s%s", i ? ", " : before,
			    code(report, items->v[i]));
	strbuf_addstr(out, items->nr ? after : "");
}

/* The id stands bare, since trackers make a link of it. */
static void add_commit(struct strbuf *out, const struct bug_report *report,
		       const struct oid *commit)
{
	const struct commit_info *info = commit_find(report->repo, commit);

	strbuf_addstr(out, oid_short(commit));
	if (info)
		strbuf_addf(
			out, " %s",
			markup_code(masked(report->secrets, info->subject)->buf,
				    SUBJECT_WIDTH, false));
}

static void add_result(struct strbuf *out, const struct bug_report *report)
{
	const struct search_journal *journal = report->journal;
	const struct search_result *result = &journal->result;
	size_t nr = result_culprit_nr(result);
	struct strbuf text = STRBUF_INIT;

	strbuf_addf(
		out, "## First %s commit%s: ",
		markup_text(verdict_term(journal, VERDICT_BAD), WHOLE_WIDTH),
		nr > 1 ? "s" : "");
	for (size_t i = 0; nr > 1 && i < nr; i++)
		strbuf_addf(out, "%s%s", i ? ", " : "",
			    oid_short(result_culprit(result, i)));
	if (nr == 1)
		add_commit(out, report, &result->culprit);
	else if (!nr && result->candidates.nr > 1)
		strbuf_addf(out, "one of %zu", result->candidates.nr);
	else if (!nr)
		strbuf_addstr(out, "not certain");
	strbuf_addstr(out, "\n\n");
	result_add_commits(&text, -1, report->repo, journal, result);
	add_block(out, report->secrets, "", text.buf);
	strbuf_reset(&text);
	result_add_findings(&text, report->repo, result);
	add_block(out, report->secrets, "", text.buf);
	strbuf_release(&text);
}

/* The latest bad probe of `commit`, or NULL. */
static const struct probe_result *find_failure(
	const struct search_journal *journal, const struct oid *commit)
{
	for (size_t i = journal->probe_nr; i--;) {
		const struct probe_entry *entry = &journal->probe[i];

		if (probe_entry_counts(entry) && !entry->start.tag &&
		    entry->result.verdict == VERDICT_BAD &&
		    oid_equal(&entry->start.commit, commit))
			return &entry->result;
	}
	return NULL;
}

/* Append the log's lines around `line`, up to where the tail starts. */
static void add_context(struct strbuf *out, const struct probe_result *failure,
			const char *line)
{
	const struct step_result *step = probe_result_step(failure);
	struct strbuf log = STRBUF_INIT;
	const char *start, *end, *tail;

	if (step && step->log &&
	    !file_read_at_most(step->log, MOST_LOG_BYTES, &log) &&
	    (end = start = strstr(log.buf, line))) {
		tail = strstr(start, failure->tail);
		for (int nr = LINES_BEFORE; start > log.buf; start--) {
			if (start[-1] == '\n' && !nr--)
				break;
		}
		for (int nr = LINES_AFTER; *end && end != tail && nr >= 0;)
			nr -= *end++ == '\n';
		if (end - start <= MOST_CONTEXT_BYTES) {
			strbuf_add(out, start, (size_t)(end - start));
			strbuf_addstr(out, end[-1] == '\n' ? "" : "\n");
		}
	}
	strbuf_release(&log);
}

/*
 * Append to the empty `out` the earlier lines that say what failed, the first
 * with those around it, and then the end of the output.
 */
static void add_output(struct strbuf *out, const struct search_journal *journal,
		       const struct probe_result *failure)
{
	const struct strvec *lines = &failure->failure_lines;

	for (size_t i = 0; i < lines->nr; i++) {
		const char *line = lines->v[i];

		if (strstr(failure->tail, line) ||
		    a_pass_has_line(journal, line))
			continue;
		if (!out->len)
			add_context(out, failure, line);
		if (!strstr(out->buf, line))
			strbuf_addf(out, "%s\n", line);
	}
	if (failure->message && !strstr(failure->tail, failure->message) &&
	    !strstr(out->buf, failure->message))
		strbuf_addf(out, "%s\n", failure->message);
	strbuf_addf(out, "%s%s", out->len ? "...\n" : "", failure->tail);
}

/* That of a culprit, or else that of the bad end. */
static void add_failure(struct strbuf *out, const struct bug_report *report,
			size_t index)
{
	const struct search_journal *journal = report->journal;
	const struct oid *commit = result_culprit(&journal->result, index);
	const struct probe_result *failure = find_failure(journal, commit);
	struct strvec tests = STRVEC_INIT;
	struct strbuf text = STRBUF_INIT;

	if (!failure) {
		commit = &journal->original.bad;
		failure = find_failure(journal, commit);
	}
	if (!failure)
		return;
	strbuf_addf(out, "### The failure at %s\n\n", oid_short(commit));
	result_tests(&journal->result, index, &tests);
	for (size_t i = 0; i < tests.nr && i < MOST_TESTS; i++)
		strbuf_addf(out, "- %s\n", code(report, tests.v[i]));
	if (tests.nr > MOST_TESTS)
		strbuf_addf(out, "- and %zu more\n", tests.nr - MOST_TESTS);
	strbuf_addf(out, "%s%s\n\n", tests.nr ? "\n" : "",
		    code(report, failure->reason));
	if (failure->tail && *failure->tail)
		add_output(&text, journal, failure);
	add_block(out, report->secrets, "", text.buf);
	strvec_release(&tests);
	strbuf_release(&text);
}

static void add_end(struct strbuf *out, const struct bug_report *report,
		    enum verdict verdict, const struct oid *commit,
		    const char *word)
{
	strbuf_addf(out, "- %s: ",
		    markup_text(verdict_term(report->journal, verdict),
				WHOLE_WIDTH));
	add_commit(out, report, commit);
	/* A release's name helps the reader; "HEAD~9" or an id does not. */
	if (word && strchr(word, '.') && !strpbrk(word, "~^@ "))
		strbuf_addf(out, " (%s)", code(report, word));
	strbuf_addch(out, '\n');
}

static void add_repeat(struct strbuf *out, const struct bug_report *report)
{
	const struct search_ends *ends = &report->journal->original;
	const struct search_start *start = &report->journal->start;
	const struct repeat *repeat = report->repeat;

	strbuf_addstr(out, "### The search\n\n");
	for (size_t i = 0; i < ends->good.nr; i++)
		add_end(out, report, VERDICT_GOOD, &ends->good.v[i],
			start->good_words.nr == 1 && ends->good.nr == 1 ?
				start->good_words.v[i] :
				NULL);
	add_end(out, report, VERDICT_BAD, &ends->bad, start->bad_word);
	strbuf_addf(out, "- %s between them; %s\n\n",
		    count_text(ends->commits, "commit"),
		    cost_text(report->journal));
	strbuf_addstr(out, "To repeat it, at the top of a clone");
	add_list(out, report, " and with ", &repeat->variables, " set");
	strbuf_addstr(out, ":\n\n");
	markup_add_block(out, "sh", repeat->commands.buf);
	add_list(out, report, "It also needs ", &repeat->missing,
		 ", which a clone does not have.\n\n");
	if (repeat->steps.len) {
		strbuf_addstr(out, "The steps of that recipe:\n\n");
		add_block(out, report->secrets, "", repeat->steps.buf);
	}
}

/*
 * A log with which "git bisect replay" comes to the search's result in any
 * clone. Git's own log will not do: it has the ends as they were typed, such as
 * HEAD.
 */
struct replay_log {
	const struct bug_report *report;
	struct strbuf text;
	struct oid_list good;
	struct oid bad; /* the latest */
	size_t skips;
};

static void log_comment(struct replay_log *log, const char *label,
			const struct oid *commit)
{
	const struct commit_info *info = commit_find(log->report->repo, commit);
	struct strbuf *subject = strbuf_temp();

	if (info)
		text_add_visible(
			subject,
			masked(log->report->secrets, info->subject)->buf);
	text_shorten(subject, LOG_SUBJECT_WIDTH);
	strbuf_addf(&log->text, "# %s: [%s] %s\n", label, commit->hex,
		    subject->buf);
}

static void log_mark(struct replay_log *log, enum verdict verdict,
		     const struct oid *commit)
{
	const struct oid *culprit = &log->report->journal->result.culprit;
	const char *term = verdict_term(log->report->journal, verdict);

	if (verdict == VERDICT_BAD) {
		if (oid_equal(&log->bad, commit))
			return;
		log->bad = *commit;
	} else if (verdict == VERDICT_GOOD) {
		if (oid_list_contains(&log->good, commit))
			return;
		oid_list_push(&log->good, commit);
	} else if (oid_is_set(culprit) &&
		   (oid_equal(commit, culprit) || ++log->skips > MOST_SKIPS)) {
		return;
	}
	log_comment(log, term, commit);
	strbuf_addf(&log->text, "git bisect %s %s\n", term, commit->hex);
}

static void log_ends(struct replay_log *log, const struct search_ends *ends)
{
	log_mark(log, VERDICT_BAD, &ends->bad);
	for (size_t i = 0; i < ends->good.nr; i++)
		log_mark(log, VERDICT_GOOD, &ends->good.v[i]);
}

static void log_conclusion(struct replay_log *log, const struct oid *culprit)
{
	const struct search_start *start = &log->report->journal->start;
	const struct commit_info *info = commit_find(log->report->repo,
						     culprit);
	const struct oid_list none = OID_LIST_INIT,
			      parents = info ? info->parents : none;

	log_mark(log, VERDICT_BAD, culprit);
	for (size_t i = 0; i < parents.nr && (!i || !start->first_parent); i++)
		log_mark(log, VERDICT_GOOD, &parents.v[i]);
	log_comment(log, tempfmt("first %s commit", start->term_bad), culprit);
}

static void add_log(struct strbuf *out, const struct bug_report *report)
{
	const struct search_journal *journal = report->journal;
	const struct search_start *start = &journal->start;
	const struct oid_list *left = &journal->result.candidates;
	struct replay_log log = { .report = report, .text = STRBUF_INIT };

	strbuf_addf(&log.text, "git bisect start%s",
		    start->first_parent ? " '--first-parent'" : "");
	if (strcmp(start->term_good, "good") || strcmp(start->term_bad, "bad"))
		strbuf_addf(&log.text, " %s %s",
			    bisection_log_word(
				    tempfmt("--term-old=%s", start->term_good)),
			    bisection_log_word(
				    tempfmt("--term-new=%s", start->term_bad)));
	strbuf_addch(&log.text, '\n');
	log_ends(&log, &journal->original);
	log_ends(&log, &journal->ends);
	for (size_t i = 0; i < journal->marks.nr; i++)
		log_mark(&log, journal->marks.v[i].verdict,
			 &journal->marks.v[i].commit);
	if (oid_is_set(&journal->result.culprit))
		log_conclusion(&log, &journal->result.culprit);
	else if (left->nr)
		log_mark(&log, VERDICT_BAD, &left->v[left->nr - 1]);

	strbuf_addf(out, "The log%s, for `git bisect replay`:\n\n",
		    journal->result.culprits.nr > 1 ? " of the oldest" : "");
	markup_add_block(out, "", log.text.buf);
	oid_list_release(&log.good);
	strbuf_release(&log.text);
}

/* The machine's name is nobody's business, so it is left out. */
static void add_versions(struct strbuf *out)
{
	struct strbuf text = STRBUF_INIT;
	struct utsname system;

	strbuf_addf(&text, "and git %s", git_version() ? git_version() : "");
	if (uname(&system) >= 0)
		strbuf_addf(&text, ", on %s %s %s", system.sysname,
			    system.release, system.machine);
	strbuf_rtrim(out);
	strbuf_addf(out, "\n" REPORT_SIGNATURE BISECTX_VERSION " %s.\n",
		    markup_text(text.buf, WHOLE_WIDTH));
	strbuf_release(&text);
}

void bug_report_add(struct strbuf *out, const struct bug_report *report)
{
	add_result(out, report);
	add_failure(out, report, 0);
	for (size_t i = 1; i < result_culprit_nr(&report->journal->result); i++)
		add_failure(out, report, i);
	add_repeat(out, report);
	add_log(out, report);
	add_versions(out);
}

void bug_report_add_cause(struct strbuf *out,
			  const struct explanation *explanation,
			  const struct search_result *result,
			  const struct secrets *secrets)
{
	struct strbuf text = STRBUF_INIT;

	strbuf_addstr(out, "\n### The cause\n\n");
	strvec_join(&result->details, '\n', &text);
	add_block(out, secrets, "", text.buf);
	add_block(out, secrets, "diff", explanation->patch.buf);
	strbuf_rtrim(out);
	strbuf_addch(out, '\n');
	strbuf_release(&text);
}
