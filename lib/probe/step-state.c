/* What a running step reads and changes in the probe, and checkpoints of it. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "probe/probe-internal.h"
#include "worktree/edit.h"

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

int step_prepare(struct probe *probe, size_t line, bool guards_only,
		 struct step *step)
{
	struct strbuf why = STRBUF_INIT;
	int ret;

	memset(step, 0, sizeof(*step));
	ret = recipe_step(probe->setup.recipe, line, guards_only, variable_get,
			  probe, step, &why);
	if (ret < 0) {
		verdict_set(probe, VERDICT_ABORT, "%s", why.buf);
		verdict_set_hint(
			probe,
			"check the step's variables; single quotes keep a '$' as it is");
	}
	braces_fill(probe, step);
	strbuf_release(&why);
	return ret;
}

char *step_directory(const struct probe *probe, const struct step *step)
{
	const char *top = probe->setup.tree->top;
	const char *cwd = step->cwd ? step->cwd :
				      probe->setup.recipe->settings.cwd;

	return cwd ? path_join(top, cwd) : xstrdup(top);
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
