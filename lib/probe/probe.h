#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "recipe/recipe.h"
#include "store/search-journal.h"
#include "store/worker-request.h"
#include "worktree/worktree.h"

/*
 * A probe evaluates a recipe on the files of a work tree. It prints no
 * progress. Every failure, even an error of ours, is reported in its result.
 */

/* Each callback may be NULL. `index` is the step's place in the result. */
struct probe_observer {
	/* A step has started (STEP_RUNNING, with its log), or has ended. */
	void (*step)(size_t index, const struct step_result *step, void *data);

	/* Called about five times a second while a step runs. */
	void (*tick)(void *data);
	void *data;
};

/* What stays the same from probe to probe. All of it is borrowed. */
struct probe_setup {
	const struct recipe *recipe;
	struct tree *tree;
	const char *log_dir; /* exists; gets a directory for each commit */
	uint64_t worker;
	bool verbose; /* copy the steps' output to stderr */
	bool no_cache;
	bool launched; /* we run behind a launcher */
	struct probe_observer observer;

	/* For an "ask" step; its owner may change it between runs. */
	const struct question *question;
};

struct probe;

/*
 * Run the steps, and fill `result`, which is zeroed but for the steps of an
 * earlier try. The probe stays open, with its edits in place, until
 * probe_close(). The caller has done the checkout; tree_begin_probe() is called
 * here, and tree_end_probe() at the close.
 */
struct probe *probe_open(const struct probe_setup *setup,
			 const struct probe_request *request,
			 struct probe_result *result);

/*
 * True if the probe got past its last "build" and can be repeated. It cannot be
 * if no verdict step follows, or if a later step has undone earlier edits.
 */
bool probe_can_repeat(const struct probe *probe);

/*
 * Go back to just after the last "build", and do the steps from there again,
 * with the request's serial and tests.
 */
void probe_repeat(struct probe *probe, const struct probe_request *request,
		  struct probe_result *result);

/*
 * Stop what still runs, do the "always" steps that are due, undo the edits and
 * free the probe, which may be NULL. Returns 0, or -1 after an error message.
 */
int probe_close(struct probe *probe);

/* Remove the temporary files that a killed probe of `tree` left behind. */
void probe_sweep(const struct tree *tree);

/* List the commits that need no build, so that a search can prefer them. */

/*
 * Append each commit for which the cache probably has what the recipe builds.
 * Starts no process. Returns 0, or -1 after an error message.
 */
int prebuilt_list_cached(const struct probe_setup *setup,
			 struct oid_list *commits);

/*
 * Run each --prebuilt command, with the variables of the "env" steps before it,
 * and append the first word of each line that they print. A command that fails
 * gives a warning. No probe may be open. Returns 0, or -1 if interrupted.
 */
int prebuilt_list_fetchable(const struct probe_setup *setup,
			    struct strvec *revisions);

#endif /* PROBE_PROBE_H */
