/* The verbs that change files: "fixup", "replace", "revert" and "file". */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "probe/probe-internal.h"
#include "judge/last-words.h"
#include "worktree/edit.h"

/* Follow links to the file, to be freed; NULL if it is outside the tree. */
static char *locate(const struct tree *tree, const char *name)
{
	char *top = realpath(tree->top, NULL);
	char *path = path_resolve(path_temp(tree->top, name));
	const char *inside = top && path ? path_inside(path, top) : NULL;
	bool allowed = inside && !path_inside(inside, ".git");

	xstrset(&path, allowed ? path_temp(tree->top, inside) : NULL);
	free(top);
	return path;
}

/* A missing file, or missing text, counts as a conflict. */
static enum edit_outcome apply_replace(struct probe *probe,
				       const struct step *step,
				       struct strbuf *why)
{
	const char *name = step->words.v[0];
	struct strbuf text = STRBUF_INIT, edited = STRBUF_INIT;
	enum edit_outcome outcome = EDIT_CONFLICT;
	char *path = locate(probe->setup.tree, name);

	if (!path) {
		outcome = probe_abort(
			probe,
			tempfmt("cannot edit '%s', which leads out of the work tree",
				name),
			"change other files with 'run', and put them back with 'always'");
	} else if (file_read(path, &text) < 0) {
		if (errno == ENOENT || errno == ENOTDIR)
			strbuf_addf(why, "there is no file '%s'", name);
		else
			outcome = probe_abort_errno(probe, "read", name, NULL);
	} else if (!substitute(step, &text, &edited)) {
		strbuf_addf(why, "'%s' has no %s'%s'", name,
			    step->regex ? "match for " : "", step->words.v[1]);
	} else {
		outcome = edit_write_file(probe->setup.tree, path, edited.buf,
					  edited.len);
	}
	strbuf_release(&text);
	strbuf_release(&edited);
	free(path);
	return outcome;
}

static enum edit_outcome apply(struct probe *probe, const struct step *step,
			       struct strbuf *why)
{
	struct tree *tree = probe->setup.tree;
	enum edit_outcome outcome;

	if (step->verb == VERB_REPLACE)
		outcome = apply_replace(probe, step, why);
	else if (step->source == FIXUP_PATCH)
		outcome = edit_apply_patch(tree, step->patch, why);
	else if (step->source == FIXUP_CHERRY_PICK)
		outcome = edit_cherry_pick(tree, &step->rev, why);
	else if (step->source == FIXUP_REVERT)
		outcome = edit_revert_commit(tree, &step->rev, why);
	else
		outcome = edit_take_paths(tree, &step->rev, &step->words, false,
					  why);
	if (outcome == EDIT_FAILED)
		probe_abort_last_error(probe);
	if (outcome == EDIT_MADE && step->source == FIXUP_FROM)
		strvec_append(&probe->laid, &step->words);
	return outcome;
}

static void quote_git_output(struct probe *probe, const struct strbuf *why)
{
	probe->pending.tail = failure_tail(why->buf);
	probe->pending.message = failure_last_line(why->buf);
}

static void react_to_conflict(struct probe *probe, const struct step *step,
			      const struct strbuf *why)
{
	bool fixup = step->verb == VERB_FIXUP;
	enum reaction reaction = fixup ? step->on_conflict : step->if_missing;

	if (reaction == REACT_IGNORE || step->if_needed) {
		probe->record->state = STEP_LEFT_OUT;
		step_note(probe, "%s", fixup ? "does not apply" : why->buf);
	} else if (fixup) {
		verdict_advise(
			probe, reaction_verdict(reaction),
			"fixup does not apply",
			tempfmt("limit it to the commits that need it with --in-range=<a>..<b> or --if-needed,\n"
				"or go on without it with --on-conflict=%signore",
				reaction == REACT_SKIP ? "" : "skip|"));
		quote_git_output(probe, why);
	} else {
		verdict_advise(
			probe, reaction_verdict(reaction),
			tempfmt("replace: %s", why->buf),
			"if such commits do not need the edit, add --if-missing=ignore or --in-range=<a>..<b>");
	}
}

void do_edit(struct probe *probe, const struct step *step)
{
	struct strbuf why = STRBUF_INIT;
	enum edit_outcome outcome;

	if (step->if_needed && probe->need[probe->line] != NEED_PROVEN) {
		probe->need[probe->line] = NEED_DEFERRED;
		if (!probe->retry.set)
			checkpoint_set(probe, &probe->retry, probe->line);
		probe->record->state = STEP_LEFT_OUT;
		step_note(probe, "not needed so far");
		return;
	}
	outcome = apply(probe, step, &why);
	if (outcome == EDIT_CONFLICT)
		react_to_conflict(probe, step, &why);
	else if (outcome == EDIT_NEEDLESS)
		step_note(probe, "the commit has it already");
	strbuf_release(&why);
}

/* True if the edit at `line` applies. It is undone again. */
static bool would_be_made(struct probe *probe, size_t line)
{
	size_t before = edit_count(probe->setup.tree);
	struct strbuf why = STRBUF_INIT;
	struct step step;
	bool made = !step_prepare(probe, line, false, &step) &&
		    apply(probe, &step, &why) == EDIT_MADE;

	step_release(&step);
	strbuf_release(&why);
	return made && !checkpoint_undo_edits(probe, before);
}

bool edits_prove_need(struct probe *probe)
{
	struct pending_verdict failure = probe->pending;
	bool any = false;

	memset(&probe->pending, 0, sizeof(probe->pending));
	for (size_t i = probe->retry.line; i < probe->line; i++) {
		if (probe->need[i] != NEED_DEFERRED)
			continue;
		/* Mark them all: one may apply only on top of another. */
		probe->need[i] = NEED_PROVEN;
		any = any || would_be_made(probe, i);
	}
	if (probe->pending.decided) {
		pending_verdict_release(&failure);
		return false;
	}
	probe->pending = failure;
	return any;
}

int edits_take_paths(struct probe *probe, const struct oid *commit,
		     const struct strvec *paths, bool may_lack)
{
	struct strbuf why = STRBUF_INIT;
	enum edit_outcome outcome;

	if (!paths->nr)
		return 0;
	outcome = edit_take_paths(probe->setup.tree, commit, paths, may_lack,
				  &why);
	if (outcome == EDIT_FAILED)
		probe_abort_last_error(probe);
	else if (outcome == EDIT_CONFLICT)
		verdict_set(probe, VERDICT_SKIP,
			    "the kept paths do not fit this commit: %s",
			    why.buf);
	strvec_append(&probe->laid, paths);
	strbuf_release(&why);
	return probe->pending.decided ? -1 : 0;
}

int edits_apply_request(struct probe *probe,
			const struct probe_request *request)
{
	struct strbuf why = STRBUF_INIT;

	for (size_t i = 0; !probe->pending.decided && i < request->picks.nr;
	     i++) {
		const struct step pick = { VERB_FIXUP,
					   .source = FIXUP_CHERRY_PICK,
					   .rev = request->picks.v[i] };

		if (apply(probe, &pick, &why) != EDIT_CONFLICT)
			continue;
		verdict_set(probe, VERDICT_SKIP,
			    "the cherry-pick of %s does not apply",
			    oid_short(&pick.rev));
		quote_git_output(probe, &why);
	}
	strbuf_release(&why);
	return probe->pending.decided ? -1 : 0;
}

void do_revert(struct probe *probe, const struct step *step)
{
	size_t count = edit_count(probe->setup.tree);

	if (count <= probe->request_edit_nr)
		step_note(probe, "nothing to undo");
	else
		checkpoint_undo_edits(
			probe, step->last ? count - 1 : probe->request_edit_nr);
}

void do_file(struct probe *probe, const struct step *step)
{
	const char *name = step->words.v[0];

	probe_write_file(probe, name, step->body,
			 after_prefix(step->body, "#!") ? 0777 : 0666);
	/* A build may read the file, so it is part of the cache key. */
	sha256_addstr(&probe->inputs, name);
	sha256_add(&probe->inputs, step->body, strlen(step->body));
}
