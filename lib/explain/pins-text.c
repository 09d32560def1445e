/* The pins of files that are read a line at a time. */

#include "base/compat.h"
#include "base/text.h"
#include "explain/pins-internal.h"

#define BLANKS " \t\r\n"

/* Cut off a comment, which starts the line or follows a blank, and trim. */
static char *tidy(char *line, const char *comment)
{
	size_t len;

	for (char *at = line; (at = strstr(at, comment)); at++) {
		if (at == line || strchr(BLANKS, at[-1])) {
			*at = '\0';
			break;
		}
	}
	for (len = strlen(line); len && strchr(BLANKS, line[len - 1]); len--)
		line[len - 1] = '\0';
	return line + strspn(line, BLANKS);
}

static void split_words(struct strvec *words, const char *text)
{
	while (*(text += strspn(text, BLANKS "\""))) {
		size_t len = strcspn(text, BLANKS "\"");

		strvec_take(words, xstrndup(text, len));
		text += len;
	}
}

/*
 * The last word is the version, or the directory that replaces the module.
 * After "=> <module>", it is a version of that module.
 */
void pins_read_go(struct pins *pins, const char *text)
{
	struct strvec lines = STRVEC_INIT, words = STRVEC_INIT;
	bool in_block = false, wanted = false;

	strvec_split(&lines, text, strlen(text), '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		const char *line = tidy(lines.v[i], "//");
		size_t name = !in_block;

		split_words(&words, line);
		if (words.nr > 3 && !strcmp(words.v[words.nr - 3], "=>"))
			name = words.nr - 2;
		if (!in_block)
			wanted = after_prefix(line, "require") ||
				 after_prefix(line, "replace");
		if (has_suffix(line, "(") || *line == ')')
			in_block = *line != ')';
		else if (wanted && words.nr > name + 1)
			pins_add(pins, words.v[name], words.v[words.nr - 1]);
		strvec_release(&words);
	}
	strvec_release(&lines);
}

/* "git+<url>@<revision>#egg=<name>", or an archive. `name` may be NULL. */
static void read_pip_url(struct pins *pins, const char *name, const char *text)
{
	char *url = xstrndup(text, strcspn(text, BLANKS "#"));
	char *path = strchr(strstr(url, "://") + strlen("://"), '/');
	char *revision = path ? strrchr(path, '@') : NULL;
	char *version = revision ? xstrdup(revision + 1) :
				   pins_version_in_url(url);
	const char *egg = strstr(text, "egg=");
	char *own = NULL;

	if (egg) {
		egg += strlen("egg=");
		own = xstrndup(egg, strcspn(egg, BLANKS "&[;"));
	} else if (revision) {
		*revision = '\0';
		if (has_suffix(path, ".git"))
			*strrchr(path, '.') = '\0';
		own = xstrdup(strrchr(path, '/') + 1);
	}
	pins_add(pins, name ? name : own, version);
	free(version);
	free(own);
	free(url);
}

static bool starts_with_url(const char *text)
{
	return after_prefix(text + strcspn(text, BLANKS "#@:"), "://");
}

/* "name[extra] == 1.0 ; marker --hash=...", or "name @ <url>" */
static void read_requirement(struct pins *pins, const char *line)
{
	size_t len = strcspn(line, BLANKS "[=<>!~@;\\");
	const char *rest = line + len + strspn(line + len, BLANKS);
	char *name = xstrndup(line, len);
	struct strbuf version = STRBUF_INIT;

	if (*rest == '[' && strchr(rest, ']'))
		rest = strchr(rest, ']') + 1;
	rest += strspn(rest, BLANKS "@");
	if (starts_with_url(rest)) {
		read_pip_url(pins, name, rest);
	} else if (strchr("=<>!~(", *rest)) {
		for (; !strchr(";\\#", *rest) && !after_prefix(rest, " --");
		     rest++) {
			if (!strchr(BLANKS "()", *rest))
				strbuf_addch(&version, *rest);
		}
		pins_add(pins, name, version.buf + strspn(version.buf, "="));
	}
	strbuf_release(&version);
	free(name);
}

void pins_read_pip(struct pins *pins, const char *text)
{
	struct strvec lines = STRVEC_INIT;

	strvec_split(&lines, text, strlen(text), '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		const char *line = tidy(lines.v[i], "#"), *rest;

		if ((rest = after_prefix(line, "-e")) ||
		    (rest = after_prefix(line, "--editable")))
			line = rest + strspn(rest, BLANKS "=");
		if (starts_with_url(line))
			read_pip_url(pins, NULL, line);
		else if (isalnum((unsigned char)*line))
			read_requirement(pins, line);
	}
	strvec_release(&lines);
}

void pins_read_conanfile(struct pins *pins, const char *text)
{
	struct strvec lines = STRVEC_INIT;
	bool wanted = false;

	strvec_split(&lines, text, strlen(text), '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		char *line = tidy(lines.v[i], "#"), *slash = strchr(line, '/');

		if (*line == '[') {
			wanted = has_suffix(line, "requires]");
		} else if (wanted && slash) {
			*slash = '\0';
			pins_add(pins, line, slash + 1);
		}
	}
	strvec_release(&lines);
}

/* Take each string such as "name/1.0" or "name/[>=1]". */
void pins_read_conanfile_py(struct pins *pins, const char *text)
{
	static const char name_bytes[] =
		"abcdefghijklmnopqrstuvwxyz0123456789_+.-";
	struct strvec lines = STRVEC_INIT;

	strvec_split(&lines, text, strlen(text), '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		char *at = tidy(lines.v[i], "#"), *end;

		for (; (at = strpbrk(at, "\"'")) && (end = strchr(at + 1, *at));
		     at = end + 1) {
			char *slash = at + 1 + strspn(at + 1, name_bytes);

			*end = '\0';
			if (*slash != '/' ||
			    (!isdigit((unsigned char)slash[1]) &&
			     slash[1] != '[' && !after_prefix(slash, "/cci.")))
				continue;
			*slash = '\0';
			pins_add(pins, at + 1, slash + 1);
		}
	}
	strvec_release(&lines);
}

/* A gem is indented by four blanks, and what it depends on by six. */
void pins_read_bundler(struct pins *pins, const char *text)
{
	struct strvec lines = STRVEC_INIT;
	const char *revision = NULL;

	strvec_split(&lines, text, strlen(text), '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		size_t indent = strspn(lines.v[i], " ");
		char *line = tidy(lines.v[i], "#"),
		     *version = strstr(line, " (");

		if (!indent && *line) {
			revision = NULL;
		} else if (after_prefix(line, "revision: ")) {
			revision = after_prefix(line, "revision: ");
		} else if (indent == 4 && version) {
			version[strcspn(version, ")")] = '\0';
			*version = '\0';
			pins_add_with_commit(pins, line, version + 2, revision);
		}
	}
	strvec_release(&lines);
}

/* "group:name:version=configurations" */
void pins_read_gradle(struct pins *pins, const char *text)
{
	struct strvec lines = STRVEC_INIT;

	strvec_split(&lines, text, strlen(text), '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		char *line = tidy(lines.v[i], "#"), *colon;

		line[strcspn(line, "=")] = '\0';
		if ((colon = strrchr(line, ':'))) {
			*colon = '\0';
			pins_add(pins, line, colon + 1);
		}
	}
	strvec_release(&lines);
}
