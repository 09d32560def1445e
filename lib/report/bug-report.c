#include "base/compat.h"
#include "base/text.h"
#include "base/version.h"
#include "report/bug-report.h"
#include "report/markup.h"
#include "report/phrases.h"
#include "report/probe-output.h"
#include "report/replay-log.h"
#include "report/result.h"
#include "store/culprits.h"

#include <sys/utsname.h>

/* Trackers refuse a text of over 65,000 characters. */
#define MOST_BLOCK_BYTES 12000

#define SUBJECT_WIDTH 100
#define MOST_TESTS 30

/* Append `text` as a block, with the secrets masked. */
static void add_block(struct strbuf *out, const struct secrets *secrets,
		      const char *language, const char *text)
{
	char *masked = xstrdup(text);
	size_t cut = MOST_BLOCK_BYTES;
	bool is_long;

	secrets_mask_for_public(secrets, &masked);
	is_long = strlen(masked) > cut;
	while (is_long && cut > MOST_BLOCK_BYTES / 2 && masked[cut - 1] != '\n')
		cut--;
	if (is_long)
		masked[cut] = '\0';
	markup_add_block(out, language, masked);
	strbuf_addstr(out, is_long ? "The rest is left out.\n\n" : "");
	free(masked);
}

static void add_code(struct strbuf *out, const struct secrets *secrets,
		     const char *text, size_t width)
{
	char *masked = xstrdup(text);

	secrets_mask_for_public(secrets, &masked);
	strbuf_addstr(out, markup_code(masked, width, false));
	free(masked);
}

/* Append "`a`, `b`". */
static void add_list(struct strbuf *out, const struct secrets *secrets,
		     const struct strvec *items)
{
	for (size_t i = 0; i < items->nr; i++) {
		strbuf_addstr(out, i ? ", " : "");
		add_code(out, secrets, items->v[i], WHOLE_WIDTH);
	}
}

/* The id stands bare, since trackers make a link of it. */
static void add_commit(struct strbuf *out, const struct bug_report *report,
		       const struct oid *commit)
{
	const struct commit_info *info =
		commit_summaries_find(report->summaries, commit);

	strbuf_addf(out, "%.*s", OID_SHORT, commit->hex);
	if (info) {
		strbuf_addch(out, ' ');
		add_code(out, report->secrets, info->subject, SUBJECT_WIDTH);
	}
}

static void add_result(struct strbuf *out, const struct bug_report *report)
{
	const struct search_journal *journal = report->journal;
	const struct search_result *result = &journal->result;
	size_t nr = search_result_culprit_nr(result);
	struct strbuf text = STRBUF_INIT;

	strbuf_addf(
		out, "## First %s commit%s: ",
		markup_text(verdict_term(journal, VERDICT_BAD), WHOLE_WIDTH),
		nr > 1 ? "s" : "");
	for (size_t i = 0; nr > 1 && i < nr; i++)
		strbuf_addf(out, "%s%s", i ? ", " : "",
			    oid_short(search_result_culprit(result, i)));
	if (nr == 1)
		add_commit(out, report, &result->culprit);
	else if (!nr && result->candidates.nr > 1)
		strbuf_addf(out, "one of %zu", result->candidates.nr);
	else if (!nr)
		strbuf_addstr(out, "not certain");
	strbuf_addstr(out, "\n\n");
	result_add_commits(&text, -1, report->summaries, journal, result);
	add_block(out, report->secrets, "", text.buf);
	strbuf_reset(&text);
	result_add_findings(&text, report->summaries, result);
	if (text.len)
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

static void add_tests(struct strbuf *out, const struct bug_report *report,
		      size_t index)
{
	struct strvec tests = STRVEC_INIT;

	search_result_tests(&report->journal->result, index, &tests);
	for (size_t i = 0; i < tests.nr && i < MOST_TESTS; i++) {
		strbuf_addstr(out, "- ");
		add_code(out, report->secrets, tests.v[i], WHOLE_WIDTH);
		strbuf_addch(out, '\n');
	}
	if (tests.nr > MOST_TESTS)
		strbuf_addf(out, "- and %zu more\n", tests.nr - MOST_TESTS);
	strbuf_addstr(out, tests.nr ? "\n" : "");
	strvec_release(&tests);
}

/* That of a culprit, or else that of the bad end. */
static void add_failure(struct strbuf *out, const struct bug_report *report,
			size_t index)
{
	const struct search_journal *journal = report->journal;
	const struct oid *commit = search_result_culprit(&journal->result,
							 index);
	const struct probe_result *failure = find_failure(journal, commit);
	struct strbuf text = STRBUF_INIT;

	if (!failure) {
		commit = &journal->original.bad;
		failure = find_failure(journal, commit);
	}
	if (!failure)
		return;
	strbuf_addf(out, "### The failure at %s\n\n", oid_short(commit));
	add_tests(out, report, index);
	add_code(out, report->secrets, failure->reason, WHOLE_WIDTH);
	strbuf_addstr(out, "\n\n");
	if (failure->tail && *failure->tail) {
		probe_output_add_failure(&text, journal, failure);
		add_block(out, report->secrets, "", text.buf);
	}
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
	if (word && strchr(word, '.') && !strpbrk(word, "~^@ ")) {
		strbuf_addstr(out, " (");
		add_code(out, report->secrets, word, WHOLE_WIDTH);
		strbuf_addch(out, ')');
	}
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
	strbuf_addf(out, "- %" PRIu64 " commit%s between them; ", ends->commits,
		    plural(ends->commits));
	strbuf_addstr(out, cost_text(report->journal));
	strbuf_addstr(out, "\n\nTo repeat it, at the top of a clone");
	if (repeat->variables.nr) {
		strbuf_addstr(out, " and with ");
		add_list(out, report->secrets, &repeat->variables);
		strbuf_addstr(out, " set");
	}
	strbuf_addstr(out, ":\n\n");
	markup_add_block(out, "sh", repeat->commands.buf);
	if (repeat->missing.nr) {
		strbuf_addstr(out, "It also needs ");
		add_list(out, report->secrets, &repeat->missing);
		strbuf_addstr(out, ", which a clone does not have.\n\n");
	}
	if (repeat->steps.len) {
		strbuf_addstr(out, "The steps of that recipe:\n\n");
		add_block(out, report->secrets, "", repeat->steps.buf);
	}
}

static void add_log(struct strbuf *out, const struct bug_report *report)
{
	struct strbuf log = STRBUF_INIT;

	replay_log_add(&log, report->journal, report->summaries,
		       report->secrets);
	strbuf_addf(out, "The log%s, for `git bisect replay`:\n\n",
		    report->journal->result.culprits.nr > 1 ? " of the oldest" :
							      "");
	markup_add_block(out, "", log.buf);
	strbuf_release(&log);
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
	for (size_t i = 1;
	     i < search_result_culprit_nr(&report->journal->result); i++)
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
	if (text.len)
		add_block(out, secrets, "", text.buf);
	if (explanation->patch.len)
		add_block(out, secrets, "diff", explanation->patch.buf);
	strbuf_rtrim(out);
	strbuf_addch(out, '\n');
	strbuf_release(&text);
}
