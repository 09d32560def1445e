#include "base/compat.h"
#include "base/text.h"
#include "search/search-internal.h"

int releases_begin(struct search *search)
{
	const char *glob = search->session->journal.start.tags;
	struct releases *releases = &search->releases;
	struct graph *graph = &search->range.graph;
	size_t nr = 0;

	if (!glob || search->side)
		return 0;
	if (tag_list_read(&releases->tags, search->repo, glob, NULL) < 0)
		return -1;
	releases->flags = xcalloc(graph->nr, 1);
	memcpy(releases->flags, graph->flags, graph->nr);
	for (size_t c = BAD_END + 1; c < search->range.inside; c++)
		graph->flags[c] |= COMMIT_OFF_PATHS;
	graph->flags[BAD_END] &= (unsigned char)~COMMIT_OFF_PATHS;
	for (size_t i = 0; i < releases->tags.nr; i++) {
		size_t c = commit_range_find(&search->range,
					     &releases->tags.v[i].commit);

		if (c < search->range.inside &&
		    graph->flags[c] & COMMIT_OFF_PATHS) {
			graph->flags[c] &= (unsigned char)~COMMIT_OFF_PATHS;
			nr++;
		}
	}
	if (!nr) {
		warning("no tag between the ends matches '%s'; searching all commits",
			glob);
		memcpy(graph->flags, releases->flags, graph->nr);
		releases_release(releases);
		return 0;
	}
	note("starting with the %zu release%s between them", nr, plural(nr));
	search_replay(search);
	return 0;
}

/* The newest release that has passed, or the oldest that has failed. */
static size_t find_release(const struct search *search, enum verdict verdict)
{
	const struct search_journal *journal = &search->session->journal;
	size_t found = NO_COMMIT;

	for (size_t i = 0; i < journal->probe_nr; i++) {
		const struct probe_entry *entry = &journal->probe[i];
		size_t c = search_commit_of(search, entry);

		if (c < search->range.inside && probe_entry_counts(entry) &&
		    entry->result.verdict == verdict &&
		    !(search->range.graph.flags[c] & COMMIT_OFF_PATHS) &&
		    (found == NO_COMMIT ||
		     (verdict == VERDICT_BAD ? c > found : c < found)))
			found = c;
	}
	return found;
}

/* Append "v1.2 is good" for that release, or else for the end. */
static void add_side(struct strbuf *out, const struct search *search,
		     enum verdict verdict, const struct oid *end)
{
	const struct tag_list *tags = &search->releases.tags;
	size_t release = find_release(search, verdict), i = 0;
	const struct oid oid = release == NO_COMMIT ?
				       *end :
				       commit_range_oid(&search->range,
							release);

	while (i < tags->nr && !oid_equal(&tags->v[i].commit, &oid))
		i++;
	if (i < tags->nr)
		strbuf_addstr(out, tags->v[i].name);
	else
		strbuf_addf(out, "%.*s", OID_SHORT, oid.hex);
	strbuf_addf(out, " is %s", session_term(search->session, verdict));
}

static void announce(struct search *search)
{
	const struct search_ends *ends = search_get_ends(search);
	struct strbuf text = STRBUF_INIT;

	add_side(&text, search, VERDICT_GOOD, &ends->good.v[0]);
	strbuf_addstr(&text, " and ");
	add_side(&text, search, VERDICT_BAD, &ends->bad);
	progress_flush(&search->session->progress);
	note("%s; searching the commits between", text.buf);
	strbuf_release(&text);
}

bool releases_end_at(struct search *search, const struct plan_move *move)
{
	struct releases *releases = &search->releases;
	struct graph *graph = &search->range.graph;
	struct plan_status status;

	if (!releases->flags || move->kind == MOVE_WAIT ||
	    (move->kind == MOVE_PROBE &&
	     !(graph->flags[move->commit] & COMMIT_OFF_PATHS)))
		return false;
	plan_status(search->plan, &status);
	/* A flaky search chooses its own commits, and has narrowed nothing. */
	if (move->kind == MOVE_PROBE && !status.suspect_nr)
		announce(search);
	memcpy(graph->flags, releases->flags, graph->nr);
	releases_release(releases);
	search_replay(search);
	return true;
}

void releases_release(struct releases *releases)
{
	tag_list_release(&releases->tags);
	free(releases->flags);
	releases->flags = NULL;
}
