#include "base/compat.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/text.h"
#include "recipe/step-builder.h"
#include "recipe/input.h"
#include "recipe/mistake.h"

/* What follows the options: each verb's command or words. */

static void read_command(struct draft *draft)
{
	const struct recipe_syntax *syntax = draft->line->syntax;

	draft->step->command = xstrdup_or_null(syntax->command);
	strvec_append(&draft->step->argv, &syntax->argv);
	if (syntax->command && draft->variables.incomplete)
		mistake_in_shell_syntax(draft->problems, syntax->command);
	if (!syntax->command && !syntax->argv.nr &&
	    !draft_has(draft, "fetch") && !draft_has(draft, "serial"))
		draft_misuse(draft, "needs a command");
}

/* Append the next word to the step's, and return it if it is known yet. */
static const char *next_word(struct draft *draft)
{
	struct strvec *words = &draft->step->words;
	struct strbuf word = STRBUF_INIT;
	enum word_state state =
		word_expand(&word, draft->line->syntax->words.v[words->nr],
			    &draft->variables, draft->problems);

	strvec_take(words, strbuf_detach(&word));
	return state == WORD_KNOWN ? words->v[words->nr - 1] : NULL;
}

static int expect_words(struct draft *draft, size_t least, size_t most)
{
	size_t nr = draft->line->syntax->words.nr;

	if (nr < least)
		return draft_misuse(draft, "needs more words");
	if (nr <= most)
		return 0;
	draft_misuse(draft, "has too many words");
	if (most)
		problem_hint(draft->problems, "quote a word that has spaces");
	return -1;
}

/* The next word is a path below the directory that `variable` names. */
static void next_path(struct draft *draft, const char *variable,
		      const char *place)
{
	const struct variables *variables = &draft->variables;
	const char *dir = variables->get(variable, variables->data);
	const char *path = next_word(draft), *rest;
	struct strvec *words = &draft->step->words;

	if (!path)
		return;
	rest = dir ? path_inside(path, dir) : NULL;
	if (!path_stays_inside(rest ? rest : path)) {
		problem_report(draft->problems,
			       "'%.200s' is not a path inside %s", path, place);
		problem_hint(
			draft->problems,
			"give it relative to that, without '..' or '.git'");
	} else if (rest) {
		memmove(words->v[words->nr - 1], rest, strlen(rest) + 1);
	}
}

static void next_tree_path(struct draft *draft)
{
	next_path(draft, "BISECTX_TOP", "the work tree");
}

static void read_reason(struct draft *draft)
{
	const struct strvec *raw = &draft->line->syntax->words;
	struct strbuf reason = STRBUF_INIT;

	for (size_t i = 0; i < raw->nr; i++) {
		if (i)
			strbuf_addch(&reason, ' ');
		word_expand(&reason, raw->v[i], &draft->variables,
			    draft->problems);
	}
	if (reason.len)
		strvec_push(&draft->step->words, reason.buf);
	strbuf_release(&reason);
}

/*
 * At load, the caller reads the patch that `step->patch` names. One that only a
 * variable names may be made by an earlier step, so it is used where it lies.
 */
static void read_patch_name(struct draft *draft)
{
	const char *copy = draft->line->syntax->patch, *name;
	struct step *step = draft->step;

	if (copy) {
		step->patch = xstrdup(copy);
		return;
	}
	name = next_word(draft);
	if (name)
		step->patch = path_join(draft->recipe->dir, name);
	strvec_release(&step->words);
	if (step->patch && !draft->variables.incomplete)
		input_check_patch(step->patch, draft->problems);
}

static void read_fixup(struct draft *draft)
{
	struct step *step = draft->step;

	if (draft_has(draft, "from")) {
		step->source = FIXUP_FROM;
		expect_words(draft, 1, SIZE_MAX);
		while (step->words.nr < draft->line->syntax->words.nr)
			next_tree_path(draft);
	} else if (draft_has(draft, "cherry-pick")) {
		step->source = FIXUP_CHERRY_PICK;
		expect_words(draft, 0, 0);
	} else if (draft_has(draft, "revert")) {
		step->source = FIXUP_REVERT;
		expect_words(draft, 0, 0);
	} else if (!expect_words(draft, 1, 1)) {
		read_patch_name(draft);
	}
}

static void check_groups(struct draft *draft, const char *new)
{
	size_t groups = pattern_groups(draft->step->regex);

	for (; (new = strchr(new, '\\')) && new[1]; new += 2) {
		if (isdigit((unsigned char)new[1]) &&
		    (size_t)(new[1] - '0') > groups)
			problem_report(
				draft->problems,
				"the replacement uses \\%c, but the pattern has %zu group%s",
				new[1], groups, plural(groups));
	}
}

static void read_replace(struct draft *draft)
{
	struct step *step = draft->step;
	const char *old, *new;

	if (expect_words(draft, 3, 3) < 0)
		return;
	next_tree_path(draft);
	old = next_word(draft);
	new = next_word(draft);
	if (old && !*old)
		problem_report(draft->problems, "the text to replace is empty");
	else if (old && step->is_regex)
		step->regex = draft_pattern(draft, "regex", old);
	if (new && step->regex)
		check_groups(draft, new);
}

static void read_file(struct draft *draft)
{
	draft->step->body = draft->line->syntax->body.buf;
	draft->step->body_len = draft->line->syntax->body.len;
	if (!expect_words(draft, 1, 1))
		next_path(draft, "BISECTX_TMP", "$BISECTX_TMP");
}

static void read_env_word(struct draft *draft, const char *raw)
{
	const char *word = next_word(draft);
	const char *name = word ? word : raw + (*raw == '"');
	size_t len = word_name_length(name);

	if (draft->step->require) {
		if (!word || !word_is_name(word))
			problem_report(draft->problems,
				       "'%.100s' is not the name of a variable",
				       raw);
	} else if (!len || name[len] != '=') {
		problem_report(draft->problems,
			       "'%.100s' is not <name>=<value>", raw);
		problem_hint(draft->problems, "quote a value that has spaces");
	} else if ((strstr(raw, "$(") || strchr(raw, '`')) &&
		   !strpbrk(raw, "'\\")) {
		problem_report(draft->problems, "'env' runs no commands");
		problem_hint(
			draft->problems,
			"use 'check --as=%.*s <command>', or single quotes",
			(int)len, name);
	}
}

static void read_env(struct draft *draft)
{
	const struct strvec *raw = &draft->line->syntax->words;

	expect_words(draft, 1, SIZE_MAX);
	for (size_t i = 0; i < raw->nr; i++)
		read_env_word(draft, raw->v[i]);
}

void draft_operand(struct draft *draft)
{
	switch (draft->step->verb) {
	case VERB_GOOD:
	case VERB_BAD:
	case VERB_SKIP:
	case VERB_ABORT:
		read_reason(draft);
		break;
	case VERB_FIXUP:
		read_fixup(draft);
		break;
	case VERB_REPLACE:
		read_replace(draft);
		break;
	case VERB_FILE:
		read_file(draft);
		break;
	case VERB_REVERT:
		expect_words(draft, 0, 0);
		break;
	case VERB_ENV:
		read_env(draft);
		break;
	case VERB_SET:
		expect_words(draft, 2, 2);
		break;
	default:
		read_command(draft);
	}
}
