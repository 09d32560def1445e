/*
 * A search journal's records, and the state that they describe. That state
 * changes only by reading a record, even one that has just been written.
 */
#include "base/compat.h"
#include "store/search-journal-format.h"

/* Replace `object` with what the record holds. */
static int replace_from(const struct record *record,
			const struct member *members, void *object, size_t size)
{
	members_release(members, object);
	memset(object, 0, size);
	return record_take(record, members, object);
}

#define REPLACE_FROM(record, members, object) \
	replace_from(record, members, object, sizeof(*(object)))

static int take_start(struct search_journal *journal,
		      const struct record *record)
{
	if (!record_get(record, "term_bad"))
		journal->start.term_bad = xstrdup("bad");
	if (!record_get(record, "term_good"))
		journal->start.term_good = xstrdup("good");
	journal->started = true;
	return 0;
}

static int take_ends(struct search_journal *journal,
		     const struct record *record)
{
	journal->probes_before_ends = journal->probe_nr;
	if (journal->original.good.nr && journal->ends.good.nr)
		return 0;
	return REPLACE_FROM(record, search_ends_members, &journal->original);
}

const struct hunted_tests *search_journal_hunted(
	const struct search_journal *journal)
{
	static const struct hunted_tests none;

	return journal->hunted_recipe == journal->current_recipe ?
		       &journal->hunted :
		       &none;
}

static void forget_hunted(struct search_journal *journal)
{
	members_release(hunted_tests_members, &journal->hunted);
	memset(&journal->hunted, 0, sizeof(journal->hunted));
}

static int take_hunted(struct search_journal *journal,
		       const struct record *record)
{
	struct hunted_tests *hunted = &journal->hunted;

	journal->hunted_recipe = journal->current_recipe;
	if (REPLACE_FROM(record, hunted_tests_members, hunted) < 0 ||
	    hunted->witness > journal->probe_nr ||
	    (hunted->names.nr && !hunted->witness)) {
		forget_hunted(journal);
		return -1;
	}
	journal->revisions++;
	return 0;
}

static int take_fact(struct search_journal *journal,
		     const struct record *record)
{
	journal->revisions++;
	return record_take(record, search_fact_members,
			   ARRAY_PUSH(journal->fact, journal->fact_nr,
				      journal->fact_alloc));
}

static void forget_facts(struct search_journal *journal)
{
	while (journal->fact_nr)
		members_release(search_fact_members,
				&journal->fact[--journal->fact_nr]);
}

const struct search_fact *search_journal_fact(
	const struct search_journal *journal, enum fact_kind kind,
	const struct oid *commit, const struct oid *parent)
{
	for (size_t i = 0; i < journal->fact_nr; i++) {
		const struct search_fact *fact = &journal->fact[i];

		if (fact->kind == kind && oid_equal(&fact->commit, commit) &&
		    (!parent || oid_equal(&fact->parent, parent)))
			return fact;
	}
	return NULL;
}

/*
 * A user who runs a finished search again has changed something outside the
 * recipe, such as a script that a step runs, so its probes are outdated. Only
 * an unconfirmed search goes on, with more runs or as a flaky one. The probes
 * of a search with `carried` files may have had them or not, so they only
 * steer.
 */
static void outdate_probes(struct search_journal *journal)
{
	if (!journal->carried.paths.nr &&
	    (!search_kind_bisects(journal->start.kind) ||
	     !search_journal_is_over(journal) ||
	     journal->result.outcome == OUTCOME_UNCONFIRMED))
		return;
	members_release(search_carry_members, &journal->carried);
	for (size_t i = 0; i < journal->probe_nr; i++)
		journal->probe[i].recipe = STRSET_ABSENT;
	forget_hunted(journal);
}

static int take_recipe(struct search_journal *journal,
		       const struct record *record)
{
	if (!record_get(record, "fingerprint"))
		return -1;
	journal->current_recipe = strset_add(&journal->fingerprints,
					     journal->recipe.fingerprint);
	journal->first_live = journal->probe_nr;
	outdate_probes(journal);
	/* Each command asks anew, since a scratch commit may be pruned. */
	forget_facts(journal);
	/* A walk hunts tests only while it refines one change. */
	if (journal->start.kind == SEARCH_WALK)
		forget_hunted(journal);
	search_result_release(&journal->result);
	return 0;
}

static int take_rev(struct search_journal *journal, const struct record *record)
{
	const char *name = record_get(record, "name");
	const char *hex = record_get(record, "commit");
	struct oid oid;

	if (!name || !hex || oid_load(&oid, hex) < 0)
		return -1;
	if (strset_add(&journal->rev_names, name) == journal->rev_oids.nr)
		oid_list_push(&journal->rev_oids, &oid);
	return 0;
}

static int take_repair(struct search_journal *journal,
		       const struct record *record)
{
	journal->revisions++;
	return record_take(record, search_repair_members,
			   ARRAY_PUSH(journal->repair, journal->repair_nr,
				      journal->repair_alloc));
}

static int take_suspects(struct search_journal *journal,
			 const struct record *record)
{
	struct search_suspects *suspects = record_get(record, "serial") ?
						   &journal->named_suspects :
						   &journal->given_suspects;

	if (REPLACE_FROM(record, search_suspects_members, suspects) < 0)
		return -1;
	return suspects->serial <= journal->probe_nr ? 0 : -1;
}

static int take_sizes(struct search_journal *journal,
		      const struct record *record)
{
	struct search_sizes *read = ARRAY_PUSH(
		journal->sizes, journal->sizes_nr, journal->sizes_alloc);

	if (record_take(record, search_sizes_members, read) < 0)
		return -1;
	return read->sizes.nr && read->sizes.nr == read->commits.nr ? 0 : -1;
}

static int take_mark(struct search_journal *journal,
		     const struct record *record)
{
	struct mark_list *marks = &journal->marks;
	struct mark mark = { .verdict = VERDICT_ABORT };
	size_t kept = 0;

	if (record_take(record, mark_members, &mark) < 0 ||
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

static int take_probe(struct search_journal *journal,
		      const struct record *record)
{
	struct probe_entry *entry = ARRAY_PUSH(
		journal->probe, journal->probe_nr, journal->probe_alloc);
	const struct probe_start *start = &entry->start;

	entry->recipe = journal->current_recipe;
	if (record_take(record, probe_start_members, &entry->start) < 0)
		return -1;
	entry->result.commit = start->commit;
	return start->serial == journal->probe_nr && start->purpose &&
			       start->suspects.nr == start->probabilities.nr ?
		       0 :
		       -1;
}

static struct probe_entry *find_linked_probe(struct search_journal *journal,
					     const struct record *record,
					     struct probe_link *link)
{
	memset(link, 0, sizeof(*link));
	if (record_take(record, probe_link_members, link) < 0 ||
	    !link->serial || link->serial > journal->probe_nr)
		return NULL;
	return &journal->probe[link->serial - 1];
}

static int take_step(struct search_journal *journal,
		     const struct record *record)
{
	struct probe_link link;
	struct probe_entry *entry = find_linked_probe(journal, record, &link);
	struct probe_result *result = entry ? &entry->result : NULL;
	struct step_result *step;

	if (!result || link.index > result->step_nr)
		return -1;
	step = link.index < result->step_nr ?
		       &result->step[link.index] :
		       ARRAY_PUSH(result->step, result->step_nr,
				  result->step_alloc);
	if (REPLACE_FROM(record, step_result_members, step) < 0 || !step->verb)
		return -1;
	if (!step->command)
		step->command = xstrdup("");
	return 0;
}

static int take_verdict(struct search_journal *journal,
			const struct record *record)
{
	struct probe_link link;
	struct probe_entry *entry = find_linked_probe(journal, record, &link);

	if (!entry || entry->ended ||
	    record_take(record, probe_result_members, &entry->result) < 0 ||
	    entry->result.deciding_step > entry->result.step_nr)
		return -1;
	if (!entry->result.reason)
		entry->result.reason = xstrdup("");
	entry->own_verdict = entry->result.verdict;
	entry->own_reason = xstrdup(entry->result.reason);
	entry->ended = true;
	entry->discarded = xstrdup_or_null(record_get(record, "discarded"));
	journal->builds += entry->result.builds;
	journal->runs += entry->result.runs;
	journal->elapsed = fmax(journal->elapsed, link.elapsed);
	return 0;
}

static int take_void(struct search_journal *journal,
		     const struct record *record)
{
	struct probe_link link;

	if (!find_linked_probe(journal, record, &link))
		return -1;
	journal->revisions++;
	for (size_t i = (size_t)link.serial; i < journal->probe_nr; i++) {
		struct probe_entry *entry = &journal->probe[i];

		if (probe_entry_counts(entry) &&
		    (entry->result.verdict == VERDICT_BAD ||
		     entry->result.build_failed))
			entry->discarded = xstrdup(
				"the recipe had begun to fail everywhere");
	}
	return 0;
}

/* The probe may not have ended: the machine can go down at the question. */
static int apply_answer(struct probe_entry *entry,
			const struct search_answer *answer)
{
	struct probe_result *result = &entry->result;
	bool good = answer->verdict == VERDICT_GOOD;
	size_t step = 0;

	while (step < result->step_nr &&
	       result->step[step].state != STEP_WAITING)
		step++;
	if (step == result->step_nr || answer->verdict == VERDICT_ABORT ||
	    !answer->reason)
		return -1;
	result->step[step].state = good ? STEP_PASSED : STEP_FAILED;
	result->deciding_step = good ? 0 : step + 1;
	result->verdict = answer->verdict;
	result->answer = ANSWER_GIVEN;
	result->signature = good ? 0 : answer->serial;
	result->interrupted = false;
	xstrset(&result->reason, answer->reason);
	xstrset(&result->hint, NULL);
	entry->ended = true;
	return 0;
}

static int take_answer(struct search_journal *journal,
		       const struct record *record)
{
	struct search_answer answer = { .verdict = VERDICT_ABORT };
	struct probe_entry *probe = journal->probe;
	int ret = record_take(record, search_answer_members, &answer);

	if (ret < 0 || !answer.serial || answer.serial > journal->probe_nr ||
	    answer.unanswered > journal->probe_nr) {
		ret = -1;
	} else if (record_is(record, "answer")) {
		ret = apply_answer(&probe[answer.serial - 1], &answer);
	} else {
		xstrset(&probe[answer.serial - 1].discarded,
			"the answer was taken back");
		if (answer.unanswered)
			xstrset(&probe[answer.unanswered - 1].discarded,
				"the answer before it was taken back");
	}
	journal->revisions++;
	if (!ret)
		search_result_release(&journal->result);
	members_release(search_answer_members, &answer);
	return ret;
}

static int take_result(struct search_journal *journal,
		       const struct record *record)
{
	journal->elapsed = fmax(journal->elapsed, journal->result.elapsed);
	journal->first_live = journal->probe_nr;
	if (!record_get(record, "carried"))
		members_copy(search_carry_members, &journal->result.carried,
			     &journal->carried);
	return 0;
}

#define LATEST(name)                           \
	offsetof(struct search_journal, name), \
		sizeof(((struct search_journal *)NULL)->name)

/*
 * A record replaces the journal's LATEST() of its type, if that is kept, and
 * then goes to `take`, if there is one.
 */
static const struct record_type {
	const char *name;
	const struct member *members;
	int (*take)(struct search_journal *journal,
		    const struct record *record);
	size_t offset, size;
} types[] = {
	/* In the order of enum search_record. */
	{ "start", search_start_members, take_start, LATEST(start) },
	{ "ends", search_ends_members, take_ends, LATEST(ends) },
	{ "recipe", search_recipe_members, take_recipe, LATEST(recipe) },
	{ "tuning", search_options_members, NULL, LATEST(options) },
	{ "resume", search_command_members, NULL, LATEST(command) },
	{ "suspects", search_suspects_members, take_suspects },
	{ "sizes", search_sizes_members, take_sizes },
	{ "fact", search_fact_members, take_fact },
	{ "repair", search_repair_members, take_repair },
	{ "stop", search_result_members, take_result, LATEST(result) },
	{ "answer", search_answer_members, take_answer },
	{ "undo", search_answer_members, take_answer },
	{ "hunted", hunted_tests_members, take_hunted },
	{ "mark", mark_members, take_mark },
	{ "unmark", mark_members, take_mark },

	{ "carry", search_carry_members, NULL, LATEST(carried) },
	{ "rev", NULL, take_rev },
	{ "probe", NULL, take_probe },
	{ "step", NULL, take_step },
	{ "verdict", NULL, take_verdict },
	{ "void", NULL, take_void },
};

static int take_record(const struct record *record, void *journal)
{
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		const struct record_type *type = &types[i];

		if (!record_is(record, type->name))
			continue;
		if (type->size && replace_from(record, type->members,
					       (char *)journal + type->offset,
					       type->size) < 0)
			return -1;
		return type->take ? type->take(journal, record) : 0;
	}
	return 0;
}

/* Write the record, apply it, and release it. */
static int put(struct search_journal *journal, struct record record, bool syncs)
{
	int ret = journal->in_memory ? 0 :
				       journal_append(&journal->file, &record);

	if (!ret && take_record(&record, journal) < 0)
		BUG("wrote a '%s' record that cannot be read", record.type);
	record_release(&record);
	return ret || !syncs || journal->in_memory ?
		       ret :
		       journal_sync(&journal->file);
}

int search_journal_put(struct search_journal *journal, enum search_record type,
		       const void *object)
{
	return put(journal,
		   record_of(types[type].name, types[type].members, object),
		   type == RECORD_ANSWER || type == RECORD_UNDO);
}

int search_journal_put_rev(struct search_journal *journal, const char *name,
			   const struct oid *oid)
{
	struct record record;

	record_init(&record, "rev");
	record_add(&record, "name", name);
	record_add_owned(&record, "commit", oid_store(oid));
	return put(journal, record, false);
}

int search_journal_put_probe(struct search_journal *journal,
			     struct probe_start *start)
{
	start->serial = journal->probe_nr + 1;
	start->time = (uint64_t)time(NULL);
	return put(journal, record_of("probe", probe_start_members, start),
		   false);
}

int search_journal_put_step(struct search_journal *journal, uint64_t serial,
			    size_t index, const struct step_result *step)
{
	const struct probe_link link = { .serial = serial, .index = index };
	struct record record = record_of("step", probe_link_members, &link);

	record_put(&record, step_result_members, step);
	/* What the person tries next may bring the machine down. */
	return put(journal, record, step->state == STEP_WAITING);
}

int search_journal_put_void(struct search_journal *journal, uint64_t serial)
{
	const struct probe_link link = { .serial = serial };

	return put(journal, record_of("void", probe_link_members, &link),
		   false);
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
	const struct probe_link link = { .serial = serial, .elapsed = elapsed };
	struct record record;

	for (size_t i = 0; i < result->step_nr; i++) {
		const struct step_result *step = &result->step[i];

		if (search_journal_lacks_step(journal, serial, i, step) &&
		    search_journal_put_step(journal, serial, i, step) < 0)
			return -1;
	}
	record = record_of("verdict", probe_link_members, &link);
	record_put(&record, probe_result_members, result);
	record_add(&record, "discarded", discarded);
	/* A probe of under a second is cheaper to repeat than to sync. */
	return put(journal, record, result->seconds >= 1 || result->answer);
}

int search_journal_open(struct search_journal *journal, const char *path)
{
	memset(journal, 0, sizeof(*journal));
	journal->in_memory = !path;
	if (!path)
		return 0;
	journal_init(&journal->file, path);
	return search_journal_follow(journal);
}

int search_journal_follow(struct search_journal *journal)
{
	return journal_read(&journal->file, take_record, journal);
}

void search_carry_release(struct search_carry *carry)
{
	members_release(search_carry_members, carry);
	oid_list_release(&carry->against);
}

void probe_start_release(struct probe_start *start)
{
	members_release(probe_start_members, start);
}

void search_result_release(struct search_result *result)
{
	members_release(search_result_members, result);
	memset(result, 0, sizeof(*result));
}

void search_journal_release(struct search_journal *journal)
{
	journal_release(&journal->file);
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		if (types[i].size)
			members_release(types[i].members,
					(char *)journal + types[i].offset);
	}
	members_release(search_ends_members, &journal->original);
	strset_release(&journal->fingerprints);
	strset_release(&journal->rev_names);
	oid_list_release(&journal->rev_oids);
	for (size_t i = 0; i < journal->probe_nr; i++) {
		probe_start_release(&journal->probe[i].start);
		probe_result_release(&journal->probe[i].result);
		free(journal->probe[i].discarded);
		free(journal->probe[i].own_reason);
	}
	forget_hunted(journal);
	forget_facts(journal);
	free(journal->fact);
	free(journal->probe);
	free(journal->repair);
	members_release(search_suspects_members, &journal->given_suspects);
	members_release(search_suspects_members, &journal->named_suspects);
	for (size_t i = 0; i < journal->sizes_nr; i++)
		members_release(search_sizes_members, &journal->sizes[i]);
	free(journal->sizes);
	mark_list_release(&journal->marks);
	memset(journal, 0, sizeof(*journal));
}

bool search_journal_is_over(const struct search_journal *journal)
{
	return journal->result.outcome >= OUTCOME_FOUND;
}

bool search_journal_is_outdated(const struct search_journal *journal,
				const struct probe_entry *entry)
{
	return entry->recipe != journal->current_recipe;
}

const struct probe_entry *search_journal_last_probe(
	const struct search_journal *journal, const struct oid *commit)
{
	for (size_t i = journal->probe_nr; i--;) {
		const struct probe_entry *entry = &journal->probe[i];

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

bool search_journal_is_evidence(const struct search_journal *journal,
				const struct probe_entry *entry)
{
	return probe_entry_counts(entry) && !entry->start.manual &&
	       !search_journal_is_outdated(journal, entry);
}
