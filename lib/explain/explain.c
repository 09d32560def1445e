#include "base/compat.h"
#include "judge/file-kind.h"
#include "base/file.h"
#include "explain/explain-internal.h"
#include "report/phrases.h"
#include "session/recipe-setup.h"
#include "pool/time-limit.h"
#include "store/paths.h"

int explain_read_last(const struct session *session,
		      struct search_journal *last)
{
	struct strvec paths = STRVEC_INIT;
	int ret = list_past_journals(session->state_dir, false, &paths);

	for (size_t i = paths.nr; !ret && i--;) {
		ret = search_journal_open(last, paths.v[i]);
		if (ret < 0 || last->start.kind == SEARCH_BISECT)
			break;
		search_journal_release(last);
		memset(last, 0, sizeof(*last));
	}
	strvec_release(&paths);
	return ret;
}

static int find_culprit(struct explain *explain,
			const struct search_journal *last, struct oid *culprit)
{
	const char *word = explain->options->commit;

	if (word)
		return commit_resolve(explain->session->repo, word, culprit);
	*culprit = last->result.culprit;
	if (oid_is_set(culprit))
		return 0;
	error(last->started ? "the last search named no culprit" :
			      "no search has named a culprit here");
	hint("name the commit with --commit=<rev>, or find it with 'git bisectx run'");
	return -1;
}

static int read_culprit(struct explain *explain, const struct oid *culprit)
{
	struct repo *repo = explain->session->repo;

	if (commit_read(repo, culprit, &explain->culprit) < 0)
		return -1;
	if (!explain->culprit.parents.nr)
		return error("commit %s has no parent to compare it with",
			     oid_short(culprit));
	return commit_first_parent(repo, culprit, &explain->parent) < 0 ? -1 :
									  0;
}

static int resolve_good(struct explain *explain, const char *word,
			struct oid_list *good)
{
	struct repo *repo = explain->session->repo;
	struct oid oid;
	int later;

	if (commit_resolve(repo, word, &oid) < 0 ||
	    (later = commit_is_ancestor(repo, &explain->culprit.oid, &oid)) < 0)
		return -1;
	oid_list_add(good, &oid);
	if (!later)
		return 0;
	error("the good commit '%s' contains the commit to explain", word);
	hint("give --good an older one, or leave it out");
	return -1;
}

/* The good ends are where the good commits meet the parent's history. */
static int find_ends(struct explain *explain, const struct search_journal *last,
		     struct search_ends *ends)
{
	const struct strvec *words = &explain->options->good;
	struct oid_list named = OID_LIST_INIT;
	const struct oid_list *good = &named;
	int ret = find_culprit(explain, last, &ends->bad);

	if (!ret)
		ret = read_culprit(explain, &ends->bad);
	for (size_t i = 0; !ret && i < words->nr; i++)
		ret = resolve_good(explain, words->v[i], &named);
	if (!named.nr && oid_equal(&ends->bad, &last->result.culprit))
		good = &last->original.good;
	if (!ret && good->nr)
		ret = commit_merge_bases(explain->session->repo,
					 &explain->parent, good, &ends->good);
	if (!ret && named.nr && !ends->good.nr)
		ret = error("the good commit shares no history with %s",
			    oid_short(&explain->parent));
	oid_list_release(&named);
	return ret;
}

static bool has_recipe(const struct recipe_source *source)
{
	return source->path || source->lines.nr || source->argv.nr ||
	       source->ask;
}

static int reuse_recipe(struct session *session,
			const struct search_journal *from)
{
	const struct recipe_source *known = &from->recipe.source;
	struct recipe_source *source = &session->source;

	if (!has_recipe(known)) {
		error("there is no earlier search to take the recipe from");
		hint("give a file, -e steps, or a command after '--'");
		return -1;
	}
	source->path = xstrdup_or_null(known->path);
	source->build = xstrdup_or_null(known->build);
	source->ask = known->ask;
	source->dir = xstrdup_or_null(known->dir);
	source->subdir = xstrdup_or_null(known->subdir);
	source->subdir_tracked = known->subdir_tracked;
	strvec_append(&source->lines, &known->lines);
	strvec_append(&source->argv, &known->argv);
	strvec_append(&source->test_options, &known->test_options);
	source->skip_on_build_error = known->skip_on_build_error;
	if (!source->keep.nr) {
		strvec_append(&source->keep, &known->keep);
		source->keep_from = known->keep_from;
	}
	return 0;
}

/* The recipe's revisions mean what they meant to the search. */
static int reuse_revs(struct search_journal *journal,
		      const struct search_journal *last)
{
	for (size_t i = 0; i < last->rev_oids.nr; i++) {
		if (search_journal_put_rev(journal, last->rev_names.items.v[i],
					   &last->rev_oids.v[i]) < 0)
			return -1;
	}
	return 0;
}

static int start_journal(struct explain *explain,
			 const struct search_journal *last)
{
	const struct explain_options *options = explain->options;
	struct session *session = explain->session;
	struct search_journal *journal = &session->journal;
	struct search_ends ends = { .commits = 0 };
	struct search_start start = { .kind = SEARCH_EXPLAIN,
				      .good_words = options->good };
	int ret = find_ends(explain, last, &ends);
	bool follows = oid_equal(&ends.bad, &last->result.culprit);

	start.bad_word = xstrdup_or_null(options->commit);
	start.first_parent = follows && last->start.first_parent;
	start.worktree = placement_pool(&options->placement,
					follows && last->start.worktree)
				 .place == POOL_WORKTREES;
	if (!ret)
		ret = time_limit_reopen(session, &start, &ends);
	if (!ret && !journal->started)
		ret = session_start(session, &start);
	if (!ret && !journal->probe_nr &&
	    (follows || !has_recipe(&session->source)) &&
	    (reuse_revs(journal, last) < 0 ||
	     search_journal_put(journal, RECORD_OPTIONS, &last->options) < 0))
		ret = -1;
	if (!ret && !journal->probe_nr)
		ret = search_journal_put(journal, RECORD_ENDS, &ends);
	oid_list_release(&ends.good);
	free(start.bad_word);
	return ret;
}

/* Compare the ends as they were typed: "HEAD" has moved since. */
static int resume_journal(struct explain *explain)
{
	const struct explain_options *options = explain->options;
	const struct search_journal *journal = &explain->session->journal;
	const char *known = journal->start.bad_word;

	if ((options->commit &&
	     (!known || strcmp(options->commit, known) != 0)) ||
	    (options->good.nr &&
	     !strvec_equal(&options->good, &journal->start.good_words))) {
		error("an explanation of %s is open, with other ends",
		      oid_short(&journal->ends.bad));
		hint("leave out --commit and --good to go on with it");
		hint("or end it with 'git bisectx reset'");
		return -1;
	}
	note("going on with the open explanation");
	return read_culprit(explain, &journal->ends.bad);
}

/* A culprit that is older than its test is judged as the search judged it. */
static int borrow_carried_test(struct session *session,
			       const struct search_journal *last)
{
	const struct oid *culprit = &session->journal.ends.bad;
	struct recipe_source *source = &session->source;
	const struct search_carry *carried = &last->result.carried;
	const struct work_tree dir = { .repo = session->repo };
	int ret = 0;

	if (source->keep.nr || !oid_equal(culprit, &last->result.culprit))
		return 0;
	for (size_t i = 0; ret >= 0 && i < carried->paths.nr; i++) {
		source->keep_from = carried->from.v[0];
		ret = changes_tree_has(&dir, &source->keep_from,
				       carried->paths.v[i]);
		if (ret > 0 && !file_may_hold_tests(carried->paths.v[i]))
			strvec_push(&source->keep, carried->paths.v[i]);
	}
	return ret < 0 ? -1 : 0;
}

static int open_explanation(struct explain *explain,
			    const struct search_journal *last)
{
	struct session *session = explain->session;
	struct search_journal *journal = &session->journal;
	struct search_options options = explain->options->search_options;
	struct pool_options where;

	if (explain_check_upstreams(explain->options) < 0 ||
	    repo_require_idle(session->repo) < 0 ||
	    (oid_is_set(&journal->ends.bad) ?
		     resume_journal(explain) :
		     start_journal(explain, last)) < 0 ||
	    (!has_recipe(&session->source) &&
	     reuse_recipe(session,
			  journal->recipe.fingerprint ? journal : last) < 0))
		return -1;
	where = placement_pool(&explain->options->placement,
			       journal->start.worktree);
	where.skip_broken_builds = where.many_broken_builds = true;
	where.silent = true;
	if (borrow_carried_test(session, last) < 0 ||
	    setup_recipe(session) < 0 || setup_check_judges(session) < 0 ||
	    start_claim_tree(session, &where,
			     explain->options->placement.autostash) < 0)
		return -1;
	/* Keep what is known of the test; a limit is for one command only. */
	options.flaky |= journal->options.flaky && !options.no_flaky;
	options.any_failure |= journal->options.any_failure;
	options.no_select |= journal->options.no_select && !options.select;
	if (!options.tests.nr)
		options.tests = journal->options.tests;
	if (!options.rebuild)
		options.rebuild = last->options.rebuild;
	return start_probing(session, &options, &where, &explain->pool);
}

static int close_search(struct session *session, const struct oid *left_at)
{
	if (!oid_is_set(left_at))
		return session_close_search(session, TREE_GO_HOME);
	if (!session->journal.start.worktree &&
	    tree_checkout(&session->tree, left_at) < 0)
		return -1;
	return session_close_search(session, TREE_STAY);
}

static int find_causes(struct explain *explain)
{
	/* It is removed with the recipe's copies, however the search ends. */
	const char *scratch = path_temp(explain->session->copy_dir, "scratch");

	if (path_remove(scratch) < 0 || dir_create(scratch) < 0)
		return error_errno("cannot make '%s'", scratch);
	note("explaining %s",
	     subject_text(&explain->culprit.oid, explain->culprit.subject));
	if (explain_hunks(explain) < 0)
		return -1;
	if (explain->result.outcome != OUTCOME_FOUND)
		return 0;
	explain->result.culprit = explain->culprit.oid;
	explain->pool.options.silent = false;
	explain->pool.options.many_broken_builds = false;
	if (!explain_pins(explain) && !explain_submodules(explain) &&
	    !explain_revert(explain) && !explain_other_commits(explain))
		return 0;
	if (!explain->session->time_limit.reached)
		return -1;
	time_limit_describe(explain->session, &explain->result);
	return 0;
}

int explain_run(struct session *session, const struct explain_options *options,
		const struct search_journal *last,
		struct explanation *explanation)
{
	struct explain explain = { .session = session,
				   .options = options,
				   .explanation = explanation };
	struct oid left_at = { "" };
	char *index;
	int ret;

	if (session_require_kind(session, SEARCH_EXPLAIN) < 0)
		return -1;
	explain.dir.repo = session->repo;
	explain.dir.index = index = path_join(session->copy_dir,
					      "scratch/index");
	/* "run --no-reset" with a stash keeps the tree claimed: stay here. */
	if (!session->journal.started && tree_is_claimed(&session->tree))
		(void)commit_lookup(session->repo, "HEAD", &left_at);
	ret = open_explanation(&explain, last);
	/* A command that was refused leaves no search open. */
	if (ret < 0 && !session->resumed && !session->journal.probe_nr)
		(void)session_abandon(session, TREE_GO_HOME);
	if (last->result.revert && !strcmp(last->result.revert, "conflicts") &&
	    oid_equal(&last->result.culprit, &explain.culprit.oid))
		explain.revert_on = last->original.bad;
	if (!ret)
		ret = find_causes(&explain);
	if (pool_release(&explain.pool) < 0)
		ret = -1;
	if (!ret)
		ret = session_put_result(session, &explain.result);
	if (!ret)
		ret = close_search(session, &left_at);
	if (!ret && explain.result.outcome != OUTCOME_NARROWED)
		ret = saved_runs_remove(session->state_dir);
	search_result_release(&explain.result);
	commit_info_release(&explain.culprit);
	changes_release(&explain.essential.links);
	free(index);
	return ret;
}
