/* Expand a step; what it reads and changes in the probe; checkpoints. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "probe/probe-internal.h"
#include "worktree/edit.h"

#define VARIABLE "${BISECTX_VERSION}"

const char *variable_get(const char *name, void *probe)
{
	const struct strvec *env = &((const struct probe *)probe)->env;

	for (size_t i = env->nr; i--;) {
		const char *rest = after_prefix(env->v[i], name);

		if (rest && (!*rest || *rest == '='))
			return *rest ? rest + 1 : NULL;
	}
	return getenv(name);
}

/* Whether these two words are like "sh -c" or "/bin/bash -ec". */
static bool takes_shell_code(const char *program, const char *option)
{
	const char *name = path_basename(program);

	return text_list_has(" sh ash bash dash ksh zsh ", name,
			     strlen(name)) &&
	       option[0] == '-' && option[1] != '-' && strchr(option, 'c');
}

/*
 * Make each "{}" in shell code expand $BISECTX_VERSION, without splitting it.
 * `open` has a character for each quote, bracket or "$((" that is not closed.
 */
static void fill_shell_code(char **text)
{
	struct strbuf out = STRBUF_INIT, *open = strbuf_temp();

	for (const char *code = *text; *code; code++) {
		char in = open->len ? open->buf[open->len - 1] : '(';
		const char *start = code;

		if (after_prefix(code, "{}")) {
			strbuf_addstr(&out, in == '\'' ? "'\"" VARIABLE "\"'" :
					    in == '('  ? "\"" VARIABLE "\"" :
							 VARIABLE);
			code++;
			continue;
		}
		if (open->len &&
		    *code == (in == '\'' || in == '"' ? in : ')')) {
			strbuf_setlen(open, open->len - 1);
		} else if (in != '\'' && *code == '\\' && code[1]) {
			code++;
		} else if (in != '\'' && after_prefix(code, "$(")) {
			strbuf_addstr(open, code[2] == '(' ? "$$" : "(");
			code += code[2] == '(' ? 2 : 1;
		} else if ((in == '(' && strchr("(\"'", *code)) ||
			   (in == '$' && *code == '(')) {
			strbuf_addch(open, in == '$' ? in : *code);
		}
		strbuf_add(&out, start, (size_t)(code + 1 - start));
	}
	free(*text);
	*text = strbuf_detach(&out);
}

/*
 * Replace each "{}" in the command form: the input of "reduce", or a version,
 * which must not become code for a shell.
 */
static void braces_fill(const struct probe *probe, struct step *step)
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

int step_prepare(struct probe *probe, size_t line, bool guards_only,
		 struct step *step)
{
	const struct recipe *recipe = probe->setup.recipe;
	const char *top = probe->setup.tree->top, *cwd;
	struct strbuf why = STRBUF_INIT;
	int ret = recipe_step(recipe, line, guards_only, variable_get, probe,
			      step, &why);

	if (ret < 0)
		probe_abort(
			probe, why.buf,
			"check the step's variables; single quotes keep a '$' as it is");
	cwd = step->cwd ? step->cwd : recipe->settings.cwd;
	strvec_push(&step->strings, cwd ? path_temp(top, cwd) : top);
	step->cwd = step->strings.v[step->strings.nr - 1];
	braces_fill(probe, step);
	strbuf_release(&why);
	return ret;
}

int probe_write_file(struct probe *probe, const char *name, const char *text,
		     mode_t mode)
{
	const char *path = path_temp(probe->tmp, name);

	if (dir_create_leading(path) < 0 ||
	    file_write(path, text, strlen(text), mode) < 0)
		return probe_abort_errno(probe, "write", path, NULL);
	return 0;
}

void step_note(struct probe *probe, const char *fmt, ...)
{
	struct strbuf *note = strbuf_temp();
	va_list ap;

	if (probe->record->note)
		strbuf_addf(note, "%s; ", probe->record->note);
	va_start(ap, fmt);
	strbuf_vaddf(note, fmt, ap);
	va_end(ap);
	xstrset(&probe->record->note, probe_mask(probe, note->buf));
}

void checkpoint_set(struct probe *probe, struct checkpoint *point, size_t line)
{
	point->set = true;
	point->line = line;
	point->env_nr = probe->env.nr;
	point->edit_nr = edit_count(probe->setup.tree);
	point->inputs = probe->inputs;
	point->judged = probe->judged;
}

int checkpoint_undo_edits(struct probe *probe, size_t keep)
{
	struct tree *tree = probe->setup.tree;

	if (keep < probe->built.edit_nr)
		probe->built.set = false;
	if (keep < probe->retry.edit_nr)
		probe->retry.set = false;
	if (keep < edit_count(tree) && edit_undo(tree, keep) < 0)
		return probe_abort_last_error(probe);
	return 0;
}

void variables_drop(struct probe *probe, size_t keep)
{
	while (probe->env.nr > keep) {
		free(probe->env.v[--probe->env.nr]);
		probe->env.v[probe->env.nr] = NULL;
	}
}

int checkpoint_return(struct probe *probe, const struct checkpoint *point)
{
	variables_drop(probe, point->env_nr);
	probe->inputs = point->inputs;
	probe->judged = point->judged;
	return checkpoint_undo_edits(probe, point->edit_nr);
}

void step_notify_observer(const struct probe *probe)
{
	const struct probe_observer *observer = &probe->setup.observer;

	if (observer->step && !probe->closing)
		observer->step(probe->result->step_nr - 1, probe->record,
			       observer->data);
}
