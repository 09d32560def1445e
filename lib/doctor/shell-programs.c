#include "base/compat.h"
#include "base/text.h"
#include "doctor/doctor.h"

/* After these, the next word names a program too. */
static const char prefixes[] =
	" ! { } do done while until exec time env nice nohup ";

/* What follows these may never run, or be found in another way. */
static const char stop_words[] =
	" if case [[ . source eval command type which hash alias function"
	" exit return trap builtin ";

static const char builtins[] =
	" : [ bg break cd continue declare echo export false fg for getopts jobs"
	" kill let local printf pwd read readonly set shift test times true typeset"
	" ulimit umask unalias unset wait ";

struct reader {
	const char *next;
	struct strvec *names;
	size_t before_list; /* how many names there were before this && list */
	bool at_name; /* the next word may name a program */
	bool has_condition; /* this list has a condition in it */
	bool changed_dir; /* "cd" was seen, so ignore relative paths */
};

static bool is_among(const char *word, const char *list)
{
	return text_list_has(list, word, strlen(word));
}

/*
 * Read one word, without its quotes. Return false at a command substitution
 * or the like, within which quotes and operators nest.
 */
static bool read_word(struct reader *reader, struct strbuf *word)
{
	const char *p = reader->next;
	char quote = 0;

	for (; *p && (quote || !strchr(" \t\n;&|<>()", *p)); p++) {
		if (quote != '\'' &&
		    (*p == '`' || (*p == '$' && p[1] && strchr("({'", p[1]))))
			return false;
		if (quote != '\'' && *p == '\\' && p[1]) {
			if (*++p != '\n')
				strbuf_addch(word, *p);
		} else if (quote ? *p == quote : *p == '\'' || *p == '"') {
			quote = quote ? 0 : *p;
		} else {
			strbuf_addch(word, *p);
		}
	}
	reader->next = p;
	return true;
}

static bool is_assignment(const char *word)
{
	size_t len = text_identifier_length(word);

	return len && word[len] == '=';
}

static bool take_name(struct reader *reader, const char *word)
{
	bool is_descriptor = isdigit((unsigned char)*word) && *reader->next &&
			     strchr("<>", *reader->next);

	if (is_among(word, stop_words) ||
	    reader->next[strspn(reader->next, " \t")] == '(')
		return is_among(word, prefixes);
	if (!*word || is_descriptor || is_assignment(word) ||
	    is_among(word, prefixes))
		return true;
	reader->at_name = false;
	reader->has_condition |= is_among(word, " [ test ");
	reader->changed_dir |= !strcmp(word, "cd");
	if (!is_among(word, builtins) && !strpbrk(word, "$*?[~") &&
	    *word != '-' &&
	    !(reader->changed_dir && *word != '/' && strchr(word, '/')))
		strvec_push(reader->names, word);
	return true;
}

static bool take_word(struct reader *reader)
{
	struct strbuf word = STRBUF_INIT;
	bool more = read_word(reader, &word) &&
		    !after_prefix(word.buf, "PATH=") &&
		    (!reader->at_name || take_name(reader, word.buf));

	strbuf_release(&word);
	return more;
}

static bool skip_redirection(struct reader *reader)
{
	struct strbuf target = STRBUF_INIT;
	bool more = !after_prefix(reader->next, "<<");

	reader->next += strspn(reader->next, "<>&|");
	reader->next += strspn(reader->next, " \t");
	more = more && read_word(reader, &target);
	strbuf_release(&target);
	return more;
}

/* "gmake || make" needs neither; "make || exit 125" does need make. */
static void drop_optional_names(struct reader *reader)
{
	const char *rest = strstr(reader->next, "||");
	struct strvec *names = reader->names;

	if (!rest || after_prefix(rest + 2 + strspn(rest + 2, " \t"), "exit"))
		return;
	while (names->nr > reader->before_list) {
		free(names->v[--names->nr]);
		names->v[names->nr] = NULL;
	}
}

static bool take_token(struct reader *reader)
{
	char ch = *reader->next;

	if (!ch || ch == '#' || after_prefix(reader->next, "||") ||
	    (reader->has_condition && after_prefix(reader->next, "&&")))
		return false;
	if (ch == '<' || ch == '>' || after_prefix(reader->next, "&>"))
		return skip_redirection(reader);
	if (!strchr(";&|()\n", ch))
		return take_word(reader);
	if (ch == ';' || ch == '\n') {
		reader->before_list = reader->names->nr;
		reader->has_condition = false;
	}
	reader->at_name = true;
	return !after_prefix(reader->next++, "((");
}

void shell_list_programs(const char *command, struct strvec *names)
{
	struct reader reader = { .next = command,
				 .names = names,
				 .before_list = names->nr,
				 .at_name = true };

	do
		reader.next += strspn(reader.next, " \t");
	while (take_token(&reader));
	drop_optional_names(&reader);
}
