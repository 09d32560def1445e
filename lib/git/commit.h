#ifndef GIT_COMMIT_H
#define GIT_COMMIT_H

#include "base/oid.h"
#include "git/repo.h"

/*
 * Naming and reading commits. Unless said otherwise, these return 0, or -1
 * after an error message. Resolving and reading start no process of their own.
 * commit_read() makes no temporary string, so it can be called among the
 * arguments of a message.
 */

/* Find the commit that `name` means: 1, or 0 without a message, or -1. */
int commit_lookup(struct repo *repo, const char *name, struct oid *oid);

/* The same, but an unknown name is an error, with a hint. */
int commit_resolve(struct repo *repo, const char *name, struct oid *oid);

/* The branch or tag that `typo` most resembles, to be freed; or NULL. */
char *commit_nearest_name(const struct repo *repo, const char *typo);

/* The strings are untrusted: escape them for wherever they go. */
struct commit_info {
	struct oid oid;
	struct oid_list parents;
	int64_t time; /* the committer's, in seconds since 1970 */
	char *author, *email;
	char *subject, *message;
};

#define COMMIT_INFO_INIT  \
	{                 \
		.time = 0 \
	}

int commit_read(struct repo *repo, const struct oid *oid,
		struct commit_info *info);
void commit_info_release(struct commit_info *info);

/* Append the file `path` of commit `name`. Returns 1, 0 if absent, or -1. */
int commit_read_file(struct repo *repo, const char *name, const char *path,
		     struct strbuf *out);

/* The same for the blob of that name. */
int commit_read_blob(struct repo *repo, const char *name, struct strbuf *out);

/* Returns 1, 0 for a root, or -1 after a message, as for a shallow boundary. */
int commit_first_parent(struct repo *repo, const struct oid *oid,
			struct oid *parent);

/*
 * Append what "git show --stat" prints; of a merge, against its first parent.
 */
int commit_show(struct repo *repo, const struct oid *oid, struct strbuf *out);

/* These answer 1 or 0, or -1 after a message. A commit is its own ancestor. */
int commit_is_ancestor(const struct repo *repo, const struct oid *ancestor,
		       const struct oid *descendant);
int commit_touches(struct repo *repo, const struct oid *oid, const char *path);

/* Append the best common ancestors of `oid` and any of `others`. */
int commit_merge_bases(const struct repo *repo, const struct oid *oid,
		       const struct oid_list *others, struct oid_list *bases);

#endif /* GIT_COMMIT_H */
