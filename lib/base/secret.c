#include "base/compat.h"
#include "base/file.h"
#include "base/secret.h"
#include "base/text.h"

/* Shorter lines of a secret, such as a lone brace, are not masked. */
#define SHORTEST_LINE 8

/* A shorter value is a setting, such as "true", whatever its name. */
#define SHORTEST_GUESS 6

/* A shorter part of a secret is masked only next to the "..." that cut it. */
#define SHORTEST_PART 8
#define SHORTEST_END 2

extern char **environ;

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

static bool is_named_like_secret(const char *name, size_t len)
{
	static const char *const signs[] = {
		"TOKEN_",   "TOKENS_",	  "SECRET", "PASSW",  "PASSPHRASE",
		"_PASS_",   "CREDENTIAL", "KEY_",   "_AUTH_", "AUTHORIZATION",
		"_COOKIE_", "_DSN_",	  "_PAT_",  "_PWD_",  "_WEBHOOK_",
	};
	char *padded = xstrfmt("_%.*s_", (int)len, name);
	bool like = false;

	for (char *p = padded; *p; p++)
		*p = (char)toupper((unsigned char)*p);
	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		like |= strstr(padded, signs[i]) != NULL;
	free(padded);
	return like;
}

/* The path of a key's file, or of an agent's socket, is not the secret. */
static bool may_be_secret(const char *value)
{
	return strlen(value) >= SHORTEST_GUESS &&
	       !(*value == '/' && path_exists(value));
}

void secrets_list_variables(struct strvec *names)
{
	for (char **entry = environ; *entry; entry++) {
		size_t len = strcspn(*entry, "=");

		if ((*entry)[len] && !after_prefix(*entry, "PWD=") &&
		    is_named_like_secret(*entry, len) &&
		    may_be_secret(*entry + len + 1))
			strvec_take(names, xstrndup(*entry, len));
	}
}

void secrets_add_assigned(struct secrets *secrets, const char *text)
{
	while (*text) {
		size_t len = text_identifier_length(text);
		const char *at = text + len + strspn(text + len, " ");
		/* Lower case is code: only a literal counts, and no "key". */
		bool bare = text[len] == '=' &&
			    strcspn(text, "abcdefghijklmnopqrstuvwxyz=") == len;

		if (len && *at == '=' && is_named_like_secret(text, len)) {
			const char *end;
			char *value;

			at += 1 + (bare ? 0 : strspn(at + 1, " "));
			end = *at == '"' ? "\"\n" : *at == '\'' ? "'\n" : NULL;
			value = end ? xstrndup(at + 1, strcspn(at + 1, end)) :
				      xstrndup(at, strcspn(at, " \t\n;&|\"'`"));
			if ((bare || (end && !after_prefix(text, "key"))) &&
			    !strchr("$`*", *value) && may_be_secret(value))
				secrets_add(secrets, value);
			free(value);
		}
		text += len ? len : 1;
	}
}

static bool continues_name(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '-';
}

static bool replace_dir(char **text, const char *dir, const char *name)
{
	struct strbuf out = STRBUF_INIT;
	size_t len = dir ? strlen(dir) : 0;
	const char *rest = *text, *at;
	bool found = false;

	while (len > 1 && (at = strstr(rest, dir))) {
		/* Not in "/srv<dir>", but in "-I<dir>". */
		const char *word = at;
		bool whole;

		while (word > *text && continues_name(word[-1]))
			word--;
		whole = !continues_name(at[len]) &&
			(word == at || *word == '-' || strchr(dir + 1, '/'));
		strbuf_add(&out, rest, (size_t)(at - rest));
		strbuf_addstr(&out, whole ? name : dir);
		found |= whole;
		rest = at + len;
	}
	strbuf_addstr(&out, rest);
	free(*text);
	*text = strbuf_detach(&out);
	return found;
}

bool secrets_mask_home(char **text, const char *name)
{
	const char *home = getenv("HOME");
	char *real = home && *home == '/' ? path_resolve(home) : NULL;
	bool found = replace_dir(text, real, name);

	found |= real && replace_dir(text, home, name);
	free(real);
	return found;
}

/* The length of the longest part of `value` that is to be masked at `at`. */
static size_t part_at(const char *value, const char *at, bool after_dots)
{
	size_t longest = 0;

	for (const char *from = value; (from = strchr(from, *at)); from++) {
		size_t len = 0;
		bool is_end;

		while (from[len] && from[len] == at[len])
			len++;
		is_end = (after_dots && !from[len]) ||
			 (from == value && after_prefix(at + len, "..."));
		if (len > longest &&
		    len >= (is_end ? SHORTEST_END : SHORTEST_PART))
			longest = len;
	}
	return longest;
}

void secrets_mask_for_public(const struct secrets *secrets, char **text)
{
	struct strbuf out = STRBUF_INIT;
	size_t masked_to = 0;

	if (!*text)
		return;
	secrets_mask(secrets, text);
	secrets_mask_home(text, "~");
	for (size_t at = 0; (*text)[at]; at++) {
		bool after_dots = at >= 3 &&
				  after_prefix(*text + at - 3, "...");
		bool was_masked = at < masked_to;

		for (size_t i = 0; i < secrets->values.nr; i++) {
			size_t end = at + part_at(secrets->values.v[i],
						  *text + at, after_dots);

			masked_to = end > masked_to ? end : masked_to;
		}
		if (at >= masked_to)
			strbuf_addch(&out, (*text)[at]);
		else if (!was_masked)
			strbuf_addstr(&out, "***");
	}
	free(*text);
	*text = strbuf_detach(&out);
}
