#include "base/compat.h"
#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "recipe/grammar.h"
#include "recipe/recipe-internal.h"
#include "recipe/typography.h"

/* Name the copy after the original's path, since its contents may be gone. */
char *recipe_copy_path(const char *copy_dir, const char *path)
{
	struct digest key;

	sha256_of(path, strlen(path), &key);
	return xstrfmt("%s/%.16s/%s", copy_dir, key.hex, path_basename(path));
}

static int report_missing(const char *path, const char *what,
			  struct problems *problems)
{
	struct strvec names = STRVEC_INIT;
	char *dir = path_dirname(path);
	const char *nearest = NULL;

	if (!dir_list(dir, &names) && !path_exists(path))
		nearest = text_nearest(path_basename(path), &names);
	problem_unknown(problems, tempfmt("no such %s", what), path, nearest);
	strvec_release(&names);
	free(dir);
	return -1;
}

static bool same_contents(const char *path, const char *other)
{
	struct strbuf a = STRBUF_INIT, b = STRBUF_INIT;
	bool same = !file_read_at_most(path, LIMIT_PATCH_BYTES, &a) &&
		    !file_read_at_most(other, LIMIT_PATCH_BYTES, &b) &&
		    strbuf_equal(&a, &b);

	strbuf_release(&a);
	strbuf_release(&b);
	return same;
}

static void recall(const struct input *input, const struct recipe_host *host)
{
	struct strbuf text = STRBUF_INIT;

	/* If this fails, the file is later reported as missing. */
	if (host->recall && !path_exists(input->copy) &&
	    host->recall(input->path, &text, host->data) &&
	    !dir_create_leading(input->copy))
		(void)file_write_atomic(input->copy, text.buf, text.len, 0777);
	strbuf_release(&text);
}

static void locate(struct input *input, const char *path,
		   const struct recipe_host *host)
{
	memset(input, 0, sizeof(*input));
	strbuf_init(&input->text);
	input->path = xstrdup(path);
	if (host->file_state)
		input->state = host->file_state(path, host->data);
	if (!host->copy_dir)
		return;
	input->copy = recipe_copy_path(host->copy_dir, path);
	input->from_copy = host->copies_only;
	if (host->copies_only ||
	    (input->state != RECIPE_FILE_DISPLACED && path_exists(path)))
		return;
	recall(input, host);
	input->from_copy = path_exists(input->copy);
	if (input->from_copy && !same_contents(path, input->copy))
		warning("'%s' %s; using our copy, '%s'", path,
			path_exists(path) ? "was changed by a checkout" :
					    "is gone",
			input->copy);
}

static int read_input(struct input *input, const char *what, size_t limit,
		      struct problems *problems)
{
	const char *path = input->from_copy ? input->copy : input->path;
	struct stat st;

	input->executable = !stat(path, &st) && S_ISREG(st.st_mode) &&
			    st.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH);
	if (!file_read_at_most(path, limit, &input->text))
		return 0;
	if (errno == ENOENT)
		return report_missing(path, what, problems);
	if (errno == EFBIG)
		return problem_report(
			problems, "%s '%s' is larger than the limit of %zu MiB",
			what, path, limit >> 20);
	return problem_report(problems, "cannot read %s '%s': %s", what, path,
			      strerror(errno));
}

int input_read_recipe(struct input *input, const char *path,
		      const struct recipe_host *host, struct problems *problems)
{
	locate(input, path, host);
	return read_input(input, "recipe", LIMIT_RECIPE_BYTES, problems);
}

int input_read_patch(struct input *input, const char *path,
		     const struct recipe_host *host, struct problems *problems)
{
	const char *fault, *repair;

	locate(input, path, host);
	if (read_input(input, "patch", LIMIT_PATCH_BYTES, problems) < 0)
		return -1;
	fault = patch_repair(&input->text, &repair);
	if (fault)
		return problem_report(problems, "'%s' %s", path, fault);
	if (repair && !input->copy)
		return problem_report(
			problems, "'%s' was saved %s, which git cannot apply",
			path, repair);
	if (repair)
		warning("'%s' was saved %s; applying a repaired copy", path,
			repair);
	return input_keep(input, problems);
}

int input_check_patch(const char *path, struct problems *problems)
{
	static const struct recipe_host no_copies;
	struct input input;
	int ret = input_read_patch(&input, path, &no_copies, problems);

	input_release(&input);
	return ret;
}

int input_keep(const struct input *input, struct problems *problems)
{
	if (!input->copy || input->from_copy)
		return 0;
	if (dir_create_leading(input->copy) < 0 ||
	    file_write_atomic(input->copy, input->text.buf, input->text.len,
			      input->executable ? 0777 : 0666) < 0)
		return problem_report(problems, "cannot write '%s': %s",
				      input->copy, strerror(errno));
	return 0;
}

void input_release(struct input *input)
{
	free(input->path);
	free(input->copy);
	strbuf_release(&input->text);
}

/* Split as the kernel does: the program, then the rest as one argument. */
static void add_interpreter(struct strvec *argv, const char *line)
{
	size_t len = strcspn(line, " \t\n");
	struct strbuf rest = STRBUF_INIT;

	strvec_take(argv, xstrndup(line, len));
	strbuf_add(&rest, line + len, strcspn(line + len, "\n"));
	strbuf_trim(&rest);
	if (rest.len)
		strvec_push(argv, rest.buf);
	strbuf_release(&rest);
}

int script_command(const struct input *script, struct strvec *argv,
		   struct problems *problems)
{
	const char *text = script->text.buf, *line = after_prefix(text, "#!");

	if (after_prefix(text, "\xef\xbb\xbf"))
		return problem_report(
			problems,
			"the script starts with a byte order mark; save it without");
	if (text[strcspn(text, "\r\n")] == '\r')
		return problem_report(
			problems,
			"the script has CRLF line ends; save it with LF");
	line = line ? line + strspn(line, " \t") : SHELL_PATH;
	if (!*line || *line == '\n')
		return problem_report(problems, "no program follows the '#!'");

	/* With the interpreter named, the script need not be executable. */
	add_interpreter(argv, line);
	strvec_push(argv, script->copy && access(script->path, R_OK) < 0 ?
				  script->copy :
				  script->path);
	return 0;
}
