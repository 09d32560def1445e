#ifndef WORKTREE_PRODUCTS_H
#define WORKTREE_PRODUCTS_H

#include "base/strset.h"
#include "worktree/subrepo.h"

/*
 * Telling the user's untracked files from products, which appeared while a
 * command of the search ran. A directory that the user had is theirs as a
 * whole, and is not read. A file that they write meanwhile looks like a
 * product, so products are only ever set aside. In a linked worktree of ours,
 * every untracked file is a product. Private to lib/worktree/.
 */

/* Call these when a command starts and stops using the tree. */
int products_watch(struct tree *tree, const struct file_list *files);
int products_unwatch(struct tree *tree);

/* From here on, whatever is at these paths is a product; or the user's. */
int products_add(struct tree *tree, const struct strvec *paths);
int products_exempt(struct tree *tree, const struct strvec *paths);

/*
 * Whether a "build" step was the last to write this file, or wrote files in
 * this directory. A log never counts, since earlier runs may have added to it.
 */
bool products_is_built(const struct tree *tree, const char *path);
bool products_is_log(const char *path);

/* What the undo journal says of who owns what. */
struct owners {
	const struct tree *tree;
	struct strset users, products;
	bool rest_are_products;
	struct file_list files; /* empty, unless from owners_read_files() */

	/* The caller may add to these three. */
	struct strset wanted; /* listed although they are the user's */
	struct strset kept; /* never listed, nor what they hold */
	struct strset mixed; /* not listed, but what they hold may be */
};

void owners_read(struct owners *owners, const struct tree *tree);
int owners_read_files(struct owners *owners, struct tree *tree);
void owners_release(struct owners *owners);

/* Leave out what the recipe and the user need where it is. */
void owners_keep_needed(struct owners *owners);

bool owners_is_product(const struct owners *owners, const char *path);

/* Append the outermost products at or under the untracked `paths`. */
void owners_list(const struct owners *owners, const struct strvec *paths,
		 struct strvec *products);

#endif /* WORKTREE_PRODUCTS_H */
