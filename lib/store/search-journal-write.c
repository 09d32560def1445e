/*
 * Append records to a search journal. The state in memory changes only by
 * reading each record back.
 */

#include "base/compat.h"
#include "store/search-journal-format.h"

/* Write the record, apply it, and release it. */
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
			       const struct search_options *options)
{
	return put(journal, "tuning", search_options_members, options);
}

int search_journal_put_command(struct search_journal *journal,
			       const struct search_command *command)
{
	return put(journal, "resume", search_command_members, command);
}

int search_journal_put_answer(struct search_journal *journal, const char *type,
			      const struct search_answer *answer)
{
	if (put(journal, type, search_answer_members, answer) < 0)
		return -1;
	return journal_sync(&journal->file);
}

int search_journal_put_rev(struct search_journal *journal, const char *name,
			   const struct oid *oid)
{
	struct record record;

	record_init(&record, "rev");
	record_add(&record, "name", name);
	record_add_owned(&record, "commit", oid_store(oid));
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

int search_journal_put_suspects(struct search_journal *journal,
				const struct search_suspects *suspects)
{
	return put(journal, "suspects", search_suspects_members, suspects);
}

int search_journal_put_sizes(struct search_journal *journal,
			     const struct search_sizes *sizes)
{
	return put(journal, "sizes", search_sizes_members, sizes);
}

int search_journal_put_hunted(struct search_journal *journal,
			      const struct hunted_tests *hunted)
{
	return put(journal, "hunted", hunted_tests_members, hunted);
}

int search_journal_put_fact(struct search_journal *journal,
			    const struct search_fact *fact)
{
	return put(journal, "fact", search_fact_members, fact);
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
	if (commit_record(journal, &record) < 0)
		return -1;
	/* What the person tries next may bring the machine down. */
	return step->state == STEP_WAITING && !journal->in_memory ?
		       journal_sync(&journal->file) :
		       0;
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
	/* A probe of under a second is cheaper to repeat than to sync. */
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
	if (journal->in_memory ||
	    (result->seconds < worth_a_sync && !result->answer))
		return 0;
	return journal_sync(&journal->file);
}
