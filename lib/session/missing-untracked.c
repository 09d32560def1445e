#include "base/compat.h"
#include "base/file.h"
#include "session/missing-untracked.h"

static bool is_lacking(struct session *session, const char *top,
		       const char *word)
{
	const char *inside = path_inside(word, top);
	char *ours = path_join(session->top, inside ? inside : word);
	char *theirs = path_join(top, word), *tidy = path_absolute(ours);
	const char *name = tidy ? path_inside(tidy, session->top) : NULL;
	bool lacking = name && *name && path_exists(tidy) &&
		       !path_exists(theirs) &&
		       repo_path_state(session->repo, tidy) == PATH_UNTRACKED;

	free(ours);
	free(theirs);
	free(tidy);
	return lacking;
}

/* The first word of `text` that names a file only the user has; or NULL. */
static char *find_lacking(struct session *session, const char *top,
			  const char *text)
{
	static const char separators[] = " \t\n'\"`:;,<>|&()=";

	while (*(text += strspn(text, separators))) {
		char *word = xstrndup(text, strcspn(text, separators));

		if (is_lacking(session, top, word))
			return word;
		text += strlen(word);
		free(word);
	}
	return NULL;
}

static char *find_missed(struct session *session, const char *top,
			 const char *output)
{
	static const char *const complaints[] = {
		"o such file", "not found", "not open", "n't open", "not exist",
	};
	struct strvec lines = STRVEC_INIT;
	char *word = NULL;

	strvec_split(&lines, output, strlen(output), '\n');
	for (size_t i = 0; !word && i < lines.nr; i++) {
		for (size_t c = 0; !word && c < ARRAY_SIZE(complaints); c++) {
			if (strstr(lines.v[i], complaints[c]))
				word = find_lacking(session, top, lines.v[i]);
		}
	}
	strvec_release(&lines);
	return word;
}

void check_missing_untracked(struct session *session, const char *top,
			     struct probe_result *result)
{
	const struct step_result *step = probe_result_step(result);
	char *word;

	if (result->verdict == VERDICT_GOOD || result->interrupted || !step)
		return;
	word = result->tail ? find_missed(session, top, result->tail) : NULL;
	if (word && result->verdict == VERDICT_BAD) {
		result->verdict = VERDICT_ABORT;
		free(result->reason);
		result->reason = xstrfmt(
			"the recipe needs '%s', which a worktree lacks", word);
	}
	if (!word)
		word = find_lacking(session, top, step->command);
	if (!word)
		return;
	free(result->hint);
	result->hint = xstrfmt(
		"'%s' is untracked, so a worktree lacks it; name it by its full path,\n"
		"or from $BISECTX_RECIPE_DIR, or copy it in with a 'run' step",
		word);
	free(word);
}
