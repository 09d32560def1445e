#ifndef PROBE_ARTIFACT_H
#define PROBE_ARTIFACT_H

#include "probe/probe-internal.h"

/* The --artifact paths of a "build" step, and their key in the cache. */
struct artifacts {
	struct strvec paths; /* absolute */
	struct strvec names; /* the same in every work tree */
	struct digest key;
};

/*
 * Turn the cache off if tracked files are modified. Call it before any edit.
 * Returns 0 or -1.
 */
int artifacts_check_tree(struct probe *probe);

/*
 * Resolve the step's paths and compute their key. The step also becomes part of
 * the keys of later builds. Returns 0 or -1.
 */
int artifacts_init(struct artifacts *artifacts, struct probe *probe,
		   const struct step *step);
void artifacts_release(struct artifacts *artifacts);

/* The name of the first artifact that does not exist, or NULL. */
const char *artifacts_missing(const struct artifacts *artifacts);

/* Restore the artifacts from the cache. Returns 1, 0 for a miss, or -1. */
int artifacts_restore(const struct artifacts *artifacts, struct probe *probe);
void artifacts_store(const struct artifacts *artifacts, struct probe *probe,
		     bool fresh);

/*
 * Move an earlier commit's artifacts aside. Afterwards delete them, or with
 * `restore_old` put them back in place of the new ones. Both return 0 or -1.
 */
int artifacts_begin_replace(const struct artifacts *artifacts,
			    struct probe *probe);
int artifacts_end_replace(const struct artifacts *artifacts,
			  struct probe *probe, bool restore_old);

/* The text by which a cache entry names the step on `line`. */
const char *artifacts_command(const struct recipe_line *line);

#endif /* PROBE_ARTIFACT_H */
