#include "base/compat.h"
#include "base/text.h"
#include "recipe/word.h"

const char *word_skip_blanks(const char *text)
{
	while (isspace((unsigned char)*text) ||
	       (text[0] == '\\' && text[1] == '\n'))
		text++;
	return text;
}

const char *word_end(const char *text)
{
	char quote = 0;

	for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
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

bool word_is_name(const char *text)
{
	return *text && !text[word_name_length(text)];
}

void word_list_variables(const char *text, struct strvec *names)
{
	while ((text = strchr(text, '$'))) {
		text += text[1] == '{' ? 2 : 1;
		if (word_name_length(text))
			strvec_take(names,
				    xstrndup(text, word_name_length(text)));
	}
}

struct expansion {
	struct strbuf *out;
	const struct variables *variables; /* NULL expands nothing */
	struct problems *problems;
	enum word_state state;
};

static void add_variable(struct expansion *x, const char *text, size_t len)
{
	const char *name = tempfmt("%.*s", (int)len, text);
	const char *value = x->variables->get(name, x->variables->data);

	if (value) {
		strbuf_addstr(x->out, value);
	} else if (x->variables->incomplete) {
		x->state = WORD_OPEN;
	} else {
		problem_report(x->problems, "variable '%s' is not set", name);
		x->state = WORD_BAD;
	}
}

/* These two take the text after the "$" or backslash, and return the rest. */
static const char *add_dollar(struct expansion *x, const char *text)
{
	bool braced = *text == '{';
	size_t len = word_name_length(text + braced);

	if (!len) {
		strbuf_addch(x->out, '$');
		return text;
	}
	if (braced && text[len + 1] != '}') {
		problem_report(
			x->problems,
			"only $NAME and ${NAME} expand here, not '$%.40s'",
			text);
		problem_hint(
			x->problems,
			"single quotes keep it as it is; 'check --as=<name>' lets a shell work it out");
		x->state = WORD_BAD;
		return text;
	}
	add_variable(x, text + braced, len);
	return text + len + (braced ? 2 : 0);
}

static const char *add_escape(struct expansion *x, const char *text, char quote)
{
	/* The shell would turn an unquoted \d into d, which nobody means. */
	if (!*text || isalnum((unsigned char)*text) ||
	    (quote && !strchr("$`\"\\\n", *text))) {
		strbuf_addch(x->out, '\\');
		return text;
	}
	if (*text != '\n')
		strbuf_addch(x->out, *text);
	return text + 1;
}

void word_unquote(struct strbuf *out, const char *raw)
{
	word_expand(out, raw, NULL, NULL);
}

enum word_state word_expand(struct strbuf *out, const char *raw,
			    const struct variables *variables,
			    struct problems *problems)
{
	struct expansion x = { out, variables, problems, WORD_KNOWN };
	size_t name = word_name_length(raw);
	const char *tilde = name && raw[name] == '=' ? raw + name + 1 : raw;
	char quote = 0;

	while (*raw && x.state != WORD_BAD) {
		bool home = raw == tilde && after_prefix(raw, "~/");
		char ch = *raw++;

		if (ch == quote)
			quote = 0;
		else if (!quote && (ch == '\'' || ch == '"'))
			quote = ch;
		else if (quote != '\'' && ch == '\\')
			raw = add_escape(&x, raw, quote);
		else if (quote != '\'' && ch == '$' && variables)
			raw = add_dollar(&x, raw);
		else if (home && variables)
			add_variable(&x, "HOME", strlen("HOME"));
		else
			strbuf_addch(out, ch);
	}
	return x.state;
}

void word_add_joined(struct strbuf *out, const char *raw)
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
