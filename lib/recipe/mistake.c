#include "base/compat.h"
#include "base/process.h"
#include "base/text.h"
#include "recipe/recipe-internal.h"

static bool looks_like_shell(const char *name, const char *line)
{
	char *program =
		process_find_program(tempfmt("%.*s", (int)strlen(name), line));
	bool shell = program || strpbrk(name, "/=$([");

	free(program);
	return shell;
}

int mistake_verb(struct problems *problems, const char *name, const char *line)
{
	struct strvec verbs = STRVEC_INIT;
	const char *nearest = NULL;
	int shown = (int)strcspn(line, "\n");

	for (enum verb verb = VERB_BUILD; verb < VERB_COUNT; verb++)
		strvec_push(&verbs, verb_name(verb));
	if (!looks_like_shell(name, line))
		nearest = text_nearest(name, &verbs);
	problem_unknown(problems, "unknown verb", name, nearest);

	if (*name == '-')
		problem_hint(
			problems,
			"to continue the line above, end it with a backslash");
	else if (*name == '\033')
		problem_hint(
			problems,
			"it has a terminal's colour codes; save it as plain text");
	else if (!strcmp(name, "cd"))
		problem_hint(problems, "use 'set cwd <dir>', or --cwd=<dir>");
	else if (!strcmp(name, "export") || strchr(name, '='))
		problem_hint(problems, "use 'env <name>=<value>'");
	else if (!nearest)
		problem_hint(
			problems,
			"a command needs a verb such as 'build', 'run' or 'test' before it: run %.*s",
			shown < 100 ? shown : 100, line);
	strvec_release(&verbs);
	return -1;
}

static int report_foreign(struct problems *problems, enum verb verb,
			  const struct step_option *option)
{
	struct strbuf owners = STRBUF_INIT;

	for (enum verb other = VERB_BUILD; other < VERB_COUNT; other++) {
		if (step_option_suits(option, other))
			strbuf_addf(&owners, "%s'%s'", owners.len ? ", " : "",
				    verb_name(other));
	}
	problem_report(problems, "'%s' does not take '--%s'", verb_name(verb),
		       option->name);
	if (step_option_is_guard(option))
		problem_hint(problems, "a setting holds for the whole recipe");
	else
		problem_hint(problems, "it is an option of %s", owners.buf);
	strbuf_release(&owners);
	return -1;
}

int mistake_option(struct problems *problems, enum verb verb, const char *name)
{
	const struct step_option *option = step_option_find(name);
	struct strvec valid = STRVEC_INIT;
	const char *nearest;

	if (option)
		return report_foreign(problems, verb, option);
	for (option = step_options; option->name; option++) {
		if (step_option_suits(option, verb))
			strvec_push(&valid, option->name);
	}
	nearest = text_nearest(name, &valid);
	problem_unknown(problems, "unknown option", tempfmt("--%s", name),
			nearest ? tempfmt("--%s", nearest) : NULL);
	if (!nearest && verb_specs[verb].operand == OPERAND_WORDS)
		problem_hint(problems,
			     "if it is no option, put '--' before it");
	strvec_release(&valid);
	return -1;
}

bool mistake_is_expression(const char *command)
{
	const char *second;

	if (after_prefix(command, "! "))
		command = word_skip_blanks(command + 1);
	if (*command == '-')
		return true;
	second = word_end(command);
	if (!second || command[*command == '"'] != '$')
		return false;
	second = word_skip_blanks(second);
	return strchr(second, ' ') &&
	       text_list_has(" = == != -eq -ne -lt -le -gt -ge ", second,
			     strcspn(second, " "));
}

int mistake_in_command(struct problems *problems, enum verb verb,
		       const char *command)
{
	const char *name;

	if (!mistake_is_expression(command))
		return 0;
	name = grammar_fold(command + 1, strcspn(command + 1, " \t\n="));
	problem_report(problems, "'%.100s' is not a command", command);
	if (*command == '-' && step_option_find(name))
		problem_hint(problems, "options take two dashes: --%s", name);
	else
		problem_hint(
			problems,
			"the first word is the verb; to run test(1), write: %s test %s",
			verb_name(verb), command);
	return -1;
}

/* A command of plain words always parses, so we can skip "sh -n". */
static bool is_plain(const char *command)
{
	const char *start = word_skip_blanks(command);

	return !text_list_has(
		       " ! case do done elif else esac fi for if in then until while ",
		       start, strcspn(start, " \t\\")) &&
	       !strpbrk(command, "'\"`(){};|&<>\n");
}

int mistake_in_shell_syntax(struct problems *problems, const char *command)
{
	struct process sh = PROCESS_INIT;
	struct strbuf err = STRBUF_INIT;
	int ret = 0;

	if (is_plain(command))
		return 0;
	strvec_pushl(&sh.args, SHELL_PATH, "-n", "-c", "--", command, NULL);
	if (process_capture(&sh, NULL, NULL, &err) > 0 && !sh.signal)
		ret = problem_report(problems,
				     "the shell cannot read the command: %.*s",
				     (int)strcspn(err.buf, "\n"), err.buf);
	process_release(&sh);
	strbuf_release(&err);
	return ret;
}
