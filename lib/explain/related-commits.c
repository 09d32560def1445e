/*
 * Find the other commits that the failure needs: the older commit without which
 * the culprit's hunks are harmless (its partner), or the commit on each side of
 * a merge that fail together (a clash).
 */

#include "base/compat.h"
#include "bisect/bisect.h"
#include "judge/failure.h"
#include "base/event.h"
#include "base/file.h"
#include "git/apply.h"
#include "git/index.h"
#include "explain/explain-internal.h"
#include "report/phrases.h"
#include "pool/time-limit.h"

#define CANDIDATES_SHOWN 10

/* Add a sentence to the result, and under it a commit of our repository. */
static int say_with_commit(struct explain *explain, const char *sentence,
			   const struct oid *commit)
{
	explain_say(explain, "%s", sentence);
	explain_say(explain, "  %s",
		    commit_text(explain->session->repo, commit));
	return 0;
}

int explain_search(struct explain *explain, const struct side_search *side,
		   const char *what, struct oid *found)
{
	struct repo *repo = side->repo ? side->repo : explain->session->repo;
	struct search_result result = { .outcome = OUTCOME_OPEN };
	const struct oid_list *candidates = &result.candidates;
	int ret;

	progress_flush(&explain->session->progress);
	note("searching for %s", what);
	ret = side_search_run(&explain->pool, side, &result);
	*found = result.culprit;
	if (!ret && result.outcome != OUTCOME_FOUND) {
		explain_say(explain, "%s is not known:", what);
		explain_say(explain, "  %s", result.reason);
		for (size_t i = 0; i < candidates->nr; i++) {
			if (i < CANDIDATES_SHOWN || i + 1 == candidates->nr)
				explain_say(
					explain, "  %s%s",
					i > CANDIDATES_SHOWN ?
						"and so on, up to " :
						"",
					commit_text(repo, &candidates->v[i]));
		}
	}
	search_result_release(&result);
	return ret;
}

static const struct probe_entry *find_probe(
	const struct search_journal *journal, const char *tag,
	const struct oid *commit)
{
	for (size_t i = journal->probe_nr; i--;) {
		const struct probe_entry *entry = &journal->probe[i];

		if (search_journal_is_evidence(journal, entry) &&
		    entry->start.tag && !strcmp(entry->start.tag, tag) &&
		    oid_equal(&entry->start.stands_for, commit))
			return entry;
	}
	return NULL;
}

/*
 * Probe one commit as `side` prepares it, or unchanged if `side` is NULL.
 * Returns a result that is valid until the next probe, or NULL on failure.
 */
static const struct probe_result *judge(struct explain *explain,
					const char *what,
					const struct side_search *side,
					const struct oid *commit)
{
	const struct search_journal *journal = &explain->session->journal;
	const char *tag = side ? side->tag : "alone";
	const struct probe_entry *entry = find_probe(journal, tag, commit);
	bool is_end = oid_list_contains(&journal->ends.good, commit);

	progress_flush(&explain->session->progress);
	note("trying %s", what);
	while (!entry || entry->discarded) {
		struct probe_request request = { .modified = false };
		struct probe_start start = {
			.commit = *commit,
			.purpose = xstrdup(is_end ? "good-end" : "check"),
			.fresh = true,
			.tag = xstrdup(tag),
			.stands_for = *commit
		};
		bool failed = event_stop_signal() ||
			      time_limit_forbids(&explain->pool, true) ||
			      (side && side->prepare(0, &start, &request,
						     side->data) < 0) ||
			      pool_start(&explain->pool, 0, &start, &request) <
				      0;

		probe_start_release(&start);
		probe_request_release(&request);
		if (failed || pool_wait_verdict(&explain->pool, &entry) < 0)
			return NULL;
	}
	return &entry->result;
}

/* The first failure in the journal is that of the whole commit. */
static bool fails_like_culprit(const struct search_journal *journal,
			       const struct probe_result *result)
{
	struct known_failure failure = {
		.any = journal->options.any_failure,
		.by_name = search_journal_hunted(journal)->names.nr,
	};
	bool same;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];

		if (!search_journal_is_evidence(journal, entry))
			continue;
		if (entry->result.verdict == VERDICT_GOOD)
			known_failure_add_pass(&failure, &entry->result);
		else if (entry->result.verdict == VERDICT_BAD && !failure.nr)
			known_failure_add(&failure, &entry->result);
	}
	same = known_failure_matches(&failure, result);
	known_failure_release(&failure);
	return same;
}

static void describe_good_end(struct explain *explain, const struct oid *good,
			      const struct probe_result *result)
{
	const char *trouble = "cannot be tested";

	if (result->verdict == VERDICT_BAD &&
	    fails_like_culprit(&explain->session->journal, result)) {
		explain_say(
			explain,
			"the patch needs no earlier commit: it makes the good end %s fail too",
			oid_short(good));
		return;
	}
	if (result->verdict == VERDICT_BAD)
		trouble = "fails in another way";
	else if (result->build_failed)
		trouble = "does not build";
	else if (!result->step_nr)
		trouble = "does not apply";
	explain_say(explain,
		    "whether the patch needs an earlier commit is not known:");
	explain_say(explain, "  it %s on the good end %s", trouble,
		    oid_short(good));
	if (result->step_nr)
		explain_say(explain, "  %s",
			    result->message ? result->message : result->reason);
}

static int prepare_essential(size_t slot UNUSED, struct probe_start *start,
			     struct probe_request *request, void *data)
{
	struct explain *explain = data;

	return explain_apply_overlay(explain, &explain->essential, start,
				     request);
}

/* Make a commit that changes the files of `from` into those of `to`. */
static int make_pick(struct explain *explain, const struct oid *from,
		     const struct oid *to, const char *subject,
		     struct oid *pick)
{
	struct oid tree;

	if (index_read_tree(&explain->dir, to) < 0 ||
	    index_write_tree(&explain->dir, &tree) < 0)
		return -1;
	return scratch_commit(&explain->dir, &tree, from, NULL, subject, pick);
}

static int prepare_revert(size_t slot UNUSED, struct probe_start *start,
			  struct probe_request *request, void *pick)
{
	xstrset(&start->purpose, "patch-reverted");
	explain_pick(request, pick);
	return 0;
}

int explain_revert(struct explain *explain)
{
	struct oid pick;
	const struct side_search side = { .prepare = prepare_revert,
					  .tag = "without the patch",
					  .data = &pick };
	const struct probe_result *result;
	const char *outcome = "passes";

	/* One run says too little of a flaky test. */
	if (!oid_is_set(&explain->revert_on) || explain->essential.links.nr ||
	    explain->result.confidence > 0)
		return 0;
	if (make_pick(explain, &explain->essential.pick, &explain->parent,
		      "the patch reverted", &pick) < 0 ||
	    !(result = judge(explain, "the bad end without the patch", &side,
			     &explain->revert_on)))
		return -1;
	if (result->verdict == VERDICT_BAD)
		outcome = "still fails";
	else if (result->verdict == VERDICT_SKIP)
		outcome = result->step_nr ? "cannot be tested" : "conflicts";
	explain_say(explain, "only this patch reverted on the bad end: %s",
		    outcome);
	return 0;
}

/* A commit that fails without the hunks has an older bug, and is no partner. */
static int name_partner(struct explain *explain, const struct oid *found)
{
	const struct probe_result *alone =
		judge(explain, "that commit without the patch", NULL, found);

	if (!alone)
		return -1;
	if (alone->verdict == VERDICT_BAD)
		return say_with_commit(
			explain,
			"an older bug has come back; this commit fails even without the patch:",
			found);
	explain->explanation->partner = *found;
	return say_with_commit(
		explain,
		"the patch does harm only together with this earlier commit:",
		found);
}

static int find_partner(struct explain *explain)
{
	const struct search_journal *journal = &explain->session->journal;
	const struct oid_list *good = &journal->ends.good;
	char *tag = xstrfmt("with %s", explain->essential.pick.hex);
	const struct side_search side = {
		.ends = { .bad = explain->parent, .good = *good },
		.first_parent = journal->start.first_parent,
		.prepare = prepare_essential,
		.tag = tag,
		.data = explain,
	};
	const struct probe_result *result =
		judge(explain, "the patch on the good end", &side, &good->v[0]);
	struct oid found = { "" };
	int ret = result ? 0 : -1;

	if (result && result->verdict != VERDICT_GOOD)
		describe_good_end(explain, &good->v[0], result);
	else if (result)
		ret = explain_search(explain, &side,
				     "the earlier commit that the patch needs",
				     &found);
	if (!ret && oid_is_set(&found))
		ret = name_partner(explain, &found);
	free(tag);
	return ret;
}

/* The commits of one side of a merge, each merged with `other`. */
struct clash {
	struct explain *explain;
	struct oid other;
};

/* Returns 1 with the result, 0 for a conflict, or -1. */
static int merge_trees(struct explain *explain, struct three_way *merge)
{
	char *files = path_join(explain->session->copy_dir, "scratch/files");
	struct strbuf why = STRBUF_INIT;
	int ret = index_read_tree(&explain->dir, &merge->ours);

	if (!ret && (path_remove(files) < 0 || dir_create(files) < 0))
		ret = error_errno("cannot make '%s'", files);
	if (!ret)
		ret = apply_three_way(&explain->dir, files, merge, &why);
	strbuf_release(&why);
	free(files);
	return ret;
}

static int prepare_merge(size_t slot UNUSED, struct probe_start *start,
			 struct probe_request *request, void *data)
{
	struct clash *clash = data;
	struct explain *explain = clash->explain;
	struct three_way merge = { .ours = start->commit,
				   .theirs = clash->other };
	const struct oid_list others = { &merge.theirs, 1, 1 };
	struct oid_list bases = OID_LIST_INIT;
	struct oid pick = { .version = NULL };
	int ret = commit_merge_bases(explain->session->repo, &merge.ours,
				     &others, &bases);

	/* With no merge base, the merge is simply the other side. */
	merge.base = bases.nr ? bases.v[0] : merge.ours;
	oid_list_release(&bases);
	if (!ret && oid_equal(&merge.base, &merge.ours)) {
		start->commit = merge.theirs;
		return 0;
	}
	if (ret < 0 || (ret = merge_trees(explain, &merge)) < 0)
		return -1;
	/* Have the probe pick the other side, so that it conflicts. */
	if (!ret) {
		ret = make_pick(explain, &merge.base, &merge.theirs,
				"the other side", &pick);
		explain_pick(request, &pick);
		return ret;
	}
	return scratch_commit(
		&explain->dir, &merge.result, &merge.ours, &merge.theirs,
		tempfmt("%s merged with %s", oid_short(&merge.ours),
			oid_short(&merge.theirs)),
		&start->commit);
}

/* Find the first commit up to `tip` that fails when merged with `other`. */
static int search_side(struct explain *explain, const struct oid *tip,
		       const struct oid *other, struct oid *found)
{
	struct clash clash = { .explain = explain, .other = *other };
	const struct oid_list others = { &clash.other, 1, 1 };
	char *tag = xstrfmt("merged with %s", other->hex);
	struct side_search side = { .ends.bad = *tip,
				    .prepare = prepare_merge,
				    .tag = tag,
				    .data = &clash };
	const struct probe_result *result = NULL;
	const char *why = NULL;
	int ret = commit_merge_bases(explain->session->repo, tip, &others,
				     &side.ends.good);

	if (!ret &&
	    (!side.ends.good.nr || oid_list_contains(&side.ends.good, tip) ||
	     oid_list_contains(&side.ends.good, other)))
		why = "the parents did not fork from one history, so neither side is searched";
	else if (ret < 0 ||
		 !(result = judge(explain, "a merge of the two sides", &side,
				  tip)))
		ret = -1;
	else if (result->verdict == VERDICT_GOOD)
		why = "git's own merge of the parents passes; an edit in the merge is the cause";
	else if (result->verdict == VERDICT_SKIP)
		why = result->step_nr ?
			      "git's own merge of the parents cannot be tested, so neither side is searched" :
			      "the parents conflict and were merged by hand, so neither side is searched";
	else
		ret = explain_search(
			explain, &side,
			"a commit that clashes with the other side", found);
	if (why)
		explain_say(explain, "%s", why);
	oid_list_release(&side.ends.good);
	free(tag);
	return ret;
}

static int find_clash(struct explain *explain, const struct oid *second)
{
	struct oid ours = { "" }, theirs = { "" };

	if (search_side(explain, &explain->parent, second, &ours) < 0)
		return -1;
	if (!oid_is_set(&ours))
		return 0;
	say_with_commit(
		explain,
		"both parents pass; the failure needs this commit from the first:",
		&ours);
	if (search_side(explain, second, &ours, &theirs) < 0)
		return -1;
	if (!oid_is_set(&theirs))
		return 0;
	oid_list_push(&explain->explanation->clash, &ours);
	oid_list_push(&explain->explanation->clash, &theirs);
	return say_with_commit(explain,
			       "and this one from the second:", &theirs);
}

int explain_other_commits(struct explain *explain)
{
	const struct oid_list *parents = &explain->culprit.parents;
	const struct oid_list *good = &explain->session->journal.ends.good;

	if (parents->nr == 2) {
		const struct probe_result *second =
			judge(explain, "the merge's second parent", NULL,
			      &parents->v[1]);

		if (!second)
			return -1;
		if (second->verdict == VERDICT_GOOD)
			return find_clash(explain, &parents->v[1]);
		say_with_commit(
			explain,
			second->verdict == VERDICT_BAD ?
				"the merged branch fails by itself, at:" :
				"the merged branch cannot be tested by itself, at:",
			&parents->v[1]);
	}
	if (!good->nr || oid_list_contains(good, &explain->parent))
		return 0;
	return find_partner(explain);
}
