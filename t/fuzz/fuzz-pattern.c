/*
 * The input's first line is a pattern, and the rest is output. Our automaton
 * and our search for a literal must find the lines and matches that the C
 * library's regexec() finds.
 */
#include "fuzz.h"
#include "regex/expression.h"
#include "regex/pattern.h"

static bool check_line(const struct pattern *pattern, const regex_t *regex,
		       const char *line, size_t from)
{
	struct pattern_span spans[PATTERN_SPANS];
	size_t len = strlen(line);
	regmatch_t whole;
	bool expected = !regexec(regex, line + from, 1, &whole,
				 from ? REG_NOTBOL : 0);

	CHECK(pattern_match(pattern, line, len, from, NULL) == expected);
	CHECK(pattern_match(pattern, line, len, from, spans) == expected);
	CHECK(!expected || (spans[0].start == from + (size_t)whole.rm_so &&
			    spans[0].end == from + (size_t)whole.rm_eo));
	for (size_t i = 0; expected && i < PATTERN_SPANS; i++)
		CHECK(from <= spans[i].start &&
		      spans[i].start <= spans[i].end && spans[i].end <= len);
	return expected;
}

static void check_lines(const struct pattern *pattern, const regex_t *regex,
			const char *text)
{
	size_t total = strlen(text), from = 0, len;
	struct pattern_span found;

	for (size_t at = 0; at <= total; at += len + 1) {
		char *line = xstrndup(text + at,
				      len = strcspn(text + at, "\n"));

		if (len)
			check_line(pattern, regex, line, (len + 1) / 2);
		if (check_line(pattern, regex, line, 0)) {
			CHECK(pattern_find_line(pattern, text + from,
						total - from, &found));
			CHECK(from + found.start == at &&
			      from + found.end == at + len);
			from = at + len + 1;
		}
		free(line);
	}
	CHECK(from > total ||
	      !pattern_find_line(pattern, text + from, total - from, &found));
}

static void check_pattern(const char *source, const char *text)
{
	struct strbuf posix = STRBUF_INIT, why = STRBUF_INIT;
	struct pattern *pattern = pattern_compile(source, &why);
	regex_t regex;

	CHECK(!pattern == !!why.len);
	if (pattern) {
		expression_free(expression_parse(source, &posix, &why));
		CHECK(!regcomp(&regex, posix.buf, REG_EXTENDED));
		check_lines(pattern, &regex, text);
		regfree(&regex);
	}
	pattern_free(pattern);
	strbuf_release(&posix);
	strbuf_release(&why);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *input = xstrndup((const char *)data, size);
	size_t len = strcspn(input, "\n");
	char *source = xstrndup(input, len);

	check_pattern(source, input + len + !!input[len]);
	free(source);
	free(input);
	return 0;
}
