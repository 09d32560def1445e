#include "base/compat.h"
#include "base/text.h"
#include "search/search-internal.h"
#include "git/commit.h"

/* Whether a good end has the script, and has it otherwise. */
static bool differs_at_good_end(const struct search *search)
{
	const struct recipe_script *script = &search->session->recipe.script;
	const struct oid_list *good = &search_get_ends(search)->good;
	struct strbuf text = STRBUF_INIT;
	bool differs = good->nr &&
		       commit_read_file(search->repo, good->v[0].hex,
					script->path, &text) > 0 &&
		       strcmp(text.buf, script->text);

	strbuf_release(&text);
	return differs;
}

static char *suggest_own_versions(const struct session *session)
{
	struct strvec words = STRVEC_INIT;
	struct strbuf text = STRBUF_INIT;

	strvec_pushf(&words, "./%s", session->recipe.script.path);
	strvec_append(&words, &session->source.argv);
	strbuf_addstr(
		&text,
		"the script ran as it was at the start; for each commit's own version, write: -- ");
	text_add_shell_words(&text, &words);
	strvec_release(&words);
	return strbuf_detach(&text);
}

void script_notes_add(const struct search *search, struct search_result *result)
{
	const struct recipe_script *script = &search->session->recipe.script;

	if (!script->path || !script->tracked)
		return;
	if (result->outcome == OUTCOME_FOUND &&
	    commit_touches(search->repo, &result->culprit, script->path) > 0)
		strvec_pushf(
			&result->details,
			"it changes '%s', but every probe ran that script as it was at the start",
			script->path);
	if (result->outcome == OUTCOME_NO_TRANSITION &&
	    differs_at_good_end(search))
		strvec_take(&result->hints,
			    suggest_own_versions(search->session));
}
