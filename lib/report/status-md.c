#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "report/status-md.h"
#include "worktree/worktree.h"

/* Probes that are faster than this share a picture. */
#define SVG_SECONDS 0.25

static void warn_once(struct status_page *page, const char *path,
		      const char *cause)
{
	if (!page->warned)
		warning("cannot write '%s': %s", path, cause);
	page->warned = true;
}

/* The rename would replace a device or a link just as it does a file. */
static bool is_file_or_absent(const char *path)
{
	struct stat st;

	return lstat(path, &st) < 0 || S_ISREG(st.st_mode);
}

/* The user chose the path of status.md only, so overwrite no other SVG file. */
static bool may_write_svg(const char *path)
{
	struct strbuf text = STRBUF_INIT;
	bool ours;

	if (!is_file_or_absent(path))
		return false;
	if (file_read(path, &text) < 0)
		ours = !path_exists(path);
	else
		ours = !text.len || after_prefix(text.buf, SVG_START);
	strbuf_release(&text);
	return ours;
}

static void forget_search(struct status_page *page)
{
	rows_release(&page->rows);
	xstrset(&page->key, NULL);
	xstrset(&page->dir, NULL);
	xstrset(&page->svg_path, NULL);
	xstrset(&page->svg, NULL);
}

/* One command may close a search and start another, or change the recipe. */
static void reset_if_search_changed(struct status_page *page,
				    const struct search_journal *journal)
{
	const struct search_start *start = &journal->start;
	char *key = xstrfmt("%" PRIu64 " %s %zu %s %s", start->time,
			    start->identity ? start->identity : "",
			    journal->current_recipe,
			    start->term_bad ? start->term_bad : "",
			    journal->recipe.status_path);

	if (page->key && !strcmp(page->key, key) &&
	    page->rows.taken <= journal->probe_nr) {
		free(key);
		return;
	}
	forget_search(page);
	page->key = key;
	page->dir = path_dirname(journal->recipe.status_path);
	page->svg_path = path_join(page->dir, SVG_NAME);
	if (!may_write_svg(page->svg_path)) {
		warn_once(page, page->svg_path,
			  "something else is there, and is left alone");
		xstrset(&page->svg_path, NULL);
	}
}

/*
 * Create the directory, which a step may have removed. Git is told to ignore it
 * only if it is new or is ".bisect", so that no file of the user's is hidden.
 */
static int ensure_dir(const char *dir)
{
	if (path_exists(dir) && strcmp(path_basename(dir), ".bisect"))
		return 0;
	return tree_create_ignored_dir(dir);
}

static int write_file(struct status_page *page, const char *path,
		      const struct strbuf *text)
{
	int ret = file_write_atomic(path, text->buf, text->len, 0666);

	if (ret < 0)
		warn_once(page, path, strerror(errno));
	return ret;
}

static void write_svg(struct status_page *page,
		      const struct search_journal *journal)
{
	struct strbuf text = STRBUF_INIT;

	if (!path_exists(page->svg_path))
		xstrset(&page->svg, NULL);
	if (page->svg && page->drawn_changes == page->rows.changes &&
	    page->rows.running_nr)
		return;
	page->svg_is_due = page->svg && page->rows.running_nr &&
			   clock_now() < page->drawn_time + SVG_SECONDS;
	if (page->svg_is_due)
		return;
	page->drawn_time = clock_now();
	page->drawn_changes = page->rows.changes;
	range_svg_add(&text, journal, &page->rows);
	if (!page->svg || strcmp(page->svg, text.buf))
		xstrset(&page->svg,
			write_file(page, page->svg_path, &text) < 0 ? NULL :
								      text.buf);
	strbuf_release(&text);
}

static void write_text(struct status_page *page,
		       const struct search_journal *journal)
{
	const struct page_text parts = {
		.journal = journal,
		.rows = &page->rows,
		.summaries = &page->summaries,
		.dir = page->dir,
		.svg = page->svg ? SVG_NAME : NULL,
	};
	struct strbuf text = STRBUF_INIT;

	page_text_add(&text, &parts);
	(void)write_file(page, journal->recipe.status_path, &text);
	strbuf_release(&text);
}

/*
 * A step may have stashed the page, which a new one would keep from returning.
 */
static bool is_taken_by_step(const struct status_page *page,
			     const struct search_journal *journal)
{
	size_t nr = journal->probe_nr;

	return nr && page->written_during == nr &&
	       !journal->probe[nr - 1].ended &&
	       !path_exists(journal->recipe.status_path);
}

void status_page_write(struct status_page *page, struct repo *repo,
		       const struct search_journal *journal)
{
	const char *path = journal->recipe.status_path;

	if (!path)
		return;
	if (!is_file_or_absent(path)) {
		warn_once(page, path, "it is not a regular file");
		return;
	}
	if (is_taken_by_step(page, journal))
		return;
	page->written_during = journal->probe_nr;
	page->summaries.repo = repo;
	reset_if_search_changed(page, journal);
	if (ensure_dir(page->dir) < 0) {
		warn_once(page, path, strerror(errno));
		return;
	}
	rows_update(&page->rows, journal, true);
	if (page->svg_path)
		write_svg(page, journal);
	write_text(page, journal);
}

void status_page_release(struct status_page *page)
{
	forget_search(page);
	commit_summaries_release(&page->summaries);
	memset(page, 0, sizeof(*page));
}
