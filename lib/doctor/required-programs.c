/* Check that the programs which the recipe runs are installed. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "doctor/doctor.h"
#include "regex/match.h"

/* A shell's tokens: a word, with a redirection before it; or an operator. */
#define TOKEN                                                               \
	"((\\d*|&)[<>][<>&|]* *)?([^ \t;&|<>()'\"\\]|\\\\.|\\$\\(|'[^']*'|" \
	"\"[^\"]*\")+|&&|\\|\\||\\(\\(|[^ \t]"

/* What follows such a token may never run, or be found in another way. */
#define LAST_TOKEN "^(#|\\|\\||\\(\\(|<<|PATH=|['\"]$)|`|\\$[({']"
#define LAST_NAME                                                         \
	"^(if|case|\\[\\[|\\.|source|eval|command|type|which|hash|alias|" \
	"function|exit|return|trap|builtin)$"

/* After such a token, the next word may name a program. */
#define BEFORE_NAME                                                       \
	"^([;&|()!{}]|&&|do|done|while|until|exec|time|env|nice|nohup)$|" \
	"^\\w+=|^(\\d*|&)[<>]"

/* A builtin, an option, or a name that the shell changes. */
#define NO_PROGRAM                                                           \
	"^(:|bg|break|cd|continue|declare|echo|export|false|fg|for|getopts|" \
	"jobs|kill|let|local|printf|pwd|read|readonly|set|shift|test|times|" \
	"true|typeset|ulimit|umask|unalias|unset|wait)$|^-|[$*?~'\"\\[]"

/* "gmake || make" needs neither; "make || exit 125" does need make. */
#define OPTIONAL_LIST "(^|;)[^;]*\\|\\| *([^ e]|e[^x]).*"

void shell_list_programs(const char *command, struct strvec *names)
{
	struct strvec parts = STRVEC_INIT, tokens = STRVEC_INIT;
	bool at_name = true, has_condition = false, changed_dir = false;
	char *line = xstrdup(command);

	text_replace(&line, "\\\n", " ");
	text_replace(&line, "\n", ";");
	match_all(OPTIONAL_LIST, line, true, &parts);
	match_all(TOKEN, parts.v[0], false, &tokens);
	for (size_t i = 0; i < tokens.nr; i++) {
		const char *token = tokens.v[i];

		at_name |= strchr(";&|()", *token) && !strchr(token, '>');
		has_condition &= *token != ';';
		if (match_text(LAST_TOKEN, token) ||
		    (has_condition && !strcmp(token, "&&")))
			break;
		if (!at_name || match_text(BEFORE_NAME, token))
			continue;
		if (match_text(LAST_NAME, token) ||
		    (i + 1 < tokens.nr && *tokens.v[i + 1] == '('))
			break;
		at_name = false;
		has_condition |= match_text("^(\\[|test)$", token);
		changed_dir |= !strcmp(token, "cd");
		if (!match_text(NO_PROGRAM, token) &&
		    !(changed_dir && *token != '/' && strchr(token, '/')))
			strvec_push(names, token);
	}
	strvec_release(&tokens);
	strvec_release(&parts);
	free(line);
}

struct tools {
	const char *top;
	struct strset found, later; /* `later`: an earlier step may make them */
	struct strset missing; /* each with what is wrong */

	/* What the commands so far may have done. */
	bool made_files, installed, changed_path;
};

/* Whether PATH reaches into the tree, where a build may put programs. */
static bool path_enters(const char *top)
{
	const char *path = getenv("PATH");
	struct strvec dirs = STRVEC_INIT;
	bool enters = false;

	if (path)
		strvec_split(&dirs, path, strlen(path), ':');
	for (size_t i = 0; i < dirs.nr; i++)
		enters |= *dirs.v[i] != '/' || path_inside(dirs.v[i], top);
	strvec_release(&dirs);
	return enters;
}

static bool may_come_later(const struct tools *tools, bool is_path, bool exists)
{
	if (!is_path && tools->changed_path)
		return true;
	if (!tools->made_files)
		return false;
	return tools->installed ||
	       (is_path ? !exists : path_enters(tools->top));
}

static void find_program(struct tools *tools, const struct step *step,
			 const char *name)
{
	bool is_path = strchr(name, '/');
	const char *path = path_temp(
		path_temp(tools->top, step->cwd ? step->cwd : "."), name);
	bool exists = is_path && path_exists(path);
	char *program = process_find_program(is_path ? path : name);

	if (program)
		strset_add(&tools->found, name);
	else if (may_come_later(tools, is_path, exists))
		strset_add(&tools->later, name);
	else
		strset_add(&tools->missing,
			   tempfmt("'%s' is not %s", name,
				   exists ? "executable" : "found"));
	tools->made_files = true;
	free(program);
}

static void read_command(struct tools *tools, const struct step *step,
			 const char *command, bool needed)
{
	struct strvec names = STRVEC_INIT;

	if (!command)
		return;
	tools->installed |= strstr(command, "install ") ||
			    has_suffix(command, " install") ||
			    strstr(command, "chmod ");
	if (needed)
		shell_list_programs(command, &names);
	for (size_t i = 0; i < names.nr; i++)
		find_program(tools, step, names.v[i]);
	tools->made_files = true;
	strvec_release(&names);
}

static void read_step(struct tools *tools, const struct step *step)
{
	/* A guard may test for this very program, and "check" may fail. */
	bool needed = !step->if_commands.nr && !step->unless_commands.nr &&
		      step->verb != VERB_CHECK;

	read_command(tools, step, step->fetch, needed && !step->command);
	read_command(tools, step, step->command, needed);
	if (step->argv.nr)
		find_program(tools, step, step->argv.v[0]);
	read_command(tools, step, step->ready, needed);
	read_command(tools, step, step->passed, needed);
}

static const char *from_environment(const char *name, void *unused UNUSED)
{
	return getenv(name);
}

static void read_recipe(struct tools *tools, const struct recipe *recipe)
{
	for (size_t i = 0; i < recipe->nr; i++) {
		struct strbuf why = STRBUF_INIT;
		struct step step;

		/* A step cannot be read if it needs a variable of a probe. */
		if (!recipe_step(recipe, i, false, from_environment, NULL,
				 &step, &why))
			read_step(tools, &step);
		else
			tools->made_files = true;
		tools->made_files |= step.verb == VERB_FIXUP ||
				     step.verb == VERB_FILE;
		tools->changed_path |= step.verb == VERB_ENV &&
				       strstr(step.text, "PATH=");
		step_release(&step);
		strbuf_release(&why);
	}
}

void doctor_check_tools(const struct session *session,
			struct doctor_report *report)
{
	struct tools tools = { .top = session->top };
	const struct strvec *found = &tools.found.items,
			    *later = &tools.later.items;

	read_recipe(&tools, &session->recipe);
	if (tools.missing.items.nr)
		doctor_report_add(
			report, "tools",
			"install it, or correct its name, its mode or your PATH",
			"%s", text_list(&tools.missing.items, "", SIZE_MAX));
	else
		doctor_report_add(
			report, "tools", NULL, "found %s%s%s",
			found->nr ? text_list(found, "", SIZE_MAX) : "none",
			later->nr ? "; an earlier step must provide " : "",
			text_list(later, "", SIZE_MAX));
	strset_release(&tools.found);
	strset_release(&tools.later);
	strset_release(&tools.missing);
}
