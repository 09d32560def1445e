#include "base/compat.h"
#include "base/strset.h"
#include "base/text.h"
#include "explain/pins.h"
#include "regex/match.h"

/* A variable that is set to itself twice would double a command each time. */
#define LONGEST_COMMAND 4096

static char *extract_first(const char *const *patterns, const char *text)
{
	char *value = NULL;

	for (size_t i = 0; !value && i < MOST_CHOICES; i++)
		value = match_group(patterns[i], text);
	return value;
}

/* Put the value of each set() into the commands after it, and blank it out. */
static void expand_variables(struct strvec *commands)
{
	for (size_t i = commands->nr; i--;) {
		char *set = commands->v[i];
		char *name = match_group("^(set|SET) *\\( *(\\w+)", set);
		char *value = match_group("\\( *\\w+[ \r]+'?([^ \r']+)", set);

		for (size_t j = i + 1; name && value && j < commands->nr; j++) {
			if (strlen(commands->v[j]) < LONGEST_COMMAND)
				text_replace(&commands->v[j],
					     tempfmt("${%s}", name), value);
		}
		if (name)
			*set = '\0';
		free(name);
		free(value);
	}
}

/* Bundler gives the commit of several entries once, in their `head`. */
static void read_entry(struct pins *pins, const struct pin_format *format,
		       const char *path, const char *head, const char *entry)
{
	char *name = extract_first(format->name, entry);
	char *version = extract_first(format->version, entry);
	char *commit = extract_first(format->commit, entry);

	name = name ? name : match_group(format->name_in_path, path);
	commit = commit ? commit : extract_first(format->commit, head);
	if (name && (version || commit) && !match_text(format->unless, entry)) {
		strvec_push(&pins->names, name);
		if (version && commit && !strchr(version, '#'))
			strvec_pushf(&pins->versions, "%s#%s", version, commit);
		else
			strvec_push(&pins->versions,
				    version ? version : commit);
	}
	free(name);
	free(version);
	free(commit);
}

static void read_section(struct pins *pins, const struct pin_format *format,
			 const char *path, const char *section)
{
	struct strvec parts = STRVEC_INIT;

	if (format->start)
		match_all(format->start, section, true, &parts);
	else
		read_entry(pins, format, path, "", section);
	for (size_t i = 1; i < parts.nr; i++)
		read_entry(pins, format, path, format->within ? parts.v[0] : "",
			   parts.v[i]);
	strvec_release(&parts);
}

/* The text as struct pin_format says that patterns see it; to be freed. */
static char *simplify(const char *text)
{
	struct strbuf out = STRBUF_INIT;

	strbuf_addch(&out, '\r');
	if (after_prefix(text, "\xef\xbb\xbf"))
		text += 3;
	for (; *text; text++) {
		if ((*text == '#' || after_prefix(text, "//")) &&
		    strchr(" \r", out.buf[out.len - 1]))
			text += strcspn(text, "\n") - 1;
		else if (*text != '\r')
			strbuf_addch(&out, *text == '\n' ? '\r' :
					   *text == '\t' ? ' ' :
					   *text == '"'	 ? '\'' :
							   *text);
	}
	return strbuf_detach(&out);
}

/* The first row for `path`, or the zeroed one. */
static const struct pin_format *find_format(const char *path)
{
	const struct pin_format *format = pin_formats;
	char *rooted = xstrfmt("/%s", strchr(path, '\n') ? "" : path);

	while (format->files &&
	       !match_text(tempfmt("/(%s)$", format->files), rooted))
		format++;
	free(rooted);
	return format;
}

bool pins_can_read(const char *path)
{
	return find_format(path)->files;
}

bool pins_has_one_a_line(const char *path)
{
	return find_format(path)->one_a_line;
}

void pins_read(struct pins *pins, const char *path, const char *text)
{
	const struct pin_format *first = find_format(path);
	char *simple = simplify(text);

	for (const struct pin_format *format = first;
	     format->files && !strcmp(format->files, first->files); format++) {
		struct strvec sections = STRVEC_INIT;

		if (format->within)
			match_all(format->within, simple, false, &sections);
		else
			strvec_push(&sections, simple);
		if (format->has_variables)
			expand_variables(&sections);
		for (size_t i = 0; i < sections.nr; i++)
			read_section(pins, format, path, sections.v[i]);
		strvec_release(&sections);
	}
	free(simple);
}

void pins_release(struct pins *pins)
{
	strvec_release(&pins->names);
	strvec_release(&pins->versions);
}

static size_t number_pin(struct strset *set, const struct pins *pins, size_t i)
{
	return strset_add(
		set, tempfmt("%s\n%s", pins->names.v[i], pins->versions.v[i]));
}

/*
 * Flag the pins of `all` that `less` lacks, each only once. A package may be
 * there several times, in one version or in several.
 */
static bool *subtract(const struct pins *all, const struct pins *less)
{
	long *count = xcalloc(all->names.nr + less->names.nr, sizeof(*count));
	bool *left = xcalloc(all->names.nr, sizeof(*left));
	struct strset set = STRSET_INIT;

	for (size_t i = 0; i < less->names.nr; i++)
		count[number_pin(&set, less, i)]++;
	for (size_t i = 0; i < all->names.nr; i++)
		left[i] = !count[number_pin(&set, all, i)]--;
	strset_release(&set);
	free(count);
	return left;
}

struct bump *pins_compare(const struct pins *old, const struct pins *new)
{
	struct bump *bump = xcalloc(old->names.nr + new->names.nr + 1,
				    sizeof(*bump));
	bool *removed = subtract(old, new), *added = subtract(new, old);
	size_t nr = 0;

	for (size_t i = 0; i < old->names.nr; i++) {
		if (removed[i])
			bump[nr++] = (struct bump){ old->names.v[i],
						    old->versions.v[i], NULL };
	}
	/* Pair each added version with the next removed one of its package. */
	for (size_t i = 0; i < new->names.nr; i++) {
		struct bump *at = bump;

		if (!added[i])
			continue;
		while (at->name &&
		       (at->new || strcmp(at->name, new->names.v[i])))
			at++;
		at->name = new->names.v[i];
		at->new = new->versions.v[i];
	}
	free(removed);
	free(added);
	return bump;
}
