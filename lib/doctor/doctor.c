#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "git/change.h"
#include "git/rev-list.h"
#include "report/phrases.h"
#include "store/paths.h"
#include "doctor/doctor.h"
#include "session/recipe-setup.h"

#include <sys/statvfs.h>

/* Somewhat more than the largest log of one step. */
#define LEAST_FREE_BYTES (UINT64_C(100) << 20)

static void fail_with_last_error(struct doctor_report *report, const char *name,
				 const char *hint)
{
	doctor_report_add(report, name, hint, "%s", message_last_error());
}

static bool check_git(struct doctor_report *report)
{
	const char *version = git_version();

	if (version)
		doctor_report_add(report, "git", NULL, "version %s", version);
	else
		fail_with_last_error(report, "git",
				     "install git " GIT_OLDEST_VERSION
				     " or later");
	return version;
}

static void check_repository(struct session *session,
			     struct doctor_report *report)
{
	if (!session->top)
		fail_with_last_error(
			report, "repository",
			"go to a work tree in which 'git status' works");
	else if (!session->repo)
		doctor_report_add(
			report, "repository", NULL,
			"none here, so only 'reduce' and 'doctor' work");
	else if (repo_require_idle(session->repo) < 0)
		fail_with_last_error(
			report, "repository",
			"finish it, or give it up; 'git status' says how");
	else
		doctor_report_add(
			report, "repository", NULL, "%s%s", session->top,
			session->repo->shallow ?
				" (shallow: 'git fetch --unshallow' gets older commits)" :
				"");
}

static void check_tree(struct session *session, struct doctor_report *report)
{
	const struct work_tree dir = { .repo = session->repo };
	struct work_status status = { .branch = NULL };
	int ret;

	if (session->repo->bare) {
		doctor_report_add(
			report, "tree", NULL,
			"none; a search here uses BISECT_HEAD, or --worktree");
		return;
	}
	ret = work_status_read(&dir, &status);
	if (ret < 0)
		fail_with_last_error(report, "tree",
				     "fix the error that 'git status' reports");
	else if (!oid_is_set(&status.head))
		doctor_report_add(
			report, "tree",
			"check out the history that you want to search",
			"this branch has no commits yet");
	else if (repo_has_file(session->repo, "index.lock"))
		doctor_report_add(
			report, "tree",
			"wait for the other git command; if none is running, remove the file",
			"'%s/index.lock' is in the way of a checkout",
			session->repo->git_dir);
	else if (status.changes.nr)
		doctor_report_add(
			report, "tree", NULL,
			"%s modified, such as '%s'; a search takes the changes along",
			count_text(status.changes.nr, "tracked file"),
			status.changes.v[0].path);
	else
		doctor_report_add(report, "tree", NULL,
				  "no tracked file is modified");
	work_status_release(&status);
}

static void check_search(const struct session *session,
			 struct doctor_report *report)
{
	const struct search_journal *journal = &session->journal;
	bool unfinished = journal->start.owned ||
			  tree_is_claimed(&session->tree);
	pid_t holder;

	for (size_t i = journal->first_live; i < journal->probe_nr; i++)
		unfinished |= !journal->probe[i].ended;

	if (session->read_only && lock_is_held(session->state_dir, &holder))
		doctor_report_add(
			report, "search",
			"watch it with 'git bisectx status', or stop it with Ctrl-C",
			"another git bisectx is running (process %ld)",
			(long)holder);
	else if (unfinished)
		doctor_report_add(
			report, "search",
			"its own command goes on with it, and 'git bisectx reset' puts everything back",
			"a search was left unfinished");
	else
		doctor_report_add(report, "search", NULL, "%s",
				  session->bisection.open ?
					  "your bisection is open" :
					  "none is open");
}

/* Set up enough of a session that failed to open to read a recipe. */
static int open_for_recipe(struct session *session)
{
	if (!session->top && !(session->top = path_absolute(".")))
		return error_errno("cannot name the current directory");
	if (!session->state_dir)
		session->state_dir = path_join(session->top,
					       STATE_OUTSIDE_REPO);
	/* If the undo journal is damaged too, the tree counts as unused. */
	if (!session->tree.state_dir)
		(void)tree_open(&session->tree, session->repo, session->top,
				session->state_dir);
	return 0;
}

static bool check_recipe(struct session *session, bool opened,
			 struct doctor_report *report)
{
	const struct recipe *recipe = &session->recipe;
	bool no_checkout = bisection_is_no_checkout(&session->bisection);

	/* The copies belong to the open search, whose recipe may differ. */
	xstrset(&session->copy_dir, NULL);
	if ((!opened && open_for_recipe(session) < 0) ||
	    setup_recipe(session) < 0 ||
	    setup_check_edits(session, no_checkout) < 0) {
		fail_with_last_error(
			report, "recipe",
			"fix the errors above; see gitbisectx-recipe(7)");
		return false;
	}
	doctor_report_add(report, "recipe", NULL,
			  "%s: %zu step%s, fingerprint %.*s", recipe->name,
			  recipe->nr, plural(recipe->nr), FINGERPRINT_SHORT,
			  recipe->fingerprint.hex);
	doctor_check_tools(session, report);
	return true;
}

static void check_disk(const struct session *session,
		       struct doctor_report *report)
{
	const char *const places[] = {
		session->top ? session->top : ".",
		session->repo ? session->repo->git_dir : NULL,
		session->log_dir,
	};
	const char *fullest = NULL;
	uint64_t least = UINT64_MAX;

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		struct statvfs fs;

		/* Some file systems report no size. */
		if (places[i] && !statvfs(places[i], &fs) && fs.f_blocks &&
		    (uint64_t)fs.f_bavail * fs.f_frsize < least) {
			least = (uint64_t)fs.f_bavail * fs.f_frsize;
			fullest = places[i];
		}
	}
	if (!fullest)
		doctor_report_add(report, "disk", NULL,
				  "its free space is not known");
	else if (least < LEAST_FREE_BYTES)
		doctor_report_add(
			report, "disk",
			"make room; 'git bisectx cache clear' drops old artifacts",
			"only %s free in '%s'", size_text(least), fullest);
	else
		doctor_report_add(report, "disk", NULL, "%s free",
				  size_text(least));
}

static bool count_commit(const struct rev_list_entry *entry UNUSED, void *data)
{
	uint64_t *commits = data;

	++*commits;
	return true;
}

static void count_range(const struct session *session,
			struct doctor_report *report)
{
	const struct bisection *bisection = &session->bisection;
	const struct rev_list_query query = {
		.tip = bisection->bad,
		.hidden = &bisection->good,
		.paths = &bisection->paths,
		.first_parent = bisection->first_parent,
	};

	if (oid_is_set(&bisection->bad) && bisection->good.nr &&
	    rev_list(session->repo, &query, count_commit, &report->commits) < 0)
		fail_with_last_error(report, "range",
				     "check the marks with 'git bisect log'");
}

static void forecast(struct doctor_report *report)
{
	const double shortest_run = 0.001;
	const struct trial *trial = &report->trial;

	if (trial->flaky)
		report->cost = forecast_flaky(
			report->commits, trial->rate.value,
			trial->build_seconds /
				fmax(shortest_run, trial->seconds.median));
	else
		report->cost = forecast_exact(report->commits);
}

/* Returns whether the session could be opened. */
static bool open_and_check(struct session *session, unsigned flags,
			   struct doctor_report *report)
{
	bool opened = !session_open(session, flags);
	char *why = opened ? NULL : xstrdup_or_null(message_last_error());

	check_repository(session, report);
	if (session->repo)
		check_tree(session, report);
	if (opened)
		check_search(session, report);
	else if (session->top)
		doctor_report_add(
			report, "search",
			"see the hint after that error, or 'git bisectx status'",
			"%s", why);
	free(why);
	return opened;
}

void doctor_examine(struct session *session,
		    const struct doctor_options *options,
		    struct doctor_report *report)
{
	unsigned flags = SESSION_ANYWHERE |
			 (options->runs ? 0 : SESSION_READ_ONLY);
	bool opened = check_git(report) &&
		      open_and_check(session, flags, report);
	bool loaded = options->has_recipe &&
		      check_recipe(session, opened, report);

	check_disk(session, report);
	report->commits = options->space;
	if (opened && !options->space)
		count_range(session, report);
	if (options->runs && opened && loaded)
		doctor_try_recipe(session, options->runs, report);
	else if (options->runs)
		doctor_report_add(report, "runs",
				  "fix the failures above first",
				  "the recipe was not run");
	if (report->commits)
		forecast(report);
}
