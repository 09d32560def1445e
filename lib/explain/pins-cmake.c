/* The pins of FetchContent, ExternalProject, CPM and vcpkg's ports. */

#include "base/compat.h"
#include "base/file.h"
#include "base/strset.h"
#include "base/text.h"
#include "explain/pins-internal.h"

#include <strings.h>

#define BLANKS " \t\r\n"

/* A variable that is set to itself twice would double each time. */
#define LONGEST_VALUE 1024

/* What the file has set so far. */
struct variables {
	struct strset names;
	struct strvec values;
};

static void set_variable(struct variables *variables, const char *name,
			 const char *value)
{
	size_t number = strset_add(&variables->names, name);

	if (number == variables->values.nr)
		strvec_push(&variables->values, value);
	else
		xstrset(&variables->values.v[number], value);
}

/* The caller frees the string. */
static char *expand(const struct variables *variables, const char *word)
{
	struct strbuf out = STRBUF_INIT;
	const char *start, *end;

	while (out.len < LONGEST_VALUE && (start = strstr(word, "${")) &&
	       (end = strchr(start, '}'))) {
		char *name = xstrndup(start + 2, (size_t)(end - start) - 2);
		size_t number = strset_find(&variables->names, name);

		strbuf_add(&out, word, (size_t)(start - word));
		if (number >= variables->values.nr)
			strbuf_addf(&out, "${%s}", name);
		else
			strbuf_addstr(&out, variables->values.v[number]);
		word = end + 1;
		free(name);
	}
	strbuf_addstr(&out, word);
	if (out.len > LONGEST_VALUE)
		strbuf_setlen(&out, LONGEST_VALUE);
	return strbuf_detach(&out);
}

/* Read a quoted argument, which may span lines, or a bare one. */
static const char *read_word(const char *text, struct strbuf *word)
{
	strbuf_reset(word);
	if (*text != '"') {
		strbuf_add(word, text, strcspn(text, BLANKS "()#"));
		return text + word->len;
	}
	for (text++; *text && *text != '"'; text++) {
		text += *text == '\\' && text[1];
		strbuf_addch(word, *text);
	}
	return text + (*text == '"');
}

/* Read a command's name and arguments, and return what follows them. */
static const char *read_command(const char *text,
				const struct variables *variables,
				struct strvec *words)
{
	struct strbuf word = STRBUF_INIT;

	while (*(text += strspn(text, BLANKS "(")) && *text != ')') {
		if (*text == '#') {
			text += strcspn(text, "\n");
			continue;
		}
		text = read_word(text, &word);
		strvec_take(words, expand(variables, word.buf));
	}
	strbuf_release(&word);
	return text + (*text == ')');
}

static const char *word_after(const struct strvec *words, const char *keyword)
{
	for (size_t i = 1; words->nr && words->v[i]; i++) {
		if (!strcmp(words->v[i], keyword))
			return words->v[i + 1];
	}
	return NULL;
}

/* Cut "<mark>value" off the end of CPM's short form, and return the value. */
static const char *cut_suffix(char *name, char mark)
{
	char *at = strrchr(name, mark);

	if (!at)
		return NULL;
	*at = '\0';
	return at + 1;
}

/* "gh:user/name@version#tag", in either order; or a URL in place of "gh:". */
static void read_short_form(struct pins *pins, const char *uri)
{
	const char *start = uri + strcspn(uri, "#"), *version, *tag;
	char *name, *in_url = pins_version_in_url(uri);

	while (start > uri && start[-1] != '/')
		start--;
	name = xstrdup(start);
	version = cut_suffix(name, '@');
	tag = cut_suffix(name, '#');
	if (in_url) {
		/*
		 * Here "#" gives a checksum, and the name ends at the version.
		 */
		char *own = strstr(name, in_url);

		if (own && own > name)
			own[-1] = '\0';
		else
			name[strcspn(name, ".")] = '\0';
		pins_add(pins, own == name ? NULL : name,
			 version ? version : in_url);
	} else {
		if (version && strchr(version, '#'))
			tag = strchr(version, '#') + 1;
		if (has_suffix(name, ".git"))
			cut_suffix(name, '.');
		pins_add(pins, name, tag ? tag : version);
	}
	free(in_url);
	free(name);
}

static const char *package_name(const struct strvec *words)
{
	static const char *const keywords[] = {
		"NAME",
		"GITHUB_REPOSITORY",
		"GITLAB_REPOSITORY",
		"BITBUCKET_REPOSITORY",
		"REPO",
	};

	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++) {
		const char *name = word_after(words, keywords[i]);

		if (name)
			return path_basename(name);
	}
	return words->v[1];
}

static void read_package(struct pins *pins, const struct strvec *words)
{
	bool is_cpm = !strncasecmp(words->v[0], "CPM", strlen("CPM"));
	const char *uri = words->nr == 2 ? words->v[1] :
					   word_after(words, "URI");
	const char *url = word_after(words, "URL");
	const char *version = word_after(words, "GIT_TAG");
	char *in_url = url ? pins_version_in_url(url) : NULL;

	if (!version && after_prefix(words->v[0], "vcpkg_from_"))
		version = word_after(words, "REF");
	if (!version)
		version = in_url;
	if (!version && is_cpm)
		version = word_after(words, "VERSION");
	if (version)
		pins_add(pins, package_name(words), version);
	else if (is_cpm && uri)
		read_short_form(pins, uri);
	free(in_url);
}

void pins_read_cmake(struct pins *pins, const char *text)
{
	struct variables variables = { STRSET_INIT, STRVEC_INIT };

	while (*text) {
		struct strvec words = STRVEC_INIT;

		text = read_command(text, &variables, &words);
		if (words.nr > 2 && !strcasecmp(words.v[0], "set"))
			set_variable(&variables, words.v[1], words.v[2]);
		else if (words.nr > 1)
			read_package(pins, &words);
		strvec_release(&words);
	}
	strset_release(&variables.names);
	strvec_release(&variables.values);
}
