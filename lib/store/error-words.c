#include "base/compat.h"
#include "base/text.h"
#include "store/error-words.h"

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

bool text_speaks_of_error(const char *line, const char *end)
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
