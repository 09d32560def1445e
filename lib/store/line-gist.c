#include "base/compat.h"
#include "base/text.h"
#include "store/line-gist.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* What git abbreviates an id to; "decade" and "facade" are words. */
#define SHORTEST_ID 7

/* In these lists, each word has a space on both sides. */
static const char counted_words[] =
	" assertions asserts cases checks errors example examples fail failed"
	" failing failure failures ignored pass passed passes passing pending"
	" ran runs skipped skips specs succeeded suites tests todo total ";

static const char time_units[] =
	" h m min minutes ms msec ns s sec second seconds secs us ";

static const char other_generic_words[] =
	" actual after all and are assert assertion at bad but case check code"
	" done elapsed error exit expected finished for found got in incorrect"
	" instead is line mismatch not of ok out result results run status"
	" summary test the time to took unexpected want wanted was were with"
	" wrong ";

struct reading {
	struct line_gist *gist;
	struct strbuf generic, files;
	size_t numbers, counted;

	/* Words as in ", 3 flaky", which a summary may gain. */
	size_t specific, in_clauses;
	bool after_comma, in_clause;
};

static bool is_listed(const char *list, const char *word, size_t len)
{
	for (const char *at = list; at[1]; at = strchr(at + 1, ' ')) {
		if (!strncasecmp(at + 1, word, len) && at[len + 1] == ' ')
			return true;
	}
	return false;
}

static size_t span(const char *text, size_t len, const char *bytes)
{
	size_t nr = 0;

	while (nr < len && text[nr] && strchr(bytes, text[nr]))
		nr++;
	return nr;
}

bool text_mentions_test(const char *text, size_t len)
{
	for (size_t i = 0; i < len;) {
		size_t end = i + 1;

		while (isalpha((unsigned char)text[i]) && end < len &&
		       isalpha((unsigned char)text[end]) &&
		       !(isupper((unsigned char)text[end]) &&
			 islower((unsigned char)text[end - 1])))
			end++;
		if (end - i >= 4 &&
		    is_listed(
			    " spec specs test testcase testdata tests testsuite unittest unittests ",
			    text + i, end - i))
			return true;
		i = end;
	}
	return false;
}

bool path_looks_like_test(const char *path)
{
	return text_mentions_test(path, strlen(path)) ||
	       after_prefix(path, "t/") || after_prefix(path, "t.") ||
	       strstr(path, "/t/") || has_suffix(path, ".t") ||
	       has_suffix(path, ".bats");
}

/* A hexadecimal id, or a random name, in which letters and digits alternate. */
static bool is_id(const char *word, size_t len)
{
	size_t changes = 0;

	for (size_t i = 1; i < len; i++)
		changes += !isdigit((unsigned char)word[i]) !=
			   !isdigit((unsigned char)word[i - 1]);
	return changes > 2 || (span(word, len, HEX_DIGITS) == len &&
			       (len >= SHORTEST_ID || changes));
}

/* A number tells one test from another, but not one thread from another. */
static void add_word(struct strbuf *out, const char *word, size_t len)
{
	bool numbered = text_mentions_test(word, len);

	for (size_t i = 0; i < len; i++) {
		if (numbered || !isdigit((unsigned char)word[i]))
			strbuf_addch(out, word[i]);
	}
	strbuf_addch(out, ' ');
}

static void read_word(struct reading *reading, const char *word, size_t len)
{
	bool counted = is_listed(counted_words, word, len);
	bool in_clause = reading->in_clause;

	reading->in_clause = false;
	if (isdigit((unsigned char)*word)) {
		reading->numbers++;
		reading->in_clause = reading->after_comma;
	} else if (reading->numbers && is_listed(time_units, word, len)) {
		return;
	} else if (counted || is_listed(other_generic_words, word, len)) {
		reading->counted += counted;
		add_word(&reading->generic, word, len);
	} else if (!is_id(word, len)) {
		reading->specific++;
		reading->in_clauses += in_clause;
		add_word(&reading->gist->words, word, len);
	}
	reading->after_comma = false;
}

/*
 * Only a file's name is kept, and only if it names a test or is all there is.
 */
static void read_path(struct reading *reading, const char *token, size_t len)
{
	char *path = xstrndup(token, len), *name = strrchr(path, '/') + 1;
	const char *start = path + strcspn(path, "/");
	bool absolute = start == path || !is_word_byte(start[-1]);
	bool is_test = path_looks_like_test(absolute ? name : path);

	if (is_test || !absolute) {
		len = 0;
		while (is_word_byte(name[len]) || name[len] == '-')
			len++;
		reading->specific += is_test;
		if (len)
			add_word(is_test ? &reading->gist->words :
					   &reading->files,
				 name, len);
	}
	free(path);
}

/* A token that is a whole number, unless `rest` starts with a unit of time. */
static void read_value(struct reading *reading, const char *token, size_t len,
		       size_t rest)
{
	size_t start = span(token, len, "([<'\"#");
	size_t end = start + span(token + start, len - start, DIGITS "-");
	size_t unit = len + span(token + len, rest, " \t"), unit_end = unit;

	while (unit_end < len + rest && isalpha((unsigned char)token[unit_end]))
		unit_end++;
	if (end == start ||
	    end + span(token + end, len - end, ")]>'\",.:;") < len ||
	    (unit_end > unit &&
	     is_listed(time_units, token + unit, unit_end - unit)))
		return;
	strbuf_add(&reading->gist->values, token + start, end - start);
	strbuf_addch(&reading->gist->values, ' ');
}

static void read_token(struct reading *reading, const char *token, size_t len)
{
	bool is_progress = span(token, len, ".EFSsx") == len &&
			   memchr(token, '.', len);
	bool is_temporary = len > 3 && !strncmp(token, "tmp", 3);
	bool is_item = token[len - 1] == ')' &&
		       span(token, len, DIGITS) == len - 1;

	if (is_progress || is_temporary || is_item)
		return;
	/* "3/4" is a count. */
	if (memchr(token, '/', len) &&
	    span(token, len, DIGITS "/()[],:") < len) {
		read_path(reading, token, len);
		return;
	}
	for (size_t i = 0; i < len;) {
		size_t end = i;

		while (end < len && is_word_byte(token[end]))
			end++;
		if (end > i)
			read_word(reading, token + i, end - i);
		else
			reading->after_comma |= token[end++] == ',';
		i = end;
	}
}

static enum line_kind conclude(struct reading *reading)
{
	struct strbuf *words = &reading->gist->words;

	if (reading->counted && reading->numbers && !reading->files.len &&
	    reading->specific == reading->in_clauses)
		return LINE_SUMMARY;
	if (!words->len)
		strbuf_addstr(words, reading->files.buf);
	if (words->len)
		return LINE_SPECIFIC;
	strbuf_addstr(words, reading->generic.buf);
	return words->len ? LINE_GENERIC : LINE_EMPTY;
}

void line_gist_init(struct line_gist *gist, const char *line, size_t len)
{
	struct reading reading = { .gist = gist,
				   .generic = STRBUF_INIT,
				   .files = STRBUF_INIT };

	strbuf_init(&gist->words);
	strbuf_init(&gist->values);
	for (size_t i = 0; i < len;) {
		size_t end = i;

		while (end < len && !isspace((unsigned char)line[end]))
			end++;
		if (end > i) {
			read_token(&reading, line + i, end - i);
			read_value(&reading, line + i, end - i, len - end);
		}
		i = end + 1;
	}
	gist->kind = conclude(&reading);
	strbuf_release(&reading.generic);
	strbuf_release(&reading.files);
}

void line_gist_release(struct line_gist *gist)
{
	strbuf_release(&gist->words);
	strbuf_release(&gist->values);
}

void line_gist_add_words(const struct line_gist *gist, struct strset *words)
{
	struct strvec list = STRVEC_INIT;

	strvec_split(&list, gist->words.buf, gist->words.len, ' ');
	for (size_t i = 0; i < list.nr; i++)
		strset_add(words, list.v[i]);
	strvec_release(&list);
}

bool lines_have_same_values(const struct strvec *lines, const char *line)
{
	struct line_gist gist, other;
	bool found = false;

	line_gist_init(&gist, line, strlen(line));
	for (size_t i = 0; !found && i < lines->nr; i++) {
		line_gist_init(&other, lines->v[i], strlen(lines->v[i]));
		found = strbuf_equal(&gist.words, &other.words) &&
			strbuf_equal(&gist.values, &other.values);
		line_gist_release(&other);
	}
	line_gist_release(&gist);
	return found;
}
