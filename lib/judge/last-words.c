#include "base/compat.h"
#include "base/hash.h"
#include "base/text.h"
#include "judge/last-words.h"
#include "regex/match.h"

#define TAIL_LINES 10
#define TAIL_BYTES 2000
#define LINE_BYTES 400

#define BLANKS " \t\n\v\f"
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* What git abbreviates an id to; "decade" and "facade" are words. */
#define SHORTEST_ID 7

static bool is_continuation(char byte)
{
	return (byte & 0xc0) == 0x80;
}

static size_t without_end_blanks(const char *text, size_t len)
{
	while (len && isspace((unsigned char)text[len - 1]))
		len--;
	return len;
}

static size_t line_start(const char *text, size_t end)
{
	while (end && text[end - 1] != '\n')
		end--;
	return end;
}

char *failure_tail(const char *output)
{
	size_t end = without_end_blanks(output, strlen(output));
	size_t start = line_start(output, end);

	if (!end)
		return NULL;
	for (int lines = 1; lines < TAIL_LINES && start; lines++) {
		size_t earlier = line_start(output, start - 1);

		if (end - earlier > TAIL_BYTES)
			break;
		start = earlier;
	}
	if (end - start > TAIL_BYTES) {
		start = end - TAIL_BYTES;
		for (int i = 0; i < 3 && is_continuation(output[start]); i++)
			start++;
	}
	return xstrndup(output + start, end - start);
}

char *failure_trim_line(const char *line, size_t len)
{
	for (; len && isspace((unsigned char)*line); len--)
		line++;
	if (len > LINE_BYTES) {
		len = LINE_BYTES;
		for (int i = 0; i < 3 && is_continuation(line[len]); i++)
			len--;
	}
	return xstrndup(line, without_end_blanks(line, len));
}

/* Git's are what it says as a script applies a fix, or tidies up. */
bool failure_is_closing_words(const char *line)
{
	return match_text("^([gb]?make(: |\\[)|\\*\\*\\* Error code|Stop\\."
			  "|ninja: build stopped|compilation terminated\\."
			  "|(HEAD is now at|Previous HEAD position was) "
			  "|Already up to date|Auto-merging |Removing "
			  "|Automatic merge went well|Saved working directory "
			  "|No local changes to save|Dropped refs/stash"
			  "|Updated [0-9]* path)",
			  line);
}

char *failure_last_line(const char *output)
{
	size_t end = strlen(output);
	char *last = NULL;
	bool is_telling = false;

	while (!is_telling && (end = without_end_blanks(output, end))) {
		size_t start = line_start(output, end);
		char *line = xstrndup(output + start,
				      strcspn(output + start, "\n"));

		is_telling = !failure_is_closing_words(line);
		free(line);
		if (is_telling || !last) {
			free(last);
			last = failure_trim_line(output + start, end - start);
		}
		end = start;
	}
	return last;
}

/* The length of the number or id at `text`, or 0. */
static size_t number_length(const char *text, bool starts_word)
{
	size_t prefix = after_prefix(text, "0x") ? 2 : 0;
	size_t hex = strspn(text + prefix, HEX_DIGITS);
	size_t len = strspn(text, DIGITS);

	if (starts_word && !isalnum((unsigned char)text[prefix + hex]) &&
	    (prefix || hex >= SHORTEST_ID || strcspn(text, DIGITS) < hex))
		return prefix + hex;
	return len;
}

static void add_masked_word(struct strbuf *out, const char *word, size_t len)
{
	for (size_t i = 0; i < len;) {
		bool starts = !i || !isalnum((unsigned char)word[i - 1]);
		size_t number = number_length(word + i, starts);

		if (!number) {
			strbuf_addch(out, word[i++]);
			continue;
		}
		/* A fraction or a sign makes no other kind of number. */
		if (has_suffix(out->buf, "#.") || has_suffix(out->buf, " -"))
			strbuf_setlen(out, out->len - 1);
		if (!has_suffix(out->buf, "#"))
			strbuf_addch(out, '#');
		i += number;
	}
}

uint64_t failure_signature(const char *step, int status, const char *message)
{
	struct strbuf text = STRBUF_INIT;
	uint64_t hash;

	strbuf_addf(&text, "%s\n%d\n", step, status);
	while (message && *(message += strspn(message, BLANKS))) {
		size_t len = strcspn(message, BLANKS);

		strbuf_addch(&text, ' ');
		if (memchr(message, '/', len))
			strbuf_addch(&text, '/');
		else
			add_masked_word(&text, message, len);
		message += len;
	}
	/* 52 bits, so that a reader of JSON holds it exactly. */
	hash = hash_quick(text.buf, text.len) >> 12;
	strbuf_release(&text);
	return hash ? hash : 1;
}
