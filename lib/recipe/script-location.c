#include "base/compat.h"
#include "base/strset.h"
#include "base/text.h"
#include "recipe/script-location.h"

#include <fnmatch.h>

#define NAME_ENDS " \t\r'\"`:;,<>|&(){}=/$"

/* The first use of the location before `end`, or NULL. */
static const char *find_use(const char *at, const char *end,
			    const struct strset *variables)
{
	while (at < end) {
		size_t len = text_identifier_length(at);
		char *word = xstrndup(at, len);
		bool uses = strset_contains(variables, word);

		free(word);
		if (uses || after_prefix(at, "$0") || after_prefix(at, "${0") ||
		    after_prefix(at, "argv[0]"))
			return at;
		at += len ? len : 1;
	}
	return NULL;
}

/* If the line assigns what is at `use` to a variable, add that. */
static void add_variable(const char *line, const char *use,
			 struct strset *variables)
{
	const char *end = use, *start;
	char *name;

	while (end > line && *end != '=')
		end--;
	while (end > line && end[-1] == ' ')
		end--;
	start = end;
	while (start > line && text_identifier_length(start - 1))
		start--;
	if (start == end)
		return;
	name = xstrndup(start, (size_t)(end - start));
	strset_add(variables, name);
	free(name);
}

/* A "cd" that is followed by "pwd" only makes the location absolute. */
static bool line_enters(const char *line, const struct strset *variables)
{
	static const char *const ways[] = { "cd ", "pushd ", "chdir", " -C ",
					    "cwd=" };

	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		for (const char *at = line; (at = strstr(at, ways[i]));) {
			const char *end = at + strcspn(at, ";&|");
			const char *next = end + strspn(end, ";& ");

			if (after_prefix(next, "1 &&")) /* ends "2>&1" */
				next += strspn(next, "1& ");
			if (find_use(at, end, variables) &&
			    !after_prefix(next, "pwd"))
				return true;
			at = end;
		}
	}
	return false;
}

/* Take a name after a slash, or alone in quotes, as in join(here, "name"). */
static void add_names(struct strvec *names, const char *at)
{
	at += strcspn(at, NAME_ENDS);
	while (*(at += strspn(at, NAME_ENDS))) {
		size_t len = strcspn(at, NAME_ENDS);
		bool quoted = strchr("'\"", at[-1]) && at[len] == at[-1];

		/* "./name" is in the working directory; "${0%/...}" is text. */
		if (quoted || (at[-1] == '/' && !strchr(".%#", at[-2])))
			strvec_take(names, xstrndup(at, len));
		at += len;
	}
}

void script_location_read(struct script_location *location, const char *text)
{
	struct strset variables = STRSET_INIT;
	struct strvec lines = STRVEC_INIT;

	strset_add(&variables, "BASH_SOURCE");
	strset_add(&variables, "FindBin");
	strset_add(&variables, "__dir__");
	strset_add(&variables, "__dirname");
	strset_add(&variables, "__file__");
	strvec_split(&lines, text, strlen(text), '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		const char *line = lines.v[i] + strspn(lines.v[i], " \t");
		const char *use = find_use(line, line + strlen(line),
					   &variables);

		if (!use || *line == '#')
			continue;
		add_variable(line, use, &variables);
		location->entered |= line_enters(line, &variables);
		add_names(&location->names, use);
	}
	strvec_release(&lines);
	strset_release(&variables);
}

void script_location_release(struct script_location *location)
{
	strvec_release(&location->names);
}

bool script_location_reaches(const struct script_location *location,
			     const char *name)
{
	for (size_t i = 0; i < location->names.nr; i++) {
		if (!fnmatch(location->names.v[i], name, FNM_PERIOD))
			return true;
	}
	return false;
}
