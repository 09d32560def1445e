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

/* Programs name a file from their build directory, or by its bare name. */
static const char *find_tracked(const struct probe *probe, const char *name,
				struct strvec *tracked)
{
	const char *found = NULL;
	size_t nr = 0;

	if (!tracked->nr && probe->info.subject)
		(void)commit_list_files(probe->setup.tree->repo, &probe->commit,
					tracked);
	name = tempfmt("/%s", name);
	for (size_t i = 0; i < tracked->nr; i++) {
		if (has_suffix(tracked->v[i], name) && !nr++)
			found = tracked->v[i];
	}
	return nr == 1 ? found : NULL;
}

static bool read_source(const char *top, const char *name, struct strbuf *text)
{
	const char *path = path_temp(top, name);
	struct stat st;

	return !stat(path, &st) && S_ISREG(st.st_mode) &&
	       !file_read_at_most(path, MOST_FILE_BYTES, text);
}

static void add_place(struct probe *probe, const char *place,
		      struct strvec *tracked)
{
	const char *top = probe->setup.tree->top, *at, *other;
	const char *colon = strrchr(place, ':');
	char *whole = xstrndup(place, (size_t)(colon - place)), *name = whole;
	unsigned long number = strtoul(colon + 1, NULL, 10);
	struct strbuf text = STRBUF_INIT;

	while (after_prefix(name, "./") || after_prefix(name, "../"))
		name = strchr(name, '/') + 1;
	if (!read_source(top, name, &text) && *name != '/' &&
	    (other = find_tracked(probe, name, tracked)))
		read_source(top, other, &text);
	for (at = text.buf; *at && number > 1; number--)
		at += strcspn(at, "\n") + !!strchr(at, '\n');
	if (*at) {
		char *line = failure_trim_line(at, strcspn(at, "\n"));

		strvec_pushf(&probe->result->places, "%s\n%s", place,
			     probe_mask(probe, line));
		free(line);
	}
	strbuf_release(&text);
	free(whole);
}

void places_read(struct probe *probe)
{
	const struct probe_result *result = probe->result;
	const struct strvec *hunted = &probe->tests.hunted;
	const struct strvec *tests = hunted->nr ? hunted :
						  &result->tests.failed;
	struct strvec lines = STRVEC_INIT, tracked = STRVEC_INIT;
	struct strset places = STRSET_INIT;

	if (!probe->pending.by_status)
		return;
	for (size_t i = 0; i < tests->nr; i++)
		test_results_said(&result->tests, tests->v[i], &lines);
	for (size_t i = 0; hunted->nr && i < result->tests.failed.nr; i++)
		test_results_said(&result->tests, result->tests.failed.v[i],
				  &lines);
	if (!lines.nr)
		strvec_append(&lines, &result->failure_lines);
	for (size_t i = 0; i < lines.nr && places.items.nr < MOST_PLACES; i++) {
		struct line_gist gist;

		line_gist_init(&gist, lines.v[i], strlen(lines.v[i]));
		if (gist.place.len)
			strset_add(&places, gist.place.buf);
		line_gist_release(&gist);
	}
	for (size_t i = 0; i < places.items.nr; i++)
		add_place(probe, places.items.v[i], &tracked);
	strvec_release(&lines);
	strvec_release(&tracked);
	strset_release(&places);
}
