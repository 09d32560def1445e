#include "base/compat.h"
#include "base/alloc.h"
#include "store/search-journal-format.h"

/* Replace `object` with what the record holds. */
static int take_over(const struct record *record, const struct member *members,
		     void *object, size_t size)
{
	members_release(members, object);
	memset(object, 0, size);
	return record_take(record, members, object);
}

#define TAKE_OVER(record, members, object) \
	take_over(record, members, object, sizeof(*(object)))

static int take_start(struct ledger *ledger, const struct record *record)
{
	struct search_start *start = &ledger->start;
	int ret = TAKE_OVER(record, ledger_start_members, start);

	if (!start->term_bad)
		start->term_bad = xstrdup("bad");
	if (!start->term_good)
		start->term_good = xstrdup("good");
	ledger->started = true;
	return ret;
}

static int take_ends(struct ledger *ledger, const struct record *record)
{
	if ((!ledger->original.good.nr || !record_get(record, "good")) &&
	    TAKE_OVER(record, ledger_ends_members, &ledger->original) < 0)
		return -1;
	ledger->probes_before_ends = ledger->probe_nr;
	return TAKE_OVER(record, ledger_ends_members, &ledger->ends);
}

/*
 * Whoever asks again after an answer has changed something that no fingerprint
 * covers, such as a script that a step runs. Only a search that could not
 * confirm one goes on as it was, with more runs or as a flaky one.
 */
static void outdate_answer(struct ledger *ledger)
{
	if (ledger->start.kind != SEARCH_BISECT || !ledger_is_over(ledger) ||
	    ledger->stop.outcome == OUTCOME_UNCONFIRMED)
		return;
	for (size_t i = 0; i < ledger->probe_nr; i++)
		ledger->probe[i].recipe = STRSET_ABSENT;
}

static int take_recipe(struct ledger *ledger, const struct record *record)
{
	if (TAKE_OVER(record, search_recipe_members, &ledger->recipe) < 0 ||
	    !ledger->recipe.fingerprint)
		return -1;
	ledger->current_recipe = strset_add(&ledger->fingerprints,
					    ledger->recipe.fingerprint);
	ledger->first_live = ledger->probe_nr;
	outdate_answer(ledger);
	search_stop_release(&ledger->stop);
	return 0;
}

static int take_tuning(struct ledger *ledger, const struct record *record)
{
	return TAKE_OVER(record, ledger_tuning_members, &ledger->tuning);
}

static int take_rev(struct ledger *ledger, const struct record *record)
{
	const char *name = record_get(record, "name");
	const char *hex = record_get(record, "commit");
	struct oid oid;

	if (!name || !hex || !oid_parse(&oid, hex))
		return -1;
	if (strset_add(&ledger->rev_names, name) == ledger->rev_oids.nr)
		oid_list_push(&ledger->rev_oids, &oid);
	return 0;
}

static int take_repair(struct ledger *ledger, const struct record *record)
{
	return record_take(record, ledger_repair_members,
			   ARRAY_PUSH(ledger->repair, ledger->repair_nr,
				      ledger->repair_alloc));
}

static int take_mark(struct ledger *ledger, const struct record *record)
{
	struct mark_list *marks = &ledger->marks;
	struct mark mark = { .verdict = VERDICT_ABORT };
	size_t kept = 0;

	if (record_take(record, ledger_mark_members, &mark) < 0 ||
	    mark.verdict == VERDICT_ABORT || !oid_is_set(&mark.commit))
		return -1;
	for (size_t i = 0; i < marks->nr; i++) {
		if (marks->v[i].verdict != mark.verdict ||
		    !oid_equal(&marks->v[i].commit, &mark.commit))
			marks->v[kept++] = marks->v[i];
	}
	marks->nr = kept;
	if (record_is(record, "mark"))
		mark_list_push(marks, &mark.commit, mark.verdict);
	return 0;
}

static int take_probe(struct ledger *ledger, const struct record *record)
{
	struct probe_entry *entry = ARRAY_PUSH(ledger->probe, ledger->probe_nr,
					       ledger->probe_alloc);
	const struct probe_start *start = &entry->start;

	entry->recipe = ledger->current_recipe;
	if (record_take(record, ledger_probe_members, &entry->start) < 0)
		return -1;
	entry->result.commit = start->commit;
	return start->serial == ledger->probe_nr && start->purpose &&
			       start->suspects.nr == start->probabilities.nr ?
		       0 :
		       -1;
}

static struct probe_entry *find_tied(struct ledger *ledger,
				     const struct record *record,
				     struct tie *tie)
{
	memset(tie, 0, sizeof(*tie));
	if (record_take(record, ledger_tie_members, tie) < 0 || !tie->serial ||
	    tie->serial > ledger->probe_nr)
		return NULL;
	return &ledger->probe[tie->serial - 1];
}

static int take_step(struct ledger *ledger, const struct record *record)
{
	struct tie tie;
	struct probe_entry *entry = find_tied(ledger, record, &tie);
	struct probe_result *result = entry ? &entry->result : NULL;
	struct step_result *step;

	if (!result || tie.index > result->step_nr)
		return -1;
	step = tie.index < result->step_nr ?
		       &result->step[tie.index] :
		       ARRAY_PUSH(result->step, result->step_nr,
				  result->step_alloc);
	if (TAKE_OVER(record, step_result_members, step) < 0 || !step->verb)
		return -1;
	if (!step->command)
		step->command = xstrdup("");
	return 0;
}

static int take_verdict(struct ledger *ledger, const struct record *record)
{
	struct tie tie;
	struct probe_entry *entry = find_tied(ledger, record, &tie);

	if (!entry || entry->ended ||
	    record_take(record, probe_result_members, &entry->result) < 0 ||
	    entry->result.deciding_step > entry->result.step_nr)
		return -1;
	if (!entry->result.reason)
		entry->result.reason = xstrdup("");
	entry->ended = true;
	entry->discarded = xstrdup_or_null(record_get(record, "discarded"));
	ledger->builds += entry->result.builds;
	ledger->runs += entry->result.runs;
	ledger->elapsed = fmax(ledger->elapsed, tie.elapsed);
	return 0;
}

static int take_void(struct ledger *ledger, const struct record *record)
{
	struct tie tie;

	if (!find_tied(ledger, record, &tie))
		return -1;
	for (size_t i = (size_t)tie.serial; i < ledger->probe_nr; i++) {
		struct probe_entry *entry = &ledger->probe[i];

		if (probe_entry_counts(entry) &&
		    entry->result.verdict == VERDICT_BAD)
			entry->discarded = xstrdup(
				"the recipe had begun to fail everywhere");
	}
	return 0;
}

static int take_stop(struct ledger *ledger, const struct record *record)
{
	int ret = TAKE_OVER(record, ledger_stop_members, &ledger->stop);

	ledger->elapsed = fmax(ledger->elapsed, ledger->stop.elapsed);
	ledger->first_live = ledger->probe_nr;
	return ret;
}

int ledger_take_record(const struct record *record, void *data)
{
	static const struct {
		const char *type;
		int (*take)(struct ledger *ledger, const struct record *record);
	} types[] = {
		{ "step", take_step },	     { "probe", take_probe },
		{ "verdict", take_verdict }, { "mark", take_mark },
		{ "unmark", take_mark },     { "start", take_start },
		{ "ends", take_ends },	     { "recipe", take_recipe },
		{ "tuning", take_tuning },   { "rev", take_rev },
		{ "stop", take_stop },	     { "repair", take_repair },
		{ "void", take_void },
	};

	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		if (record_is(record, types[i].type))
			return types[i].take(data, record);
	}
	return 0;
}

int ledger_open(struct ledger *ledger, const char *path)
{
	memset(ledger, 0, sizeof(*ledger));
	ledger->in_memory = !path;
	if (!path)
		return 0;
	journal_init(&ledger->journal, path);
	return ledger_follow(ledger);
}

int ledger_follow(struct ledger *ledger)
{
	return journal_read(&ledger->journal, ledger_take_record, ledger);
}

void probe_start_release(struct probe_start *start)
{
	members_release(ledger_probe_members, start);
}

void search_stop_release(struct search_stop *stop)
{
	members_release(ledger_stop_members, stop);
	memset(stop, 0, sizeof(*stop));
}

void ledger_release(struct ledger *ledger)
{
	journal_release(&ledger->journal);
	members_release(ledger_start_members, &ledger->start);
	members_release(ledger_ends_members, &ledger->original);
	members_release(ledger_ends_members, &ledger->ends);
	members_release(search_recipe_members, &ledger->recipe);
	strset_release(&ledger->fingerprints);
	strset_release(&ledger->rev_names);
	oid_list_release(&ledger->rev_oids);
	for (size_t i = 0; i < ledger->probe_nr; i++) {
		probe_start_release(&ledger->probe[i].start);
		probe_result_release(&ledger->probe[i].result);
		free(ledger->probe[i].discarded);
	}
	free(ledger->probe);
	free(ledger->repair);
	mark_list_release(&ledger->marks);
	search_stop_release(&ledger->stop);
	memset(ledger, 0, sizeof(*ledger));
}

bool ledger_is_over(const struct ledger *ledger)
{
	return ledger->stop.outcome >= OUTCOME_FOUND;
}

bool ledger_is_outdated(const struct ledger *ledger,
			const struct probe_entry *entry)
{
	return entry->recipe != ledger->current_recipe;
}

const struct probe_entry *ledger_last_probe(const struct ledger *ledger,
					    const struct oid *commit)
{
	for (size_t i = ledger->probe_nr; i--;) {
		const struct probe_entry *entry = &ledger->probe[i];

		if (probe_entry_counts(entry) &&
		    oid_equal(&entry->start.commit, commit))
			return entry;
	}
	return NULL;
}

bool probe_entry_counts(const struct probe_entry *entry)
{
	return entry->ended && !entry->discarded &&
	       entry->result.verdict != VERDICT_ABORT;
}

bool ledger_is_evidence(const struct ledger *ledger,
			const struct probe_entry *entry)
{
	return probe_entry_counts(entry) && !entry->start.manual &&
	       !ledger_is_outdated(ledger, entry);
}
