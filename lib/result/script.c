#include "base/compat.h"
#include "result/result-internal.h"
#include "base/text.h"
#include "git/commit.h"
#include "git/rev-list.h"

static bool take_first(const struct rev_list_entry *entry, void *commit)
{
	*(struct oid *)commit = entry->oid;
	return false;
}

/* Whether a commit between the ends changes the script; `last` is the newest.
 */
static bool changes_in_range(const struct search *search, struct oid *last)
{
	const struct search_ends *ends = &search->session->journal.original;
	struct strvec paths = STRVEC_INIT;
	const struct rev_list_query query = { .tip = ends->bad,
					      .hidden = &ends->good,
					      .paths = &paths };

	strvec_pushf(&paths, ":(top,literal)%s",
		     search->session->recipe.script.path);
	if (ends->good.nr)
		(void)rev_list(search->repo, &query, take_first, last);
	strvec_release(&paths);
	return oid_is_set(last);
}

static char *suggest_own_versions(const struct session *session)
{
	struct strvec words = STRVEC_INIT;
	struct strbuf text = STRBUF_INIT;

	strvec_pushf(&words, "./%s", session->recipe.script.path);
	strvec_append(&words, &session->source.argv);
	strbuf_addstr(
		&text,
		"the script ran as it was at the start; for each commit's own version, write at the top: -- ");
	text_add_shell_words(&text, &words);
	strvec_release(&words);
	return strbuf_detach(&text);
}

void script_notes_add(const struct search *search, struct search_result *result)
{
	const struct recipe_script *script = &search->session->recipe.script;
	struct oid last = { .version = NULL };

	if (!script->path || !script->tracked ||
	    !changes_in_range(search, &last))
		return;
	if (result->outcome == OUTCOME_FOUND &&
	    commit_touches(search->repo, &result->culprit, script->path) > 0)
		strvec_pushf(
			&result->details,
			"it changes '%s', but every probe ran that script as it was at the start",
			script->path);
	else
		strvec_pushf(
			&result->details,
			"'%s' changes in the range, last in %s, but every probe ran it as it was at the start",
			script->path, oid_short(&last));
	if (result->outcome == OUTCOME_NO_TRANSITION)
		strvec_take(&result->hints,
			    suggest_own_versions(search->session));
}
