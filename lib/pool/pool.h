#ifndef POOL_POOL_H
#define POOL_POOL_H

#include "base/process.h"
#include "plan/replay.h"
#include "pool/local-probe.h"
#include "session/session.h"

/*
 * The pool runs the probes of every command. It records each
 * probe and its steps, shows the progress, tries again when a worker is lost,
 * and discards a verdict if HEAD or the marks moved under it. Functions return
 * 0, or -1 after an error message.
 */

#define POOL_MAX_JOBS 256

enum pool_place {
	POOL_IN_PLACE, /* check commits out in the user's tree, once claimed */
	POOL_AS_IS, /* judge the user's tree as it stands */

	/* One linked worktree for each slot, until tree_finish(). */
	POOL_WORKTREES,
};

struct pool_options {
	enum pool_place place;
	size_t jobs; /* probes at once; 0 is 1, and POOL_IN_PLACE has no more */
	enum rebuild rebuild; /* start_probing() sets it */
	bool pairs; /* two builds are compared, so even one job has two slots */
	const char *launcher; /* or NULL */
	bool modified; /* POOL_AS_IS: the tree may differ from the commit */
	bool foreign_commit; /* POOL_AS_IS: the commit need not be HEAD */
	bool skip_broken_builds; /* as if each "build" had --skip-on-error */
	bool may_build_ahead; /* the caller can, if a person judges */
	bool no_hooks;
	bool many_broken_builds; /* are expected, so fewer are retried */
	bool silent; /* only an abort gets a line of progress */
};

/* A worker process (pool/worker.h), here or behind a launcher such as srun. */
struct worker_client {
	bool alive;
	struct process process;
	char *request_path;
	struct search_journal record; /* of its latest run, so far */
	bool has_begun; /* a record has shown a run */
	bool has_terminal; /* for a question */
	bool cancelled;
	double term_at, kill_at; /* once it is cancelled */
};

/* A work tree, and the probe that runs or last ran in it. */
struct slot {
	struct oid held; /* being probed, or built and ready for a repeat */
	bool fresh, moved;
	bool busy;
	uint64_t serial; /* of its latest probe */

	/* Private to the pool. */
	struct pool *pool;
	struct probe_request request;
	struct probe_result result;
	bool has_worker, cancelled;
	uint64_t witness; /* the run that pool-select.c follows up */
	unsigned losses; /* of its workers, in a row */
	struct local_probe local; /* if probes run in this process */
	struct worker_client client; /* if a worker runs them, in `top` */
	char *top, *state_dir;
};

struct pool {
	struct session *session;
	struct pool_options options;
	struct slot *slot;
	size_t nr, busy;
	bool builds_ahead; /* it has AHEAD_SLOTS, and one job */
	bool offers_undo; /* set by a caller that can take an answer back */

	/* Set by a search, so that a failure is shown as its plan takes it. */
	const struct replay *replay;

	/* Private. */
	bool failed; /* the journal could not be written */
	char *requests; /* the directory of the workers' requests */
	struct build_history builds;
	unsigned discards; /* in a row */
};

/* Remember how this program was started, so as to start workers alike. */
void worker_client_set_program(const char *argv0);

/* Refuse too many jobs, or jobs that would disturb each other. */
int pool_check(const struct session *session,
	       const struct pool_options *options);

/* The session has its recipe, and has resumed its journal. */
void pool_init(struct pool *pool, struct session *session,
	       const struct pool_options *options);

/*
 * Start a probe in a slot that is not busy. `request` may be NULL; else it
 * gives what `start` cannot, and is copied.
 */
int pool_start(struct pool *pool, size_t index, struct probe_start *start,
	       const struct probe_request *request);

/*
 * Wait for any busy slot, and give its probe's entry, which lasts until the
 * next pool_start(). It may be an abort, or discarded.
 */
int pool_wait(struct pool *pool, const struct probe_entry **entry);

/* The same, but an abort is reported, and fails. */
int pool_wait_verdict(struct pool *pool, const struct probe_entry **entry);

/* pool_start() in the first slot, and pool_wait(). */
int pool_probe(struct pool *pool, struct probe_start *start,
	       const struct probe_request *request,
	       const struct probe_entry **entry);

/*
 * Cancel a slot's probe. It stays busy until pool_wait() gives its entry,
 * which is discarded unless it had finished.
 */
void pool_cancel(struct pool *pool, size_t index);

/* Cancel all probes, and wait for them. Those that finish are recorded. */
int pool_drain(struct pool *pool);

/* Whether fresh builds are made in a clean checkout, and others in place. */
static inline bool pool_has_clean_checkout(const struct pool *pool)
{
	return pool->options.place == POOL_IN_PLACE &&
	       pool->options.rebuild == REBUILD_CLEAN;
}

/*
 * pool-retry.c: say why that probe aborted, and the way on: its own hint, and
 * what depends on the search, of which a probe knows nothing. Returns -1.
 */
int pool_report_abort(struct session *session, const struct probe_entry *entry);

/*
 * pool-select.c: whether the pool has tried the hunted tests alone, and saw
 * them fail as they do under the user's command.
 */
bool pool_selection_works(const struct search_journal *journal);

/* How to get an untracked file into worktrees. */
#define HINT_FOR_WORKTREES \
	"the recipe may need your tree: worktrees lack your untracked files;\n--keep=<path> brings one along"

/* pool-ask.c: take back the last answer. */
int questions_undo(struct session *session);

/* Whether this answer contradicts an earlier one; if so, say that it wins. */
bool questions_note_slip(const struct search_journal *journal,
			 const struct probe_entry *entry);

/* Drain it, and close the open probes. A zeroed pool has none. */
int pool_release(struct pool *pool);

#endif /* POOL_POOL_H */
