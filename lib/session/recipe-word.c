#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/commit.h"
#include "recipe/recipe.h"
#include "session/recipe-word.h"
#include "store/paths.h"

/* Enough to tell by; a program can be far larger than any recipe. */
#define START_BYTES ((size_t)64 << 10)

/* Returns whether `path` is a regular file that can be read. */
static bool read_start(const char *path, struct strbuf *text, bool *executable)
{
	struct stat st;
	bool ok;
	int fd;

	/* Reading from a pipe would take those bytes from the recipe. */
	if (stat(path, &st) < 0 || !S_ISREG(st.st_mode))
		return false;
	*executable = st.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	ok = fd >= 0 && (!fd_read_all(fd, text, START_BYTES) || errno == EFBIG);
	fd_close(&fd);
	return ok;
}

/* Read our copy of a missing file, or the file where the bisection began. */
static bool read_missing(const char *word, struct strbuf *text,
			 bool *executable)
{
	char *path = path_absolute(word);
	bool found = false;
	struct repo repo;

	if (!repo_open(&repo, NULL) && path) {
		char *state_dir = state_dir_path(&repo);
		char *copy = recipe_copy_path(
			path_temp(state_dir, RECIPE_COPIES_NAME), path);
		char *start = repo_read_file(&repo, "BISECT_START");
		const char *inside = path_inside(path, repo.top);

		found = read_start(copy, text, executable);
		if (!found && inside && start && *start) {
			start[strcspn(start, "\n")] = '\0';
			found = commit_read_file(&repo, start, inside, text) >
				0;
			*executable = true;
		}
		free(start);
		free(copy);
		free(state_dir);
	}
	repo_release(&repo);
	free(path);
	return found;
}

enum file_form recipe_word_form(const char *word, bool build)
{
	bool command = script_is_command(word), executable = false;
	bool exists = path_exists(word);
	struct strbuf text = STRBUF_INIT;
	enum file_form form = FORM_RECIPE;

	if (exists ? read_start(word, &text, &executable) :
		     read_missing(word, &text, &executable)) {
		form = script_classify(&text, executable || command);
		/* As in a shell, a bare name means the command on PATH. */
		if (command && form == FORM_SCRIPT &&
		    !after_prefix(text.buf, "#!"))
			form = FORM_PROGRAM;
	} else if (command || (build && !exists && strchr(word, '/'))) {
		form = FORM_PROGRAM;
	}
	strbuf_release(&text);
	return form;
}

char *recipe_word_program(const char *word)
{
	return strchr(word, '/') || script_is_command(word) ?
		       xstrdup(word) :
		       path_join(".", word);
}
