#include "base/compat.h"
#include "base/file.h"
#include "base/strset.h"
#include "base/text.h"
#include "session/failure-paths.h"
#include "store/line-gist.h"

/* Of a failure's output, this much of the end is read. */
#define FAILURE_BYTES (256 << 10)

/* A name that fits more files than this says nothing. */
#define MOST_FITS 3

/* More files than this are a mere listing. */
#define MOST_FILES 30

/* Copy a line without its colours. */
static void add_plain(struct strbuf *out, const char *line, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		if (line[i] != '\033') {
			strbuf_addch(out, line[i] ? line[i] : ' ');
			continue;
		}
		while (i < len && !isalpha((unsigned char)line[i]))
			i++;
	}
}

/* A script that builds and tests prints the places of many innocent things. */
static bool line_is_from_build(const char *line)
{
	return strstr(line, ": warning: ") || strstr(line, "Warning: ") ||
	       strstr(line, ": note: ") || strstr(line, "In file included ") ||
	       strstr(line, ": *** [");
}

static void find_in_line(struct mentions *mentions, const struct strbuf *line)
{
	struct line_gist gist;
	const char *name, *colon;

	line_gist_init(&gist, line->buf, line->len);
	name = gist.place.buf;
	while (after_prefix(name, "./") || after_prefix(name, "../"))
		name = strchr(name, '/') + 1;
	if ((colon = strrchr(name, ':')))
		*ARRAY_PUSH(mentions->v, mentions->nr, mentions->alloc) =
			(struct mention){ xstrndup(name,
						   (size_t)(colon - name)),
					  strtoul(colon + 1, NULL, 10) };
	line_gist_release(&gist);
}

void mentions_find(struct mentions *mentions, const char *output, size_t len)
{
	struct strbuf line = STRBUF_INIT;
	bool in_warning = false;

	for (size_t at = 0, end; at < len; at = end + 1) {
		const char *newline = memchr(output + at, '\n', len - at);

		end = newline ? (size_t)(newline - output) : len;
		strbuf_reset(&line);
		add_plain(&line, output + at, end - at);
		/* rustc's warnings go on in indented or numbered lines. */
		if (isalpha((unsigned char)*line.buf) || !line.len)
			in_warning = after_prefix(line.buf, "warning: ");
		if (!in_warning && !line_is_from_build(line.buf))
			find_in_line(mentions, &line);
	}
	strbuf_release(&line);
}

void mentions_find_in_failure(struct mentions *mentions,
			      const struct probe_result *result)
{
	const struct step_result *step = probe_result_step(result);
	int fd = step && step->log ? open(step->log, O_RDONLY) : -1;
	struct strbuf output = STRBUF_INIT;

	/* This fails on a shorter log, which is then read from its start. */
	if (fd >= 0)
		(void)lseek(fd, -FAILURE_BYTES, SEEK_END);
	if ((fd < 0 || fd_read_all(fd, &output, SIZE_MAX) < 0) && result->tail)
		strbuf_addstr(&output, result->tail);
	fd_close(&fd);
	mentions_find(mentions, output.buf, output.len);
	strbuf_release(&output);
}

void mentions_release(struct mentions *mentions)
{
	for (size_t i = 0; i < mentions->nr; i++)
		free(mentions->v[i].text);
	free(mentions->v);
	memset(mentions, 0, sizeof(*mentions));
}

/*
 * The longest ending that the mention shares with tracked paths decides. One
 * that is only a file's name must be all of the mention, or all of the path:
 * "/usr/include/list.h" is not "lib/list.h".
 */
static void resolve(const char *text, const struct strvec *tracked,
		    struct strset *found)
{
	const char *fit[MOST_FITS];
	size_t nr = 0;

	for (const char *at = text; at && !nr; at = strchr(at, '/')) {
		const char *ending;

		at += *at == '/';
		if (strvec_contains(tracked, at)) {
			strset_add(found, at);
			return;
		}
		if (at != text && !strchr(at, '/'))
			return;
		ending = tempfmt("/%s", at);
		for (size_t i = 0; i < tracked->nr; i++) {
			if (has_suffix(tracked->v[i], ending) &&
			    nr++ < MOST_FITS)
				fit[nr - 1] = tracked->v[i];
		}
	}
	for (size_t i = 0; nr <= MOST_FITS && i < nr; i++)
		strset_add(found, fit[i]);
}

void mentions_resolve(const struct mentions *mentions,
		      const struct strvec *tracked, struct strvec *paths)
{
	struct strset names = STRSET_INIT, found = STRSET_INIT;
	struct strvec namesakes = STRVEC_INIT;

	for (size_t i = 0; i < mentions->nr; i++)
		strset_add(&names, path_basename(mentions->v[i].text));
	for (size_t i = 0; i < tracked->nr; i++) {
		if (strset_contains(&names, path_basename(tracked->v[i])))
			strvec_push(&namesakes, tracked->v[i]);
	}
	for (size_t i = 0; i < mentions->nr; i++)
		resolve(mentions->v[i].text, &namesakes, &found);
	if (found.items.nr <= MOST_FILES)
		strvec_append(paths, &found.items);
	strset_release(&names);
	strset_release(&found);
	strvec_release(&namesakes);
}
