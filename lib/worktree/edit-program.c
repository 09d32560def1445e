#include "base/compat.h"
#include "base/file.h"
#include "worktree/worktree-internal.h"

enum edit_outcome edit_write_program(struct tree *tree, const char *path,
				     const void *data, size_t len)
{
	char *full = path_join(tree->top, path), *real = path_resolve(full);
	const char *inside = real ? path_inside(real, tree->top) : NULL;
	enum edit_outcome outcome = EDIT_FAILED;
	struct strvec paths = STRVEC_INIT;
	struct undo *edit;

	strvec_push(&paths, inside ? inside : path);
	if (!inside || path_is_dir(real)) {
		error("cannot write '%s', which is a directory or leads out of the work tree",
		      full);
	} else if ((edit = edit_journal_begin(tree, &paths))) {
		if (dir_create_leading(real) < 0 || path_remove(real) < 0 ||
		    file_write(real, data, len, 0777) < 0)
			error_errno("cannot write '%s'", real);
		else
			outcome = EDIT_MADE;
		outcome = edit_journal_end(tree, edit, outcome);
	}
	strvec_release(&paths);
	free(real);
	free(full);
	return outcome;
}
