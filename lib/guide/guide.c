#include "base/compat.h"
#include "base/text.h"
#include "git/bisection.h"
#include "git/commit.h"
#include "guide/guide-schedule.h"
#include "guide/guide.h"
#include "pool/pool.h"
#include "pool/single-probe.h"
#include "report/phrases.h"
#include "session/recipe-setup.h"

/* The older commits that "guide" offers. These return 0, or -1 after a message.
 */

#define MOST_RELEASES 6

static void push_commit(struct tag_list *list, const struct first_parents *line,
			size_t index)
{
	*ARRAY_PUSH(list->v, list->nr, list->alloc) =
		(struct tag){ NULL, line->commits.v[index], line->time[index] };
}

static bool is_preview(const struct tag *tag)
{
	return strstr(tag->name, "-rc") || strstr(tag->name, "alpha") ||
	       strstr(tag->name, "beta");
}

static bool has_final_release(const struct tag_list *tags)
{
	for (size_t i = 0; i < tags->nr; i++) {
		if (!is_preview(&tags->v[i]))
			return true;
	}
	return false;
}

/* Keep the 1st, 2nd, 4th and so on of the tags that are older than `time`. */
static int list_releases(struct guide_report *advice, const struct repo *repo,
			 int64_t time)
{
	struct tag_list all = { 0 }, *kept = &advice->releases;
	int ret = tag_list_read(&all, repo, NULL, &advice->base);
	bool finals_only = has_final_release(&all);
	const struct tag *last = NULL;
	size_t older = 0;

	for (size_t i = 0; i < all.nr && kept->nr < MOST_RELEASES; i++) {
		if (all.v[i].time >= time ||
		    (finals_only && is_preview(&all.v[i])) ||
		    (last && oid_equal(&all.v[i].commit, &last->commit)))
			continue;
		last = &all.v[i];
		if (++older != (size_t)1 << kept->nr)
			continue;
		*ARRAY_PUSH(kept->v, kept->nr, kept->alloc) = all.v[i];
		all.v[i].name = NULL;
	}
	tag_list_release(&all);
	return ret;
}

/*
 * Fill the advice's `older` with those of the two months before `from`; and, if
 * `further`, its `further` and `releases` with those before that.
 */
static int older_list(struct guide_report *advice, struct repo *repo,
		      const struct oid *from, bool further)
{
	struct schedule near = { 0 }, far = { 0 };
	struct first_parents line = { .alloc = 0 };
	int ret = first_parents_load(&line, repo, from, NULL,
				     FIRST_PARENTS_FOR_SCHEDULE);
	size_t last = 0;

	advice->base = *from;
	if (!ret)
		schedule_make(&near, &line, SCHEDULE_NEAR);
	for (size_t i = 0; i < near.nr; i++) {
		last = near.v[i];
		push_commit(&advice->older, &line, last);
	}
	if (further && last)
		schedule_make(&far, &line, SCHEDULE_FAR);
	for (size_t i = 0; i < far.nr; i++) {
		if (far.v[i] > last)
			push_commit(&advice->further, &line, far.v[i]);
	}
	if (advice->further.nr)
		ret = list_releases(advice, repo, line.time[last]);
	schedule_release(&near);
	schedule_release(&far);
	first_parents_release(&line);
	return ret;
}

static int read_time(struct repo *repo, const struct oid *commit, int64_t *time)
{
	struct commit_info info;
	int ret = commit_read(repo, commit, &info);

	*time = info.time;
	commit_info_release(&info);
	return ret;
}

static struct oid first_bad_mark(const struct bisection *bisection,
				 const struct oid *otherwise)
{
	struct mark_list marks = { 0 };
	struct oid first = *otherwise;

	bisection_logged_marks(bisection, &marks);
	for (size_t i = marks.nr; i--;) {
		if (marks.v[i].verdict == VERDICT_BAD)
			first = marks.v[i].commit;
	}
	mark_list_release(&marks);
	return first;
}

/*
 * Choose what lies at least `span` seconds before `base`, or else the oldest.
 */
static void choose_further(struct guide_report *advice, int64_t base,
			   int64_t span, struct oid *choice)
{
	int64_t time = base;

	for (size_t i = 0; i < advice->releases.nr; i++) {
		const struct tag *tag = &advice->releases.v[i];

		if (base - tag->time >= span &&
		    (base - tag->time) / 3 <= span) {
			*choice = tag->commit;
			advice->lead =
				xstrfmt("to go as far back again, to %s, type:",
					tag->name);
			return;
		}
	}
	for (size_t i = 0; i < advice->further.nr && base - time < span; i++) {
		*choice = advice->further.v[i].commit;
		time = advice->further.v[i].time;
	}
	advice->lead = xstrdup("to go further back, type:");
}

/*
 * Choose the one to try, and say why in the advice's `lead`. That is the oldest
 * of the two months, until the bisection's bad marks span as long; from then
 * on, each step doubles that span, and goes to a release if one is near.
 */
static int older_choose(struct guide_report *advice, struct repo *repo,
			const struct bisection *bisection, struct oid *choice)
{
	const struct oid origin = first_bad_mark(bisection, &advice->base);
	int64_t start, base;

	if (read_time(repo, &origin, &start) < 0 ||
	    read_time(repo, &advice->base, &base) < 0)
		return -1;
	if (advice->further.nr && start - base >= SCHEDULE_NEAR_SECONDS) {
		choose_further(advice, base, start - base, choice);
		return 0;
	}
	*choice = advice->older.v[advice->older.nr - 1].commit;
	advice->lead = xstrdup(advice->further.nr ?
				       "to go back two months, type:" :
				       "to try the oldest of them, type:");
	return 0;
}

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
	strbuf_addf(&command, " %s", oid_short(commit));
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
		push_commit(&guide->advice->newer, &line, schedule.v[i]);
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
	const struct tag_list *older = &advice->older, *newer = &advice->newer;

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
	push_checkout(guide, older->nr ? &older->v[older->nr - 1].commit :
					 &newer->v[newer->nr / 2].commit);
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
		guide->advice->finding =
			xstrfmt("both ends are known: %s is %s, and %s is %s",
				oid_short(&bisection->good.v[0]), guide->good,
				oid_short(&bisection->bad), guide->bad);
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
