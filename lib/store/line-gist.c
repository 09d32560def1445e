#include "base/compat.h"
#include "base/needles.h"
#include "base/text.h"
#include "store/line-gist.h"

#define BLANKS " \t\n\v\f\r"
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* What git abbreviates an id to; "decade" and "facade" are words. */
#define SHORTEST_ID 7

/* In these lists, each word has a space on both sides. */
static const char counted_words[] =
	" assertions asserts cases checks errors example examples fail failed"
	" failing failure failures ignored pass passed passes passing pending"
	" ran runs skipped skips specs succeeded suites tests todo total"
	" collected deselected item items selected warning warnings ";

static const char time_units[] =
	" h m min minutes ms msec ns s sec second seconds secs us ";

static const char comparing_words[] =
	" actual assert assertion expected got instead want wanted ";
static const char other_generic_words[] =
	" actual after all and are assert assertion at bad but case check code"
	" done elapsed error exit expected finished for found got in incorrect"
	" instead is line mismatch not of ok out result results run status"
	" summary test the time to took unexpected want wanted was were with"
	" wrong collection during interrupted ";

struct reading {
	struct line_gist *gist;
	struct strbuf generic, files;
	size_t numbers, counted;

	/* Words as in ", 3 flaky", which a summary may gain. */
	size_t specific, in_clauses;
	bool after_comma, after_number, in_clause, compares;
};

static size_t word_length(const char *text)
{
	size_t len = 0;

	while (is_word_byte(text[len]))
		len++;
	return len;
}

static bool has_only(const char *text, const char *bytes)
{
	return !text[strspn(text, bytes)];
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
		    text_list_has_icase(
			    " spec specs test testcase testdata tests testsuite unittest unittests ",
			    text + i, end - i))
			return true;
		i = end;
	}
	return false;
}

bool path_looks_like_test(const char *path)
{
	const char *name = strrchr(path, '/');

	/* "spec.c" is a part of a program, though "a_spec.rb" is not. */
	name = name ? name + 1 : path;
	if (after_prefix(name, "spec"))
		return text_mentions_test(path, (size_t)(name - path));
	return text_mentions_test(path, strlen(path)) ||
	       after_prefix(path, "t/") || after_prefix(path, "t.") ||
	       strstr(path, "/t/") || after_prefix(path, "xt/") ||
	       has_suffix(path, ".bats");
}

/* A hexadecimal id, or a random name, in which letters and digits alternate. */
static bool is_id(const char *word, size_t len)
{
	size_t changes = 0;

	for (size_t i = 1; i < len; i++)
		changes += !isdigit((unsigned char)word[i]) !=
			   !isdigit((unsigned char)word[i - 1]);
	return changes > 2 || (strspn(word, HEX_DIGITS) == len &&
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
	bool counted = text_list_has_icase(counted_words, word, len) ||
		       (reading->after_number &&
			text_list_has(" error ", word, len));
	bool in_clause = reading->in_clause;

	reading->in_clause = false;
	reading->after_number = isdigit((unsigned char)*word);
	if (reading->after_number) {
		reading->numbers++;
		reading->in_clause = reading->after_comma;
	} else if (reading->numbers &&
		   text_list_has_icase(time_units, word, len)) {
		return;
	} else if (counted ||
		   text_list_has_icase(other_generic_words, word, len)) {
		reading->counted += counted;
		reading->compares |= text_list_has_icase(comparing_words, word,
							 len);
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
static void read_path(struct reading *reading, const char *path)
{
	const char *start = strchr(path, '/'), *name = strrchr(path, '/') + 1;
	bool absolute = start == path || !is_word_byte(start[-1]);
	bool is_test = path_looks_like_test(absolute ? name : path);
	size_t len = 0;

	while (is_word_byte(name[len]) || name[len] == '-')
		len++;
	reading->specific += is_test;
	if (len && (is_test || !absolute))
		add_word(is_test ? &reading->gist->words : &reading->files,
			 name, len);
}

/* The length of the number at `text`, with any fraction, range or unit. */
static size_t number_length(const char *text, size_t *separators)
{
	size_t len = strspn(text, DIGITS);

	while (text[len] && strchr(".:-T", text[len]) &&
	       isdigit((unsigned char)text[len + 1])) {
		*separators += text[len] != '.';
		len += 1 + strspn(text + len + 1, DIGITS);
	}
	return len;
}

/* Whether the word is an address or an id, and not a number that was wrong. */
static bool is_address_or_id(const char *word, size_t len)
{
	if (after_prefix(word, "0x"))
		return len >= strlen("0x12345");
	return strspn(word, DIGITS) < len && len >= SHORTEST_ID &&
	       is_id(word, len);
}

/* Add the numbers of a token, which is followed by the rest of its line. */
static void read_numbers(struct strbuf *values, const char *token, size_t len)
{
	for (const char *at = token; at < token + len;) {
		size_t word = word_length(at), separators = 0, number;
		const char *digit = at + strcspn(at, DIGITS), *unit;

		if (digit >= at + word || is_address_or_id(at, word)) {
			at += word ? word : 1;
			continue;
		}
		number = number_length(digit, &separators);
		unit = digit + number + strspn(digit + number, " ");
		word = word_length(digit + number);
		if (separators < 2 && *unit != '%' &&
		    !(word_length(unit) &&
		      text_list_has_icase(time_units, unit, word_length(unit))))
			strbuf_addf(values, "%s%.*s ",
				    digit > token && digit[-1] == '-' ? "-" :
									"",
				    (int)(number + word), digit);
		at = digit + number + word;
	}
}

/* The length of what follows a file's name to give a line, as ":12:3" does. */
static size_t line_number_length(const char *text, const char **number)
{
	static const char *const links[] = { ":",	  "(",
					     "\", line ", ", line ",
					     " on line ", " line " };

	for (size_t i = 0; i < ARRAY_SIZE(links); i++) {
		*number = after_prefix(text, links[i]);
		if (*number && isdigit((unsigned char)**number))
			return (size_t)(*number - text) +
			       strspn(*number, DIGITS ":");
	}
	return 0;
}

/* Blank out each place in `line`, and append the first to `place`. */
static void take_places(char *line, struct strbuf *place)
{
	for (char *at = line; *at;) {
		char *end = at, *dot = NULL;
		const char *number;
		size_t more = 0;

		for (; is_word_byte(*end) || (*end && strchr("./+@-", *end));
		     end++)
			dot = *end == '.' ? end : *end == '/' ? NULL : dot;
		if (dot && dot > at && isalpha((unsigned char)dot[1]))
			more = line_number_length(end, &number);
		if (more && !place->len)
			strbuf_addf(place, "%.*s:%lu", (int)(end - at), at,
				    strtoul(number, NULL, 10));
		if (more)
			memset(at, ' ', (size_t)(end - at) + more);
		at = end + (*end != '\0');
	}
}

/* `in_line` is where the token stands, before the rest of its line. */
static void read_token(struct reading *reading, const char *token,
		       const char *in_line)
{
	const char *slash = strrchr(token, '/'), *id = strstr(token, "-g");
	bool is_progress = has_only(token, ".EFSsx") && strchr(token, '.');
	bool is_temporary = after_prefix(token, "tmp") && token[3];
	bool is_item = !strcmp(token + strspn(token, DIGITS), ")");
	bool is_count = slash && has_only(token, DIGITS "/()[],:"); /* "3/4" */

	/* Left out are temporary files, and what "git describe" prints. */
	bool has_values = !is_count && !strstr(token, "/tmp") &&
			  !strstr(token, "/var/folders/") &&
			  !(id && strspn(id + 2, HEX_DIGITS) >= SHORTEST_ID);

	if (is_progress || is_temporary || is_item)
		return;
	if (has_values && slash)
		strbuf_addf(&reading->gist->values, "%s ", slash + 1);
	else if (has_values)
		read_numbers(&reading->gist->values, in_line, strlen(token));
	if (slash && !is_count) {
		read_path(reading, token);
		return;
	}
	for (size_t len; *token; token += len ? len : 1) {
		if ((len = word_length(token)))
			read_word(reading, token, len);
		reading->after_comma |= *token == ',';
	}
}

static enum line_kind conclude(struct reading *reading)
{
	struct strbuf *words = &reading->gist->words;

	if (reading->counted && reading->numbers && !reading->files.len &&
	    !reading->compares && reading->specific == reading->in_clauses)
		return LINE_SUMMARY;
	if (!words->len)
		strbuf_addstr(words, reading->files.buf);
	if (words->len)
		return LINE_SPECIFIC;
	strbuf_addstr(words, reading->generic.buf);
	return words->len || reading->gist->place.len ? LINE_GENERIC :
							LINE_EMPTY;
}

void line_gist_init(struct line_gist *gist, const char *line, size_t len)
{
	struct reading reading = { .gist = gist,
				   .generic = STRBUF_INIT,
				   .files = STRBUF_INIT };
	char *copy = xstrndup(line, len);

	strbuf_init(&gist->words);
	strbuf_init(&gist->values);
	strbuf_init(&gist->place);
	take_places(copy, &gist->place);
	for (const char *at = copy; *(at += strspn(at, BLANKS)); at += len) {
		char *token = xstrndup(at, len = strcspn(at, BLANKS));

		read_token(&reading, token, at);
		free(token);
	}
	free(copy);
	gist->kind = conclude(&reading);
	strbuf_release(&reading.generic);
	strbuf_release(&reading.files);
}

void line_gist_release(struct line_gist *gist)
{
	strbuf_release(&gist->words);
	strbuf_release(&gist->values);
	strbuf_release(&gist->place);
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

/* The first stem that starts a word, or has a capital within one; or NULL. */
static const char *find_error_word(const char *line, const char *end)
{
	static struct needles stems = { .ignores_case = true };
	const char *at = line;

	while (stems.texts.nr < ARRAY_SIZE(error_stems))
		needles_add(&stems, error_stems[stems.texts.nr]);
	while ((at = needles_find(&stems, at, end)) && at > line &&
	       islower((unsigned char)*at) && isalpha((unsigned char)at[-1]))
		at++;
	return at;
}

bool text_speaks_of_error(const char *line, const char *end)
{
	const char *number = line, *after;

	while (*number == ' ')
		number++;
	for (after = number; *after >= '0' && *after <= '9';)
		after++;
	return (after > number && *after == ')') || find_error_word(line, end);
}

bool line_speaks_of_error(const char *line)
{
	return text_speaks_of_error(line, line + strlen(line));
}

bool line_reports_a_pass(const char *line)
{
	static const char *const starts[] = {
		"ok ",	   "ok:",  "pass ", "pass:",	    "passed ",
		"passed:", "[ok]", "[pass", "\xe2\x9c\x93", "\xe2\x9c\x94"
	};
	static const char *const ends[] = { ". ok",   ": ok",	  " OK",
					    ". pass", ". passed", " PASS",
					    " PASSED" };

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++) {
		if (!strncasecmp(line, starts[i], strlen(starts[i])))
			return true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		if (has_suffix(line, ends[i]))
			return find_error_word(line, line + strlen(line)) !=
				       line &&
			       !strstr(line, " NOT ");
	}
	return false;
}

bool line_only_numbers_a_test(const char *line)
{
	const char *rest = after_prefix(line, "not ok ");

	return rest && has_only(rest, DIGITS " of");
}
