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

static int take_start(struct search_journal *journal,
		      const struct record *record)
{
	struct search_start *start = &journal->start;
	int ret = TAKE_OVER(record, search_start_members, start);

	if (!start->term_bad)
		start->term_bad = xstrdup("bad");
	if (!start->term_good)
		start->term_good = xstrdup("good");
	journal->started = true;
	return ret;
}

static int take_ends(struct search_journal *journal,
		     const struct record *record)
{
	if ((!journal->original.good.nr || !record_get(record, "good")) &&
	    TAKE_OVER(record, search_ends_members, &journal->original) < 0)
		return -1;
	journal->probes_before_ends = journal->probe_nr;
	return TAKE_OVER(record, search_ends_members, &journal->ends);
}

/*
 * Whoever asks again after an answer has changed something that no fingerprint
 * covers, such as a script that a step runs. Only a search that could not
 * confirm one goes on as it was, with more runs or as a flaky one.
 */
static void outdate_answer(struct search_journal *journal)
{
	if (journal->start.kind != SEARCH_BISECT ||
	    !search_journal_is_over(journal) ||
	    journal->result.outcome == OUTCOME_UNCONFIRMED)
		return;
	for (size_t i = 0; i < journal->probe_nr; i++)
		journal->probe[i].recipe = STRSET_ABSENT;
}

static int take_recipe(struct search_journal *journal,
		       const struct record *record)
{
	if (TAKE_OVER(record, search_recipe_members, &journal->recipe) < 0 ||
	    !journal->recipe.fingerprint)
		return -1;
	journal->current_recipe = strset_add(&journal->fingerprints,
					     journal->recipe.fingerprint);
	journal->first_live = journal->probe_nr;
	outdate_answer(journal);
	search_result_release(&journal->result);
	return 0;
}

static int take_search_options(struct search_journal *journal,
			       const struct record *record)
{
	return TAKE_OVER(record, search_options_members,
			 &journal->search_options);
}

static int take_rev(struct search_journal *journal, const struct record *record)
{
	const char *name = record_get(record, "name");
	const char *hex = record_get(record, "commit");
	struct oid oid;

	if (!name || !hex || !oid_parse(&oid, hex))
		return -1;
	if (strset_add(&journal->rev_names, name) == journal->rev_oids.nr)
		oid_list_push(&journal->rev_oids, &oid);
	return 0;
}

static int take_repair(struct search_journal *journal,
		       const struct record *record)
{
	return record_take(record, search_repair_members,
			   ARRAY_PUSH(journal->repair, journal->repair_nr,
				      journal->repair_alloc));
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

static struct probe_entry *find_tied(struct search_journal *journal,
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
	struct probe_entry *entry = find_tied(journal, record, &link);
	struct probe_result *result = entry ? &entry->result : NULL;
	struct step_result *step;

	if (!result || link.index > result->step_nr)
		return -1;
	step = link.index < result->step_nr ?
		       &result->step[link.index] :
		       ARRAY_PUSH(result->step, result->step_nr,
				  result->step_alloc);
	if (TAKE_OVER(record, step_result_members, step) < 0 || !step->verb)
		return -1;
	if (!step->command)
		step->command = xstrdup("");
	return 0;
}

static int take_verdict(struct search_journal *journal,
			const struct record *record)
{
	struct probe_link link;
	struct probe_entry *entry = find_tied(journal, record, &link);

	if (!entry || entry->ended ||
	    record_take(record, probe_result_members, &entry->result) < 0 ||
	    entry->result.deciding_step > entry->result.step_nr)
		return -1;
	if (!entry->result.reason)
		entry->result.reason = xstrdup("");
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

	if (!find_tied(journal, record, &link))
		return -1;
	for (size_t i = (size_t)link.serial; i < journal->probe_nr; i++) {
		struct probe_entry *entry = &journal->probe[i];

		if (probe_entry_counts(entry) &&
		    entry->result.verdict == VERDICT_BAD)
			entry->discarded = xstrdup(
				"the recipe had begun to fail everywhere");
	}
	return 0;
}

static int take_stop(struct search_journal *journal,
		     const struct record *record)
{
	int ret = TAKE_OVER(record, search_result_members, &journal->result);

	journal->elapsed = fmax(journal->elapsed, journal->result.elapsed);
	journal->first_live = journal->probe_nr;
	return ret;
}

int search_journal_take_record(const struct record *record, void *data)
{
	static const struct {
		const char *type;
		int (*take)(struct search_journal *journal,
			    const struct record *record);
	} types[] = {
		{ "step", take_step },
		{ "probe", take_probe },
		{ "verdict", take_verdict },
		{ "mark", take_mark },
		{ "unmark", take_mark },
		{ "start", take_start },
		{ "ends", take_ends },
		{ "recipe", take_recipe },
		{ "tuning", take_search_options },
		{ "rev", take_rev },
		{ "stop", take_stop },
		{ "repair", take_repair },
		{ "void", take_void },
	};

	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		if (record_is(record, types[i].type))
			return types[i].take(data, record);
	}
	return 0;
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
	return journal_read(&journal->file, search_journal_take_record,
			    journal);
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
	members_release(search_start_members, &journal->start);
	members_release(search_ends_members, &journal->original);
	members_release(search_ends_members, &journal->ends);
	members_release(search_recipe_members, &journal->recipe);
	strset_release(&journal->fingerprints);
	strset_release(&journal->rev_names);
	oid_list_release(&journal->rev_oids);
	for (size_t i = 0; i < journal->probe_nr; i++) {
		probe_start_release(&journal->probe[i].start);
		probe_result_release(&journal->probe[i].result);
		free(journal->probe[i].discarded);
	}
	free(journal->probe);
	free(journal->repair);
	mark_list_release(&journal->marks);
	search_result_release(&journal->result);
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
