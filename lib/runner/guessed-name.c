/* Find the names of tests in output in which no runner is recognised. */

#include "base/compat.h"
#include "base/text.h"
#include "runner/reader-internal.h"
#include "store/line-gist.h"

#define DIGITS "0123456789"

/* A gist is slow to make, so this limits guessed failures, and passes. */
#define MOST_GUESSES 20000

/* Words with which a message or a time starts. */
static const char message_words[] =
	" - -- ... after at but expected Expected failed got in returned took want with wrong ";

static const char time_units[] = " ms msec ns s sec secs seconds us ";

/* The length of the identifier that is the first word of `text`, or 0. */
static size_t identifier_length(const char *text)
{
	size_t len = strcspn(text, " \t");

	while (len && strchr(".:,", text[len - 1]))
		len--;
	for (size_t i = 0; i < len; i++) {
		if (!isalnum((unsigned char)text[i]) &&
		    !strchr("_-.#", text[i]))
			return 0;
	}
	return len;
}

static bool add_gist(struct strbuf *out, const char *text, size_t len)
{
	struct line_gist gist;

	line_gist_init(&gist, text, len);
	if (gist.kind == LINE_SPECIFIC)
		strbuf_addstr(out, gist.words.buf);
	line_gist_release(&gist);
	return gist.kind == LINE_SPECIFIC;
}

/* The length of what comes before any message. */
static size_t label_length(const char *text, size_t len)
{
	size_t at = 0;

	while (at < len) {
		size_t word = strcspn(text + at, " \t\n");

		if (word && (text[at] == '(' ||
			     text_list_has(message_words, text + at, word)))
			return at;
		at += word ? word : 1;
		if (word && strchr(":,", text[at - 1]))
			break;
	}
	return at < len ? at : len;
}

/* Whether it counts or times the run, as "[3/10]" and "12:00:01" do. */
static bool varies(const char *word, const char *next)
{
	size_t digits;

	word += strspn(word, "[#");
	digits = strspn(word, DIGITS);
	if (!digits)
		return false;
	return (word[digits] && strcmp(word + digits, "]")) ||
	       (next && text_list_has(time_units, next, strcspn(next, ".])")));
}

/*
 * Append the words that come before any message, with only the last part of a
 * path. Returns whether they have a path or a number, which a gist would lose.
 */
static bool add_label(struct strbuf *name, const char *text)
{
	size_t len = label_length(text, strlen(text));
	struct strvec words = STRVEC_INIT;
	bool has_more = false;

	while (len && strchr(" \t:,.", text[len - 1]))
		len--;
	strvec_split(&words, text, len, ' ');
	for (size_t i = 0; i < words.nr; i++) {
		const char *word = words.v[i], *slash = strrchr(word, '/');
		const char *last = slash ? slash + 1 : word;
		const char *colon = strchr(last, ':');
		const char *digits = last + strcspn(last, DIGITS);

		if (varies(word, words.v[i + 1]) || !*last ||
		    after_prefix(last, "tmp") ||
		    text_list_has(time_units, word, strcspn(word, ".])")))
			continue;
		/* A place, or a count before the name. */
		if ((colon && isdigit((unsigned char)colon[1])) ||
		    (!name->len && digits == word)) {
			has_more = false;
			break;
		}
		has_more |= slash || (name->len && *digits &&
				      !digits[strspn(digits, DIGITS "]")]);
		strbuf_addf(name, "%s ", last);
	}
	strvec_release(&words);
	return has_more;
}

/* What a guessed name has after its label, unless that is only a time. */
static struct field message_in(const struct field *text)
{
	size_t len = label_length(text->text, text->len);
	struct field message = { text->text + len, text->len - len };
	struct line_gist gist;

	line_gist_init(&gist, message.text, message.len);
	if (gist.kind == LINE_EMPTY && !gist.values.len)
		message.len = 0;
	line_gist_release(&gist);
	return message;
}

unsigned reading_weigh_guess(const struct reader *reader,
			     struct reading *reading, unsigned meaning,
			     struct fields *fields, size_t indent)
{
	if (meaning & PRINTS &&
	    (reading->details_precede || indent <= reading->level[0].indent))
		return MUTES;
	if (!fields->name.text)
		return meaning;
	if (++reading->guesses[!!(meaning & PASSES)] > MOST_GUESSES) {
		reading->cut_short |= !(meaning & PASSES);
		fields->name.text = NULL;
		return MUTES | LISTS_SOME;
	}
	if (meaning & FAILS && !reading->has_failure)
		reading->details_precede = reader->last_indent > indent;
	if (meaning & SAYS && !fields->message.text)
		fields->message = message_in(&fields->name);
	return meaning;
}

void name_guess(struct strbuf *name)
{
	char *text = strbuf_detach(name);

	if (!add_label(name, text)) {
		size_t first = identifier_length(text);

		/* The digits of an identifier tell "sha256" from "sha512". */
		first = add_gist(name, text, first) ? first : 0;
		strbuf_reset(name);
		if (first)
			strbuf_addf(name, "%.*s ", (int)first, text);
		add_gist(name, text + first, strlen(text + first));
	}
	if (name->len)
		strbuf_setlen(name, name->len - 1);
	free(text);
}

/* clang-format off */

#define NAMES (FAILS | RAN)
#define BETWEEN (IDLE | LISTING)

/* LISTING is what follows a failure. */
const struct rule other_rules[] = {
	{ IDLE, "> %s" },

	/* Minitest, test-unit, doctest, Check, CppUTest and shUnit2. */
	{ BETWEEN, "%_%d) {Failure|Error}:", 0, HEADING },
	{ HEADING, "%n [%m]:", NAMES | PLACE, DIFF },
	{ HEADING, "%n", NAMES, DIFF },
	{ DIFF, "", 0, IDLE },
	{ DIFF, "%s", SAYS },
	{ IDLE, "Failure: %n(%s)%s", NAMES },
	{ IDLE, "TEST CASE:  %n", 0, DETAILS },
	{ DETAILS, "TEST CASE:  %n" },
	{ DETAILS, "%s ERROR: %s", NAMES | SAYS, DIFF },
	{ DETAILS, "[doctest] %s", 0, IDLE },
	{ BETWEEN, "%s:%d:{F|E}:%s:%n:%d: %m", NAMES | SAYS },
	{ IDLE, "%m: error: Failure in %n", NAMES | PLACE, DIFF },
	{ IDLE, "shunit2:ERROR %n() returned %s", NAMES },

	{ BETWEEN, "%_FAIL{%w |\t| }%n", NAMES | SAYS, LISTING },
	{ BETWEEN, "%_[%_FAIL%s] %n", NAMES | SAYS, LISTING },
	{ BETWEEN, "%_{not ok|✗|✘} %n", NAMES | SAYS, LISTING },
	{ BETWEEN, "%s:%d:%n:FAIL: %m", NAMES | SAYS, LISTING },
	{ BETWEEN, "%s:%d:%n:FAIL", NAMES, LISTING },
	{ BETWEEN, "%sXFAIL%_" },
	{ BETWEEN, "%n{FAIL%_|FAILED%_|FAILED (%s|[%_FAIL%s]}", NAMES | SAYS, LISTING },

	{ BETWEEN, "%_PASS{%w|} %n", PASSES, IDLE },
	{ BETWEEN, "%_[%_PASS%s] %n", PASSES, IDLE },
	{ BETWEEN, "%_{ok|✓} %n", PASSES, IDLE },
	{ BETWEEN, "%s:%d:%n:PASS", PASSES, IDLE },
	{ BETWEEN, "%sXPASS" },
	{ BETWEEN, "%n{PASS| PASSED|... ok}", PASSES, IDLE },
	{ LISTING, " %s", PRINTS },
	{ LISTING, "\t%s", PRINTS },
	{ LISTING, "%s", MUTES, IDLE },
	{ 0 },
};
/* clang-format on */
