#include "base/compat.h"
#include "base/text.h"
#include "report/phrases.h"
#include "report/replay-log.h"

/* Git needs no skip, and a search may have made thousands. */
#define MOST_SKIPS 50

#define SUBJECT_WIDTH 72

struct replay_log {
	struct strbuf *out;
	const struct search_journal *journal;
	struct commit_summaries *summaries;
	const struct secrets *secrets;

	struct oid_list good;
	struct oid bad; /* the latest */
	size_t skips;
};

static void add_comment(struct replay_log *log, const char *label,
			const struct oid *commit)
{
	const struct commit_info *info = commit_summaries_find(log->summaries,
							       commit);
	char *subject = xstrdup(info ? info->subject : "");
	struct strbuf text = STRBUF_INIT;

	secrets_mask_for_public(log->secrets, &subject);
	text_add_visible(&text, subject);
	text_shorten(&text, SUBJECT_WIDTH);
	strbuf_addf(log->out, "# %s: [%s] %s\n", label, commit->hex, text.buf);
	strbuf_release(&text);
	free(subject);
}

static void add_mark(struct replay_log *log, enum verdict verdict,
		     const struct oid *commit)
{
	const struct oid *culprit = &log->journal->result.culprit;
	const char *term = verdict_term(log->journal, verdict);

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
	add_comment(log, term, commit);
	strbuf_addf(log->out, "git bisect %s %s\n", term, commit->hex);
}

static void add_ends(struct replay_log *log, const struct search_ends *ends)
{
	add_mark(log, VERDICT_BAD, &ends->bad);
	for (size_t i = 0; i < ends->good.nr; i++)
		add_mark(log, VERDICT_GOOD, &ends->good.v[i]);
}

static void add_start(struct strbuf *out, const struct search_start *start)
{
	strbuf_addstr(out, "git bisect start");
	if (start->first_parent)
		strbuf_addstr(out, " '--first-parent'");
	if (strcmp(start->term_good, "good") || strcmp(start->term_bad, "bad"))
		strbuf_addf(out, " %s %s",
			    bisection_log_word(
				    tempfmt("--term-old=%s", start->term_good)),
			    bisection_log_word(
				    tempfmt("--term-new=%s", start->term_bad)));
	strbuf_addch(out, '\n');
}

static void add_conclusion(struct replay_log *log, const struct oid *culprit)
{
	const struct commit_info *info = commit_summaries_find(log->summaries,
							       culprit);
	struct oid_list parents = OID_LIST_INIT;

	for (size_t i = 0; info && i < info->parents.nr &&
			   (!i || !log->journal->start.first_parent);
	     i++)
		oid_list_push(&parents, &info->parents.v[i]);
	add_mark(log, VERDICT_BAD, culprit);
	for (size_t i = 0; i < parents.nr; i++)
		add_mark(log, VERDICT_GOOD, &parents.v[i]);
	add_comment(log,
		    tempfmt("first %s commit", log->journal->start.term_bad),
		    culprit);
	oid_list_release(&parents);
}

void replay_log_add(struct strbuf *out, const struct search_journal *journal,
		    struct commit_summaries *summaries,
		    const struct secrets *secrets)
{
	struct replay_log log = { .out = out,
				  .journal = journal,
				  .summaries = summaries,
				  .secrets = secrets };

	add_start(out, &journal->start);
	add_ends(&log, &journal->original);
	add_ends(&log, &journal->ends);
	for (size_t i = 0; i < journal->marks.nr; i++)
		add_mark(&log, journal->marks.v[i].verdict,
			 &journal->marks.v[i].commit);
	if (oid_is_set(&journal->result.culprit))
		add_conclusion(&log, &journal->result.culprit);
	else if (journal->result.candidates.nr)
		add_mark(&log, VERDICT_BAD,
			 &journal->result.candidates
				  .v[journal->result.candidates.nr - 1]);
	oid_list_release(&log.good);
}
