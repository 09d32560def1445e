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

int subset_verdicts_open(struct subset_verdicts *verdicts,
			 const char *state_dir)
{
	init_journal(&verdicts->journal, state_dir);
	return journal_read(&verdicts->journal, take_fact, &verdicts->known);
}

void subset_verdicts_release(struct subset_verdicts *verdicts)
{
	journal_release(&verdicts->journal);
	strset_release(&verdicts->known);
}

int subset_verdicts_put(struct subset_verdicts *verdicts,
			const struct digest *fact)
{
	struct record record;
	int ret;

	record_init(&record, "fact");
	record_add(&record, "digest", fact->hex);
	ret = journal_append(&verdicts->journal, &record);
	record_release(&record);
	return ret;
}

bool subset_verdicts_has(const struct subset_verdicts *verdicts,
			 const struct digest *fact)
{
	return strset_contains(&verdicts->known, fact->hex);
}

int subset_verdicts_remove(const char *state_dir)
{
	struct journal journal;
	int ret;

	init_journal(&journal, state_dir);
	ret = journal_remove(&journal);
	journal_release(&journal);
	return ret;
}
