#include "base/compat.h"
#include "judge/quoted-input.h"

/* A quotation this long may have been cut, and shifts as the input shrinks. */
#define LONG_QUOTATION 100

static bool is_letter(char byte)
{
	return isalpha((unsigned char)byte) || (byte & 0x80);
}

static void add_essence(struct strbuf *out, const char *message)
{
	for (; message && *message; message++) {
		if (!isspace((unsigned char)*message) &&
		    !isdigit((unsigned char)*message))
			strbuf_addch(out, *message);
	}
}

static void drop_shared_ends(struct strbuf *a, struct strbuf *b)
{
	size_t shared = 0;

	while (a->buf[shared] && a->buf[shared] == b->buf[shared])
		shared++;
	strbuf_remove(a, 0, shared);
	strbuf_remove(b, 0, shared);
	while (a->len && b->len && a->buf[a->len - 1] == b->buf[b->len - 1]) {
		strbuf_setlen(a, a->len - 1);
		strbuf_setlen(b, b->len - 1);
	}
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
	struct strbuf was = STRBUF_INIT, now = STRBUF_INIT;
	bool shrunk;

	add_essence(&was, original);
	add_essence(&now, message);
	drop_shared_ends(&was, &now);
	shrunk = (is_subsequence(now.buf, was.buf) ||
		  (was.len >= LONG_QUOTATION && now.len >= LONG_QUOTATION)) &&
		 is_quoted(was.buf, input);
	strbuf_release(&was);
	strbuf_release(&now);
	return shrunk;
}
