#ifndef STORE_WORKER_REQUEST_H
#define STORE_WORKER_REQUEST_H

#include "store/search-journal.h"

/* The tests that one run is about. Zeroes mean none. */
struct test_request {
	struct strvec hunted;
	struct strvec selected; /* as in struct probe_start */
	char *runner, *stage; /* of the witness, as in struct test_results */
};

extern const struct member test_request_members[];

/* What an "ask" step needs to know of the search. */
struct question {
	bool attended; /* somebody is at the terminal */
	bool may_undo;
	char *heading; /* which commit it is, and why it is shown */
	char *name; /* of the commit, for the prompt */
	char *term_good, *term_bad;
};

/* What one probe is to do. Zeroes are a plain one; it owns its lists. */
struct probe_request {
	struct oid commit; /* unset outside a repository */

	/* Prefixes its logs' names, so that each run has its own. */
	uint64_t serial;

	/* The tree was made fresh: take only fresh entries from the cache. */
	bool fresh;

	struct build_history builds;

	/*
	 * Tracked files may differ from the commit. If git says that they do,
	 * the cache is not used, and a "build" that can build does not fetch.
	 */
	bool modified;

	/*
	 * Commits to cherry-pick first, in this order. A conflict is a skip,
	 * and "revert" leaves them.
	 */
	struct oid_list picks;

	/* Other commits' tests, to be laid over this one. */
	struct search_carry carry;
	enum user_files user_files;

	/* Stop after the last "build"; a repeat then does the rest. */
	bool only_build;

	/* The caller will take an abort as a skip. */
	bool is_trial;

	/* The picks are under test, so --fetch cannot replace a build. */
	bool judges_picks;

	/*
	 * The absolute path of a file, or NULL: $BISECTX_INPUT, "{}" in the
	 * command form, and the verdict steps' stdin. The cache is not used.
	 */
	char *input;

	struct test_request tests;
	struct question question;
};

extern const struct member probe_request_members[];

/* Leave it zeroed. */
void probe_request_release(struct probe_request *request);

/*
 * A request for one probe, sent to a worker that may be on another machine. The
 * request is a file, and removing it cancels the probe. The worker writes each
 * run to its own journal, beside that file. Functions return 0, or -1 after an
 * error message. A zeroed request is empty.
 */
struct worker_request {
	char *top; /* of the tree to work in */
	char *state_dir; /* of that tree, for this worker alone */
	bool checks_out;
	char *log_dir, *copy_dir;
	uint64_t worker;
	bool verbose, no_cache, no_hooks;
	bool launched; /* it runs behind --launcher */

	struct search_recipe recipe;
	char *script_path; /* as in struct recipe_script */
	bool script_tracked;
	struct strvec rev_names;
	struct oid_list rev_oids;

	struct probe_request probe;
};

int worker_request_write(const char *path,
			 const struct worker_request *request);
int worker_request_read(const char *path, struct worker_request *request);
void worker_request_release(struct worker_request *request);

/* The requests' directory, to be freed; and a run's journal, as a temporary. */
char *worker_request_dir(const char *state_dir);
const char *worker_record_path(const char *dir, uint64_t serial);

#endif /* STORE_WORKER_REQUEST_H */
