#include "base/compat.h"
#include "base/options.h"
#include "base/text.h"
#include "base/units.h"

#define HELP_COLUMN 28

struct parser {
	const struct option *options;
	const char **next; /* in argv, which ends with NULL */
};

static const char *usage;

void usage_set(const char *lines)
{
	usage = lines;
}

void usage_add(struct strbuf *out)
{
	char *lines = xstrdup(usage);

	text_replace(&lines, "\n", "\n   or: ");
	strbuf_addf(out, "usage: %s\n", lines);
	free(lines);
}

void usage_error(const char *fmt, ...)
{
	struct strbuf *text = strbuf_temp();
	va_list ap;

	va_start(ap, fmt);
	strbuf_vaddf(text, fmt, ap);
	va_end(ap);
	error("%s", text->buf);
	strbuf_reset(text);
	usage_add(text);
	message_write(text->buf, text->len);
	exit(EXIT_USAGE);
}

void options_refuse_both(bool has_one, const char *one, bool has_other,
			 const char *other)
{
	if (has_one && has_other)
		usage_error("'%s' and '%s' cannot be used together", one,
			    other);
}

unsigned option_choose(const char *name, const char *value,
		       const char *const *choices)
{
	struct strbuf *list = strbuf_temp();

	for (unsigned i = 0; choices[i]; i++) {
		if (!strcmp(value, choices[i]))
			return i;
		if (i)
			strbuf_addstr(list, choices[i + 1] ? ", " : " or ");
		strbuf_addstr(list, choices[i]);
	}
	usage_error("'%s' takes %s, not '%s'", name, list->buf, value);
}

static bool is_switch(const struct option *option)
{
	return option->type == OPTION_BOOL || option->type == OPTION_CHOICE;
}

static void add_help_line(struct strbuf *out, const struct option *option)
{
	size_t start = out->len;

	strbuf_addstr(out, "    ");
	if (option->letter)
		strbuf_addf(out, "-%c%s", option->letter,
			    option->name ? ", " : "");
	if (option->name)
		strbuf_addf(out, "--%s%s",
			    option->type == OPTION_CHOICE ? "[no-]" : "",
			    option->name);
	if (option->type == OPTION_OPTIONAL)
		strbuf_addf(out, "[=%s]", option->placeholder);
	else if (option->placeholder)
		strbuf_addf(out, "%c%s", option->name ? '=' : ' ',
			    option->placeholder);
	if (out->len - start + 2 > HELP_COLUMN) {
		strbuf_addch(out, '\n');
		start = out->len;
	}
	strbuf_addf(out, "%*s%s\n", (int)(HELP_COLUMN - (out->len - start)), "",
		    option->help);
}

static NORETURN void print_and_exit(struct strbuf *text)
{
	exit(message_output_release(text) < 0 ? EXIT_ABORT : EXIT_OK);
}

static bool is_among(const struct option *option, const char *names)
{
	return option->name &&
	       text_list_has(names, option->name, strlen(option->name));
}

/* With `only`, the other options and the headings are left out. */
static NORETURN void show_help(const struct parser *parser, const char *only)
{
	struct strbuf out = STRBUF_INIT;

	usage_add(&out);
	if (parser->options->type != OPTION_GROUP)
		strbuf_addch(&out, '\n');
	for (const struct option *o = parser->options; o->type; o++) {
		if (only && !is_among(o, only))
			continue;
		if (o->type == OPTION_GROUP)
			strbuf_addf(&out, "\n%s\n", o->help);
		else
			add_help_line(&out, o);
	}
	if (only)
		strbuf_addstr(&out, "\n'--help-all' lists every option.\n");
	print_and_exit(&out);
}

static void list_names(const struct parser *parser, struct strvec *names,
		       const char *takes_value)
{
	for (const struct option *o = parser->options; o->type; o++) {
		bool bare = is_switch(o) || o->type == OPTION_OPTIONAL;

		if (o->name)
			strvec_pushf(names, "--%s%s", o->name,
				     bare ? "" : takes_value);
		if (o->type == OPTION_CHOICE)
			strvec_pushf(names, "--no-%s", o->name);
	}
}

/* Print the options in the form that git's completion script expects. */
static NORETURN void show_completions(const struct parser *parser)
{
	struct strvec names = STRVEC_INIT;
	struct strbuf out = STRBUF_INIT;

	list_names(parser, &names, "=");
	text_add_shell_words(&out, &names);
	strbuf_addch(&out, '\n');
	strvec_release(&names);
	print_and_exit(&out);
}

static NORETURN void refuse_unknown(const struct parser *parser,
				    const char *name)
{
	struct strvec names = STRVEC_INIT;
	const char *nearest;

	list_names(parser, &names, "");
	nearest = text_nearest(name, &names);
	usage_error("unknown option '%s'%s", name,
		    nearest ? tempfmt("; did you mean '%s'?", nearest) : "");
}

/* `value` is what was attached to the option `name`, or NULL. */
static void apply(struct parser *parser, const struct option *option,
		  const char *name, const char *value, bool negated)
{
	uint64_t *count = option->value;

	if (value && (negated || is_switch(option)))
		usage_error("'%s' takes no value", name);
	if (!value && option->type == OPTION_OPTIONAL)
		value = negated ? "never" : "";
	if (!value && !is_switch(option) && !(value = *parser->next++))
		usage_error("'%s' needs a value", name);
	if (option->type == OPTION_BOOL)
		*(bool *)option->value = !negated;
	else if (option->type == OPTION_CHOICE)
		*(enum choice *)option->value = negated ? CHOICE_NO :
							  CHOICE_YES;
	else if (option->type == OPTION_STRINGS)
		strvec_push(option->value, value);
	else if (option->type == OPTION_STRING ||
		 option->type == OPTION_OPTIONAL)
		*(const char **)option->value = value;
	else if (option->type == OPTION_NUMBER &&
		 parse_number(value, option->value) < 0)
		usage_error("'%s' takes a number, not '%s'", name, value);
	else if (option->type == OPTION_COUNT &&
		 (parse_count(value, count) < 0 || !*count))
		usage_error("'%s' takes a whole number from 1 up, not '%s'",
			    name, value);
}

static const struct option *find_long(const struct option *option,
				      const char *name)
{
	while (option->type && (!option->name || strcmp(name, option->name)))
		option++;
	return option->type ? option : NULL;
}

static void parse_long(struct parser *parser, const char *arg)
{
	size_t len = strcspn(arg, "=");
	const char *name = tempfmt("%.*s", (int)len, arg);
	const char *positive = after_prefix(name, "--no-");
	const struct option *option = find_long(parser->options, name + 2);
	bool negated = !option;

	if (negated)
		option = find_long(parser->options,
				   positive ? positive :
					      tempfmt("no-%s", name + 2));
	if (!option ||
	    (negated && !is_switch(option) && option->type != OPTION_OPTIONAL))
		refuse_unknown(parser, name);
	apply(parser, option, name, arg[len] ? arg + len + 1 : NULL, negated);
}

static void parse_short(struct parser *parser, const char *arg)
{
	for (const char *rest = arg + 1; rest && *rest;) {
		const struct option *option = parser->options;
		const char *value = rest[1] ? rest + 1 : NULL;

		while (option->type && option->letter != *rest)
			option++;
		if (!option->type)
			refuse_unknown(parser, arg);
		apply(parser, option, tempfmt("-%c", *rest),
		      is_switch(option) ? NULL : value, false);
		rest = is_switch(option) ? value : NULL;
	}
}

void options_parse(const char **argv, const struct option *options,
		   const char *lines, struct arguments *arguments)
{
	struct parser parser = { options, argv + 1 };
	struct strvec *rest = &arguments->words;
	bool ended = false;

	usage_set(lines);
	for (const char *arg; (arg = *parser.next++);) {
		if (ended) {
			strvec_push(rest, arg);
		} else if (!strcmp(arg, "--")) {
			rest = &arguments->command;
			ended = true;
		} else if (!strcmp(arg, "-h") || !strcmp(arg, "--help")) {
			show_help(&parser, arguments->everyday);
		} else if (!strcmp(arg, "--help-all")) {
			show_help(&parser, NULL);
		} else if (!strcmp(arg, "--git-completion-helper")) {
			show_completions(&parser);
		} else if (after_prefix(arg, "--")) {
			parse_long(&parser, arg);
		} else if (arg[0] == '-' && arg[1]) {
			parse_short(&parser, arg);
		} else {
			strvec_push(rest, arg);
			ended = arguments->takes_the_rest &&
				arguments->takes_the_rest(rest);
		}
	}
}

/* With an empty `value`, an option that needs none stands bare. */
static void spell(const struct option *option, const char *value,
		  struct strvec *words)
{
	if (!option->name)
		strvec_pushl(words, tempfmt("-%c", option->letter), value,
			     NULL);
	else if (!*value &&
		 (is_switch(option) || option->type == OPTION_OPTIONAL))
		strvec_pushf(words, "--%s", option->name);
	else
		strvec_pushf(words, "--%s=%s", option->name, value);
}

void options_spell(const struct option *options, const char *except,
		   struct strvec *words)
{
	for (const struct option *o = options; o->type; o++) {
		enum option_type type = is_among(o, except) ? OPTION_END :
							      o->type;
		const struct strvec *list = o->value;
		const char *const *text = o->value;
		const enum choice *choice = o->value;
		const uint64_t *count = o->value;
		const double *number = o->value;

		if (type == OPTION_BOOL && *(bool *)o->value)
			spell(o, "", words);
		if (type == OPTION_CHOICE && *choice)
			strvec_pushf(words, "--%s%s",
				     *choice == CHOICE_NO ? "no-" : "",
				     o->name);
		if ((type == OPTION_STRING || type == OPTION_OPTIONAL) && *text)
			spell(o, *text, words);
		for (size_t i = 0; type == OPTION_STRINGS && i < list->nr; i++)
			spell(o, list->v[i], words);
		if (type == OPTION_COUNT && *count)
			spell(o, tempfmt("%" PRIu64, *count), words);
		if (type == OPTION_NUMBER && *number > 0)
			spell(o, tempfmt("%.15g", *number), words);
	}
}

void options_release(const struct option *options, struct arguments *arguments)
{
	for (const struct option *o = options; o->type; o++) {
		if (o->type == OPTION_STRINGS)
			strvec_release(o->value);
	}
	strvec_release(&arguments->words);
	strvec_release(&arguments->command);
}
