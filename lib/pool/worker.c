#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/units.h"
#include "git/commit.h"
#include "session/recipe-setup.h"
#include "pool/pool-internal.h"
#include "pool/worker.h"
#include "store/lock.h"

/* For a worker before us, which was cancelled, to let go of the tree. */
#define LOCK_PATIENCE 15

/* For another worker to get a node, before ours is given up for it. */
#define QUEUE_PATIENCE 1

struct worker {
	const char *path;
	char *dir; /* of all requests */
	struct worker_request request;
	struct repo repo;
	struct lock lock;
	struct tree tree;
	struct recipe recipe;
	struct recipe_host host;
	struct local_probe local;

	struct search_journal record; /* of the current run */
	bool failed;
	double build_seconds; /* lost if this worker exits */
};

static void notify_search(void)
{
	/* A search that has died will find the record later. */
	(void)fd_write_all(STDOUT_FILENO, "\n", 1);
}

static void on_step(size_t index, const struct step_result *step, void *data)
{
	struct worker *worker = data;

	worker->failed |= search_journal_put_step(&worker->record, 1, index,
						  step) < 0;
	notify_search();
}

static void on_tick(void *data)
{
	const struct worker *worker = data;

	if (!event_stop_signal() && !path_exists(worker->path))
		(void)raise(SIGTERM);
}

static int resolve(const char *name, struct oid *oid, char **nearest UNUSED,
		   void *data)
{
	struct worker *worker = data;
	const struct worker_request *request = &worker->request;

	for (size_t i = 0; i < request->rev_names.nr; i++) {
		if (!strcmp(request->rev_names.v[i], name)) {
			*oid = request->rev_oids.v[i];
			return 1;
		}
	}
	return worker->tree.repo ? commit_lookup(worker->tree.repo, name, oid) :
				   0;
}

static int take_lock(struct worker *worker)
{
	double deadline = clock_now() + LOCK_PATIENCE;
	int ret;

	while ((ret = lock_take(&worker->lock, worker->request.state_dir)) ==
	       LOCK_BUSY) {
		if (clock_now() > deadline || event_stop_signal())
			return error("another worker still uses '%s'",
				     worker->request.top);
		if (event_wait(NULL, 0, clock_now() + 0.1) < 0)
			return -1;
	}
	return ret;
}

static int load_recipe(struct worker *worker)
{
	const struct worker_request *request = &worker->request;

	worker->host = (struct recipe_host){ .copy_dir = request->copy_dir,
					     .copies_only = true,
					     .resolve = resolve,
					     .data = worker };
	if (recipe_load(&worker->recipe, &request->recipe.source,
			&worker->host) < 0 ||
	    recipe_check_required(&worker->recipe) < 0)
		return -1;
	worker->recipe.script.path = xstrdup_or_null(request->script_path);
	worker->recipe.script.tracked = request->script_tracked;
	setup_tree(&worker->tree, &worker->recipe);
	return 0;
}

/*
 * ccache shares results between the trees below its "base_dir". If the user has
 * set one that lacks our worktree at `top`, set the environment so that it is
 * shared there too. We never set one where the user has not: it rewrites the
 * paths in dependency files, which can leave a build stale.
 */
static void share_ccache(const char *top)
{
	struct process ccache = PROCESS_INIT;
	struct strbuf base_dir = STRBUF_INIT;
	char *parent = path_dirname(top);

	strvec_pushl(&ccache.args, "ccache", "--get-config", "base_dir", NULL);
	if (process_capture(&ccache, NULL, &base_dir, NULL))
		strbuf_reset(&base_dir);
	strbuf_trim(&base_dir);
	if (base_dir.len && !path_inside(parent, base_dir.buf) &&
	    setenv("CCACHE_BASEDIR", parent, 1) < 0)
		die("out of memory");
	process_release(&ccache);
	strbuf_release(&base_dir);
	free(parent);
}

static int get_ready(struct worker *worker)
{
	const struct worker_request *request = &worker->request;
	const struct probe_setup setup = {
		.recipe = &worker->recipe,
		.tree = &worker->tree,
		.log_dir = request->log_dir,
		.worker = request->worker,
		.verbose = request->verbose,
		.no_cache = request->no_cache,
		.observer = { on_step, on_tick, worker },
		.launched = request->launched,
		.question = &request->probe.question,
	};
	int found = request->checks_out ?
			    repo_require(&worker->repo, request->top) :
		    request->probe.commit.version ?
			    REPO_ABSENT :
			    repo_open(&worker->repo, request->top);

	worker->local.setup = setup;
	worker->local.checks_out = request->checks_out;
	if (found < 0 || take_lock(worker) < 0 ||
	    tree_open(&worker->tree, found ? NULL : &worker->repo, request->top,
		      request->state_dir) < 0 ||
	    load_recipe(worker) < 0 || tree_recover(&worker->tree) < 0)
		return -1;
	if (!request->checks_out)
		return 0;
	share_ccache(request->top);
	if (request->no_hooks && tree_disable_hooks(&worker->tree) < 0)
		return -1;
	return tree_claim(&worker->tree, false);
}

/* Nobody but a step moves HEAD here, so trying again would not help. */
static void check_head(struct worker *worker, struct probe_result *result)
{
	struct oid head;

	if (result->verdict == VERDICT_ABORT ||
	    (commit_lookup(&worker->repo, "HEAD", &head) > 0 &&
	     oid_equal(&head, &worker->request.probe.commit)))
		return;
	result->verdict = VERDICT_ABORT;
	result->build_failed = false;
	xstrset(&result->reason, "HEAD moved while the probe ran");
	xstrset(&result->hint,
		"a step must not check out or commit; 'fixup' edits a commit for one probe");
}

static int open_record(struct worker *worker)
{
	static char purpose[] = "errand";
	const struct probe_request *probe = &worker->request.probe;
	struct probe_start start = { .commit = probe->commit,
				     .purpose = purpose };

	if (search_journal_open(
		    &worker->record,
		    worker_record_path(worker->dir, probe->serial)) < 0)
		return -1;
	if (worker->record.probe_nr)
		return error(
			"the launcher has started this worker twice; it must start one task");
	if (search_journal_put_probe(&worker->record, &start) < 0)
		return -1;
	/* Until another machine sees this, we count as never started. */
	return worker->request.launched ? journal_sync(&worker->record.file) :
					  0;
}

static int run(struct worker *worker, bool repeat)
{
	const struct worker_request *request = &worker->request;
	struct probe_result result = { .verdict = VERDICT_ABORT };
	struct bisection own = { .open = false };
	int ret = -1;

	if (!open_record(worker) &&
	    (!request->checks_out ||
	     !bisection_start_empty(&worker->repo, &own,
				    &request->probe.commit))) {
		on_tick(worker);
		local_probe_run(&worker->local, &request->probe, repeat,
				&result);
		if (!repeat)
			worker->build_seconds = result.build_seconds;
		worker->failed |= own.open &&
				  script_marks_take_own(&worker->repo, &own,
							&result) < 0;
		if (request->checks_out)
			check_head(worker, &result);
		if (!worker->failed)
			ret = search_journal_put_verdict(&worker->record, 1,
							 &result, NULL, 0);
	}
	/* On a network file system, others see a file once it is closed. */
	search_journal_release(&worker->record);
	notify_search();
	bisection_release(&own);
	probe_result_release(&result);
	return ret;
}

/* Whether any request still waits for its worker to start. */
static bool another_is_queued(const struct worker *worker)
{
	struct strvec names = STRVEC_INIT;
	bool queued = false;

	(void)dir_list(worker->dir, &names);
	for (size_t i = 0; !queued && i < names.nr; i++) {
		struct strbuf *text = strbuf_temp();
		uint64_t serial;

		queued = !parse_count(names.v[i], &serial) &&
			 !file_read(worker_record_path(worker->dir, serial),
				    text) &&
			 !text->len;
	}
	strvec_release(&names);
	return queued;
}

/*
 * An idle worker holds a node, and the search may be waiting for a probe that
 * is queued for it. It keeps its build for as long as another would take.
 */
static bool must_give_way(const struct worker *worker, double *queued_since)
{
	if (!worker->request.launched || !another_is_queued(worker))
		*queued_since = clock_now();
	return clock_now() - *queued_since >
	       QUEUE_PATIENCE + worker->build_seconds;
}

/* Take the request for the next repeat, and return whether there is one. */
static bool await_repeat(struct worker *worker)
{
	struct probe_request *probe = &worker->request.probe;
	struct strbuf line = STRBUF_INIT;
	double queued_since = clock_now();
	bool repeats;

	while (!event_stop_signal() && !strchr(line.buf, '\n')) {
		struct pollfd input = { STDIN_FILENO, POLLIN, 0 };

		if (event_wait(&input, 1, clock_now() + 0.2) < 0 ||
		    (input.revents && fd_read_some(STDIN_FILENO, &line) <= 0))
			break;
		if (!line.len && must_give_way(worker, &queued_since))
			break;
		on_tick(worker);
	}
	probe_request_release(probe);
	repeats = !event_stop_signal() &&
		  !members_parse(line.buf, "probe", probe_request_members,
				 probe);
	probe->only_build = false;
	strbuf_release(&line);
	return repeats;
}

int worker_serve(const char *path)
{
	struct worker worker = { .path = path, .dir = path_dirname(path) };
	int ret = worker_request_read(path, &worker.request);
	bool has_repo = !ret && !worker.request.probe.commit.version;

	message_set_quiet(true);
	if (!ret && !(ret = get_ready(&worker)))
		ret = run(&worker, false);
	while (!ret && await_repeat(&worker))
		ret = run(&worker, true);

	if (local_probe_clear(&worker.local) < 0 ||
	    (worker.tree.state && tree_pause(&worker.tree) < 0))
		ret = -1;

	recipe_release(&worker.recipe);
	free(worker.dir);
	tree_release(&worker.tree);
	lock_release(&worker.lock);
	if (has_repo)
		repo_release(&worker.repo);
	worker_request_release(&worker.request);
	return ret;
}
