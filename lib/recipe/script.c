#include "base/compat.h"
#include "base/process.h"
#include "base/text.h"
#include "recipe/recipe-internal.h"
#include "recipe/typography.h"

#define BLANKS " \t\r"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

bool script_is_command(const char *word)
{
	char *program = strchr(word, '/') ? NULL : process_find_program(word);
	bool found = program ||
		     text_list_has(" . : cd command eval exec exit type ", word,
				   strlen(word));

	free(program);
	return found;
}

static bool is_mistyped_verb(const char *word, const char *name)
{
	struct strvec verbs = STRVEC_INIT;
	bool mistyped;

	if (strpbrk(word, "/=$([{;") || script_is_command(word) ||
	    text_list_has(
		    " ! case export for if local read trap unset until wait while ",
		    word, strlen(word)))
		return false;
	for (enum verb verb = VERB_BUILD; verb < VERB_COUNT; verb++)
		strvec_push(&verbs, verb_name(verb));
	mistyped = text_nearest(name, &verbs);
	strvec_release(&verbs);
	return mistyped;
}

enum line_form {
	LINE_OF_EITHER,
	LINE_OF_RECIPE,
	LINE_OF_SCRIPT
};

/* Some verbs are commands too, and then what follows must tell. */
static enum line_form classify_step(enum verb verb, const char *rest)
{
	if (*rest == '(' && rest[1 + strspn(rest + 1, BLANKS)] == ')')
		return LINE_OF_SCRIPT;
	if (verb == VERB_SET)
		return *rest == '-' || *rest == '+' ? LINE_OF_SCRIPT :
						      LINE_OF_EITHER;
	if (after_prefix(rest, "--") || strstr(rest, "<<"))
		return LINE_OF_RECIPE;
	if (verb == VERB_TEST)
		return mistake_is_expression(rest) ? LINE_OF_SCRIPT :
						     LINE_OF_EITHER;
	return verb == VERB_ENV || verb == VERB_SERVICE || verb == VERB_FILE ?
		       LINE_OF_EITHER :
		       LINE_OF_RECIPE;
}

static enum line_form classify_line(const char *line)
{
	size_t len = strcspn(line, BLANKS "\\");
	char *word = xstrndup(line, len);
	const char *name = grammar_fold(line, len);
	enum verb verb = verb_find(name);
	enum line_form form;

	if (verb != VERB_COUNT)
		form = classify_step(verb,
				     line + len + strspn(line + len, BLANKS));
	else
		form = is_mistyped_verb(word, name) ? LINE_OF_RECIPE :
						      LINE_OF_SCRIPT;
	free(word);
	return form;
}

/* The first line that only one of the two could have decides. */
static bool is_shell_script(const char *text)
{
	enum line_form form = LINE_OF_EITHER;
	struct strbuf line = STRBUF_INIT;
	bool continued = false;

	while (form == LINE_OF_EITHER && *(text += strspn(text, BLANKS))) {
		size_t len = strcspn(text, "\n");
		bool comment = !continued && *text == '#';

		strbuf_reset(&line);
		strbuf_add(&line, text, len);
		strbuf_rtrim(&line);
		if (line.len && !comment && !continued)
			form = classify_line(line.buf);
		continued = !comment && has_suffix(line.buf, "\\");
		text += len + (text[len] == '\n');
	}
	strbuf_release(&line);
	return form == LINE_OF_SCRIPT;
}

enum file_form script_classify(const struct strbuf *text, bool executable)
{
	const char *unmarked = after_prefix(text->buf, BYTE_ORDER_MARK);

	if (after_prefix(unmarked ? unmarked : text->buf, "#!"))
		return FORM_SCRIPT;
	if (!executable || unmarked || typography_is_wide(text))
		return FORM_RECIPE;
	if (strlen(text->buf) < text->len)
		return FORM_PROGRAM;
	return is_shell_script(text->buf) ? FORM_SCRIPT : FORM_RECIPE;
}
