/* Parse a recipe's text into lines, with their values still quoted ("raw"). */

#include "base/compat.h"
#include "base/text.h"
#include "recipe/recipe-internal.h"
#include "recipe/typography.h"

const char *recipe_line_option(const struct recipe_line *line, const char *name)
{
	for (size_t i = 0; i < line->options.nr; i++) {
		const char *rest = after_prefix(line->options.v[i], name);

		if (rest && (!*rest || *rest == '='))
			return *rest ? rest + 1 : rest;
	}
	return NULL;
}

/* Append raw text as one line, for people to read. */
static void add_joined(struct strbuf *out, const char *raw)
{
	const char *cut;

	while ((cut = strstr(raw, "\\\n"))) {
		const char *next = word_skip_blanks(cut);
		size_t joined;

		strbuf_add(out, raw, (size_t)(cut - raw));
		joined = out->len;
		strbuf_rtrim(out);
		if (*next && (out->len < joined || next > cut + 2))
			strbuf_addch(out, ' ');
		raw = next;
	}
	strbuf_addstr(out, raw);
}

void recipe_line_describe(struct recipe_line *line, const char *operand)
{
	struct strbuf text = STRBUF_INIT, options = STRBUF_INIT;

	add_joined(&text, operand);
	for (size_t i = 0; i < line->options.nr; i++) {
		strbuf_addstr(&options, " --");
		add_joined(&options, line->options.v[i]);
	}
	line->whole = xstrfmt("%s%s%s%s%s", verb_name(line->verb), options.buf,
			      after_prefix(text.buf, "--") ? " --" : "",
			      text.len ? " " : "", text.buf);
	line->text = strbuf_detach(&text);
	strbuf_release(&options);
}

void recipe_line_release(struct recipe_line *line)
{
	free(line->text);
	free(line->whole);
	strvec_release(&line->options);
	free(line->command);
	strvec_release(&line->words);
	free(line->body);
	free(line->patch);
}

/* Append the next line of the file, without its newline. */
static bool read_line(struct parser *parser, struct strbuf *out)
{
	size_t len = strcspn(parser->next, "\n");

	if (!*parser->next)
		return false;
	strbuf_add(out, parser->next, len);
	parser->crlf = len && parser->next[len - 1] == '\r';
	parser->next += len + (parser->next[len] == '\n');
	parser->lines++;
	return true;
}

/* Drop the white space at its end, and say if a backslash continues it. */
static bool trim_is_continued(struct strbuf *text)
{
	size_t end;

	strbuf_rtrim(text);
	for (end = text->len; end && text->buf[end - 1] == '\\';)
		end--;
	return (text->len - end) % 2;
}

/*
 * Read the next line that holds a step. A continuation stays in the text as a
 * backslash and a newline, so that a command's shell gives it its own meaning.
 */
static bool read_step(struct parser *parser, struct strbuf *text)
{
	const char *start;

	do {
		strbuf_reset(text);
		if (!read_line(parser, text))
			return false;
		start = word_skip_blanks(text->buf);
	} while (!*start || *start == '#');
	parser->number = parser->lines;
	while (trim_is_continued(text)) {
		size_t slash = text->len - 1;

		strbuf_addch(text, '\n');
		read_line(parser, text);
		if (!*word_skip_blanks(text->buf + slash)) {
			strbuf_setlen(text, slash);
			strbuf_rtrim(text);
			break;
		}
	}
	return true;
}

/* The lines up to `tag`, to be freed; or NULL after reporting. */
static char *read_body(struct parser *parser, const char *tag, size_t indent)
{
	struct strbuf body = STRBUF_INIT;
	/* If the recipe has LF line ends, a CR in the body is intended. */
	bool drop_cr = parser->crlf;

	for (size_t start = 0; read_line(parser, &body); start = body.len) {
		size_t blanks = strspn(body.buf + start, " \t");
		const char *rest = after_prefix(body.buf + start + blanks, tag);

		/* An indented "END", as in Fortran or SQL, does not end it. */
		if (blanks <= indent && rest && !rest[strspn(rest, " \t\r")]) {
			strbuf_setlen(&body, start);
			return strbuf_detach(&body);
		}
		strbuf_setlen(&body, body.len - (drop_cr && parser->crlf));
		strbuf_addch(&body, '\n');
	}
	parser_error(parser, "no line '%.100s' ends this 'file'", tag);
	strbuf_release(&body);
	return NULL;
}

/* Read the body that "<<END" announces, and cut that off the text. */
static int parse_body(struct parser *parser, struct strbuf *text,
		      struct recipe_line *line)
{
	const char *arrows = NULL, *raw, *end;
	char *tag;

	for (const char *p = text->buf; (p = strstr(p, "<<")); p++)
		arrows = p;
	raw = arrows ? word_skip_blanks(arrows + 2) : "";
	if (!*raw || !(end = word_end(raw)) || *end)
		return parser_error(
			parser, "'file' needs <<END at the end of its line");
	tag = word_expand(NULL, raw);
	line->body = read_body(parser, tag, strspn(text->buf, " \t"));
	strbuf_setlen(text, (size_t)(arrows - text->buf));
	strbuf_rtrim(text);
	free(tag);
	return line->body ? 0 : -1;
}

/* Take the raw word at `*text`, as a temporary string; NULL after reporting. */
static const char *take_word(struct parser *parser, const char **text)
{
	const char *start = *text, *end = word_end(start);

	if (!end) {
		parser_error(parser, "a quote is not closed in: %.100s", start);
		return NULL;
	}
	*text = word_skip_blanks(end);
	while (end - start >= 2 && !strncmp(end - 2, "\\\n", 2))
		end -= 2;
	return tempfmt("%.*s", (int)(end - start), start);
}

static void refuse_option(struct parser *parser, enum verb verb,
			  const char *word)
{
	const char *name = grammar_fold(word, strcspn(word, "="));
	struct strvec valid = STRVEC_INIT;

	for (const struct step_option *o = step_options; o->name; o++) {
		if (step_option_suits(o, verb))
			strvec_pushf(&valid, "--%s", o->name);
	}
	parser_unknown(
		parser, tempfmt("'%s' has no option", verb_name(verb)), name,
		step_option_find(name + 2) ? NULL : text_nearest(name, &valid));
	if (valid.nr)
		parser_hint(parser, tempfmt("it has %s;\n'--' ends the options",
					    text_list(&valid, "", SIZE_MAX)));
	strvec_release(&valid);
}

static void add_option(struct parser *parser, struct recipe_line *line,
		       const char *word)
{
	const struct step_option *option = step_option_find(word + 2);
	const char *value = word + strcspn(word, "=");

	if (!option || !step_option_suits(option, line->verb))
		refuse_option(parser, line->verb, word);
	else if (option->kind == VALUE_NONE && *value)
		parser_error(parser, "'--%s' takes no value", option->name);
	else if (option->kind != VALUE_NONE && !*value)
		parser_error(parser, "'--%s' needs a value: --%s=<value>",
			     option->name, option->name);
	else if (option->kind != VALUE_TEXTS &&
		 option->kind != VALUE_COMMANDS &&
		 recipe_line_option(line, option->name))
		parser_error(parser, "'--%s' is given twice", option->name);
	else
		strvec_pushf(&line->options, "%s%s", option->name, value);
}

static void parse_words(struct parser *parser, struct recipe_line *line,
			const char *text, bool separated)
{
	struct strbuf shown = STRBUF_INIT;
	const char *word;

	while (*text && !(*text == '#' && word_end(text) == text + 1) &&
	       (word = take_word(parser, &text))) {
		const char *name = separated ? NULL : after_prefix(word, "--");
		const struct step_option *option =
			step_option_find(name ? name : "");

		/* In "skip <reason> --if=...", the guard would be a word. */
		if (option && step_option_suits(option, line->verb)) {
			parser_error(parser,
				     "'--%s' must come right after '%s'",
				     option->name, verb_name(line->verb));
			parser_hint(parser, "if it is no option, quote it");
		}
		strbuf_addf(&shown, "%s%s", shown.len ? " " : "", word);
		strvec_push(&line->words, word);
	}
	recipe_line_describe(line, shown.buf);
	strbuf_release(&shown);
}

/* `fault` is what typography.h found, or NULL. */
static int check_typography(struct parser *parser, const char *fault)
{
	if (!fault)
		return 0;
	parser_error(parser, "%s", fault);
	return parser_hint(
		parser,
		"an editor may have put it there: type the plain one, or quote it if it is meant");
}

static void parse_command(struct parser *parser, struct recipe_line *line,
			  const char *text)
{
	/* A comment alone would be a test that always passes. */
	if (*text == '#')
		text = "";
	if (*text && !check_typography(parser, typography_check_start(text)))
		line->command = xstrdup(text);
	if (script_is_expression(text)) {
		parser_error(parser, "'%.100s' is not a command", text);
		parser_hint(
			parser,
			tempfmt("options take two dashes, and the first word is the verb;\n"
				"to run test(1), write: %s test %s",
				verb_name(line->verb), text));
	}
	recipe_line_describe(line, text);
}

static void refuse_verb(struct parser *parser, const char *text, size_t len)
{
	const char *nearest =
		script_nearest_verb(tempfmt("%.*s", (int)len, text));

	parser_unknown(parser, "unknown verb", grammar_fold(text, len),
		       nearest);
	if (*text == '\033')
		parser_hint(parser,
			    "it has colour codes; save it as plain text");
	else if (!nearest)
		parser_hint(
			parser,
			tempfmt("a command needs a verb such as 'build', 'run' or 'test' before it: run %.*s\n"
				"for 'cd' write 'set cwd <dir>', and for 'export' 'env <name>=<value>';\n"
				"to continue the line above, end it with a backslash",
				(int)strcspn(tempfmt("%.100s", text), "\n"),
				text));
}

static void parse_line(struct parser *parser, struct strbuf *text,
		       struct recipe_line *line)
{
	const char *start = word_skip_blanks(text->buf), *rest, *word;
	size_t len = strcspn(start, " \t\\");
	bool separated = false;

	line->verb = verb_find(grammar_fold(start, len));
	if ((line->verb == VERB_FILE && parse_body(parser, text, line) < 0) ||
	    check_typography(parser, typography_check(text->buf)) < 0)
		return;
	if (line->verb == VERB_COUNT) {
		refuse_verb(parser, start, len);
		return;
	}
	rest = word_skip_blanks(start + len);
	while (!separated && after_prefix(rest, "--")) {
		if (!(word = take_word(parser, &rest)))
			return;
		separated = !word[2];
		if (!separated)
			add_option(parser, line, word);
	}
	if (verb_takes_command(line->verb))
		parse_command(parser, line, rest);
	else
		parse_words(parser, line, rest, separated);
}

int parser_next(struct parser *parser, struct recipe_line *line)
{
	struct strbuf text = STRBUF_INIT;
	size_t errors = parser->errors;
	bool found = read_step(parser, &text);

	*line = (struct recipe_line){ .line = parser->number };
	if (found && text.len > LIMIT_LINE_BYTES)
		parser_error(parser,
			     "the line is longer than the limit of %d KiB",
			     LIMIT_LINE_BYTES / 1024);
	else if (found)
		parse_line(parser, &text, line);
	strbuf_release(&text);
	if (parser->errors == errors)
		return found;
	recipe_line_release(line);
	return -1;
}
