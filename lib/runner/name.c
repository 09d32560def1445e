/* Make a name from the output the same in every run and work tree. */

#include "base/compat.h"
#include "base/hash.h"
#include "base/text.h"
#include "runner/reader-internal.h"
#include "store/line-gist.h"

/* What Jest puts between a suite and its test. */
#define JEST_SEPARATOR "›"

/* The length of the memory address at `text`, as in "<Foo 0x7f12...>", or 0. */
static size_t address_length(const char *text)
{
	const char *digits = after_prefix(text, "0x");
	size_t nr = digits ? strspn(digits, "0123456789abcdefABCDEF") : 0;

	return nr >= 10 && nr <= 16 && strspn(digits, "fF0") < nr ? nr + 2 : 0;
}

/* Cut the text from `start` on to `len` bytes, or a few less. */
static void cut(struct strbuf *out, size_t start, size_t len)
{
	while (len && (out->buf[start + len] & 0xc0) == 0x80)
		len--;
	strbuf_setlen(out, start + len);
}

static void add_text(const struct reader *reader, struct strbuf *out,
		     const struct field *field, bool is_name)
{
	char *text = xstrndup(field->text, field->len);
	const char *top = reader->setup.top, *at, *rest;
	size_t start = out->len;

	if (reader->setup.secrets)
		secrets_mask(reader->setup.secrets, &text);
	for (at = text + strspn(text, " \t"); *at;) {
		size_t plain = strcspn(at + 1, "/0f" JEST_SEPARATOR) + 1;

		if (!is_name && top && (rest = after_prefix(at, "file://")) &&
		    after_prefix(rest, top)) {
			at = rest;
		} else if (top && (rest = after_prefix(at, top)) &&
			   *rest == '/') {
			at = rest + 1;
		} else if (is_name &&
			   (rest = after_prefix(at, JEST_SEPARATOR))) {
			strbuf_addch(out, '>');
			at = rest;
		} else if (is_name && address_length(at)) {
			strbuf_addstr(out, "0x");
			at += address_length(at);
		} else {
			strbuf_add(out, at, plain);
			at += plain;
		}
	}
	while (out->len > start &&
	       isblank((unsigned char)out->buf[out->len - 1]))
		strbuf_setlen(out, out->len - 1);
	free(text);
}

void reader_add_name(const struct reader *reader, struct strbuf *out,
		     const struct field *field)
{
	size_t start = out->len;
	uint64_t hash;

	add_text(reader, out, field, true);
	if (out->len - start <= LIMIT_TEST_NAME_BYTES)
		return;
	hash = hash_quick(out->buf + start, out->len - start);
	cut(out, start, LIMIT_TEST_NAME_BYTES - strlen("...12345678"));
	strbuf_addf(out, "...%08" PRIx32, (uint32_t)hash);
}

void reader_add_words(const struct reader *reader, struct strbuf *out,
		      const struct field *field)
{
	size_t start = out->len;

	add_text(reader, out, field, false);
	if (out->len - start > LIMIT_TEST_NAME_BYTES)
		cut(out, start, LIMIT_TEST_NAME_BYTES);
}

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

void name_reduce_to_gist(struct strbuf *name)
{
	char *text = xstrdup(name->buf);
	size_t first = identifier_length(text);

	strbuf_reset(name);
	/* The digits of an identifier tell "sha256" from "sha512". */
	if (add_gist(name, text, first)) {
		strbuf_reset(name);
		strbuf_addf(name, "%.*s ", (int)first, text);
	} else {
		first = 0;
	}
	add_gist(name, text + first, strlen(text + first));
	if (name->len)
		strbuf_setlen(name, name->len - 1);
	free(text);
}
