#ifndef WORKTREE_FINGERPRINT_H
#define WORKTREE_FINGERPRINT_H

#include "worktree/worktree.h"

/*
 * What is at a path, as text for the undo journal: "none", "dir <mode>", or
 * "<mode> <hash>" for a file or a link. Private to lib/tree/.
 */
#define FINGERPRINT_NONE "none"
#define FINGERPRINT_DIR "dir "

/* Returns it, to be freed; or NULL after an error message. */
char *fingerprint_of(const struct tree *tree, const char *path);

/* Fill the empty `prints`, which stays empty on failure. */
int fingerprint_all(const struct tree *tree, const struct strvec *paths,
		    struct strvec *prints);

bool fingerprint_is_file(const char *print);

#endif /* WORKTREE_FINGERPRINT_H */
