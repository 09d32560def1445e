#include "base/compat.h"
#include "base/text.h"
#include "git/commit.h"
#include "report/phrases.h"
#include "guide/guide.h"
#include "guide/guide-schedule.h"
#include "guide/older.h"
#include "pool/single-probe.h"
#include "pool/pool.h"
#include "session/recipe-setup.h"

struct guide {
	struct session *session;
	const struct bisection *bisection;
	struct guide_report *advice;
	const char *bad, *good; /* the user's terms */
	struct oid head;
};

bool guide_cannot_judge(const struct probe_entry *entry)
{
	return !entry->discarded &&
	       (entry->result.verdict == VERDICT_SKIP ||
		probe_result_does_not_build(&entry->result));
}

static const char *head_text(const struct guide *guide)
{
	return commit_text(guide->session->repo, &guide->head);
}

static char *with_recipe(const struct guide *guide, const char *subcommand)
{
	struct strbuf command = STRBUF_INIT;

	setup_add_program(&command, guide->session);
	strbuf_addf(&command, " %s", subcommand);
	if (guide->session->recipe.nr) {
		strbuf_addch(&command, ' ');
		setup_add_recipe_words(&command, guide->session);
	}
	return strbuf_detach(&command);
}

static void push_mark(const struct guide *guide, const char *term,
		      const struct oid *commit)
{
	struct strvec *commands = &guide->advice->commands;
	struct strbuf command = STRBUF_INIT;

	if (!guide->bisection->open && !commands->nr)
		strvec_push(commands, "git bisect start");
	strbuf_addstr(&command, "git bisect ");
	text_add_shell_word(&command, term);
	strbuf_addf(&command, " %.*s", OID_SHORT, commit->hex);
	strvec_take(commands, strbuf_detach(&command));
}

static void push_checkout(const struct guide *guide, const struct oid *commit)
{
	struct guide_report *advice = guide->advice;

	strvec_pushf(&advice->commands,
		     bisection_is_no_checkout(guide->bisection) ?
			     "git update-ref --no-deref BISECT_HEAD %.*s" :
			     "git checkout --detach %.*s",
		     OID_SHORT, commit->hex);
	if (!guide->session->recipe.nr) {
		advice->closing = xstrfmt(
			"test it; say 'git bisect %s' or 'git bisect %s'; and then ask 'git bisectx guide' again",
			guide->good, guide->bad);
		return;
	}
	strvec_take(&advice->commands, with_recipe(guide, "guide"));
	advice->closing = xstrdup("with --auto, guide does all this by itself");
}

static int list_newer(const struct guide *guide)
{
	const struct oid *bad = &guide->bisection->bad;
	struct schedule schedule = { 0 };
	struct first_parents line = { .alloc = 0 };
	int ret = first_parents_load(&line, guide->session->repo, bad,
				     &guide->head, FIRST_PARENTS_WHOLE);

	schedule_between(&schedule, line.commits.nr);
	for (size_t i = 0; i < schedule.nr; i++)
		oid_list_push(&guide->advice->newer,
			      &line.commits.v[schedule.v[i]]);
	guide->advice->base = *bad;
	schedule_release(&schedule);
	first_parents_release(&line);
	return ret;
}

static int advise_older(const struct guide *guide, const struct oid *bad)
{
	struct guide_report *advice = guide->advice;
	struct repo *repo = guide->session->repo;
	struct oid choice;

	if (older_list(advice, repo, bad, true) < 0)
		return -1;
	if (!advice->older.nr) {
		advice->state = "no-older";
		advice->closing = xstrdup(
			repo->shallow ?
				"this shallow clone has nothing older; 'git fetch --unshallow' gets the rest" :
				"there is no older commit, so the bug is as old as the history");
		return 0;
	}
	advice->state = "seek-older";
	if (older_choose(advice, repo, guide->bisection, &choice) < 0)
		return -1;
	if (!oid_equal(bad, &guide->bisection->bad))
		push_mark(guide, guide->bad, bad);
	push_checkout(guide, &choice);
	return 0;
}

static void hand_over(const struct guide *guide)
{
	struct guide_report *advice = guide->advice;

	advice->state = "hand-over";
	if (!guide->session->recipe.nr) {
		advice->closing = xstrdup(
			"give 'git bisectx run' a recipe, or a command after '--', to find the culprit");
		return;
	}
	advice->lead = xstrdup("to find the culprit, type:");
	strvec_take(&advice->commands, with_recipe(guide, "run"));
}

static int after_good(const struct guide *guide)
{
	const struct oid *bad = &guide->bisection->bad;
	struct guide_report *advice = guide->advice;
	int too_new = oid_is_set(bad) ? commit_is_ancestor(guide->session->repo,
							   bad, &guide->head) :
					1;

	if (too_new < 0)
		return -1;
	advice->finding = xstrfmt("%s is %s", head_text(guide), guide->good);
	if (!too_new) {
		push_mark(guide, guide->good, &guide->head);
		hand_over(guide);
		return 0;
	}
	advice->state = "seek-bad";
	advice->closing =
		oid_is_set(bad) ?
			xstrfmt("but it is, or comes after, the commit marked %s; check that the recipe shows the bug",
				guide->bad) :
			xstrfmt("no commit is known to be %s; check out one that has the bug, and ask again",
				guide->bad);
	return 0;
}

static int after_bad(const struct guide *guide)
{
	const struct oid *bad = &guide->bisection->bad;
	int newer = oid_is_set(bad) ? commit_is_ancestor(guide->session->repo,
							 bad, &guide->head) :
				      0;

	guide->advice->finding = xstrfmt("%s is %s", head_text(guide),
					 guide->bad);
	return newer < 0 ? -1 : advise_older(guide, newer ? bad : &guide->head);
}

static int after_no_verdict(const struct guide *guide,
			    const struct probe_result *result)
{
	struct guide_report *advice = guide->advice;
	const struct oid_list *older = &advice->older, *newer = &advice->newer;

	advice->state = "cannot-judge";
	advice->both_ways = true;
	advice->finding = xstrfmt("%s %s: %s", head_text(guide),
				  result->build_failed ? "does not build" :
							 "cannot be judged",
				  result->reason);
	if (older_list(advice, guide->session->repo, &guide->head, false) < 0 ||
	    (oid_is_set(&guide->bisection->bad) && list_newer(guide) < 0))
		return -1;
	if (!older->nr && !newer->nr) {
		advice->closing = xstrdup(
			guide->session->recipe.is_command ?
				"check the build command, or make it repair that commit first" :
				"a 'fixup' or a 'replace' in the recipe may make it build");
		return 0;
	}
	advice->lead = xstrfmt("to try %s, type:",
			       older->nr ? "the oldest of them" :
					   "the one in the middle");
	push_checkout(guide, older->nr ? &older->v[older->nr - 1] :
					 &newer->v[newer->nr / 2]);
	return 0;
}

static int without_probe(const struct guide *guide)
{
	const struct bisection *bisection = guide->bisection;
	const struct oid *bad = oid_is_set(&bisection->bad) ? &bisection->bad :
							      &guide->head;

	guide->advice->finding = xstrfmt(
		"%s is %s %s", commit_text(guide->session->repo, bad),
		bad == &guide->head ? "taken to be" : "marked", guide->bad);
	return advise_older(guide, bad);
}

static int advise(const struct guide *guide, const struct probe_entry *entry)
{
	const struct bisection *bisection = guide->bisection;

	if (bisection->good.nr && oid_is_set(&bisection->bad)) {
		guide->advice->finding = xstrfmt(
			"both ends are known: %.*s is %s, and %.*s is %s",
			OID_SHORT, bisection->good.v[0].hex, guide->good,
			OID_SHORT, bisection->bad.hex, guide->bad);
		hand_over(guide);
		return 0;
	}
	if (!entry)
		return without_probe(guide);
	if (entry->result.verdict == VERDICT_GOOD)
		return after_good(guide);
	if (entry->result.verdict == VERDICT_BAD)
		return after_bad(guide);
	return after_no_verdict(guide, &entry->result);
}

int guide_advise(struct session *session, const struct probe_entry *entry,
		 struct guide_report *advice)
{
	struct guide guide = {
		.session = session,
		.bisection = &session->bisection,
		.advice = advice,
		.bad = session_term(session, VERDICT_BAD),
		.good = session_term(session, VERDICT_GOOD),
	};

	if (single_probe_commit(session, &guide.head) < 0)
		return -1;
	return advise(&guide, entry);
}

int guide_run(struct session *session, bool force,
	      const struct probe_entry **entry, struct guide_report *advice)
{
	const struct bisection *bisection = &session->bisection;
	struct oid head;
	bool known;

	*entry = NULL;
	if (!session->recipe.nr)
		return guide_advise(session, NULL, advice);
	if (single_probe_commit(session, &head) < 0)
		return -1;
	known = oid_equal(&head, &bisection->bad) ||
		(bisection->good.nr && oid_is_set(&bisection->bad));
	if (known && !force)
		return single_probe_join(session) < 0 ?
			       -1 :
			       guide_advise(session, NULL, advice);
	if (single_probe_run(session, entry) < 0)
		return -1;
	if (!probe_entry_counts(*entry) && !guide_cannot_judge(*entry))
		return pool_report_abort(session, *entry);
	return guide_advise(session, *entry, advice);
}
