#include "base/compat.h"
#include "base/text.h"
#include "judge/last-words.h"
#include "judge/failure-lines.h"
#include "regex/match.h"
#include "store/line-gist.h"
#include "store/probe-result.h"

/* Lines are compared word by word, which is slow; so only this many are. */
#define MOST_READ 2000

/* Of a longer line, only the start is read. */
#define LINE_BYTES 4000

/* The kind of a trimmed line; LINE_EMPTY if it cannot be about a failure. */
static enum line_kind kind_of(const char *line)
{
	struct line_gist gist;

	line_gist_init(&gist, line, strlen(line));
	line_gist_release(&gist);
	return line_reports_a_pass(line) ? LINE_EMPTY : gist.kind;
}

static void pick(struct failure_lines *picked, const char *line)
{
	struct line_gist gist;

	line_gist_init(&gist, line, strlen(line));
	/* While there is room, lines that differ only in values are kept too.
	 */
	if (picked->lines.nr < LIMIT_FAILURE_LINES / 2 &&
	    strset_contains(&picked->gists, gist.words.buf))
		strbuf_addf(&gist.words, "%s%s", gist.values.buf,
			    gist.place.buf);
	if (gist.kind >= LINE_GENERIC &&
	    !strvec_contains(&picked->lines, line) &&
	    !line_reports_a_pass(line) &&
	    picked->lines.nr < LIMIT_FAILURE_LINES &&
	    strset_add(&picked->gists, gist.words.buf) == picked->lines.nr)
		strvec_push(&picked->lines, line);
	line_gist_release(&gist);
}

static char *copy_line(const char *line, size_t len)
{
	while (len && isspace((unsigned char)line[len - 1]))
		len--;
	for (; len && isspace((unsigned char)*line); len--)
		line++;
	return xstrndup(line, len < LINE_BYTES ? len : LINE_BYTES);
}

/*
 * What autoconf, automake and CMake print as they configure. Only a build from
 * nothing has it, which would then seem to fail in a way of its own.
 */
static bool is_configuring(const char *line)
{
	return match_text(
		"^(checking .*\\.\\.\\. |configure\\.ac:.*: installing "
		"|-- (Performing Test|Looking for|Could NOT find) )",
		line);
}

/* The line before this one may name the test. */
static void take_error(struct failure_lines *picked, const char *line)
{
	const char *before = picked->before;
	enum line_kind kind = kind_of(line);

	picked->read++;
	picked->takes_next = false;
	/* Make's own words name the target that failed. */
	if (kind < LINE_GENERIC || is_configuring(line) ||
	    (failure_is_closing_words(line) && !strstr(line, ": *** ")))
		return;
	if (before && !failure_is_closing_words(before) &&
	    !is_configuring(before) &&
	    (kind == LINE_GENERIC ||
	     text_mentions_test(before, strlen(before))))
		pick(picked, before);
	pick(picked, line);
	picked->takes_next = kind == LINE_GENERIC && has_suffix(line, ":");
}

static void keep_before(struct failure_lines *picked, const char *line,
			size_t len)
{
	if (!line)
		return;
	free(picked->before);
	picked->before = copy_line(line, len);
}

void failure_lines_feed(struct failure_lines *picked, const char *text,
			size_t len)
{
	const char *end = text + len, *before = NULL, *stop;
	size_t before_len = 0;

	for (const char *line = text; line < end && picked->read < MOST_READ &&
				      picked->lines.nr < LIMIT_FAILURE_LINES;
	     line = stop + 1) {
		if (!(stop = memchr(line, '\n', (size_t)(end - line))))
			stop = end;
		if (line + strspn(line, " \t") >= stop)
			continue;
		if (after_prefix(line, "1.."))
			picked->planned = strtoul(line + strlen("1.."), NULL,
						  10);
		if (picked->takes_next || text_speaks_of_error(line, stop)) {
			char *copy = copy_line(line, (size_t)(stop - line));

			keep_before(picked, before, before_len);
			take_error(picked, copy);
			free(copy);
		}
		before = line;
		before_len = (size_t)(stop - line);
	}
	keep_before(picked, before, before_len);
}

/*
 * As "git log" does. A subject of one word must stand alone, or follow an id.
 */
static bool quotes_commit(const char *line, const struct commit_info *commit,
			  const char *recent)
{
	const char *subject = commit->subject;
	size_t id = strspn(line, "0123456789abcdef");

	if (!subject || !*subject)
		return false;
	if (!strstr(line, subject))
		return strstr(commit->message, line) &&
		       strstr(recent, tempfmt("\n    %s\n", line));
	return strchr(subject, ' ') || !strcmp(line, subject) ||
	       (id >= 7 && has_suffix(line, subject));
}

static char *find_last_line(const char *recent,
			    const struct commit_info *commit)
{
	size_t end = strlen(recent);

	while (end) {
		size_t start = end;
		char *line;

		while (start && recent[start - 1] != '\n')
			start--;
		line = copy_line(recent + start, end - start);
		if (!failure_is_closing_words(line) &&
		    !quotes_commit(line, commit, recent) &&
		    kind_of(line) >= LINE_GENERIC)
			return line;
		free(line);
		end = start - (start > 0);
	}
	return NULL;
}

void failure_lines_finish(const struct failure_lines *picked,
			  const char *recent, const struct commit_info *commit,
			  struct strvec *out)
{
	char *last = find_last_line(recent, commit);

	for (size_t i = 0; i < picked->lines.nr; i++) {
		const char *line = picked->lines.v[i];

		if (!quotes_commit(line, commit, recent) &&
		    !(last && !strcmp(line, last)))
			strvec_push(out, line);
	}
	if (last)
		strvec_take(out, last);
	for (size_t i = 0; picked->planned && i < out->nr; i++) {
		if (line_only_numbers_a_test(out->v[i]))
			xstrset(&out->v[i], tempfmt("%s of %lu", out->v[i],
						    picked->planned));
	}
}

void failure_lines_release(struct failure_lines *picked)
{
	strvec_release(&picked->lines);
	strset_release(&picked->gists);
	free(picked->before);
	memset(picked, 0, sizeof(*picked));
}
