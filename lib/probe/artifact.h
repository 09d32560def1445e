#ifndef PROBE_ARTIFACT_H
#define PROBE_ARTIFACT_H

#include "probe/probe-internal.h"

/* What a "build" step says that it makes. Zeroes are none. */
struct artifacts {
	struct strvec paths; /* absolute */
	struct strvec names; /* the same in every work tree */
	struct digest key;
};

/* Before any edit, give up the cache if tracked files are modified. 0 or -1. */
int artifacts_check_tree(struct probe *probe);

/* Find them, and add the step to what this and later keys cover. 0 or -1. */
int artifacts_init(struct artifacts *artifacts, struct probe *probe,
		   const struct step *step);
void artifacts_release(struct artifacts *artifacts);

/* The second half of artifacts_init(), once the paths are known. */
void artifacts_make_key(struct artifacts *artifacts, struct probe *probe,
			const struct step *step);

/* The name of the first one that is not there, or NULL. */
const char *artifacts_missing(const struct artifacts *artifacts);

/* Returns 1 if they came from the cache, 0 if it lacks them, or -1. */
int artifacts_restore(const struct artifacts *artifacts, struct probe *probe);
void artifacts_store(const struct artifacts *artifacts, struct probe *probe,
		     bool fresh);

/*
 * Move those of an earlier commit out of the way; and afterwards, either forget
 * them or put them `back` in place of whatever has been made. 0 or -1.
 */
int artifacts_set_aside(const struct artifacts *artifacts, struct probe *probe);
int artifacts_settle(const struct artifacts *artifacts, struct probe *probe,
		     bool back);

/* How the cache names the step of that line. */
const char *artifacts_command(const struct recipe_line *line);

#endif /* PROBE_ARTIFACT_H */
