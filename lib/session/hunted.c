#include "base/compat.h"
#include "judge/file-kind.h"
#include "git/index.h"
#include "base/text.h"
#include "report/phrases.h"
#include "judge/verdict.h"
#include "session/hunted.h"

#define MOST_NEW_FILES 100

/* Once there is a choice among tests. Returns 1 if it has listed them now. */
static int list_new_tests(struct session *session,
			  const struct hunted_tests *hunted)
{
	const struct work_tree dir = { .repo = session->repo };
	struct strvec paths = STRVEC_INIT;
	int ret;

	if (hunted->names.nr < 2 || session->knows_new_files ||
	    !tree_is_claimed(&session->tree))
		return 0;
	session->knows_new_files = true;
	ret = index_list_not_ignored(&dir, &paths);
	for (size_t i = 0;
	     i < paths.nr && session->hunt.new_files.nr < MOST_NEW_FILES; i++) {
		if (file_kind_of(paths.v[i]) == FILE_TEST)
			strvec_push(&session->hunt.new_files, paths.v[i]);
	}
	strvec_release(&paths);
	return ret < 0 ? -1 : 1;
}

static int refuse_picks(const struct search_journal *journal,
			const struct hunted_tests *hunted)
{
	error("no test that fails has %s in its name",
	      text_list(&journal->options.tests, "'", 3));
	hint("these fail: %s",
	     names_text(
		     &journal->probe[hunted->witness - 1].result.tests.failed));
	return -1;
}

int hunted_record(struct session *session, struct hunted_tests *hunted)
{
	struct search_journal *journal = &session->journal;
	int ret;

	session->hunt.by_status = journal->options.any_failure ||
				  session->recipe.asks ||
				  session->recipe.has_open_measure;
	hunted_choose(hunted, journal, &session->hunt);
	if ((ret = list_new_tests(session, hunted)) > 0)
		hunted_choose(hunted, journal, &session->hunt);
	if (hunted->witness && !hunted->names.nr)
		ret = refuse_picks(journal, hunted);
	if (ret >= 0 &&
	    !hunted_are_equal(hunted, search_journal_hunted(journal))) {
		ret = search_journal_put(journal, RECORD_HUNTED, hunted);
		judge_journal(journal);
	}
	members_release(hunted_tests_members, hunted);
	return ret < 0 ? -1 : 0;
}

struct hunted_tests hunted_copy(const struct session *session)
{
	struct hunted_tests hunted = { .witness = 0 };

	members_copy(hunted_tests_members, &hunted,
		     search_journal_hunted(&session->journal));
	return hunted;
}

int hunted_update(struct session *session)
{
	struct hunted_tests hunted = hunted_copy(session);

	return hunted_record(session, &hunted);
}

int hunted_take_probe(struct session *session, struct probe_entry *entry)
{
	struct hunted_tests hunted = hunted_copy(session);

	judge_probe(&session->journal, entry);
	if (output_is_reference(&session->journal, entry)) {
		judge_journal(&session->journal);
		session->journal.revisions++;
	}
	if (hunted_learn(&hunted, &session->journal, &session->hunt, entry))
		return hunted_record(session, &hunted);
	members_release(hunted_tests_members, &hunted);
	return 0;
}

static void announce_dropped(const struct strvec *dropped,
			     const struct strvec *cause, const char *why)
{
	struct strvec names = STRVEC_INIT;

	names_filter(dropped, cause, true, &names);
	if (names.nr)
		note("not hunting %s, which fail%s %s; a run that fails nothing else is good",
		     names_text(&names), names.nr > 1 ? "" : "s", why);
	strvec_release(&names);
}

void hunted_announce(struct session *session)
{
	const struct hunted_tests *hunted =
		search_journal_hunted(&session->journal);
	struct strvec *announced = &session->announced;
	struct strvec dropped = STRVEC_INIT;

	if (strvec_equal(announced, &hunted->names))
		return;
	progress_flush(&session->progress);
	names_filter(announced, &hunted->names, false, &dropped);
	announce_dropped(
		&dropped, &hunted->at_good_end,
		session->journal.start.kind == SEARCH_EXPLAIN ||
				session->journal.start.kind == SEARCH_REDUCE ?
			"without the change too" :
		session->journal.start.finds_fix ? "at the newer end too" :
						   "at the older end too");
	names_narrow(&dropped, &hunted->at_good_end, false);
	announce_dropped(&dropped, &hunted->not_yours,
			 "without your changes too");
	announce_dropped(&dropped, &hunted->flaky, "only by chance");
	if (hunted->names.nr > 1)
		note("hunting %zu tests: %s", hunted->names.nr,
		     names_text(&hunted->names));
	else if (hunted->names.nr)
		note("hunting the test %s", names_text(&hunted->names));
	strvec_release(announced);
	strvec_append(announced, &hunted->names);
	strvec_release(&dropped);
}
