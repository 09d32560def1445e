#include "base/compat.h"
#include "base/text.h"
#include "report/phrases.h"
#include "pool/pool-internal.h"
#include "store/answers.h"

const char *hint_for_worktrees(const struct recipe *recipe)
{
	if (recipe->is_command)
		return "the recipe may need your tree: worktrees lack your untracked files;\n"
		       "--keep=<path> brings one along";
	return "the recipe may need your tree: worktrees lack your untracked files;\n"
	       "--keep=<path> brings one along, or name it from $BISECTX_RECIPE_DIR";
}

/*
 * No later commit has a repair for it, and skipping it leaves nothing to find.
 */
static void hint_at_bad_end(const struct session *session,
			    const struct step_result *build)
{
	struct strbuf *test = strbuf_temp();

	if (session->recipe.is_command) {
		strbuf_addstr(test, "-- sh -c ");
		text_add_shell_word(test, session->source.build);
	} else {
		strbuf_addf(test, "test %s", build->command);
	}
	hint("the %s end does not build: check the build command, or give another --bad;\n"
	     "to find the commit that broke the build, make the build the test:\n  %s",
	     verdict_term(&session->journal, VERDICT_BAD), test->buf);
}

int pool_report_abort(struct session *session, const struct probe_entry *entry)
{
	const struct search_journal *journal = &session->journal;
	const struct probe_result *result = &entry->result;
	const struct oid *commit = &entry->start.commit;
	bool breaks_search = session->repo && journal->started &&
			     journal->start.kind == SEARCH_BISECT &&
			     !entry->start.manual &&
			     !pool_find_built(journal, &entry->start) &&
			     probe_result_does_not_build(result) &&
			     probe_result_status(result);

	if (result->interrupted || (result->answer == ANSWER_LATER &&
				    entry == answers_open_question(journal)))
		return -1;
	error("%s%s", entry->discarded ? entry->discarded : result->reason,
	      oid_is_set(commit) ?
		      tempfmt(", at %s", commit_text(session->repo, commit)) :
		      "");
	if (entry->discarded)
		return -1;
	if (breaks_search && oid_equal(commit, &journal->ends.bad))
		hint_at_bad_end(session, probe_result_step(result));
	else if (result->hint)
		hint("%s%s", result->hint,
		     breaks_search && !journal->start.no_checkout ?
			     ";\n--auto-fixup skips them, and cherry-picks the repair where it must" :
			     "");
	if (journal->start.worktree && probe_result_status(result))
		hint("%s", hint_for_worktrees(&session->recipe));
	return -1;
}
