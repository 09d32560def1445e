#include "base/compat.h"
#include "base/message.h"
#include "store/search-journal-format.h"

/* Writing a ledger. Its memory changes only as ledger.c reads the record. */

/* Write the record, take it in, and release it. */
static int commit_record(struct ledger *ledger, struct record *record)
{
	int ret = ledger->in_memory ? 0 :
				      journal_append(&ledger->journal, record);

	if (!ret && ledger_take_record(record, ledger) < 0)
		BUG("wrote a '%s' record that cannot be read", record->type);
	record_release(record);
	return ret;
}

static int put(struct ledger *ledger, const char *type,
	       const struct member *members, const void *object)
{
	struct record record;

	record_init(&record, type);
	record_put(&record, members, object);
	return commit_record(ledger, &record);
}

int ledger_put_start(struct ledger *ledger, const struct search_start *start)
{
	return put(ledger, "start", ledger_start_members, start);
}

int ledger_put_ends(struct ledger *ledger, const struct search_ends *ends)
{
	return put(ledger, "ends", ledger_ends_members, ends);
}

int ledger_put_recipe(struct ledger *ledger, const struct search_recipe *recipe)
{
	return put(ledger, "recipe", search_recipe_members, recipe);
}

int ledger_put_tuning(struct ledger *ledger, const struct search_tuning *tuning)
{
	return put(ledger, "tuning", ledger_tuning_members, tuning);
}

int ledger_put_rev(struct ledger *ledger, const char *name,
		   const struct oid *oid)
{
	struct record record;

	record_init(&record, "rev");
	record_add(&record, "name", name);
	record_add(&record, "commit", oid->hex);
	return commit_record(ledger, &record);
}

int ledger_put_mark(struct ledger *ledger, const struct mark *mark, bool set)
{
	return put(ledger, set ? "mark" : "unmark", ledger_mark_members, mark);
}

int ledger_put_repair(struct ledger *ledger, const struct search_repair *repair)
{
	return put(ledger, "repair", ledger_repair_members, repair);
}

int ledger_put_stop(struct ledger *ledger, const struct search_stop *stop)
{
	return put(ledger, "stop", ledger_stop_members, stop);
}

int ledger_put_probe(struct ledger *ledger, struct probe_start *start)
{
	start->serial = ledger->probe_nr + 1;
	start->time = (uint64_t)time(NULL);
	return put(ledger, "probe", ledger_probe_members, start);
}

int ledger_put_step(struct ledger *ledger, uint64_t serial, size_t index,
		    const struct step_result *step)
{
	const struct tie tie = { .serial = serial, .index = index };
	struct record record;

	record_init(&record, "step");
	record_put(&record, ledger_tie_members, &tie);
	record_put(&record, step_result_members, step);
	return commit_record(ledger, &record);
}

int ledger_put_void(struct ledger *ledger, uint64_t serial)
{
	const struct tie tie = { .serial = serial };

	return put(ledger, "void", ledger_tie_members, &tie);
}

bool ledger_lacks_step(const struct ledger *ledger, uint64_t serial,
		       size_t index, const struct step_result *step)
{
	const struct probe_result *known = &ledger->probe[serial - 1].result;

	return index >= known->step_nr ||
	       known->step[index].state != step->state;
}

int ledger_put_verdict(struct ledger *ledger, uint64_t serial,
		       const struct probe_result *result, const char *discarded,
		       double elapsed)
{
	/* A sync costs more than a quicker probe is worth. */
	const double worth_a_sync = 1;
	const struct tie tie = { .serial = serial, .elapsed = elapsed };
	struct record record;

	for (size_t i = 0; i < result->step_nr; i++) {
		if (ledger_lacks_step(ledger, serial, i, &result->step[i]) &&
		    ledger_put_step(ledger, serial, i, &result->step[i]) < 0)
			return -1;
	}
	record_init(&record, "verdict");
	record_put(&record, ledger_tie_members, &tie);
	record_put(&record, probe_result_members, result);
	record_add(&record, "discarded", discarded);
	if (commit_record(ledger, &record) < 0)
		return -1;
	if (ledger->in_memory || result->seconds < worth_a_sync)
		return 0;
	return journal_sync(&ledger->journal);
}
