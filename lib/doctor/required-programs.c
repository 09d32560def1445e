/* Check that the programs which the recipe runs are installed. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "doctor/doctor.h"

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
	char *dir = path_join(tools->top, step->cwd ? step->cwd : ".");
	char *path = path_join(dir, name);
	char *program = process_find_program(is_path ? path : name);
	bool exists = is_path && path_exists(path);

	if (program)
		strset_add(&tools->found, name);
	else if (may_come_later(tools, is_path, exists))
		strset_add(&tools->later, name);
	else
		strset_add(&tools->missing,
			   tempfmt("'%s' is not %s", name,
				   exists ? "executable" : "found"));
	tools->made_files = true;
	free(dir);
	free(path);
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
	else if (later->nr)
		doctor_report_add(
			report, "tools", NULL,
			"%san earlier step must provide %s",
			found->nr ? tempfmt("found %s; ",
					    text_list(found, "", SIZE_MAX)) :
				    "",
			text_list(later, "", SIZE_MAX));
	else
		doctor_report_add(report, "tools", NULL, "%s%s",
				  found->nr ? "found " : "none to look for",
				  text_list(found, "", SIZE_MAX));
	strset_release(&tools.found);
	strset_release(&tools.later);
	strset_release(&tools.missing);
}
