#include "base/compat.h"
#include "base/text.h"
#include "git/bisection.h"
#include "git/commit.h"
#include "guide/guide-schedule.h"
#include "guide/guide.h"
#include "pool/pool.h"
#include "pool/single-probe.h"
#include "regex/match.h"
#include "report/phrases.h"
#include "session/recipe-setup.h"

/* Functions return 0, or -1 after a message. */

#define MOST_RELEASES 6
#define PREVIEW "-rc|alpha|beta"

/* A line towards newer commits is offered in this many parts. */
#define NEWER_PARTS 4

static void offer(struct tag_list *list, const struct tag *tag)
{
	*ARRAY_PUSH(list->v, list->nr,
		    list->alloc) = (struct tag){ xstrdup_or_null(tag->name),
						 tag->commit, tag->time };
}

/* Keep the 1st, 2nd, 4th and so on of the tags that are older than `time`. */
static int list_releases(struct guide_report *advice, const struct repo *repo,
			 int64_t time)
{
	struct tag_list all = { 0 }, *kept = &advice->releases;
	int ret = tag_list_read(&all, repo, NULL, &advice->base);
	bool finals_only = false;
	const struct tag *last = NULL;

	for (size_t i = 0; i < all.nr; i++)
		finals_only |= !match_text(PREVIEW, all.v[i].name);
	for (size_t i = 0, older = 0; i < all.nr && kept->nr < MOST_RELEASES;
	     i++) {
		if (all.v[i].time >= time ||
		    (finals_only && match_text(PREVIEW, all.v[i].name)) ||
		    (last && oid_equal(&all.v[i].commit, &last->commit)))
			continue;
		last = &all.v[i];
		if (++older == (size_t)1 << kept->nr)
			offer(kept, last);
	}
	tag_list_release(&all);
	return ret;
}

/* Offer the commits of a schedule beyond `*last`, and move that on. */
static void offer_schedule(struct tag_list *list, const struct tag_list *line,
			   enum schedule_reach reach, size_t *last)
{
	bool *chosen = schedule_make(line, reach);

	for (size_t i = *last + 1; i < line->nr; i++) {
		if (chosen[i])
			offer(list, &line->v[ *last = i]);
	}
	free(chosen);
}

/*
 * Fill the advice's `older` with those of the two months before `from`; and, if
 * `further`, its `further` and `releases` with those before that.
 */
static int list_older(struct guide_report *advice, struct repo *repo,
		      const struct oid *from, bool further)
{
	struct tag_list line = { 0 }, *older = &advice->older;
	int ret = schedule_load_line(&line, repo, from, NULL, false);
	size_t last = 0;

	advice->base = *from;
	if (!ret)
		offer_schedule(older, &line, SCHEDULE_NEAR, &last);
	if (further && last)
		offer_schedule(&advice->further, &line, SCHEDULE_FAR, &last);
	if (advice->further.nr)
		ret = list_releases(advice, repo, older->v[older->nr - 1].time);
	tag_list_release(&line);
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

/* The first in `list` that is no newer than `time`, or else the last. */
static const struct tag *first_before(const struct tag_list *list, int64_t time)
{
	size_t i = 0;

	while (i + 1 < list->nr && list->v[i].time > time)
		i++;
	return &list->v[i];
}

/*
 * Choose the one to try, or return NULL after a message. That is the oldest of
 * the two months, until the bisection's bad marks span as long; from then on,
 * each step doubles that span, and goes to a release if one is near.
 */
static const struct tag *choose_older(const struct guide_report *advice,
				      struct repo *repo,
				      const struct bisection *bisection)
{
	struct mark_list marks = { 0 };
	struct oid origin = advice->base;
	const struct tag *release;
	int64_t base, span;

	bisection_logged_marks(bisection, &marks);
	for (size_t i = marks.nr; i--;) {
		if (marks.v[i].verdict == VERDICT_BAD)
			origin = marks.v[i].commit;
	}
	mark_list_release(&marks);
	if (read_time(repo, &origin, &span) < 0 ||
	    read_time(repo, &advice->base, &base) < 0)
		return NULL;
	span -= base;
	if (!advice->further.nr || span < SCHEDULE_NEAR_SECONDS)
		return &advice->older.v[advice->older.nr - 1];
	release = advice->releases.nr ?
			  first_before(&advice->releases, base - span) :
			  NULL;
	if (release && base - release->time >= span &&
	    (base - release->time) / 3 <= span)
		return release;
	return first_before(&advice->further, base - span);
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

static void push_checkout(const struct guide *guide, const struct tag *choice)
{
	struct guide_report *advice = guide->advice;

	advice->lead = xstrfmt("to try %s, type:",
			       choice->name ? choice->name :
					      oid_short(&choice->commit));

	strvec_pushf(&advice->commands,
		     bisection_is_no_checkout(guide->bisection) ?
			     "git update-ref --no-deref BISECT_HEAD %.*s" :
			     "git checkout --detach %.*s",
		     OID_SHORT, choice->commit.hex);
	if (!guide->session->recipe.nr) {
		advice->closing = xstrfmt(
			"test it; say 'git bisect %s' or 'git bisect %s'; and then ask 'git bisectx guide' again",
			guide->good, guide->bad);
		return;
	}
	strvec_take(&advice->commands, with_recipe(guide, "guide"));
	advice->closing = xstrdup("with --auto, guide does all this by itself");
}

static int list_newer(struct guide *guide)
{
	const struct oid_list head = { &guide->head, 1, 1 };
	struct guide_report *advice = guide->advice;
	struct tag_list line = { 0 };
	int ret;

	advice->base = guide->bisection->bad;
	ret = schedule_load_line(&line, guide->session->repo, &advice->base,
				 &head, true);
	for (size_t i = 1; i < NEWER_PARTS; i++) {
		if (line.nr * i / NEWER_PARTS > line.nr * (i - 1) / NEWER_PARTS)
			offer(&advice->newer,
			      &line.v[line.nr * i / NEWER_PARTS]);
	}
	tag_list_release(&line);
	return ret;
}

static int advise_older(const struct guide *guide, const struct oid *bad)
{
	struct guide_report *advice = guide->advice;
	struct repo *repo = guide->session->repo;
	const struct tag *choice;

	if (list_older(advice, repo, bad, true) < 0)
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
	if (!(choice = choose_older(advice, repo, guide->bisection)))
		return -1;
	if (!oid_equal(bad, &guide->bisection->bad))
		push_mark(guide, guide->bad, bad);
	push_checkout(guide, choice);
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

static int after_no_verdict(struct guide *guide,
			    const struct probe_result *result)
{
	struct guide_report *advice = guide->advice;
	const struct tag_list *older = &advice->older, *newer = &advice->newer;

	advice->state = "cannot-judge";
	advice->both_ways = true;
	advice->finding = xstrfmt(
		"%s %s: %s", commit_text(guide->session->repo, &guide->head),
		result->build_failed ? "does not build" : "cannot be judged",
		result->reason);
	if (list_older(advice, guide->session->repo, &guide->head, false) < 0 ||
	    (oid_is_set(&guide->bisection->bad) && list_newer(guide) < 0))
		return -1;
	if (older->nr || newer->nr)
		push_checkout(guide, older->nr ? &older->v[older->nr - 1] :
						 &newer->v[newer->nr / 2]);
	else
		advice->closing = xstrdup(
			"check the build, or have it repair that commit first");
	return 0;
}

int guide_advise(struct session *session, const struct probe_entry *entry,
		 struct guide_report *advice)
{
	const struct bisection *bisection = &session->bisection;
	struct guide guide = {
		.session = session,
		.bisection = bisection,
		.advice = advice,
		.bad = session_term(session, VERDICT_BAD),
		.good = session_term(session, VERDICT_GOOD),
	};
	bool has_bad = oid_is_set(&bisection->bad);
	const struct oid *bad = has_bad ? &bisection->bad : &guide.head;
	int is_newer; /* HEAD has the bad commit, or there is none */

	if (single_probe_commit(session, &guide.head) < 0)
		return -1;
	if (bisection->good.nr && has_bad) {
		advice->finding =
			xstrfmt("both ends are known: %s is %s, and %s is %s",
				oid_short(&bisection->good.v[0]), guide.good,
				oid_short(bad), guide.bad);
		hand_over(&guide);
		return 0;
	}
	if (!entry) {
		advice->finding =
			xstrfmt("%s is %s %s", commit_text(session->repo, bad),
				has_bad ? "marked" : "taken to be", guide.bad);
		return advise_older(&guide, bad);
	}
	if (entry->result.verdict != VERDICT_GOOD &&
	    entry->result.verdict != VERDICT_BAD)
		return after_no_verdict(&guide, &entry->result);
	if ((is_newer = commit_is_ancestor(session->repo, bad, &guide.head)) <
	    0)
		return -1;
	advice->finding = xstrfmt("%s is %s",
				  commit_text(session->repo, &guide.head),
				  session_term(session, entry->result.verdict));
	if (entry->result.verdict == VERDICT_BAD)
		return advise_older(&guide, is_newer ? bad : &guide.head);
	if (is_newer) {
		advice->state = "seek-bad";
		advice->closing = xstrfmt(
			"but no later commit is known to be %s; check that the recipe shows the bug, and ask again on a commit that has it",
			guide.bad);
	} else {
		push_mark(&guide, guide.good, &guide.head);
		hand_over(&guide);
	}
	return 0;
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
