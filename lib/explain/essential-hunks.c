/* Find the hunks of the culprit that are needed to make its parent fail. */

#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/index.h"
#include "explain/explain-internal.h"
#include "explain/hunk-graph.h"
#include "session/failure-paths.h"
#include "session/recipe-setup.h"
#include "reduce/reduce-loop.h"

struct hunk_search {
	struct explain *explain;
	struct hunks hunks;
	struct unit_graph graph;
	struct overlay *overlay; /* by slot */
};

/* Append the patch, and return how many units it has. */
static size_t write_subset(const struct hunks *hunks, const struct subset *set,
			   struct strbuf *patch)
{
	bool *chosen = subset_flags(set, hunks->nr);
	size_t count = 0;

	hunks_complete(hunks, chosen);
	hunks_write(hunks, chosen, patch);
	for (size_t unit = 0; unit < hunks->nr; unit++)
		count += chosen[unit];
	free(chosen);
	return count;
}

/* Replace `commit` with a child of it that has the submodules at `links`. */
static int move_links(struct explain *explain, const struct changes *links,
		      struct oid *commit)
{
	const struct work_tree *dir = &explain->dir;
	struct oid tree, base = *commit;

	if (!links->nr)
		return 0;
	if (index_read_tree(dir, &base) < 0 || index_stage(dir, links) < 0 ||
	    index_write_tree(dir, &tree) < 0)
		return -1;
	return scratch_commit(dir, &tree, &base, NULL,
			      tempfmt("%s with its submodule at %s",
				      oid_short(&base),
				      oid_short(&links->v[0].to.oid)),
			      commit);
}

/*
 * The hunks are cherry-picked rather than applied: that follows renames and
 * changed context on older commits, and never mistakes a repeated passage for
 * a hunk that is there already.
 */
static int make_overlay(struct explain *explain, const struct strbuf *patch,
			struct overlay *overlay)
{
	const struct work_tree *dir = &explain->dir;
	struct changes changes = { 0 };
	struct oid tree, base = explain->parent;

	changes_release(&overlay->links);
	if (index_read_tree(dir, &explain->parent) < 0 ||
	    scratch_apply(dir, patch) < 0 || index_write_tree(dir, &tree) < 0 ||
	    changes_between(dir, &explain->parent, &tree, NULL, &changes) < 0)
		return -1;
	for (size_t i = 0; i < changes.nr; i++) {
		const struct change *change = &changes.v[i];

		if (change->from.mode == MODE_GITLINK ||
		    change->to.mode == MODE_GITLINK)
			changes_push(&overlay->links, change);
	}
	changes_release(&changes);
	if (move_links(explain, &overlay->links, &base) < 0)
		return -1;
	return scratch_commit(dir, &tree, &base, NULL, "some hunks",
			      &overlay->pick);
}

void explain_pick(struct probe_request *request, const struct oid *pick)
{
	oid_list_push(&request->picks, pick);
	request->judges_picks = true;
}

int explain_apply_overlay(struct explain *explain,
			  const struct overlay *overlay,
			  struct probe_start *start,
			  struct probe_request *request)
{
	explain_pick(request, &overlay->pick);
	return move_links(explain, &overlay->links, &start->commit);
}

static int prepare_subset(const struct subset *set, size_t slot,
			  struct probe_start *start,
			  struct probe_request *request, void *data)
{
	struct hunk_search *search = data;
	struct explain *explain = search->explain;
	struct overlay *overlay = &search->overlay[slot];
	struct strbuf patch = STRBUF_INIT;
	int ret = 0;

	start->commit = explain->parent;
	if (write_subset(&search->hunks, set, &patch) &&
	    !(ret = make_overlay(explain, &patch, overlay)))
		ret = explain_apply_overlay(explain, overlay, start, request);
	strbuf_release(&patch);
	return ret;
}

static void identify_subset(const struct subset *set, struct digest *digest,
			    void *data)
{
	const struct hunk_search *search = data;
	struct strbuf patch = STRBUF_INIT;

	write_subset(&search->hunks, set, &patch);
	sha256_of(patch.buf, patch.len, digest);
	strbuf_release(&patch);
}

/* The files that the failure names are tried first. */
static void rank_files(const struct probe_result *failure, void *data)
{
	struct hunk_search *search = data;
	const struct hunks *hunks = &search->hunks;
	struct strvec changed = STRVEC_INIT, suspects = STRVEC_INIT;
	struct mentions mentions = { 0 };

	for (size_t i = 0; i < hunks->file_nr; i++)
		strvec_push(&changed, hunks->file[i].path);
	mentions_find_in_failure(&mentions, failure);
	mentions_resolve(&mentions, &changed, &suspects);
	hunk_graph_rank_files(&search->graph, hunks, &suspects);
	if (suspects.nr && suspects.nr < changed.nr)
		note("trying %s first, which the failure names",
		     text_list(&suspects, "'", 3));
	mentions_release(&mentions);
	strvec_release(&changed);
	strvec_release(&suspects);
}

/*
 * Write the patch to a file now: JSON cannot hold every byte, and the user may
 * interrupt the searches that follow.
 */
static int record_essential(struct hunk_search *search,
			    const struct subset *kept, const char *unit)
{
	struct explain *explain = search->explain;
	struct explanation *result = explain->explanation;
	struct strbuf *patch = &result->patch;

	result->essential = write_subset(&search->hunks, kept, patch);
	explain_say(explain, "%" PRIu64 " of %s of %s %s its parent fail%s",
		    result->essential, count_text(result->total, unit),
		    oid_short(&explain->culprit.oid),
		    result->essential == 1 ? "makes" : "make",
		    explain->result.outcome == OUTCOME_NARROWED &&
				    result->essential > 1 ?
			    "; fewer may do" :
			    "");
	if (setup_log_dir(explain->session) < 0)
		return -1;
	result->patch_file = path_join(explain->session->report_dir,
				       "essential.patch");
	if (file_write_atomic(result->patch_file, patch->buf, patch->len,
			      0666) < 0)
		return error_errno("cannot write '%s'", result->patch_file);
	return make_overlay(explain, patch, &explain->essential);
}

static int reduce_hunks(struct hunk_search *search)
{
	struct explain *explain = search->explain;
	const struct reduce_loop_options options = {
		.plan = { .units = search->hunks.nr,
			  .identify = identify_subset,
			  .data = search,
			  .graph = &search->graph },
		.unit_name = explain->options->split == SPLIT_BY_FILE ? "file" :
									"hunk",
		.whole_name = "the commit",
		.empty_name = "its parent",
		.search_options = explain->session->journal.options,
		.prepare = prepare_subset,
		.read_failure = rank_files,
	};
	struct reduce_loop_result reduced = { .probes = 0 };
	int ret = reduce_loop_run(&explain->pool, &options, &reduced);

	explain->result = reduced.result;
	if (!ret && reduced.kept.count)
		ret = record_essential(search, &reduced.kept,
				       options.unit_name);
	subset_release(&reduced.kept);
	return ret;
}

int explain_hunks(struct explain *explain)
{
	struct hunk_search search = { .explain = explain };
	const struct oid *culprit = &explain->culprit.oid;
	struct strbuf diff = STRBUF_INIT;
	int ret = scratch_diff(&explain->dir, &explain->parent, culprit, &diff);

	search.overlay = xcalloc(explain->pool.nr, sizeof(*search.overlay));
	if (!ret && hunks_parse(&search.hunks, diff.buf, diff.len,
				explain->options->split) < 0)
		ret = error("cannot parse the diff of %s", oid_short(culprit));
	explain->explanation->total = search.hunks.nr;
	if (!ret) {
		hunk_graph_init(&search.graph, &search.hunks);
		ret = reduce_hunks(&search);
	}
	for (size_t i = 0; i < explain->pool.nr; i++)
		changes_release(&search.overlay[i].links);
	free(search.overlay);
	unit_graph_release(&search.graph);
	hunks_release(&search.hunks);
	strbuf_release(&diff);
	return ret;
}
