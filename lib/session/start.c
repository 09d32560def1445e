#include "base/compat.h"
#include "session/keep.h"
#include "session/start.h"

bool range_words_match(const struct range_words *words,
		       const struct search_start *start)
{
	return strvec_equal(&start->good_words, &words->good) &&
	       !strcmp(start->bad_word ? start->bad_word : "HEAD",
		       words->bad ? words->bad : "HEAD");
}

int range_words_resolve(const struct range_words *words,
			struct session *session, struct search_ends *ends)
{
	struct oid good;

	if (session_resolve(session, words->bad ? words->bad : "HEAD",
			    &ends->bad) < 0)
		return -1;
	for (size_t i = 0; i < words->good.nr; i++) {
		if (session_resolve(session, words->good.v[i], &good) < 0)
			return -1;
		oid_list_add(&ends->good, &good);
	}
	return 0;
}

int start_claim_tree(struct session *session, const struct pool_options *where,
		     bool autostash)
{
	int covered;

	if (pool_check(session, where) < 0)
		return -1;
	if (session->read_only || where->place != POOL_IN_PLACE)
		return 0;
	covered = keep_covers_changes(session);
	return covered < 0 ? -1 :
			     tree_claim(&session->tree, autostash || covered);
}

int start_probing(struct session *session, const struct search_options *options,
		  const struct pool_options *where, struct pool *pool)
{
	struct pool_options wanted = *where;

	wanted.rebuild = options->rebuild;
	if (session_resume(session) < 0 ||
	    search_journal_put_options(&session->journal, options) < 0)
		return -1;
	if (pool)
		pool_init(pool, session, &wanted);
	return 0;
}
