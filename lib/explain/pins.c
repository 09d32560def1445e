#include "base/compat.h"
#include "base/file.h"
#include "base/strset.h"
#include "base/text.h"
#include "explain/pins.h"

#include <fnmatch.h>

/* The version of an untagged Go module ends in this many digits of its id. */
#define GO_ID_DIGITS 12

#define BLANKS " \t\r\n"

/* Text that spans lines comes from an unclosed quote. */
static bool is_one_line(const char *text)
{
	return text && *text && !strchr(text, '\n');
}

void pins_add(struct pins *pins, const char *name, const char *version)
{
	if (!is_one_line(name) || !is_one_line(version))
		return;
	strvec_push(&pins->names, name);
	strvec_push(&pins->versions, version);
}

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

/* The string of a line `key = "string"`, to be freed; or NULL. */
static char *toml_string(const char *line, const char *key)
{
	const char *rest = after_prefix(line, key);

	if (!rest || !(rest = after_prefix(rest + strspn(rest, BLANKS), "=")) ||
	    !(rest = strchr(rest, '"')))
		return NULL;
	return xstrndup(rest + 1, strcspn(rest + 1, "\"\r"));
}

static void toml_take(char **slot, const char *line, const char *key)
{
	if (!*slot)
		*slot = toml_string(line, key);
}

static bool starts_package(const char *line)
{
	return after_prefix(line, "[[package]]") != NULL;
}

static void read_toml_package(struct pins *pins, char *const *line)
{
	char *name = NULL, *version = NULL, *source = NULL, *commit = NULL;
	bool in_subtable = false;

	for (; *line && !starts_package(*line); line++) {
		in_subtable |= **line == '[';
		toml_take(&commit, *line, "resolved_reference");
		if (in_subtable)
			continue;
		toml_take(&name, *line, "name");
		toml_take(&version, *line, "version");
		toml_take(&source, *line, "source");
	}
	if (source && strchr(source, '#'))
		xstrset(&commit, strrchr(source, '#') + 1);
	if (version) {
		char *full = xstrfmt("%s%s%s", version, commit ? "#" : "",
				     commit ? commit : "");

		pins_add(pins, name, full);
		free(full);
	}
	free(name);
	free(version);
	free(source);
	free(commit);
}

static void pins_read_toml(struct pins *pins, const char *text)
{
	struct strvec lines = STRVEC_INIT;

	strvec_split(&lines, text, strlen(text), '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		if (starts_package(lines.v[i]))
			read_toml_package(pins, lines.v + i + 1);
	}
	strvec_release(&lines);
}

static void split_words(struct strvec *words, const char *text)
{
	while (*(text += strspn(text, BLANKS "\""))) {
		size_t len = strcspn(text, BLANKS "\"");

		strvec_take(words, xstrndup(text, len));
		text += len;
	}
}

/* The last word is the version, or the directory that replaces the module. */
static void pins_read_go(struct pins *pins, const char *text)
{
	struct strvec lines = STRVEC_INIT, words = STRVEC_INIT;
	bool in_block = false, wanted = false;

	strvec_split(&lines, text, strlen(text), '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		const char *line = tidy(lines.v[i], "//");
		size_t name = !in_block;

		split_words(&words, line);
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

/* "name[extra] == 1.0 ; marker --hash=...", or "name @ url@revision" */
static void read_requirement(struct pins *pins, const char *line)
{
	size_t len = strcspn(line, BLANKS "[=<>!~@;\\");
	const char *rest = line + len + strspn(line + len, BLANKS);
	char *name = xstrndup(line, len);
	struct strbuf version = STRBUF_INIT;

	if (*rest == '[' && strchr(rest, ']'))
		rest = strchr(rest, ']') + 1;
	if (strchr(rest, '@'))
		rest = strrchr(rest, '@') + 1;
	for (; *rest && !strchr(";\\#", *rest) && !after_prefix(rest, " --");
	     rest++) {
		if (!strchr(BLANKS, *rest))
			strbuf_addch(&version, *rest);
	}
	pins_add(pins, name, version.buf + strspn(version.buf, "="));
	strbuf_release(&version);
	free(name);
}

static void pins_read_pip(struct pins *pins, const char *text)
{
	struct strvec lines = STRVEC_INIT;

	strvec_split(&lines, text, strlen(text), '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		const char *line = tidy(lines.v[i], "#");

		if (isalnum((unsigned char)*line))
			read_requirement(pins, line);
	}
	strvec_release(&lines);
}

static void pins_read_conan(struct pins *pins, const char *text)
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

/* Read the string whose quote is at `text`, and return what follows it. */
static const char *read_quoted(const char *text, struct strbuf *out)
{
	strbuf_reset(out);
	for (text++; *text && *text != '"'; text++) {
		text += *text == '\\' && text[1];
		strbuf_addch(out, *text);
	}
	return text + (*text == '"');
}

/*
 * The package whose object `keys` lead to, or NULL. The first format nests
 * "dependencies", and the later ones list "packages" by their paths.
 */
static const char *npm_package(const struct strvec *keys)
{
	static const char dir[] = "node_modules/";
	const char *name = NULL, *at;

	if (keys->nr < 3)
		return NULL;
	at = keys->v[keys->nr - 1];
	if (!strcmp(keys->v[1], "dependencies") && keys->nr % 2)
		return at;
	if (strcmp(keys->v[1], "packages") || keys->nr != 3)
		return NULL;
	while ((at = strstr(at, dir)))
		name = at += strlen(dir);
	return name;
}

static void pins_read_npm(struct pins *pins, const char *text)
{
	struct strbuf key = STRBUF_INIT, value = STRBUF_INIT;
	struct strvec keys = STRVEC_INIT; /* of the open objects */
	char last = '\0';

	while (*(text += strspn(text, BLANKS))) {
		char ch = *text;

		if (ch != '"')
			text++;
		else
			text = read_quoted(text, last == ':' ? &value : &key);
		if (ch == '"' && last == ':' && !strcmp(key.buf, "version"))
			pins_add(pins, npm_package(&keys), value.buf);
		else if (ch == '{')
			strvec_push(&keys, key.buf);
		else if (ch == '}' && keys.nr)
			xstrset(&keys.v[--keys.nr], NULL);
		last = ch;
	}
	strvec_release(&keys);
	strbuf_release(&key);
	strbuf_release(&value);
}

/* Read a command's name and arguments, and return what follows them. */
static const char *read_cmake_command(const char *text, struct strvec *words)
{
	struct strbuf quoted = STRBUF_INIT;

	while (*(text += strspn(text, BLANKS "(")) && *text != ')') {
		size_t len = strcspn(text, *text == '#' ? "\n" : BLANKS "()#");

		if (*text == '"') {
			text = read_quoted(text, &quoted);
			strvec_take(words, strbuf_detach(&quoted));
			continue;
		}
		if (*text != '#')
			strvec_take(words, xstrndup(text, len));
		text += len;
	}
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

/* A tag is often a variable that the same file sets. */
static const char *expand(const struct pins *variables, const char *word)
{
	for (size_t i = variables->names.nr; word && i--;) {
		if (!strcmp(variables->names.v[i], word))
			return variables->versions.v[i];
	}
	return word;
}

static void pins_read_cmake(struct pins *pins, const char *text)
{
	struct pins variables = { STRVEC_INIT, STRVEC_INIT };

	while (*text) {
		struct strvec words = STRVEC_INIT;
		const char *name;

		text = read_cmake_command(text, &words);
		name = word_after(&words, "NAME");
		if (words.nr > 2 && (!strcmp(words.v[0], "set") ||
				     !strcmp(words.v[0], "SET"))) {
			strvec_pushf(&variables.names, "${%s}", words.v[1]);
			strvec_push(&variables.versions, words.v[2]);
		} else if (words.nr > 2) {
			pins_add(pins, name ? name : words.v[1],
				 expand(&variables,
					word_after(&words, "GIT_TAG")));
		}
		strvec_release(&words);
	}
	pins_release(&variables);
}

static const struct format {
	const char *pattern;
	void (*read)(struct pins *pins, const char *text);
	bool one_a_line;
} formats[] = {
	{ "Cargo.lock", pins_read_toml, false },
	{ "poetry.lock", pins_read_toml, false },
	{ "uv.lock", pins_read_toml, false },
	{ "package-lock.json", pins_read_npm, false },
	{ "npm-shrinkwrap.json", pins_read_npm, false },
	{ "go.mod", pins_read_go, true },
	{ "*requirements*.txt", pins_read_pip, true },
	{ "conanfile.txt", pins_read_conan, true },
	{ "CMakeLists.txt", pins_read_cmake, false },
	{ "*.cmake", pins_read_cmake, false },
};

static const struct format *find_format(const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (!fnmatch(formats[i].pattern, path_basename(path), 0))
			return &formats[i];
	}
	return NULL;
}

bool pins_can_read(const char *path)
{
	return find_format(path) != NULL;
}

bool pins_has_one_a_line(const char *path)
{
	const struct format *format = find_format(path);

	return format && format->one_a_line;
}

void pins_read(struct pins *pins, const char *path, const char *text)
{
	const struct format *format = find_format(path);
	const char *after_bom = after_prefix(text, "\xef\xbb\xbf");

	if (format)
		format->read(pins, after_bom ? after_bom : text);
}

void pins_release(struct pins *pins)
{
	strvec_release(&pins->names);
	strvec_release(&pins->versions);
}

static size_t number_pin(struct strset *set, const struct pins *pins, size_t i)
{
	char *key = xstrfmt("%s\n%s", pins->names.v[i], pins->versions.v[i]);
	size_t number = strset_add(set, key);

	free(key);
	return number;
}

/* A package may be there several times, in one version or in several. */
static void subtract(const struct pins *all, const struct pins *less,
		     struct pins *rest)
{
	size_t *count = xcalloc(all->names.nr + less->names.nr + 1,
				sizeof(*count));
	struct strset set = STRSET_INIT;

	for (size_t i = 0; i < less->names.nr; i++)
		count[number_pin(&set, less, i)]++;
	for (size_t i = 0; i < all->names.nr; i++) {
		size_t *left = &count[number_pin(&set, all, i)];

		if (*left)
			--*left;
		else
			pins_add(rest, all->names.v[i], all->versions.v[i]);
	}
	strset_release(&set);
	free(count);
}

static void add_bump(struct bumps *bumps, struct strset *seen, const char *name,
		     const char *old, const char *new)
{
	char *key = xstrfmt("%s\n%s\n%s", name, old ? old : "", new ? new : "");

	if (!strset_contains(seen, key)) {
		struct bump *bump = ARRAY_PUSH(bumps->v, bumps->nr,
					       bumps->alloc);

		bump->name = xstrdup(name);
		bump->old = xstrdup_or_null(old);
		bump->new = xstrdup_or_null(new);
		strset_add(seen, key);
	}
	free(key);
}

/* Return the next version of `name` and blank that entry, or return NULL. */
static const char *take_version(struct pins *pins, const char *name)
{
	for (size_t i = 0; i < pins->names.nr; i++) {
		if (!strcmp(pins->names.v[i], name)) {
			*pins->names.v[i] = '\0';
			return pins->versions.v[i];
		}
	}
	return NULL;
}

void pins_compare(const struct pins *old, const struct pins *new,
		  struct bumps *bumps)
{
	struct pins removed = { STRVEC_INIT, STRVEC_INIT }, added = removed;
	struct strset seen = STRSET_INIT;

	subtract(old, new, &removed);
	subtract(new, old, &added);
	for (size_t i = 0; i < removed.names.nr; i++)
		add_bump(bumps, &seen, removed.names.v[i],
			 removed.versions.v[i],
			 take_version(&added, removed.names.v[i]));
	for (size_t i = 0; i < added.names.nr; i++) {
		if (*added.names.v[i])
			add_bump(bumps, &seen, added.names.v[i], NULL,
				 added.versions.v[i]);
	}
	strset_release(&seen);
	pins_release(&removed);
	pins_release(&added);
}

void bumps_release(struct bumps *bumps)
{
	for (size_t i = 0; i < bumps->nr; i++) {
		free(bumps->v[i].name);
		free(bumps->v[i].old);
		free(bumps->v[i].new);
	}
	free(bumps->v);
	memset(bumps, 0, sizeof(*bumps));
}

void pins_guess_revisions(const char *name, const char *version,
			  struct strvec *revisions)
{
	static const char *const separators[] = { "-", "-v", "@", "/", "/v" };
	const char *commit = strrchr(version, '#');
	char *tag = xstrndup(version, strcspn(version, "#@"));
	const char *dash = strrchr(tag, '-');

	if (has_suffix(tag, "+incompatible"))
		*strrchr(tag, '+') = '\0';
	if (commit)
		strvec_push(revisions, commit + 1);
	if (dash && strlen(dash + 1) == GO_ID_DIGITS)
		strvec_push(revisions, dash + 1);
	/* If packages share a repository, a bare tag may be another's. */
	for (size_t i = 0; i < ARRAY_SIZE(separators); i++)
		strvec_pushf(revisions, "%s%s%s", path_basename(name),
			     separators[i], tag);
	strvec_pushf(revisions, "v%s", tag);
	strvec_take(revisions, tag);
}
