#ifndef SESSION_NEEDED_FILES_H
#define SESSION_NEEDED_FILES_H

#include "session/session.h"

/* A file that a search has used, and that a new clone does not have. */
struct needed_file {
	char *path; /* absolute */
	char *place; /* where it goes, from the top of the clone */
	char *text; /* NULL if a report only names it */
	bool executable;
	bool is_patch; /* `text` is one, against the bad end */
};

/* A zeroed struct is empty. */
struct needed_files {
	struct needed_file *v;
	size_t nr, alloc;

	/* Paths as the user wrote them, and what a clone needs instead. */
	struct strvec old_words, new_words;
};

/*
 * Find the recipe's own files, and those that it or `words` name. A report is
 * public, so only these get their text: the recipe or script that the command
 * line names, files that --keep names singly, and tracked tests that it keeps.
 */
void needed_files_find(struct needed_files *files,
		       const struct session *session,
		       const struct strvec *words);

const struct needed_file *needed_files_get(const struct needed_files *files,
					   const char *path);

/* Return `text`, to be freed, with the paths that the files have in a clone. */
char *needed_files_rename(const struct needed_files *files, const char *text);

/* Append a "../" for each name in `subdir`, which may be NULL. */
void needed_files_add_way_up(struct strbuf *out, const char *subdir);

void needed_files_release(struct needed_files *files);

#endif /* SESSION_NEEDED_FILES_H */
