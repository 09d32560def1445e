#include "base/compat.h"
#include "base/secret.h"

/* Shorter lines of a secret, such as a lone brace, are not masked. */
#define SHORTEST_LINE 8

static void add_value(struct secrets *secrets, const char *value)
{
	if (!*value || strvec_contains(&secrets->values, value))
		return;
	strvec_push(&secrets->values, value);
	secrets->starts[(unsigned char)*value] = true;
}

void secrets_add(struct secrets *secrets, const char *value)
{
	struct strvec lines = STRVEC_INIT;

	add_value(secrets, value);
	strvec_split(&lines, value, strlen(value), '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		lines.v[i][strcspn(lines.v[i], "\r")] = '\0';
		if (lines.nr == 1 || strlen(lines.v[i]) >= SHORTEST_LINE)
			add_value(secrets, lines.v[i]);
	}
	strvec_release(&lines);
}

void secrets_release(struct secrets *secrets)
{
	strvec_release(&secrets->values);
	memset(secrets, 0, sizeof(*secrets));
}

/*
 * The length of the longest secret that starts at `text`. It exceeds `len` if
 * the text ends in the middle of a possible secret.
 */
static size_t longest_at(const struct secrets *secrets, const char *text,
			 size_t len, bool last)
{
	size_t longest = 0;

	for (size_t i = 0; i < secrets->values.nr; i++) {
		const char *value = secrets->values.v[i];
		size_t same = 0;

		while (same < len && value[same] && value[same] == text[same])
			same++;
		if (value[same] && same == len && !last)
			return len + 1;
		if (!value[same] && same > longest)
			longest = same;
	}
	return longest;
}

size_t secrets_filter(const struct secrets *secrets, struct strbuf *pending,
		      bool last, struct strbuf *out)
{
	const char *text = pending->buf;
	size_t done = 0, at = secrets->values.nr ? 0 : pending->len, found = 0;

	while (at < pending->len) {
		size_t left = pending->len - at, len = 0;

		if (secrets->starts[(unsigned char)text[at]])
			len = longest_at(secrets, text + at, left, last);
		if (len > left)
			break;
		if (!len) {
			at++;
			continue;
		}
		strbuf_add(out, text + done, at - done);
		strbuf_addstr(out, "***");
		done = at += len;
		found++;
	}
	strbuf_add(out, text + done, at - done);
	strbuf_remove(pending, 0, at);
	return found;
}

void secrets_mask(const struct secrets *secrets, char **text)
{
	struct strbuf pending = STRBUF_INIT, masked = STRBUF_INIT;

	if (!*text || !secrets->values.nr)
		return;
	strbuf_addstr(&pending, *text);
	secrets_filter(secrets, &pending, true, &masked);
	strbuf_release(&pending);
	free(*text);
	*text = strbuf_detach(&masked);
}
