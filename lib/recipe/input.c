#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "recipe/recipe-internal.h"
#include "recipe/typography.h"

/* Name the copy after the original's path, since its contents may be gone. */
char *recipe_copy_path(const char *copy_dir, const char *path)
{
	struct digest key;

	sha256_of(path, strlen(path), &key);
	return xstrfmt("%s/%.16s/%s", copy_dir, key.hex, path_basename(path));
}

static int write_copy(const char *copy, const struct strbuf *text, mode_t mode)
{
	if (dir_create_leading(copy) < 0)
		return -1;
	return file_write_atomic(copy, text->buf, text->len, mode);
}

/* Whether the copy stands in for a file that is gone, or was checked out. */
static bool prefers_copy(const struct input *input, const char *path,
			 const struct recipe_host *host)
{
	struct strbuf ours = STRBUF_INIT, found = STRBUF_INIT;

	if (input->state != RECIPE_FILE_DISPLACED && path_exists(path))
		return false;
	/* If this fails, the file is later reported as missing. */
	if (path_exists(input->copy))
		(void)file_read_at_most(input->copy, LIMIT_PATCH_BYTES, &ours);
	else if (host->recall && host->recall(path, &ours, host->data))
		(void)write_copy(input->copy, &ours, 0777);
	if (path_exists(input->copy) &&
	    (file_read_at_most(path, LIMIT_PATCH_BYTES, &found) < 0 ||
	     !strbuf_equal(&ours, &found)))
		warning("'%s' %s; using our copy, '%s'", path,
			path_exists(path) ? "was changed by a checkout" :
					    "is gone",
			input->copy);
	strbuf_release(&ours);
	strbuf_release(&found);
	return path_exists(input->copy);
}

static int read_text(struct parser *parser, struct input *input,
		     const char *path, const char *what, size_t limit)
{
	struct strvec names = STRVEC_INIT;
	struct stat st;
	char *dir;

	input->executable = !stat(path, &st) && S_ISREG(st.st_mode) &&
			    st.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH);
	if (!file_read_at_most(path, limit, &input->text))
		return 0;
	if (errno == EFBIG)
		return parser_error(
			parser, "%s '%s' is larger than the limit of %zu MiB",
			what, path, limit >> 20);
	if (errno != ENOENT)
		return parser_error(parser, "cannot read %s '%s': %s", what,
				    path, strerror(errno));
	dir = path_dirname(path);
	if (!path_exists(path))
		(void)dir_list(dir, &names);
	parser_unknown(parser, tempfmt("no such %s", what), path,
		       text_nearest(path_basename(path), &names));
	strvec_release(&names);
	free(dir);
	return -1;
}

static int repair_patch(struct parser *parser, struct input *input,
			const char *path)
{
	const char *repair, *fault = patch_repair(&input->text, &repair);

	if (repair && !fault && !input->copy)
		fault = tempfmt("was saved %s, which git cannot apply", repair);
	if (fault)
		return parser_error(parser, "'%s' %s", path, fault);
	if (repair)
		warning("'%s' was saved %s; applying a repaired copy", path,
			repair);
	return 0;
}

int input_read(struct parser *parser, const char *path, bool is_patch,
	       struct input *input)
{
	const struct recipe_host *host = parser->recipe->host;

	*input = (struct input){ .text = STRBUF_INIT };
	if (!parser->why && host->file_state)
		input->state = host->file_state(path, host->data);
	if (!parser->why && host->copy_dir) {
		input->copy = recipe_copy_path(host->copy_dir, path);
		input->from_copy = host->copies_only ||
				   prefers_copy(input, path, host);
	}
	if (read_text(parser, input, input->from_copy ? input->copy : path,
		      is_patch ? "patch" : "recipe",
		      is_patch ? LIMIT_PATCH_BYTES : LIMIT_RECIPE_BYTES) < 0 ||
	    (is_patch && repair_patch(parser, input, path) < 0))
		return -1;
	if (!input->copy || input->from_copy ||
	    !write_copy(input->copy, &input->text,
			input->executable ? 0777 : 0666))
		return 0;
	return parser_error(parser, "cannot write '%s': %s", input->copy,
			    strerror(errno));
}

void input_release(struct input *input)
{
	free(input->copy);
	strbuf_release(&input->text);
}
