/* "{}" in the command form: the input of "reduce", or a version. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "probe/probe-internal.h"

#define VARIABLE "${BISECTX_VERSION}"

/* Whether these two words are like "sh -c" or "/bin/bash -ec". */
static bool takes_shell_code(const char *program, const char *option)
{
	const char *name = path_basename(program);

	return text_list_has(" sh ash bash dash ksh zsh ", name,
			     strlen(name)) &&
	       option[0] == '-' && option[1] != '-' && strchr(option, 'c');
}

/*
 * Follow the quoting past the start of `code`, and return how much was read.
 * `open` has a character for each quote, bracket or "$((" that is not closed.
 */
static size_t follow_quoting(struct strbuf *open, const char *code)
{
	char inside = open->len ? open->buf[open->len - 1] : '(';
	bool closes = open->len &&
		      *code == (inside == '\'' || inside == '"' ? inside : ')');

	if (closes) {
		open->buf[--open->len] = '\0';
	} else if (inside == '\'') {
		return 1;
	} else if (*code == '\\' && code[1]) {
		return 2;
	} else if (after_prefix(code, "$((")) {
		strbuf_addstr(open, "$$");
		return 3;
	} else if (after_prefix(code, "$(")) {
		strbuf_addch(open, '(');
		return 2;
	} else if (inside != '"' && *code == '(') {
		strbuf_addch(open, inside);
	} else if (inside == '(' && (*code == '"' || *code == '\'')) {
		strbuf_addch(open, *code);
	}
	return 1;
}

/* Make each "{}" in shell code expand $BISECTX_VERSION, without splitting it.
 */
static void fill_shell_code(char **text)
{
	struct strbuf out = STRBUF_INIT, open = STRBUF_INIT;
	size_t len;

	for (const char *code = *text; *code; code += len) {
		char inside = open.len ? open.buf[open.len - 1] : '(';
		const char *quoted = inside == '\'' ? "'\"" VARIABLE "\"'" :
				     inside == '('  ? "\"" VARIABLE "\"" :
						      VARIABLE;

		if (after_prefix(code, "{}")) {
			strbuf_addstr(&out, quoted);
			len = 2;
		} else {
			len = follow_quoting(&open, code);
			strbuf_add(&out, code, len);
		}
	}
	strbuf_release(&open);
	free(*text);
	*text = strbuf_detach(&out);
}

void braces_fill(const struct probe *probe, struct step *step)
{
	const char *version = probe->commit.version;
	char **word = step->argv.v;

	if (version && probe->setup.recipe->is_command && step->command)
		fill_shell_code(&step->command);
	for (size_t i = step->argv.nr; (version || probe->input) && i--;) {
		/* A shell that is not the command may not get our variables. */
		if (version && i >= 2 && takes_shell_code(word[0], word[i - 1]))
			fill_shell_code(&word[i]);
		else
			text_replace(&word[i], "{}",
				     version ? version : probe->input);
	}
}
