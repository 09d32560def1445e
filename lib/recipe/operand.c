/* Read what follows a step's options: its command, or its words. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "recipe/recipe-internal.h"

static void read_command(struct step_builder *builder)
{
	const struct recipe_syntax *syntax = builder->line->syntax;

	builder->step->command = xstrdup_or_null(syntax->command);
	strvec_append(&builder->step->argv, &syntax->argv);
	if (syntax->command && builder->variables.incomplete)
		mistake_in_shell_syntax(builder->problems, syntax->command);
	if (!syntax->command && !syntax->argv.nr &&
	    builder->step->verb != VERB_ASK &&
	    !step_builder_has(builder, "fetch") &&
	    !step_builder_has(builder, "serial"))
		step_builder_misuse(builder, "needs a command");
}

/* Add the next word to the step. Returns NULL if its value is not known yet. */
static const char *next_word(struct step_builder *builder)
{
	struct strvec *words = &builder->step->words;
	struct strbuf word = STRBUF_INIT;
	enum word_state state =
		word_expand(&word, builder->line->syntax->words.v[words->nr],
			    &builder->variables, builder->problems);

	strvec_take(words, strbuf_detach(&word));
	return state == WORD_KNOWN ? words->v[words->nr - 1] : NULL;
}

static int expect_words(struct step_builder *builder, size_t least, size_t most)
{
	size_t nr = builder->line->syntax->words.nr;

	if (nr < least)
		return step_builder_misuse(builder, "needs more words");
	if (nr <= most)
		return 0;
	step_builder_misuse(builder, "has too many words");
	if (most)
		problem_hint(builder->problems, "quote a word that has spaces");
	return -1;
}

/* Read the next word as a path below the directory that `variable` names. */
static void next_path(struct step_builder *builder, const char *variable,
		      const char *place)
{
	const struct variables *variables = &builder->variables;
	const char *dir = variables->get(variable, variables->data);
	const char *path = next_word(builder), *rest;
	struct strvec *words = &builder->step->words;

	if (!path)
		return;
	rest = dir ? path_inside(path, dir) : NULL;
	if (!path_stays_inside(rest ? rest : path)) {
		problem_report(builder->problems,
			       "'%.200s' is not a path inside %s", path, place);
		problem_hint(
			builder->problems,
			"give it relative to that, without '..' or '.git'");
	} else if (rest) {
		memmove(words->v[words->nr - 1], rest, strlen(rest) + 1);
	}
}

static void next_tree_path(struct step_builder *builder)
{
	next_path(builder, "BISECTX_TOP", "the work tree");
}

static void read_reason(struct step_builder *builder)
{
	const struct strvec *raw = &builder->line->syntax->words;
	struct strbuf reason = STRBUF_INIT;

	for (size_t i = 0; i < raw->nr; i++) {
		if (i)
			strbuf_addch(&reason, ' ');
		word_expand(&reason, raw->v[i], &builder->variables,
			    builder->problems);
	}
	if (reason.len)
		strvec_push(&builder->step->words, reason.buf);
	strbuf_release(&reason);
}

/*
 * At load time, the caller reads the patch that `step->patch` names. If the
 * name depends on a variable, an earlier step may create the patch, so it is
 * used in place.
 */
static void read_patch_name(struct step_builder *builder)
{
	const char *copy = builder->line->syntax->patch, *name;
	struct step *step = builder->step;

	if (copy) {
		step->patch = xstrdup(copy);
		return;
	}
	name = next_word(builder);
	if (name)
		step->patch = path_join(builder->recipe->dir, name);
	strvec_release(&step->words);
	if (step->patch && !builder->variables.incomplete)
		input_check_patch(step->patch, builder->problems);
}

static void read_fixup(struct step_builder *builder)
{
	struct step *step = builder->step;

	if (step_builder_has(builder, "from")) {
		step->source = FIXUP_FROM;
		expect_words(builder, 1, SIZE_MAX);
		while (step->words.nr < builder->line->syntax->words.nr)
			next_tree_path(builder);
	} else if (step_builder_has(builder, "cherry-pick")) {
		step->source = FIXUP_CHERRY_PICK;
		expect_words(builder, 0, 0);
	} else if (step_builder_has(builder, "revert")) {
		step->source = FIXUP_REVERT;
		expect_words(builder, 0, 0);
	} else if (!expect_words(builder, 1, 1)) {
		read_patch_name(builder);
	}
}

static void check_groups(struct step_builder *builder, const char *new)
{
	size_t groups = pattern_groups(builder->step->regex);

	for (; (new = strchr(new, '\\')) && new[1]; new += 2) {
		if (isdigit((unsigned char)new[1]) &&
		    (size_t)(new[1] - '0') > groups)
			problem_report(
				builder->problems,
				"the replacement uses \\%c, but the pattern has %zu group%s",
				new[1], groups, plural(groups));
	}
}

static void read_replace(struct step_builder *builder)
{
	struct step *step = builder->step;
	const char *old, *new;

	if (expect_words(builder, 3, 3) < 0)
		return;
	next_tree_path(builder);
	old = next_word(builder);
	new = next_word(builder);
	if (old && !*old)
		problem_report(builder->problems,
			       "the text to replace is empty");
	else if (old && step->is_regex)
		step->regex = step_builder_pattern(builder, "regex", old);
	if (new && step->regex)
		check_groups(builder, new);
}

static void read_file(struct step_builder *builder)
{
	builder->step->body = builder->line->syntax->body.buf;
	builder->step->body_len = builder->line->syntax->body.len;
	if (!expect_words(builder, 1, 1))
		next_path(builder, "BISECTX_TMP", "$BISECTX_TMP");
}

static void read_env_word(struct step_builder *builder, const char *raw)
{
	const char *word = next_word(builder);
	const char *name = word ? word : raw + (*raw == '"');
	size_t len = word_name_length(name);

	if (builder->step->require) {
		if (!word || !word_is_name(word))
			problem_report(builder->problems,
				       "'%.100s' is not the name of a variable",
				       raw);
	} else if (!len || name[len] != '=') {
		problem_report(builder->problems,
			       "'%.100s' is not <name>=<value>", raw);
		problem_hint(builder->problems,
			     "quote a value that has spaces");
	} else if ((strstr(raw, "$(") || strchr(raw, '`')) &&
		   !strpbrk(raw, "'\\")) {
		problem_report(builder->problems, "'env' runs no commands");
		problem_hint(
			builder->problems,
			"use 'check --as=%.*s <command>', or single quotes",
			(int)len, name);
	}
}

static void read_env(struct step_builder *builder)
{
	const struct strvec *raw = &builder->line->syntax->words;

	expect_words(builder, 1, SIZE_MAX);
	for (size_t i = 0; i < raw->nr; i++)
		read_env_word(builder, raw->v[i]);
}

void step_builder_operand(struct step_builder *builder)
{
	switch (builder->step->verb) {
	case VERB_GOOD:
	case VERB_BAD:
	case VERB_SKIP:
	case VERB_ABORT:
		read_reason(builder);
		break;
	case VERB_FIXUP:
		read_fixup(builder);
		break;
	case VERB_REPLACE:
		read_replace(builder);
		break;
	case VERB_FILE:
		read_file(builder);
		break;
	case VERB_REVERT:
		expect_words(builder, 0, 0);
		break;
	case VERB_ENV:
		read_env(builder);
		break;
	case VERB_SET:
		expect_words(builder, 2, 2);
		break;
	default:
		read_command(builder);
	}
}
