#include "base/compat.h"
#include "base/message.h"
#include "store/search-journal-format.h"

/* Writing a ledger. Its memory changes only as ledger.c reads the record. */

/* Write the record, take it in, and release it. */
static int commit_record(struct search_journal *journal, struct record *record)
{
	int ret = journal->in_memory ? 0 :
				       journal_append(&journal->file, record);

	if (!ret && search_journal_take_record(record, journal) < 0)
		BUG("wrote a '%s' record that cannot be read", record->type);
	record_release(record);
	return ret;
}

static int put(struct search_journal *journal, const char *type,
	       const struct member *members, const void *object)
{
	struct record record;

	record_init(&record, type);
	record_put(&record, members, object);
	return commit_record(journal, &record);
}

int search_journal_put_start(struct search_journal *journal,
			     const struct search_start *start)
{
	return put(journal, "start", search_start_members, start);
}

int search_journal_put_ends(struct search_journal *journal,
			    const struct search_ends *ends)
{
	return put(journal, "ends", search_ends_members, ends);
}

int search_journal_put_recipe(struct search_journal *journal,
			      const struct search_recipe *recipe)
{
	return put(journal, "recipe", search_recipe_members, recipe);
}

int search_journal_put_options(struct search_journal *journal,
			       const struct search_options *search_options)
{
	return put(journal, "tuning", search_options_members, search_options);
}

int search_journal_put_rev(struct search_journal *journal, const char *name,
			   const struct oid *oid)
{
	struct record record;

	record_init(&record, "rev");
	record_add(&record, "name", name);
	record_add(&record, "commit", oid->hex);
	return commit_record(journal, &record);
}

int search_journal_put_mark(struct search_journal *journal,
			    const struct mark *mark, bool set)
{
	return put(journal, set ? "mark" : "unmark", mark_members, mark);
}

int search_journal_put_repair(struct search_journal *journal,
			      const struct search_repair *repair)
{
	return put(journal, "repair", search_repair_members, repair);
}

int search_journal_put_result(struct search_journal *journal,
			      const struct search_result *result)
{
	return put(journal, "stop", search_result_members, result);
}

int search_journal_put_probe(struct search_journal *journal,
			     struct probe_start *start)
{
	start->serial = journal->probe_nr + 1;
	start->time = (uint64_t)time(NULL);
	return put(journal, "probe", probe_start_members, start);
}

int search_journal_put_step(struct search_journal *journal, uint64_t serial,
			    size_t index, const struct step_result *step)
{
	const struct probe_link link = { .serial = serial, .index = index };
	struct record record;

	record_init(&record, "step");
	record_put(&record, probe_link_members, &link);
	record_put(&record, step_result_members, step);
	return commit_record(journal, &record);
}

int search_journal_put_void(struct search_journal *journal, uint64_t serial)
{
	const struct probe_link link = { .serial = serial };

	return put(journal, "void", probe_link_members, &link);
}

bool search_journal_lacks_step(const struct search_journal *journal,
			       uint64_t serial, size_t index,
			       const struct step_result *step)
{
	const struct probe_result *known = &journal->probe[serial - 1].result;

	return index >= known->step_nr ||
	       known->step[index].state != step->state;
}

int search_journal_put_verdict(struct search_journal *journal, uint64_t serial,
			       const struct probe_result *result,
			       const char *discarded, double elapsed)
{
	/* A sync costs more than a quicker probe is worth. */
	const double worth_a_sync = 1;
	const struct probe_link link = { .serial = serial, .elapsed = elapsed };
	struct record record;

	for (size_t i = 0; i < result->step_nr; i++) {
		if (search_journal_lacks_step(journal, serial, i,
					      &result->step[i]) &&
		    search_journal_put_step(journal, serial, i,
					    &result->step[i]) < 0)
			return -1;
	}
	record_init(&record, "verdict");
	record_put(&record, probe_link_members, &link);
	record_put(&record, probe_result_members, result);
	record_add(&record, "discarded", discarded);
	if (commit_record(journal, &record) < 0)
		return -1;
	if (journal->in_memory || result->seconds < worth_a_sync)
		return 0;
	return journal_sync(&journal->file);
}
