#include "base/compat.h"
#include "base/text.h"
#include "report/phrases.h"
#include "judge/verdict.h"
#include "session/hunted.h"

int hunted_record(struct session *session, struct hunted_tests *hunted)
{
	struct search_journal *journal = &session->journal;
	int ret = 0;

	session->hunt.by_status = journal->options.any_failure ||
				  session->recipe.asks ||
				  session->recipe.has_open_measure;
	hunted_choose(hunted, journal, &session->hunt);
	if (!hunted_are_equal(hunted, search_journal_hunted(journal))) {
		ret = search_journal_put_hunted(journal, hunted);
		judge_journal(journal);
	}
	members_release(hunted_tests_members, hunted);
	return ret;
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
	announce_dropped(&dropped, &hunted->at_good_end,
			 session->journal.start.kind == SEARCH_EXPLAIN ||
					 session->journal.start.kind ==
						 SEARCH_REDUCE ?
				 "without the change too" :
				 "at the older end too");
	names_narrow(&dropped, &hunted->at_good_end, false);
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
