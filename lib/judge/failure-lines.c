#include "base/compat.h"
#include "base/text.h"
#include "judge/last-words.h"
#include "judge/failure-lines.h"
#include "store/line-gist.h"
#include "store/probe-result.h"

/* Lines are compared word by word, which is slow; so only this many are. */
#define MOST_READ 2000

/* Of a longer line, only the start is read. */
#define LINE_BYTES 4000

static bool starts_with(const char *text, const char *end, const char *word)
{
	size_t len = strlen(word);

	return (size_t)(end - text) >= len && !strncasecmp(text, word, len);
}

static const char *const error_stems[] = {
	"abort",	"broke",	"crash",     "denied",
	"missing",	"timed out",	"unable",    "assert",
	"cannot",	"differ",	"error",     "exception",
	"expect",	"fail",		"fatal",     "invalid",
	"mismatch",	"not ok",	"panic",     "segment",
	"unexpected",	"wrong",	"\xc3\x97 ", "\xe2\x9c\x96",
	"\xe2\x9c\x97", "\xe2\x9c\x98",
};

/* Three bytes as a number, whatever their case. */
static unsigned key_of(const char *text)
{
	const unsigned char *byte = (const unsigned char *)text;

	return (byte[0] & 31u) << 10 | (byte[1] & 31u) << 5 | (byte[2] & 31u);
}

/* Every word of the output gets here, so a table rules out nearly all. */
static bool starts_error_word(const char *text, const char *end)
{
	static bool may_start[1 << 15], filled;

	for (size_t i = 0; !filled && i < ARRAY_SIZE(error_stems); i++)
		may_start[key_of(error_stems[i])] = true;
	filled = true;
	if (end - text < 3 || !may_start[key_of(text)])
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(error_stems); i++) {
		if (starts_with(text, end, error_stems[i]))
			return true;
	}
	return false;
}

/* Such a word may be a part of a name, as in "ValueError". */
static bool speaks_of_error(const char *line, const char *end)
{
	const char *number = line + strspn(line, " ");
	size_t digits = strspn(number, "0123456789");
	bool in_word = false;

	if (digits && number[digits] == ')')
		return true;
	for (; line < end; line++) {
		bool lower = *line >= 'a' && *line <= 'z';
		bool upper = *line >= 'A' && *line <= 'Z';

		if ((upper || (lower && !in_word) || (*line & 0xc0) == 0xc0) &&
		    starts_error_word(line, end))
			return true;
		in_word = lower || upper;
	}
	return false;
}

bool line_speaks_of_error(const char *line)
{
	return speaks_of_error(line, line + strlen(line));
}

static bool reports_a_pass(const char *line)
{
	static const char *const starts[] = {
		"ok ",	   "ok:",  "pass ", "pass:",	    "passed ",
		"passed:", "[ok]", "[pass", "\xe2\x9c\x93", "\xe2\x9c\x94"
	};
	static const char *const ends[] = { ". ok",   ": ok",	  " OK",
					    ". pass", ". passed", " PASS",
					    " PASSED" };
	const char *end = line + strlen(line);

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++) {
		if (starts_with(line, end, starts[i]))
			return true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		if (has_suffix(line, ends[i]))
			return !starts_error_word(line, end) &&
			       !strstr(line, " NOT ");
	}
	return false;
}

/* The kind of a trimmed line; LINE_EMPTY if it cannot be about a failure. */
static enum line_kind kind_of(const char *line)
{
	struct line_gist gist;

	if (reports_a_pass(line))
		return LINE_EMPTY;
	line_gist_init(&gist, line, strlen(line));
	line_gist_release(&gist);
	return gist.kind;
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
	    !strvec_contains(&picked->lines, line) && !reports_a_pass(line) &&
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
	return (after_prefix(line, "checking ") && strstr(line, "... ")) ||
	       (after_prefix(line, "configure.ac:") &&
		strstr(line, ": installing ")) ||
	       after_prefix(line, "-- Performing Test ") ||
	       after_prefix(line, "-- Looking for ") ||
	       after_prefix(line, "-- Could NOT find ");
}

/* `before` is the line before this one, which may name the test. */
static void take_error(struct failure_lines *picked, const char *line,
		       const char *before)
{
	enum line_kind kind = kind_of(line);

	picked->read++;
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

void failure_lines_feed(struct failure_lines *picked, const char *text,
			size_t len)
{
	const char *end = text + len, *before = NULL;
	size_t before_len = 0;

	while (text < end && picked->lines.nr < LIMIT_FAILURE_LINES &&
	       picked->read < MOST_READ) {
		const char *stop = memchr(text, '\n', (size_t)(end - text));
		const char *line = text;

		stop = stop ? stop : end;
		text = stop + 1;
		if (line + strspn(line, " \t") >= stop)
			continue;
		if (picked->takes_next || speaks_of_error(line, stop)) {
			char *copy = copy_line(line, (size_t)(stop - line));

			if (before) {
				free(picked->before);
				picked->before = copy_line(before, before_len);
			}
			picked->takes_next = false;
			take_error(picked, copy, picked->before);
			free(copy);
		}
		before = line;
		before_len = (size_t)(stop - line);
	}
	if (before) {
		free(picked->before);
		picked->before = copy_line(before, before_len);
	}
}

static bool is_indented(const char *line, const char *recent)
{
	char *indented = xstrfmt("\n    %s\n", line);
	bool found = strstr(recent, indented);

	free(indented);
	return found;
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
		       is_indented(line, recent);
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
}

void failure_lines_release(struct failure_lines *picked)
{
	strvec_release(&picked->lines);
	strset_release(&picked->gists);
	free(picked->before);
	memset(picked, 0, sizeof(*picked));
}
