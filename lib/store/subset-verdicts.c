#include "base/compat.h"
#include "base/file.h"
#include "store/subset-verdicts.h"

static void init_journal(struct journal *journal, const char *state_dir)
{
	char *path = path_join(state_dir, "memo");

	journal_init(journal, path);
	free(path);
}

static int take_fact(const struct record *record, void *known)
{
	const char *digest = record_get(record, "digest");

	if (digest && record_is(record, "fact"))
		strset_add(known, digest);
	return 0;
}

int memo_open(struct memo *memo, const char *state_dir)
{
	init_journal(&memo->journal, state_dir);
	return journal_read(&memo->journal, take_fact, &memo->known);
}

void memo_release(struct memo *memo)
{
	journal_release(&memo->journal);
	strset_release(&memo->known);
}

int memo_put(struct memo *memo, const struct digest *fact)
{
	struct record record;
	int ret;

	record_init(&record, "fact");
	record_add(&record, "digest", fact->hex);
	ret = journal_append(&memo->journal, &record);
	record_release(&record);
	return ret;
}

bool memo_has(const struct memo *memo, const struct digest *fact)
{
	return strset_contains(&memo->known, fact->hex);
}

int memo_remove(const char *state_dir)
{
	struct journal journal;
	int ret;

	init_journal(&journal, state_dir);
	ret = journal_remove(&journal);
	journal_release(&journal);
	return ret;
}
