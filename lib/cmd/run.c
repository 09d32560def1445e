#include "base/compat.h"
#include "base/file.h"
#include "bisect/bisect.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "cmd/finish.h"
#include "report/phrases.h"
#include "report/result.h"
#include "session/recipe-setup.h"

static const char run_usage[] =
	"git bisectx run [<options>] [--good=<rev>]... [--bad=<rev>] <recipe>\n"
	"git bisectx run [<options>] <good>..<bad> <recipe>\n"
	"git bisectx run [<options>] -e <step> [-e <step>]...\n"
	"git bisectx run [<options>] [--build=<cmd>] -- <cmd> [<arg>...]\n"
	"git bisectx run [<options>] <script> [<arg>...]";

/* With the usage, these fit on 24 lines. */
static const char everyday[] =
	" good bad build fail-pattern compare-output timeout keep first-parent"
	" worktree autostash flaky test verbose ";

/* The options that the command in a report leaves out, or spells itself. */
static const char not_repeated[] =
	" good bad explain no-reset reset-when-found autostash launcher"
	" time-limit json quiet verbose color ";

/* Closing the search took the recipe's copies, so all is opened again. */
static int reopen(struct session *session)
{
	const struct session next = {
		.json = session->json,
		.verbose = session->verbose,
		.no_cache = session->no_cache,
		.source = session->source,
		.report_path = xstrdup_or_null(session->report_path),
	};

	memset(&session->source, 0, sizeof(session->source));
	session_release(session);
	*session = next;
	return session_open(session, 0);
}

/* Whether what is open, if anything, is the second half of this command. */
static bool explains(const struct search_journal *open,
		     const struct search_journal *search,
		     const struct bisect_options *options)
{
	return search->result.outcome == OUTCOME_FOUND &&
	       bisect_fits_range(&search->start, options) &&
	       (!oid_is_set(&open->ends.bad) ||
		oid_equal(&open->ends.bad, &search->result.culprit));
}

static int print_culprit(const struct session *session,
			 const struct search_journal *search)
{
	struct strbuf gap = STRBUF_INIT;
	int ret = 0;

	note("%s", cost_text(search));
	if (!session->json) {
		strbuf_addch(&gap, '\n');
		ret = result_print(session->repo, search, &search->result,
				   session->report_path);
	}
	if (!ret)
		ret = message_output(&gap);
	result_print_hints(&search->result);
	strbuf_release(&gap);
	return ret;
}

static int go_on_explaining(struct session *session, int ret,
			    const struct bisect_options *options)
{
	const struct explain_options explain = {
		.split = SPLIT_BY_HUNK,
		.placement = options->placement,
		.search_options = options->search_options,
	};
	struct search_journal search = { .started = false };

	if (!ret)
		ret = explain_read_last(session, &search);
	if (!ret && !explains(&session->journal, &search, options))
		ret = session_require_kind(session, SEARCH_BISECT);
	if (ret < 0)
		ret = finish_search(session, ret);
	else if (print_culprit(session, &search) < 0)
		ret = EXIT_ABORT;
	else
		ret = finish_with_explain(session, 0, &explain, &search, true);
	search_journal_release(&search);
	return ret;
}

static int run(struct session *session, struct bisect_options *options,
	       bool dry_run, bool explain)
{
	const struct search_journal *journal = &session->journal;
	int ret = session_open(session, dry_run ? SESSION_READ_ONLY : 0);

	if (!ret && explain && !dry_run &&
	    journal->start.kind == SEARCH_EXPLAIN)
		return go_on_explaining(session, 0, options);
	if (!ret)
		ret = bisect_choose_direction(session, options);
	if (!ret && explain && options->finds_fix)
		ret = error(
			"--bad is older than --good, and a search for a fix has no --explain");
	if (!ret)
		ret = setup_recipe(session);
	if (!ret && dry_run && !(ret = bisect_dry_run(session, options)))
		return EXIT_OK;
	if (!ret && !bisect_has_range(session, options)) {
		note("no range and no bisection, so this is a smoke test of the current checkout;\n"
		     "to search, give --good=<rev> before the command or the recipe");
		return finish_with_probe(session, 0);
	}
	if (!ret && bisect_needs_guide(session, options))
		return finish_with_guide(session, 0, false);
	if (!ret)
		ret = bisect_run(session, options);
	if (!ret && explain && journal->result.outcome == OUTCOME_FOUND)
		return go_on_explaining(session, reopen(session), options);
	return finish_search(session, ret);
}

/* "<good>..<bad>", but no path such as "../t.sh". */
static bool is_range(const char *word)
{
	const char *dots = strstr(word, "..");

	return dots && dots > word && dots[-1] != '/' && !path_exists(word);
}

static bool recipe_takes_the_rest(const struct strvec *words)
{
	return (words->nr > 1 || !is_range(words->v[0])) &&
	       common_ends_with_script(words);
}

/* Returns the number of words that it took. */
static size_t take_range(const struct strvec *words, struct range_words *ends)
{
	const char *dots;

	if (!words->nr || !is_range(words->v[0]))
		return 0;
	dots = strstr(words->v[0], "..");
	if (dots[2] == '.')
		usage_error("a range has two dots, not three: '%s'",
			    words->v[0]);
	if (dots[2] && ends->bad)
		usage_error("'%s' and '--bad' both name the bad end",
			    words->v[0]);
	strvec_take(&ends->good,
		    xstrndup(words->v[0], (size_t)(dots - words->v[0])));
	if (dots[2])
		ends->bad = dots + 2;
	return 1;
}

/* "--no-reset-when-found" gives "never". */
static enum reset_target parse_reset_target(const char *where, bool no_reset)
{
	static const char *const places[] = { "original", "found", NULL };

	if (!where || !strcmp(where, "never"))
		return RESET_UNSET;
	options_refuse_both(true, "--reset-when-found", no_reset, "--no-reset");
	return *where && option_choose("--reset-when-found", where, places) ?
		       RESET_TO_FOUND :
		       RESET_TO_ORIGINAL;
}

int cmd_run(const char **argv)
{
	struct common common = { .quiet = false };
	struct session *session = &common.session;
	struct bisect_options bisect = { .first_parent = false };
	const char *when_found = NULL;
	bool dry_run = false, explain = false;
	enum choice weigh = CHOICE_UNSET;
	struct strvec option_words = STRVEC_INIT;
	const struct option options[] = {
		OPT_STRINGS(0, "good", &bisect.ends.good, "<rev>",
			    "a commit without the bug; may be repeated"),
		OPT_STRING(0, "bad", &bisect.ends.bad, "<rev>",
			   "a commit with the bug (default: HEAD)"),
		OPT_RECIPE(&common),
		OPT_BOOL(0, "auto-fixup", &common.search_options.auto_fixup,
			 "cherry-pick the repair where the build is broken"),
		OPT_GROUP("Which commits to search"),
		OPT_BOOL(0, "first-parent", &bisect.first_parent,
			 "follow only the first parent of a merge"),
		OPT_BOOL(0, "ancestry-path", &bisect.ancestry_path,
			 "search only descendants of the good commit"),
		OPT_STRINGS(
			0, "path", &bisect.paths, "<pathspec>",
			"search the commits that touch it; may be repeated"),
		OPT_STRINGS(0, "skip", &bisect.skips, "<rev>",
			    "leave out a commit, or <a>..<b>; may be repeated"),
		OPT_OPTIONAL("tags", &bisect.tags, "<glob>",
			     "narrow to two neighbouring releases first"),
		OPT_STRINGS(0, "suspect", &bisect.suspects, "<pathspec>",
			    "look first at the commits that touch it"),
		OPT_CHOICE("weigh", &weigh,
			   "weigh commits by their diffs: always, or never"),
		OPT_GROUP("Once the culprit is found"),
		OPT_BOOL(0, "all", &common.search_options.all,
			 "go on until each failing test has its culprit"),
		OPT_BOOL(0, "check-revert", &common.search_options.check_revert,
			 "see whether reverting it mends the bad end"),
		OPT_BOOL(0, "explain", &explain,
			 "shrink it to the hunks that matter"),
		OPT_BOOL(0, "no-reset", &bisect.no_reset,
			 "stay at it, with the bisection open"),
		OPT_OPTIONAL(
			"reset-when-found", &when_found, "(original|found)",
			"end the bisection, and go there (default: original)"),
		OPT_PLACEMENT(&bisect.placement),
		OPT_BOOL(0, "no-checkout", &bisect.no_checkout,
			 "set BISECT_HEAD, and leave the tree alone"),
		OPT_SEARCH(&common),
		OPT_OUTPUT(&common),
		OPT_BOOL('n', "dry-run", &dry_run,
			 "print the plan, and run nothing"),
		OPT_END(),
	};
	int ret;

	common.arguments.everyday = everyday;
	common.arguments.takes_the_rest = recipe_takes_the_rest;
	common_parse(&common, argv, options, run_usage);
	common_take_recipe(&common,
			   take_range(&common.arguments.words, &bisect.ends),
			   true);
	bisect.when_found = parse_reset_target(when_found, bisect.no_reset);
	if (bisect.tags && !*bisect.tags)
		bisect.tags = "*";
	else if (bisect.tags && !strcmp(bisect.tags, "never"))
		bisect.tags = NULL;
	session->bad_word = bisect.ends.bad;
	bisect.search_options = common.search_options;
	bisect.search_options.weigh = weigh == CHOICE_YES;
	bisect.search_options.no_weigh = weigh == CHOICE_NO;
	if ((explain || common.search_options.check_revert) &&
	    bisect.no_checkout)
		usage_error(
			"'%s' edits the tree, so it cannot go with '--no-checkout'",
			explain ? "--explain" : "--check-revert");
	options_spell(options, not_repeated, &option_words);
	session->option_words = &option_words;

	ret = run(session, &bisect, dry_run, explain);

	strvec_release(&option_words);
	free(bisect.newer_word);
	return common_end(&common, ret);
}
