#include "base/compat.h"
#include "base/text.h"
#include "recipe/recipe-internal.h"
#include "recipe/typography.h"

const char *syntax_option(const struct recipe_syntax *syntax, const char *name)
{
	for (size_t i = 0; i < syntax->nr; i++) {
		if (!strcmp(syntax->use[i].option->name, name))
			return syntax->use[i].raw;
	}
	return NULL;
}

void syntax_add_option(struct recipe_syntax *syntax,
		       const struct step_option *option, const char *raw)
{
	struct option_use *use = ARRAY_PUSH(syntax->use, syntax->nr,
					    syntax->alloc);

	use->option = option;
	use->raw = xstrdup(raw);
}

void recipe_line_init(struct recipe_line *line, enum verb verb, size_t number)
{
	memset(line, 0, sizeof(*line));
	line->verb = verb;
	line->line = number;
	line->syntax = xcalloc(1, sizeof(*line->syntax));
	strbuf_init(&line->syntax->body);
}

void recipe_line_describe(struct recipe_line *line, const char *operand)
{
	struct strbuf text = STRBUF_INIT, whole = STRBUF_INIT;

	word_add_joined(&text, operand);
	strbuf_addstr(&whole, verb_name(line->verb));
	for (size_t i = 0; i < line->syntax->nr; i++) {
		const struct option_use *use = &line->syntax->use[i];

		strbuf_addf(&whole, " --%s%s", use->option->name,
			    use->option->kind == VALUE_NONE ? "" : "=");
		word_add_joined(&whole, use->raw);
	}
	if (after_prefix(text.buf, "--"))
		strbuf_addstr(&whole, " --");
	if (text.len)
		strbuf_addf(&whole, " %s", text.buf);
	line->text = strbuf_detach(&text);
	line->whole = strbuf_detach(&whole);
}

void recipe_line_release(struct recipe_line *line)
{
	struct recipe_syntax *syntax = line->syntax;

	for (size_t i = 0; i < syntax->nr; i++)
		free(syntax->use[i].raw);
	free(syntax->use);
	free(syntax->command);
	strvec_release(&syntax->argv);
	strvec_release(&syntax->words);
	strbuf_release(&syntax->body);
	free(syntax->patch);
	free(syntax);
	free(line->text);
	free(line->whole);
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

static bool is_continued(const struct strbuf *text)
{
	size_t slashes = 0;

	while (slashes < text->len &&
	       text->buf[text->len - slashes - 1] == '\\')
		slashes++;
	return slashes % 2;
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
	parser->problems->line = parser->lines;

	for (strbuf_rtrim(text); is_continued(text); strbuf_rtrim(text)) {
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

/* An indented "END" in the body, as in Fortran or SQL, does not end it. */
static bool is_terminator(const char *line, const char *tag, size_t indent)
{
	size_t blanks = strspn(line, " \t");
	const char *rest = after_prefix(line + blanks, tag);

	return blanks <= indent && rest && !rest[strspn(rest, " \t\r")];
}

static int read_body(struct parser *parser, const char *tag, size_t indent,
		     struct strbuf *body)
{
	/* If the recipe has LF line ends, a CR in the body is intended. */
	bool drop_cr = parser->crlf;

	for (size_t start = 0; read_line(parser, body); start = body->len) {
		if (is_terminator(body->buf + start, tag, indent)) {
			strbuf_setlen(body, start);
			return 0;
		}
		if (drop_cr && parser->crlf)
			strbuf_setlen(body, body->len - 1);
		strbuf_addch(body, '\n');
	}
	return problem_report(parser->problems,
			      "no line '%.100s' ends this 'file'", tag);
}

/* Read the body that "<<END" announces, and cut that off the text. */
static int parse_body(struct parser *parser, struct strbuf *text,
		      struct strbuf *body)
{
	const char *arrows = NULL, *raw, *end;
	struct strbuf tag = STRBUF_INIT;
	int ret;

	for (const char *p = text->buf; (p = strstr(p, "<<")); p++)
		arrows = p;
	raw = arrows ? word_skip_blanks(arrows + 2) : "";
	end = word_end(raw);
	if (!*raw || !end || *end)
		return problem_report(
			parser->problems,
			"'file' needs <<END at the end of its line");
	word_unquote(&tag, raw);
	ret = read_body(parser, tag.buf, strspn(text->buf, " \t"), body);
	strbuf_setlen(text, (size_t)(arrows - text->buf));
	strbuf_rtrim(text);
	strbuf_release(&tag);
	return ret;
}

/* Take the raw word at `*text`, to be freed; NULL after reporting. */
static char *take_word(const char **text, struct problems *problems)
{
	const char *start = *text, *end = word_end(start);

	if (!end) {
		problem_report(problems, "a quote is not closed in: %.100s",
			       start);
		return NULL;
	}
	*text = word_skip_blanks(end);
	while (end - start >= 2 && !strncmp(end - 2, "\\\n", 2))
		end -= 2;
	return xstrndup(start, (size_t)(end - start));
}

static const char *option_name(const char *word)
{
	return grammar_fold(word + 2, strcspn(word + 2, "="));
}

static int add_option(struct recipe_line *line, const char *name,
		      const char *value, struct problems *problems)
{
	const struct step_option *option = step_option_find(name);

	if (!option || !step_option_suits(option, line->verb))
		return mistake_option(problems, line->verb, name);
	if (option->kind == VALUE_NONE && value)
		return problem_report(problems, "'--%s' takes no value", name);
	if (option->kind != VALUE_NONE && !value)
		return problem_report(problems,
				      "'--%s' needs a value: --%s=<value>",
				      name, name);
	if (option->kind != VALUE_TEXTS && option->kind != VALUE_COMMANDS &&
	    syntax_option(line->syntax, name))
		return problem_report(problems, "'--%s' is given twice", name);
	syntax_add_option(line->syntax, option, value ? value + 1 : "");
	return 0;
}

/* Returns 1 if "--" ended the options, 0 if the operand did, or -1. */
static int parse_step_options(struct recipe_line *line, const char **text,
			      struct problems *problems)
{
	int ret = 0;

	while (!ret && after_prefix(*text, "--")) {
		char *word = take_word(text, problems);

		if (!word)
			return -1;
		if (word[2])
			add_option(line, option_name(word), strchr(word, '='),
				   problems);
		else
			ret = 1;
		free(word);
	}
	return ret;
}

/* Refuse "skip <reason> --if=...": the guard would be read as a plain word. */
static void check_not_option(enum verb verb, const char *word,
			     struct problems *problems)
{
	const char *name = after_prefix(word, "--") ? option_name(word) : NULL;
	const struct step_option *option = name ? step_option_find(name) : NULL;

	if (option && step_option_suits(option, verb)) {
		problem_report(problems, "'--%s' must come right after '%s'",
			       name, verb_name(verb));
		problem_hint(problems, "if it is no option, quote it");
	}
}

static bool is_comment(const char *text)
{
	return text[0] == '#' && (!text[1] || isspace((unsigned char)text[1]));
}

static void parse_words(struct recipe_line *line, const char *text,
			bool separated, struct problems *problems)
{
	struct strbuf shown = STRBUF_INIT;
	char *word;

	while (*text && !is_comment(text) &&
	       (word = take_word(&text, problems))) {
		if (!separated)
			check_not_option(line->verb, word, problems);
		strbuf_addf(&shown, "%s%s", shown.len ? " " : "", word);
		strvec_take(&line->syntax->words, word);
	}
	recipe_line_describe(line, shown.buf);
	strbuf_release(&shown);
}

static void parse_command(struct recipe_line *line, const char *text,
			  struct problems *problems)
{
	/* A comment alone would be a test that always passes. */
	if (*text == '#')
		text = "";
	if (*text && !typography_check_start(text, problems) &&
	    !mistake_in_command(problems, line->verb, text))
		line->syntax->command = xstrdup(text);
	recipe_line_describe(line, text);
}

/* `skip` bytes of `text` are its indentation and its verb. */
static void parse_step(struct parser *parser, struct strbuf *text, size_t skip,
		       struct recipe_line *line)
{
	struct problems *problems = parser->problems;
	const char *rest;
	int separated;

	if (line->verb == VERB_FILE &&
	    parse_body(parser, text, &line->syntax->body) < 0)
		return;
	if (typography_check(text->buf, problems) < 0)
		return;
	rest = word_skip_blanks(text->buf + skip);
	separated = parse_step_options(line, &rest, problems);
	if (separated < 0)
		return;
	if (verb_specs[line->verb].operand == OPERAND_COMMAND)
		parse_command(line, rest, problems);
	else
		parse_words(line, rest, separated, problems);
}

static int parse_line(struct parser *parser, struct strbuf *text,
		      struct recipe_line *line)
{
	struct problems *problems = parser->problems;
	const char *start = word_skip_blanks(text->buf);
	size_t len = strcspn(start, " \t\\"), before = problems->nr;
	const char *name = grammar_fold(start, len);
	enum verb verb = verb_find(name);

	if (verb == VERB_COUNT)
		return typography_check(start, problems) < 0 ?
			       -1 :
			       mistake_verb(problems, name, start);

	recipe_line_init(line, verb, problems->line);
	parse_step(parser, text, (size_t)(start - text->buf) + len, line);
	if (problems->nr == before)
		return 0;
	recipe_line_release(line);
	return -1;
}

enum parse_outcome parser_next(struct parser *parser, struct recipe_line *line)
{
	struct strbuf text = STRBUF_INIT;
	enum parse_outcome outcome = PARSE_FAULT;

	if (!read_step(parser, &text))
		outcome = PARSE_END;
	else if (text.len > LIMIT_LINE_BYTES)
		problem_report(parser->problems,
			       "the line is longer than the limit of %d KiB",
			       LIMIT_LINE_BYTES / 1024);
	else if (!parse_line(parser, &text, line))
		outcome = PARSE_STEP;
	strbuf_release(&text);
	return outcome;
}
