/*
 * A "file:line" in a failure stands for the text of that line, so that code
 * that has moved is the same place in two commits. Read it while the files are
 * those that failed.
 */

#include "base/compat.h"
#include "base/text.h"
#include "base/file.h"
#include "git/commit-files.h"
#include "judge/last-words.h"
#include "probe/probe-internal.h"
#include "store/line-gist.h"

#define MOST_PLACES 100
#define MOST_FILE_BYTES ((size_t)8 << 20)

struct finder {
	struct probe *probe;
	struct strset tried;
	struct strvec tracked;
	bool has_listed;
};

/* Programs name a file from their build directory, or by its bare name. */
static const char *find_tracked(struct finder *finder, const char *name)
{
	const struct probe *probe = finder->probe;
	const char *found = NULL;
	char *ending;
	size_t nr = 0;

	if (!finder->has_listed && probe->setup.tree->repo &&
	    oid_is_set(&probe->commit))
		(void)commit_list_files(probe->setup.tree->repo, &probe->commit,
					&finder->tracked);
	finder->has_listed = true;
	ending = xstrfmt("/%s", name);
	for (size_t i = 0; i < finder->tracked.nr; i++) {
		if (has_suffix(finder->tracked.v[i], ending)) {
			found = finder->tracked.v[i];
			nr++;
		}
	}
	free(ending);
	return nr == 1 ? found : NULL;
}

static bool read_source(const char *top, const char *name, struct strbuf *text)
{
	char *path = path_join(top, name);
	struct stat st;
	bool found = !stat(path, &st) && S_ISREG(st.st_mode) &&
		     !file_read_at_most(path, MOST_FILE_BYTES, text);

	free(path);
	return found;
}

static void add_place(struct finder *finder, const char *place)
{
	const char *top = finder->probe->setup.tree->top;
	const char *colon = strrchr(place, ':'), *at, *tracked;
	char *whole = xstrndup(place, (size_t)(colon - place)), *name = whole;
	unsigned long number = strtoul(colon + 1, NULL, 10);
	struct strbuf text = STRBUF_INIT;

	while (after_prefix(name, "./") || after_prefix(name, "../"))
		name = strchr(name, '/') + 1;
	if (!read_source(top, name, &text) && *name != '/' &&
	    (tracked = find_tracked(finder, name)))
		read_source(top, tracked, &text);
	for (at = text.buf; *at && number > 1; number--)
		at += strcspn(at, "\n") + !!strchr(at, '\n');
	if (*at) {
		char *line = failure_trim_line(at, strcspn(at, "\n"));

		secrets_mask(&finder->probe->secrets, &line);
		strvec_pushf(&finder->probe->result->places, "%s\n%s", place,
			     line);
		free(line);
	}
	strbuf_release(&text);
	free(whole);
}

static void add_places(struct finder *finder, const struct strvec *lines)
{
	for (size_t i = 0; i < lines->nr; i++) {
		size_t tried = finder->tried.items.nr;
		struct line_gist gist;

		line_gist_init(&gist, lines->v[i], strlen(lines->v[i]));
		if (gist.place.len && tried < MOST_PLACES &&
		    strset_add(&finder->tried, gist.place.buf) == tried)
			add_place(finder, gist.place.buf);
		line_gist_release(&gist);
	}
}

void places_read(struct probe *probe)
{
	const struct probe_result *result = probe->result;
	const struct strvec *hunted = &probe->tests.hunted;
	const struct strvec *tests = hunted->nr ? hunted :
						  &result->tests.failed;
	struct finder finder = { .probe = probe };
	struct strvec lines = STRVEC_INIT;

	if (!probe->pending.by_status)
		return;
	for (size_t i = 0; i < tests->nr; i++)
		test_results_said(&result->tests, tests->v[i], &lines);
	for (size_t i = 0; hunted->nr && i < result->tests.failed.nr; i++)
		test_results_said(&result->tests, result->tests.failed.v[i],
				  &lines);
	add_places(&finder, lines.nr ? &lines : &result->failure_lines);
	strvec_release(&lines);
	strvec_release(&finder.tracked);
	strset_release(&finder.tried);
}
