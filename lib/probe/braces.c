#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "probe/braces.h"

#define VARIABLE "${BISECTX_VERSION}"

static char *replace_braces(const char *word, const char *value)
{
	struct strbuf out = STRBUF_INIT;
	const char *slot;

	for (; value && (slot = strstr(word, "{}")); word = slot + 2) {
		strbuf_add(&out, word, (size_t)(slot - word));
		strbuf_addstr(&out, value);
	}
	strbuf_addstr(&out, word);
	return strbuf_detach(&out);
}

void braces_push_words(struct strvec *args, const struct strvec *words,
		       const char *value)
{
	for (size_t i = 0; i < words->nr; i++)
		strvec_take(args, replace_braces(words->v[i], value));
}

/* Whether these two words are like "sh -c" or "/bin/bash -ec". */
static bool takes_shell_code(const char *program, const char *option)
{
	static const char *const shells[] = { "sh",   "ash", "bash",
					      "dash", "ksh", "zsh" };

	for (size_t i = 0; i < ARRAY_SIZE(shells); i++) {
		if (!strcmp(path_basename(program), shells[i]))
			return option[0] == '-' && option[1] != '-' &&
			       strchr(option, 'c');
	}
	return false;
}

void braces_push_version(struct strvec *args, const struct strvec *words,
			 const char *version)
{
	for (size_t i = 0; i < words->nr; i++) {
		/* A shell that is not the command may not get our variables. */
		bool is_code = i >= 2 &&
			       takes_shell_code(words->v[0], words->v[i - 1]);

		strvec_take(args, is_code ?
					  braces_in_shell_code(words->v[i]) :
					  replace_braces(words->v[i], version));
	}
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

char *braces_in_shell_code(const char *code)
{
	struct strbuf out = STRBUF_INIT, open = STRBUF_INIT;

	while (*code) {
		char inside = open.len ? open.buf[open.len - 1] : '(';
		size_t len = 2;

		if (after_prefix(code, "{}")) {
			strbuf_addstr(&out, inside == '\'' ? "'\"" VARIABLE
							     "\"'" :
					    inside == '(' ? "\"" VARIABLE "\"" :
							    VARIABLE);
		} else {
			len = follow_quoting(&open, code);
			strbuf_add(&out, code, len);
		}
		code += len;
	}
	strbuf_release(&open);
	return strbuf_detach(&out);
}
