#include "base/compat.h"
#include "judge/failure.h"

/* A quotation this long may have been cut, and shifts as the input shrinks. */
#define LONG_QUOTATION 100

static bool is_letter(char byte)
{
	return isalpha((unsigned char)byte) || (byte & 0x80);
}

static char *essence_of(const char *message)
{
	struct strbuf *out = strbuf_temp();

	for (; message && *message; message++) {
		if (!strchr(" \t\n\v\f\r0123456789", *message))
			strbuf_addch(out, *message);
	}
	return out->buf;
}

static bool is_subsequence(const char *part, const char *whole)
{
	for (; *part && *whole; whole++)
		part += *part == *whole;
	return !*part;
}

/* Only letters count, as programs join and escape what they quote. */
static bool starts_with_letters(const char *text, const char *end,
				const char *quote)
{
	for (; *quote; quote++) {
		if (*quote == '\\' && quote[1] && strchr("nrt", quote[1]) &&
		    (text == end || !is_letter(*text))) {
			quote++;
			continue;
		}
		if (!is_letter(*quote))
			continue;
		while (text < end && !is_letter(*text))
			text++;
		if (text == end || *text++ != *quote)
			return false;
	}
	return true;
}

static bool is_quoted(const char *quote, const struct strbuf *input)
{
	const char *end = input->buf + input->len;

	for (const char *at = input->buf; at <= end; at++) {
		bool starts = at == input->buf || is_letter(at[-1]);

		if (starts && starts_with_letters(at, end, quote))
			return true;
	}
	return false;
}

bool differs_only_in_quoted_input(const char *original, const char *message,
				  const struct strbuf *input)
{
	char *was = essence_of(original), *now = essence_of(message);
	size_t was_len, now_len;

	/* Drop what they share at each end. */
	for (; *was && *was == *now; now++)
		was++;
	was_len = strlen(was);
	now_len = strlen(now);
	while (was_len && now_len && was[was_len - 1] == now[now_len - 1])
		was[--was_len] = now[--now_len] = '\0';
	return (is_subsequence(now, was) ||
		(was_len >= LONG_QUOTATION && now_len >= LONG_QUOTATION)) &&
	       is_quoted(was, input);
}
