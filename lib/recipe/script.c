/* Tell a script, as "git bisect run" takes it, from a recipe. */

#include "base/compat.h"
#include "base/process.h"
#include "base/text.h"
#include "recipe/recipe-internal.h"
#include "recipe/typography.h"

#define BLANKS " \t\r"

bool script_is_command(const char *word)
{
	char *program = strchr(word, '/') ? NULL : process_find_program(word);
	bool found = program ||
		     text_list_has(" . : cd command eval exec exit type ", word,
				   strlen(word));

	free(program);
	return found;
}

const char *script_nearest_verb(const char *word)
{
	static const char shell_words[] =
		" ! case export for if local read trap unset until wait while ";
	static struct strvec verbs;

	if (strpbrk(word, "/=$([{;") || script_is_command(word) ||
	    text_list_has(shell_words, word, strlen(word)))
		return NULL;
	while (verbs.nr < VERB_COUNT)
		strvec_push(&verbs, verb_name((enum verb)verbs.nr));
	return text_nearest(grammar_fold(word, strlen(word)), &verbs);
}

bool script_is_expression(const char *command)
{
	const char *second;

	if (after_prefix(command, "! "))
		command = word_skip_blanks(command + 1);
	second = word_end(command);
	if (!second || command[*command == '"'] != '$')
		return *command == '-';
	second = word_skip_blanks(second);
	return strchr(second, ' ') &&
	       text_list_has(" = == != -eq -ne -lt -le -gt -ge ", second,
			     strcspn(second, " "));
}

enum line_form {
	LINE_OF_EITHER,
	LINE_OF_RECIPE,
	LINE_OF_SCRIPT
};

/* Some verbs are commands too, and then what follows must tell. */
static enum line_form classify_line(const char *line)
{
	size_t len = strcspn(line, BLANKS "\\");
	const char *rest = line + len + strspn(line + len, BLANKS);
	enum verb verb = verb_find(grammar_fold(line, len));

	if (verb == VERB_COUNT)
		return script_nearest_verb(tempfmt("%.*s", (int)len, line)) ?
			       LINE_OF_RECIPE :
			       LINE_OF_SCRIPT;
	if ((*rest == '(' && rest[1 + strspn(rest + 1, BLANKS)] == ')') ||
	    (verb == VERB_SET && (*rest == '-' || *rest == '+')))
		return LINE_OF_SCRIPT;
	if (verb != VERB_SET &&
	    (after_prefix(rest, "--") || strstr(rest, "<<")))
		return LINE_OF_RECIPE;
	if (verb == VERB_TEST && script_is_expression(rest))
		return LINE_OF_SCRIPT;
	return text_list_has(" env file service set test ", verb_name(verb),
			     len) ?
		       LINE_OF_EITHER :
		       LINE_OF_RECIPE;
}

/* The first line that only one of the two could have decides. */
static bool is_shell_script(const char *text)
{
	enum line_form form = LINE_OF_EITHER;
	bool continued = false;

	while (form == LINE_OF_EITHER && *(text += strspn(text, BLANKS))) {
		struct strbuf *line = strbuf_temp();
		size_t len = strcspn(text, "\n");
		bool comment = !continued && *text == '#';

		strbuf_add(line, text, len);
		strbuf_rtrim(line);
		if (line->len && !comment && !continued)
			form = classify_line(line->buf);
		continued = !comment && has_suffix(line->buf, "\\");
		text += len + (text[len] == '\n');
	}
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
