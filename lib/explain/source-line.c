#include "base/compat.h"
#include "base/text.h"
#include "explain/source-line.h"

/* Each list starts and ends with a space. */
#define DEFINING_WORDS \
	" define class def fn func function interface let trait type var "
#define WORDS_BEFORE_A_USE                                                          \
	" and assert await case defined delete do echo elif else extends from goto" \
	" if ifdef ifndef import in is new not or print raise return sizeof throw"  \
	" typeof undef while yield "
#define TAG_WORDS " enum struct union "
#define DIRECTIVES " define elif else endif if ifdef ifndef include undef "

static bool is_among(struct span word, const char *list)
{
	return text_list_has(list, word.text, word.len);
}

static bool has_at(struct span text, size_t at, const char *sign)
{
	return text.len - at >= strlen(sign) &&
	       !memcmp(text.text + at, sign, strlen(sign));
}

static struct span word_at(struct span text, size_t at)
{
	struct span word = { text.text + at, 0 };

	while (at + word.len < text.len && is_word_byte(word.text[word.len]))
		word.len++;
	return word;
}

static bool starts_line_comment(struct span text, size_t at)
{
	if (text.text[at] != '#')
		return has_at(text, at, "//");
	while (has_at(text, ++at, " "))
		;
	return !is_among(word_at(text, at), DIRECTIVES);
}

/* Add the token at `at`, if it is no blank, and return its length. */
static size_t add_token(struct source_line *line, struct span text, size_t at,
			bool quoted)
{
	struct token token = { word_at(text, at), false,
			       quoted ? NAME_QUOTED : NAME_USED };

	token.is_name = token.text.len &&
			!isdigit((unsigned char)text.text[at]);
	if (!token.text.len)
		token.text.len = has_at(text, at, "->") ||
						 has_at(text, at, ":=") ||
						 has_at(text, at, "==") ||
						 has_at(text, at, "::") ?
					 2 :
					 1;
	if (quoted ? token.is_name : !isspace((unsigned char)text.text[at]))
		*ARRAY_PUSH(line->token, line->nr, line->alloc) = token;
	return token.text.len;
}

static void split(struct source_line *line, struct span text)
{
	bool quoted = false;

	for (size_t at = 0; at < text.len && text.text[at] != '\n';) {
		if (!quoted && has_at(text, at, "*/")) {
			/* The comment started before the hunk did. */
			if (!line->in_comment)
				line->nr = 0;
			line->in_comment = false;
			at += 2;
		} else if (line->in_comment) {
			at++;
		} else if (text.text[at] == '\\') {
			at += 2;
		} else if (text.text[at] == '"') {
			quoted = !quoted;
			at++;
		} else if (!quoted && has_at(text, at, "/*")) {
			line->in_comment = true;
			at += 2;
		} else if (!quoted && starts_line_comment(text, at)) {
			return;
		} else if (!quoted && text.len - at > 2 &&
			   text.text[at] == '\'' && text.text[at + 2] == '\'') {
			at += 3;
		} else {
			at += add_token(line, text, at, quoted);
		}
	}
}

/* An index before the first token has wrapped round, and is past the last. */
static bool token_is(const struct source_line *line, size_t i, const char *list)
{
	return i < line->nr && line->token[i].role != NAME_QUOTED &&
	       is_among(line->token[i].text, list);
}

static bool may_be_type(const struct source_line *line, size_t i)
{
	return i < line->nr && line->token[i].is_name &&
	       line->token[i].role != NAME_QUOTED &&
	       !token_is(line, i, WORDS_BEFORE_A_USE);
}

/* As in "int a;" and "f(char *a)", but not in "x = y * a;" or "struct a;". */
static bool follows_type(const struct source_line *line, size_t i)
{
	size_t type = i - 1;

	while (token_is(line, type, " * & "))
		type--;
	if (!may_be_type(line, type) ||
	    (type && type != i - 1 && !may_be_type(line, type - 1) &&
	     !token_is(line, type - 1, " ( , ; { ")))
		return false;
	return i + 1 == line->nr ||
	       token_is(line, i + 1,
			token_is(line, type, TAG_WORDS) ? " { " :
							  " ( ) [ { ; , = : ");
}

/*
 * A line such as "RED," or "RED = 1," of an enum, or "flag : 1," of a struct.
 */
static bool is_listed_alone(const struct source_line *line)
{
	if (token_is(line, 1, " : "))
		return line->nr > 2 &&
		       isdigit((unsigned char)*line->token[2].text.text);
	return isupper((unsigned char)*line->token[0].text.text) &&
	       token_is(line, line->nr - 1, " , ") &&
	       (line->nr == 2 || token_is(line, 1, " = "));
}

/* `in_list` says that the line has declared a variable, as in "int a, b;". */
static bool is_defined(const struct source_line *line, size_t i, bool indented,
		       bool in_list)
{
	if (!may_be_type(line, i))
		return false;
	if (token_is(line, i - 1, DEFINING_WORDS) ||
	    token_is(line, i + 1, " := ") || follows_type(line, i))
		return true;
	/* A label, or a definition with no type on this line. */
	if (!i)
		return (line->nr == 2 && token_is(line, 1, " : ")) ||
		       (!indented && token_is(line, 1, " ( = ")) ||
		       is_listed_alone(line);
	return (token_is(line, i - 1, " } ") && token_is(line, i + 1, " ; ")) ||
	       (in_list && token_is(line, i - 1, " , * ")) ||
	       (token_is(line, 0, " func ") && token_is(line, i - 1, " ) ") &&
		token_is(line, i + 1, " ( "));
}

static void find_roles(struct source_line *line, bool indented)
{
	bool defines = false, in_list = false;

	for (size_t i = 0; i < line->nr; i++) {
		enum name_role *role = &line->token[i].role;

		if (token_is(line, i, " ( "))
			in_list = false;
		if (!line->token[i].is_name || *role == NAME_QUOTED)
			continue;
		if (token_is(line, i - 1, " . -> ")) {
			*role = NAME_MEMBER;
		} else if (is_defined(line, i, indented, in_list)) {
			*role = NAME_LOCAL;
			if (!defines && token_is(line, i + 1, " ( "))
				*role = NAME_FUNCTION;
			else if (!defines &&
				 (!indented || token_is(line, 0, " # ") ||
				  (!i && !token_is(line, 1, " : := ") &&
				   is_listed_alone(line))))
				*role = NAME_GLOBAL;
			in_list |= !defines;
			defines = true;
		}
	}
}

static int count_nesting(const struct source_line *line)
{
	int nesting = 0;

	if (token_is(line, 0, " # "))
		nesting = token_is(line, 1, " if ifdef ifndef ") -
			  token_is(line, 1, " endif ");
	for (size_t i = 0; i < line->nr; i++)
		nesting += token_is(line, i, " ( [ { ") -
			   token_is(line, i, " ) ] } ");
	return nesting;
}

void source_line_read(struct source_line *line, struct span text)
{
	line->nr = 0;
	split(line, text);
	find_roles(line, text.len && isspace((unsigned char)*text.text));
	line->nesting = count_nesting(line);
}

void source_line_release(struct source_line *line)
{
	free(line->token);
	memset(line, 0, sizeof(*line));
}
