/*
 * The input's first line is a pattern, and the rest is output. Our automaton
 * and our search for a literal must find the lines and matches that the C
 * library's regexec() finds.
 */
#include "fuzz.h"
#include "regex/expression.h"
#include "regex/pattern.h"

static bool check_line(const struct pattern *pattern, const regex_t *regex,
		       const char *line)
{
	struct pattern_span spans[PATTERN_SPANS], *all;
	size_t len = strlen(line), found = 0;
	size_t nr = pattern_find_all(pattern, line, len, &all);
	regmatch_t whole;

	for (size_t from = 0;
	     from <= len &&
	     !regexec(regex, line + from, 1, &whole, from ? REG_NOTBOL : 0);) {
		size_t start = from + (size_t)whole.rm_so;
		size_t end = from + (size_t)whole.rm_eo;

		from = end + (start == end);
		if (found && end == all[found - 1].end)
			continue;
		CHECK(found < nr);
		spans[0] = all[found++];
		CHECK(spans[0].start == start && spans[0].end == end);
		pattern_find_groups(pattern, line, len, spans);
		for (size_t i = 0; i < PATTERN_SPANS; i++)
			CHECK(start <= spans[i].start &&
			      spans[i].start <= spans[i].end &&
			      spans[i].end <= end);
	}
	CHECK(found == nr);
	free(all);
	return nr;
}

static void check_lines(const struct pattern *pattern, const regex_t *regex,
			const char *text)
{
	size_t total = strlen(text), from = 0, len;
	struct pattern_span found;

	for (size_t at = 0; at <= total; at += len + 1) {
		char *line = xstrndup(text + at,
				      len = strcspn(text + at, "\n"));

		if (check_line(pattern, regex, line)) {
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
	struct strbuf why = STRBUF_INIT;
	struct pattern *pattern = pattern_compile(source, &why);
	struct expression expression;

	CHECK(!pattern == !!why.len);
	if (pattern) {
		CHECK(!expression_parse(&expression, source, &why));
		check_lines(pattern, &expression.regex, text);
		expression_release(&expression);
	}
	pattern_free(pattern);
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
