/* Read an option's value into the member of the step that it sets. */

#include "base/compat.h"
#include "base/units.h"
#include "recipe/recipe-internal.h"

/* One option's value, expanded, and the member of the step that it sets. */
struct value {
	struct step_builder *builder;
	const struct step_option *option;
	const char *text;
	void *member;
};

bool step_builder_has(const struct step_builder *builder, const char *option)
{
	return syntax_option(builder->line->syntax, option);
}

int step_builder_misuse(struct step_builder *builder, const char *what)
{
	const struct verb_spec *verb = &verb_specs[builder->line->verb];

	problem_report(builder->problems, "'%s' %s", verb->name, what);
	problem_hint(builder->problems, "usage: %s %s", verb->name,
		     verb->usage);
	return -1;
}

static int refuse(const struct value *value, const char *expected)
{
	return problem_report(value->builder->problems,
			      "'--%s' needs %s, not '%.100s'",
			      value->option->name, expected, value->text);
}

static int read_duration(const struct value *value)
{
	double *seconds = value->member;

	if (parse_duration(value->text, seconds) < 0 || *seconds <= 0)
		return refuse(
			value,
			"a duration above zero, such as 90, 1.5s, 200ms, 5m or 2h");
	return 0;
}

static int read_limit(const struct value *value)
{
	if (!step_builder_has(value->builder, "value"))
		return read_duration(value);
	if (parse_number(value->text, value->member) < 0)
		return refuse(value, "a number such as 12.5 or 64k");
	return 0;
}

static int read_count(const struct value *value)
{
	const struct step_option *option = value->option;
	uint64_t *count = value->member;
	char *expected;

	if (!parse_count(value->text, count) && *count >= option->least &&
	    *count <= option->most)
		return 0;
	expected = xstrfmt("a whole number from %" PRIu64 " to %" PRIu64,
			   option->least, option->most);
	refuse(value, expected);
	free(expected);
	return -1;
}

/* Read an exit status and move past it; -1 if there is none. */
static long take_code(const char **text)
{
	const char *start = *text + strspn(*text, " ");
	char *end;
	long code = strtol(start, &end, 10);

	*text = end;
	return isdigit((unsigned char)*start) && code <= 255 ? code : -1;
}

static int read_codes(const struct value *value)
{
	const char *text = value->text;
	bool *codes = value->member;

	while (*text) {
		long first = take_code(&text), last = first;

		if (*text == '-') {
			text++;
			last = take_code(&text);
		}
		if (first < 0 || last < first || (*text && *text++ != ','))
			return refuse(value,
				      "exit codes up to 255, such as 2,64-78");
		while (first <= last)
			codes[first++] = true;
	}
	return 0;
}

struct pattern *step_builder_pattern(struct step_builder *builder,
				     const char *what, const char *text)
{
	struct strbuf why = STRBUF_INIT;
	struct pattern *pattern = pattern_compile(text, &why);

	if (!pattern)
		problem_report(builder->problems,
			       "bad pattern '%.100s' for '--%s': %s", text,
			       what, why.buf);
	strbuf_release(&why);
	return pattern;
}

static int read_pattern(const struct value *value)
{
	struct pattern **pattern = value->member;

	*pattern = step_builder_pattern(value->builder, value->option->name,
					value->text);
	return *pattern ? 0 : -1;
}

static enum reaction reaction_named(const char *name)
{
	if (!strcmp(name, "abort"))
		return REACT_ABORT;
	if (!strcmp(name, "skip"))
		return REACT_SKIP;
	return strcmp(name, "bad") ? REACT_IGNORE : REACT_BAD;
}

static int read_choice(const struct value *value)
{
	const struct step_option *option = value->option;
	char *what = xstrfmt("'--%s' value", option->name);
	int choice = problem_choose(value->builder->problems, what, value->text,
				    option->choices);

	free(what);
	if (choice < 0)
		return -1;
	if (option->kind == VALUE_SWITCH)
		*(bool *)value->member = choice;
	else
		*(enum reaction *)value->member =
			reaction_named(option->choices[choice]);
	return 0;
}

static int resolve(struct step_builder *builder, const char *name,
		   struct oid *oid)
{
	const struct recipe_host *host = builder->recipe->host;
	char *nearest = NULL;
	int found;

	if (!host->resolve)
		return problem_report(builder->problems,
				      "revision '%.100s' needs a repository",
				      name);
	found = host->resolve(name, oid, &nearest, host->data);
	if (found <= 0)
		problem_unknown(builder->problems,
				found ? "cannot look up revision" :
					"unknown revision",
				name, nearest);
	free(nearest);
	return found > 0 ? 0 : -1;
}

/* Whether the range is backwards. This runs git, so ask only at load time. */
static bool is_swapped(const struct step_builder *builder)
{
	const struct recipe_host *host = builder->recipe->host;
	const struct oid *from = &builder->step->range_from;
	const struct oid *to = &builder->step->range_to;

	return !builder->problems->why && host->is_ancestor &&
	       oid_is_set(from) && oid_is_set(to) && !oid_equal(from, to) &&
	       host->is_ancestor(to, from, host->data) > 0;
}

static int read_range(const struct value *value)
{
	const char *dots = strstr(value->text, "..");
	struct step *step = value->builder->step;
	char *from;
	int ret = 0;

	if (!dots || dots[2] == '.' || !strcmp(value->text, ".."))
		return refuse(value, "<a>..<b>, <a>.. or ..<b>");
	step->has_range = true;
	from = xstrndup(value->text, (size_t)(dots - value->text));
	if (*from && resolve(value->builder, from, &step->range_from) < 0)
		ret = -1;
	if (dots[2] && resolve(value->builder, dots + 2, &step->range_to) < 0)
		ret = -1;
	if (!ret && is_swapped(value->builder))
		ret = problem_report(
			value->builder->problems,
			"the range '%s' holds no commit; did you mean '%s..%s'?",
			value->text, dots + 2, from);
	free(from);
	return ret;
}

static bool is_command(const struct step_option *option)
{
	return option->kind == VALUE_COMMAND || option->kind == VALUE_COMMANDS;
}

static int read_text(const struct value *value)
{
	enum value_kind kind = value->option->kind;
	struct step_builder *builder = value->builder;

	if (!*word_skip_blanks(value->text))
		return problem_report(builder->problems, "'--%s' is empty",
				      value->option->name);
	if (kind == VALUE_TEXT || kind == VALUE_COMMAND)
		xstrset(value->member, value->text);
	else
		strvec_push(value->member, value->text);

	/* We expand nothing in a command, so check it only at load time. */
	if (is_command(value->option) && builder->variables.incomplete)
		return mistake_in_shell_syntax(builder->problems, value->text);
	return 0;
}

static int read_value(const struct value *value)
{
	switch (value->option->kind) {
	case VALUE_NONE:
		*(bool *)value->member = true;
		return 0;
	case VALUE_DURATION:
		return read_duration(value);
	case VALUE_LIMIT:
		return read_limit(value);
	case VALUE_COUNT:
		return read_count(value);
	case VALUE_CODES:
		return read_codes(value);
	case VALUE_PATTERN:
		return read_pattern(value);
	case VALUE_REACTION:
	case VALUE_SWITCH:
		return read_choice(value);
	case VALUE_REVISION:
		return resolve(value->builder, value->text, value->member);
	case VALUE_RANGE:
		return read_range(value);
	default:
		return read_text(value);
	}
}

void step_builder_option(struct step_builder *builder,
			 const struct option_use *use)
{
	struct value value = { builder, use->option, NULL,
			       (char *)builder->step + use->option->member };
	struct strbuf text = STRBUF_INIT;
	enum word_state state = WORD_KNOWN;

	if (is_command(use->option))
		word_unquote(&text, use->raw);
	else
		state = word_expand(&text, use->raw, &builder->variables,
				    builder->problems);
	value.text = text.buf;
	if (state != WORD_KNOWN || read_value(&value) < 0)
		builder->partial = true;
	strbuf_release(&text);
}
