#ifndef RECIPE_FIXTURE_H
#define RECIPE_FIXTURE_H

/* Loading recipes in a scratch directory, with what they print kept. */

#include "base/file.h"
#include "base/text.h"
#include "recipe/recipe.h"

#define A_PATCH "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-old\n+new\n"

static char *scratch;
static struct strbuf said = STRBUF_INIT;
static struct recipe recipe;
static struct recipe_host host;
static struct step step;

/* "v1" to "v9" exist, and their ids are that digit over and over. */
static inline int resolve(const char *name, struct oid *oid, char **nearest,
			  void *data UNUSED)
{
	if (strlen(name) != 2 || *name != 'v' ||
	    !isdigit((unsigned char)name[1])) {
		*nearest = xstrdup("v1");
		return 0;
	}
	memset(oid, 0, sizeof(*oid));
	memset(oid->hex, name[1], 40);
	return 1;
}

static inline int enter_scratch(void **state UNUSED)
{
	const char *tmp = getenv("TMPDIR");
	char *template = path_join(tmp ? tmp : "/tmp", "u-recipe-XXXXXX");

	scratch = mkdtemp(template) ? realpath(template, NULL) : NULL;
	free(template);
	memset(&host, 0, sizeof(host));
	host.resolve = resolve;
	return scratch ? chdir(scratch) : -1;
}

static inline int leave_scratch(void **state UNUSED)
{
	int ret = chdir("/") < 0 ? -1 : path_remove(scratch);

	step_release(&step);
	recipe_release(&recipe);
	strbuf_release(&said);
	free(scratch);
	return ret;
}

#define recipe_test(fn) \
	cmocka_unit_test_setup_teardown(fn, enter_scratch, leave_scratch)

static inline void put_bytes(const char *path, const char *data, size_t len)
{
	assert_int_equal(dir_create_leading(path), 0);
	assert_int_equal(file_write(path, data, len, 0666), 0);
}

static inline void put(const char *path, const char *text)
{
	put_bytes(path, text, strlen(text));
}

/* Releases `source`. */
static inline int load_source(struct recipe_source *source)
{
	int saved = dup(STDERR_FILENO), ret;
	int fd = open("stderr", O_WRONLY | O_CREAT | O_TRUNC, 0666);

	recipe_release(&recipe);
	source->dir = xstrdup(scratch);
	assert_true(saved >= 0 && dup2(fd, STDERR_FILENO) >= 0);
	ret = recipe_load(&recipe, source, &host);
	assert_true(dup2(saved, STDERR_FILENO) >= 0);
	fd_close(&saved);
	fd_close(&fd);
	strbuf_reset(&said);
	assert_int_equal(file_read("stderr", &said), 0);
	recipe_source_release(source);
	return ret;
}

static inline int load_path(const char *path)
{
	struct recipe_source source = { .path = path_join(scratch, path) };

	return load_source(&source);
}

static inline int try_load(const char *text)
{
	put("r", text);
	return load_path("r");
}

static inline void load(const char *text)
{
	if (try_load(text) < 0)
		fail_msg("%s\nwas refused:\n%s", text, said.buf);
}

static inline void assert_said(const char *words)
{
	if (!strstr(said.buf, words))
		fail_msg("'%s' is not in:\n%s", words, said.buf);
}

static inline const char *from_environment(const char *name, void *data UNUSED)
{
	return getenv(name);
}

/* Fill in `step`; what is wrong with it goes to `said`. */
static inline int try_step(size_t index, bool guards_only)
{
	step_release(&step);
	strbuf_reset(&said);
	return recipe_step(&recipe, index, guards_only, from_environment, NULL,
			   &step, &said);
}

static inline void make_step(size_t index)
{
	if (try_step(index, false) < 0)
		fail_msg("step %zu: %s", index, said.buf);
}

/* Load a recipe that starts with `line`, and make that step. */
static inline void load_step(const char *line)
{
	char *text = xstrfmt("%s\nbuild true\ngood\n", line);

	load(text);
	free(text);
	make_step(0);
}

#endif /* RECIPE_FIXTURE_H */
