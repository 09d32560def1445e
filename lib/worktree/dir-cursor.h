#ifndef WORKTREE_DIR_CURSOR_H
#define WORKTREE_DIR_CURSOR_H

/*
 * lstat() for many sorted paths. It keeps the last one's directory open, which
 * spares the kernel most of each path. Private to lib/worktree/.
 */
struct dir_cursor {
	const char *top; /* what relative paths start from */
	char *dir; /* of the last path, with its "/"; or NULL */
	int fd; /* that directory, or -1 */
};

#define DIR_CURSOR_INIT(top)    \
	{                       \
		(top), NULL, -1 \
	}

/* Returns whether `path` exists. */
bool dir_cursor_stat(struct dir_cursor *cursor, const char *path,
		     struct stat *st);
void dir_cursor_release(struct dir_cursor *cursor);

#endif /* WORKTREE_DIR_CURSOR_H */
