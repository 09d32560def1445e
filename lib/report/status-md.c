#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "report/markup.h"
#include "report/phrases.h"
#include "report/result.h"
#include "report/status-md.h"
#include "report/status.h"
#include "store/paths.h"
#include "worktree/worktree.h"

/* The file is rewritten for every step, so it stays short until the end. */
#define MOST_ROWS_LIVE 50
#define MOST_ROWS_FINAL 1000

/* A row should read well as text too, without being rendered. */
#define CELL_WIDTH 80
#define COMMAND_WIDTH 40
#define MESSAGE_WIDTH 60
#define SUBJECT_WIDTH 40

/* A step's line starts under its probe, after an arrow that turns right. */
#define UNDER_PROBE "| | \xe2\x86\xb3 "

/* Probes that are faster than this share a picture. */
#define SVG_SECONDS 0.25

/* One writing of the page. */
struct writer {
	struct status_page *page;
	struct repo *repo;
	const struct search_journal *journal;
	char *dir; /* where the file goes, which links start from */
	struct strbuf out;
};

static void add_step(struct writer *writer, const struct probe_entry *entry,
		     const struct step_result *step, bool running)
{
	bool has_run = step->state != STEP_RUNNING &&
		       step->state != STEP_LEFT_OUT;
	const char *status = step_status_text(step);
	struct strbuf *out = &writer->out;

	strbuf_addf(out, UNDER_PROBE "%s%s %s",
		    entry->start.repeat ? "again: " : "",
		    markup_text(step->verb, CELL_WIDTH),
		    markup_code(step->command, COMMAND_WIDTH, true));
	if (step->log) {
		strbuf_addstr(out, " ([log](");
		markup_add_url(out, writer->dir, step->log);
		strbuf_addstr(out, "))");
	}
	if (step->state == STEP_RUNNING && !running)
		status = "never ended";
	else if (step->has_value && !step->note)
		status = tempfmt(
			"%s, %s", status,
			value_text(step->value, entry->result.value_is_time));
	strbuf_addf(out, " | | %s | %s |\n", markup_text(status, CELL_WIDTH),
		    has_run ? duration_text(step->seconds) : "");
}

/* Append its steps, and why it was not good, unless their status says so. */
static void add_steps(struct writer *writer, const struct row *row,
		      size_t index)
{
	const struct probe_entry *entry = &writer->journal->probe[index];
	const struct probe_result *result = &entry->result;
	const char *reason = entry->discarded;
	bool says_more = result->message && *result->message;

	for (size_t i = 0; i < result->step_nr; i++)
		add_step(writer, entry, &result->step[i],
			 row->count[RUN_RUNNING] && index == row->last);
	if (!reason && entry->ended && result->verdict != VERDICT_GOOD &&
	    (result->verdict != VERDICT_BAD || says_more))
		reason = result->reason;
	if (reason)
		strbuf_addf(&writer->out, UNDER_PROBE "%s%s%s | | | |\n",
			    markup_text(reason, CELL_WIDTH),
			    says_more ? ": " : "",
			    markup_code(says_more ? result->message : "",
					MESSAGE_WIDTH, true));
}

static const char *commit_cell(struct repo *repo, const struct oid *commit)
{
	const struct commit_info *info = commit_find(repo, commit);

	if (!info)
		return markup_code(oid_short(commit), SUBJECT_WIDTH, true);
	return tempfmt("`%s` %s %s", oid_short(commit),
		       date_text(info->time, false),
		       markup_text(info->subject, SUBJECT_WIDTH));
}

static void add_row(struct writer *writer, const struct row *row, size_t nr)
{
	const struct search_journal *journal = writer->journal;
	const struct probe_start *start = &journal->probe[row->first].start;
	const char *remarks = row_remarks_text(journal, row);

	strbuf_addf(
		&writer->out, "| %zu | %s | %s | **%s**%s%s | %s |\n", nr,
		commit_cell(writer->repo, &start->commit),
		span_text(writer->repo, &start->good, &start->bad, start->left),
		markup_text(row_states_text(journal, row), CELL_WIDTH),
		*remarks ? " " : "", markup_text(remarks, CELL_WIDTH),
		row->seconds > 0 ? duration_text(row->seconds) : "");
	add_steps(writer, row, row->first);
	if (row->notable != row->first)
		add_steps(writer, row, row->notable);
	if (row->count[RUN_RUNNING] && row->last != row->first)
		add_steps(writer, row, row->last);
}

static void add_table(struct writer *writer, size_t most)
{
	const struct rows *rows = &writer->page->rows;

	strbuf_addstr(&writer->out, "## Probes\n\n");
	if (rows->nr > most)
		strbuf_addf(
			&writer->out,
			"These are the latest %zu; `git bisectx status --json` has all %zu.\n\n",
			most, rows->nr);
	strbuf_addstr(&writer->out, "| # | probe | range | verdict | time |\n"
				    "|--:|---|---|---|--:|\n");
	for (size_t i = rows->nr > most ? rows->nr - most : 0; i < rows->nr;
	     i++)
		add_row(writer, &rows->v[i], i + 1);
}

/* Append what "status" prints above its probes, and the hints. */
static void add_overview(struct writer *writer)
{
	const struct search_journal *journal = writer->journal;
	const struct search_result *result = &journal->result;
	struct strbuf *out = &writer->out, text = STRBUF_INIT;
	struct strvec facts = STRVEC_INIT;

	strbuf_addf(out, "# git bisectx: %s\n\n",
		    markup_text(state_text(journal, result), WHOLE_WIDTH));
	status_list_facts(&facts, writer->repo, journal, &writer->page->rows);
	for (size_t i = 0; i < facts.nr; i += 2)
		strbuf_addf(out, "- %s: %s\n",
			    markup_text(facts.v[i], WHOLE_WIDTH),
			    markup_text(facts.v[i + 1], WHOLE_WIDTH));
	strbuf_addf(out, "- written: %s\n\n", date_text(time(NULL), true));

	result_add_text(&text, -1, writer->repo, journal, result);
	for (size_t i = 0; i < result->hints.nr; i++)
		strbuf_addf(&text, "\nhint: %s\n", result->hints.v[i]);
	if (text.len) {
		strbuf_addstr(out, "## Result\n\n");
		markup_add_block(out, "", text.buf);
	}
	strvec_release(&facts);
	strbuf_release(&text);
}

/* Returns false. */
static bool warn_once(struct status_page *page, const char *path,
		      const char *cause)
{
	if (!page->warned)
		warning("cannot write '%s': %s", path, cause);
	page->warned = true;
	return false;
}

/* Move the text that has been made to a file. Returns whether that worked. */
static bool write_file(struct writer *writer, const char *path)
{
	int ret = file_write_atomic(path, writer->out.buf, writer->out.len,
				    0666);

	strbuf_reset(&writer->out);
	return !ret || warn_once(writer->page, path, strerror(errno));
}

/* Returns whether a picture of ours is there. */
static bool write_svg(struct writer *writer, const char *path, bool is_final)
{
	struct status_page *page = writer->page;

	/* The user chose the path of status.md only. */
	if (!report_may_replace(path, SVG_START))
		return warn_once(page, path,
				 "something else is there, and is left alone");
	page->svg_is_due = !is_final && path_exists(path) &&
			   clock_now() < page->drawn_time + SVG_SECONDS;
	if (page->svg_is_due)
		return true;
	page->drawn_time = clock_now();
	range_svg_add(&writer->out, writer->journal, &page->rows);
	return write_file(writer, path);
}

static bool may_write(const struct writer *writer, const char *path)
{
	const struct search_journal *journal = writer->journal;
	size_t nr = journal->probe_nr;
	struct stat st;
	bool exists = !lstat(path, &st);

	/* The rename would replace a device or a link too. */
	if (exists && !S_ISREG(st.st_mode))
		return warn_once(writer->page, path,
				 "it is not a regular file");
	/* A step may have stashed it; a new one would block its return. */
	if (!exists && nr && writer->page->written_during == nr &&
	    !journal->probe[nr - 1].ended)
		return false;
	/*
	 * A step may have removed the directory. Git is told to ignore it only
	 * if it is new or is ".bisect", so that no file of the user's is
	 * hidden.
	 */
	if (path_exists(writer->dir) &&
	    strcmp(path_basename(writer->dir), ".bisect"))
		return true;
	return !tree_create_ignored_dir(writer->dir) ||
	       warn_once(writer->page, path, strerror(errno));
}

static void write_page(struct writer *writer, const char *path)
{
	const struct search_journal *journal = writer->journal;
	struct rows *rows = &writer->page->rows;
	bool is_open = journal->result.outcome == OUTCOME_OPEN, has_svg;
	char *svg_path = path_join(writer->dir, SVG_NAME);

	/* Earlier probes may have been judged anew since they were counted. */
	if (!is_open || writer->page->revisions != journal->revisions)
		rows_release(rows);
	writer->page->revisions = journal->revisions;
	writer->page->written_during = journal->probe_nr;
	has_svg = write_svg(writer, svg_path,
			    !rows_update(rows, journal, true));
	add_overview(writer);
	if (has_svg)
		strbuf_addstr(&writer->out,
			      "![The range, probe by probe](" SVG_NAME ")\n\n");
	if (rows->nr)
		add_table(writer, is_open ? MOST_ROWS_LIVE : MOST_ROWS_FINAL);
	(void)write_file(writer, path);
	free(svg_path);
}

void status_page_write(struct status_page *page, struct repo *repo,
		       const struct search_journal *journal)
{
	const char *path = journal->recipe.status_path;
	struct writer writer = { page, repo, journal, NULL, STRBUF_INIT };

	if (!path)
		return;
	writer.dir = path_dirname(path);
	if (may_write(&writer, path))
		write_page(&writer, path);
	free(writer.dir);
	strbuf_release(&writer.out);
}

void status_page_release(struct status_page *page)
{
	rows_release(&page->rows);
	memset(page, 0, sizeof(*page));
}
