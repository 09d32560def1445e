/* Report the errors in a recipe. */

#include "base/compat.h"
#include "base/text.h"
#include "recipe/recipe-internal.h"

int parser_error(struct parser *parser, const char *fmt, ...)
{
	struct strbuf *text = strbuf_temp();
	va_list ap;

	va_start(ap, fmt);
	strbuf_vaddf(text, fmt, ap);
	va_end(ap);
	parser->partial = true;
	if (!parser->errors++ && parser->why)
		text_add_visible(parser->why, text->buf);
	if (parser->why || parser->errors > MOST_ERRORS_SHOWN)
		return -1;
	return error("%s%s: %s", parser->recipe->name,
		     parser->number ? tempfmt(":%zu", parser->number) : "",
		     text->buf);
}

int parser_hint(const struct parser *parser, const char *text)
{
	if (!parser->why && parser->errors <= MOST_ERRORS_SHOWN)
		hint("%s", text);
	return -1;
}

int parser_unknown(struct parser *parser, const char *what, const char *word,
		   const char *nearest)
{
	const char *guess = nearest ? tempfmt("; did you mean '%s'?", nearest) :
				      "";

	return parser_error(parser, "%s '%.200s'%s", what, word, guess);
}

int parser_choose(struct parser *parser, const char *what, const char *word,
		  const char *const *choices)
{
	const char *folded = grammar_fold(word, strlen(word));
	struct strvec valid = STRVEC_INIT;
	int i;

	for (i = 0; choices[i] && strcmp(choices[i], folded); i++)
		strvec_push(&valid, choices[i]);
	if (!choices[i]) {
		parser_unknown(parser, tempfmt("unknown %s", what), word,
			       text_nearest(word, &valid));
		i = parser_hint(parser,
				tempfmt("use one of: %s",
					text_list(&valid, "", SIZE_MAX)));
	}
	strvec_release(&valid);
	return i;
}
