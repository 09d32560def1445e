#include "base/compat.h"
#include "base/strset.h"
#include "regex/match.h"
#include "regex/pattern.h"

static const struct pattern *compiled(const char *text)
{
	static struct strset texts;
	static struct compiled {
		struct pattern *pattern;
	} * known;
	static size_t nr, alloc;
	size_t number = strset_add(&texts, text);
	struct strbuf why = STRBUF_INIT;

	while (nr <= number)
		ARRAY_PUSH(known, nr, alloc)->pattern =
			pattern_compile(texts.items.v[number], &why);
	if (!known[number].pattern)
		BUG("malformed pattern: %s", why.buf);
	return known[number].pattern;
}

bool match_text(const char *pattern, const char *text)
{
	struct pattern_span line;

	return pattern &&
	       pattern_find_line(compiled(pattern), text, strlen(text), &line);
}

char *match_group(const char *pattern, const char *text)
{
	struct pattern_span spans[PATTERN_SPANS], *last;
	struct strbuf value = STRBUF_INIT;

	if (!pattern ||
	    !pattern_match(compiled(pattern), text, strlen(text), spans))
		return NULL;
	last = &spans[pattern_groups(compiled(pattern))];
	strbuf_add(&value, text + last->start, last->end - last->start);
	strbuf_trim(&value);
	return strbuf_detach(&value);
}

void match_all(const char *pattern, const char *text, bool cuts,
	       struct strvec *parts)
{
	struct pattern_span *match;
	size_t nr = pattern_find_all(compiled(pattern), text, strlen(text),
				     &match);
	size_t done = 0;

	for (size_t i = 0; i < nr; i++) {
		size_t from = cuts ? done : match[i].start;

		done = cuts ? match[i].start : match[i].end;
		strvec_take(parts, xstrndup(text + from, done - from));
	}
	if (cuts)
		strvec_push(parts, text + done);
	free(match);
}
