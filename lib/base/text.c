#include "base/compat.h"
#include "base/text.h"

const char *after_prefix(const char *str, const char *prefix)
{
	size_t len = strlen(prefix);

	return strncmp(str, prefix, len) ? NULL : str + len;
}

bool has_suffix(const char *str, const char *suffix)
{
	size_t len = strlen(str), tail = strlen(suffix);

	return len >= tail && !strcmp(str + len - tail, suffix);
}

static bool list_has(const char *list, const char *word, size_t len,
		     int (*compare)(const char *, const char *, size_t))
{
	for (; list[1]; list = strchr(list + 1, ' ')) {
		if (strcspn(list + 1, " ") == len &&
		    !compare(list + 1, word, len))
			return true;
	}
	return false;
}

bool text_replace(char **text, const char *old, const char *new_text)
{
	struct strbuf out = STRBUF_INIT;
	const char *rest = *text, *at;

	if (!*old || !strstr(rest, old))
		return false;
	for (; (at = strstr(rest, old)); rest = at + strlen(old))
		strbuf_addf(&out, "%.*s%s", (int)(at - rest), rest, new_text);
	strbuf_addstr(&out, rest);
	free(*text);
	*text = strbuf_detach(&out);
	return true;
}

bool text_list_has(const char *list, const char *word, size_t len)
{
	return list_has(list, word, len, strncmp);
}

bool text_list_has_icase(const char *list, const char *word, size_t len)
{
	return list_has(list, word, len, strncasecmp);
}

size_t text_identifier_length(const char *text)
{
	size_t len = 0;

	while (isalnum((unsigned char)text[len]) || text[len] == '_')
		len++;
	return len;
}

const char *plural(uint64_t nr)
{
	return nr == 1 ? "" : "s";
}

const char *count_text(uint64_t nr, const char *noun)
{
	return tempfmt("%" PRIu64 " %s%s", nr, noun, plural(nr));
}

const char *text_list(const struct strvec *items, const char *quote,
		      size_t most)
{
	struct strbuf *out = strbuf_temp();

	for (size_t i = 0; i < items->nr && i < most; i++)
		strbuf_addf(out, "%s%s%s%s", i ? ", " : "", quote, items->v[i],
			    quote);
	if (items->nr > most)
		strbuf_addf(out, " and %zu more", items->nr - most);
	return out->buf;
}

size_t utf8_decode(const char *text, size_t len, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *byte = (const unsigned char *)text;
	size_t need = byte[0] >= 0xf0 ? 4 : byte[0] >= 0xe0 ? 3 : 2;

	*code = byte[0];
	if (byte[0] < 0x80)
		return 1;
	if (byte[0] < 0xc0 || byte[0] > 0xf4 || need > len)
		return 0;
	*code &= 0x7fU >> need;
	for (size_t i = 1; i < need; i++) {
		if ((byte[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (byte[i] & 0x3fU);
	}
	if (*code < least[need] || *code > 0x10ffff ||
	    (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return need;
}

bool text_is_invisible(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) ||
	       (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069) || code == 0xfffe ||
	       code == 0xffff;
}

static void add_visible(struct strbuf *out, const char *text, size_t len,
			bool keep_layout)
{
	while (len) {
		uint32_t code;
		size_t step = utf8_decode(text, len, &code);
		bool layout = step && (code == '\n' || code == '\t');

		if (layout && !keep_layout) {
			strbuf_addch(out, ' ');
		} else if (layout || (step && !text_is_invisible(code))) {
			strbuf_add(out, text, step);
		} else {
			strbuf_addf(out, "\\x%02x", (unsigned char)*text);
			step = 1;
		}
		text += step;
		len -= step;
	}
}

void text_add_visible(struct strbuf *out, const char *text)
{
	add_visible(out, text, strlen(text), false);
}

void text_add_visible_lines(struct strbuf *out, const char *text, size_t len)
{
	add_visible(out, text, len, true);
}

const char *text_visible(const char *text)
{
	struct strbuf *out = strbuf_temp();

	text_add_visible(out, text);
	return out->buf;
}

void text_add_line(struct strbuf *out, const char *text)
{
	text_add_visible(out, text);
	strbuf_addch(out, '\n');
}

/*
 * The columns of the character that starts at `text`; 0 in the middle of one.
 * wcwidth() would need a locale, so East Asian scripts and emoji are listed.
 */
static size_t char_columns(const char *text, size_t len)
{
	static const uint32_t wide[][2] = {
		{ 0x1100, 0x115f }, { 0x2600, 0x27bf },	  { 0x2e80, 0xa4cf },
		{ 0xac00, 0xd7a3 }, { 0xf900, 0xfaff },	  { 0xfe30, 0xfe6f },
		{ 0xff01, 0xff60 }, { 0x1f300, 0x3fffd },
	};
	uint32_t code;

	if ((*text & 0xc0) == 0x80)
		return 0;
	if (!utf8_decode(text, len, &code))
		return 1;
	for (size_t i = 0; i < ARRAY_SIZE(wide) && code >= wide[i][0]; i++) {
		if (code <= wide[i][1])
			return 2;
	}
	return 1;
}

size_t text_columns(const char *text)
{
	size_t columns = 0, len = strlen(text);

	for (size_t i = 0; i < len; i++)
		columns += char_columns(text + i, len - i);
	return columns;
}

void text_shorten(struct strbuf *text, size_t width)
{
	size_t seen = 0, cut = 0;

	for (size_t i = 0; i < text->len; i++) {
		size_t columns = char_columns(text->buf + i, text->len - i);

		if (columns && seen + 3 <= width)
			cut = i;
		seen += columns;
		if (seen > width) {
			strbuf_setlen(text, cut);
			strbuf_add(text, "...", width < 3 ? width : 3);
			return;
		}
	}
}

static bool is_plain_word(const char *word)
{
	for (const char *p = word; *p; p++) {
		if (!isalnum((unsigned char)*p) && !strchr("+,-./:=@_", *p))
			return false;
	}
	return *word && *word != '=';
}

void text_add_shell_word(struct strbuf *out, const char *word)
{
	if (is_plain_word(word)) {
		strbuf_addstr(out, word);
		return;
	}
	strbuf_addch(out, '\'');
	for (; *word; word++) {
		if (*word == '\'')
			strbuf_addstr(out, "'\\''");
		else
			strbuf_addch(out, *word);
	}
	strbuf_addch(out, '\'');
}

void text_add_shell_words(struct strbuf *out, const struct strvec *words)
{
	for (size_t i = 0; i < words->nr; i++) {
		if (i)
			strbuf_addch(out, ' ');
		text_add_shell_word(out, words->v[i]);
	}
}

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* The edit distance from a to b. Swapping two neighbours counts as one edit. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t a_len = strlen(a), width = strlen(b) + 1, distance;
	size_t *rows = xcalloc(3 * width, sizeof(*rows));

	for (size_t j = 0; j < width; j++)
		rows[j] = j;
	for (size_t i = 1; i <= a_len; i++) {
		size_t *row = rows + i % 3 * width;
		const size_t *above = rows + (i + 2) % 3 * width;
		const size_t *above2 = rows + (i + 1) % 3 * width;

		row[0] = i;
		for (size_t j = 1; j < width; j++) {
			row[j] = smaller(smaller(row[j - 1], above[j]) + 1,
					 above[j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] &&
			    a[i - 2] == b[j - 1])
				row[j] = smaller(row[j], above2[j - 2] + 1);
		}
	}
	distance = rows[a_len % 3 * width + width - 1];
	free(rows);
	return distance;
}

const char *text_nearest(const char *typo, const struct strvec *valid)
{
	size_t len = strlen(typo), best = len / 3 + 2;
	const char *nearest = NULL;

	for (size_t i = 0; i < valid->nr; i++) {
		const char *word = valid->v[i];
		size_t distance;

		if (len >= strlen(word) + best)
			continue;
		/* An abbreviation counts as a small typo. */
		if (len > 2 && after_prefix(word, typo))
			distance = 1;
		else
			distance = edit_distance(typo, word);
		if (distance < best) {
			best = distance;
			nearest = word;
		}
	}
	return nearest;
}
