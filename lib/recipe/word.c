#include "base/compat.h"
#include "base/text.h"
#include "recipe/recipe-internal.h"

const char *word_skip_blanks(const char *text)
{
	while (isspace((unsigned char)*text) ||
	       (text[0] == '\\' && text[1] == '\n'))
		text++;
	return text;
}

const char *word_find(const char *text, const char *ends)
{
	char quote = 0;

	for (; *text && (quote || !strchr(ends, *text)); text++) {
		if (*text == quote)
			quote = 0;
		else if (*text == '\\' && quote != '\'' && text[1])
			text++;
		else if (!quote && (*text == '\'' || *text == '"'))
			quote = *text;
	}
	return quote ? NULL : text;
}

size_t word_name_length(const char *text)
{
	return isdigit((unsigned char)*text) ? 0 : text_identifier_length(text);
}

const char *word_next_variable(const char **text)
{
	for (const char *at = *text; (at = strchr(at, '$'));) {
		at += at[1] == '{' ? 2 : 1;
		*text = at + word_name_length(at);
		if (*text > at)
			return tempfmt("%.*s", (int)(*text - at), at);
	}
	return NULL;
}

const char *parser_variable(const struct parser *parser, const char *name)
{
	if (parser->variable)
		return parser->variable(name, parser->data);
	/* This is the only one that no step can change. */
	if (!strcmp(name, "BISECTX_RECIPE_DIR"))
		return parser->recipe->dir;
	return parser->line->verb == VERB_SET ? getenv(name) : NULL;
}

/* At load time one that is unset may be set later, unless for a setting. */
static bool add_variable(struct parser *parser, struct strbuf *out,
			 const char *name)
{
	const char *value = parser_variable(parser, name);

	if (value)
		strbuf_addstr(out, value);
	else if (parser->variable || parser->line->verb == VERB_SET)
		parser_error(parser, "variable '%s' is not set", name);
	return value;
}

/* Expand the name at `*text`, which follows a "$", and move past it. */
static bool add_dollar(struct parser *parser, struct strbuf *out,
		       const char **text)
{
	bool braced = **text == '{';
	const char *name = *text + braced;
	size_t len = word_name_length(name);

	if (braced && name[len] != '}') {
		parser_error(parser,
			     "only $NAME and ${NAME} expand here, not '$%.40s'",
			     *text);
		parser_hint(
			parser,
			"single quotes keep it as it is; 'check --as=<name>' lets a shell work it out");
		return false;
	}
	*text = name + len + braced;
	return add_variable(parser, out, tempfmt("%.*s", (int)len, name));
}

/* The shell would turn an unquoted \d into d, which nobody means. */
static bool is_escaped(char ch, char quote)
{
	return ch && !isalnum((unsigned char)ch) && quote != '\'' &&
	       (!quote || strchr("$`\"\\\n", ch));
}

char *word_expand(struct parser *parser, const char *raw)
{
	size_t name = word_name_length(raw);
	const char *tilde = name && raw[name] == '=' ? raw + name + 1 : raw;
	struct strbuf out = STRBUF_INIT;
	bool known = true;
	char quote = 0;

	while (*raw) {
		bool home = raw == tilde && after_prefix(raw, "~/");
		char ch = *raw++;

		if (ch == quote) {
			quote = 0;
		} else if (!quote && (ch == '\'' || ch == '"')) {
			quote = ch;
		} else if (ch == '\\' && is_escaped(*raw, quote)) {
			if ((ch = *raw++) != '\n')
				strbuf_addch(&out, ch);
		} else if (parser && ch == '$' && quote != '\'' &&
			   word_name_length(raw + (*raw == '{'))) {
			known &= add_dollar(parser, &out, &raw);
		} else if (parser && home) {
			known &= add_variable(parser, &out, "HOME");
		} else {
			strbuf_addch(&out, ch);
		}
	}
	if (known)
		return strbuf_detach(&out);
	parser->partial = true;
	strbuf_release(&out);
	return NULL;
}
