#include "base/compat.h"
#include "runner/template.h"

static bool is_blank(char byte)
{
	return byte == ' ' || byte == '\t';
}

static bool is_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

static bool is_text_field(const char *template)
{
	return template[0] == '%' && strchr("snip", template[1]);
}

static bool class_takes(char class, char byte)
{
	return class == '_' ? is_blank(byte) :
	       class == 'd' ? is_digit(byte) :
			      !is_blank(byte);
}

/*
 * Match up to the next text field, or else to the end of the line. On success,
 * advance `*template` and return where the match ends.
 */
static const char *match_fixed(const char **template, const char *at,
			       const char *end)
{
	const char *t = *template;

	for (; *t && !is_text_field(t); t++) {
		const char *start = at;

		if (*t != '%' || *++t == '%') {
			if (at == end || *at++ != *t)
				return NULL;
			continue;
		}
		while (at < end && class_takes(*t, *at))
			at++;
		if (at == start && *t != '_')
			return NULL;
	}
	if (!*t && at < end)
		return NULL;
	*template = t;
	return at;
}

bool template_match(const char *template, const char *line, const char *end,
		    struct fields *fields)
{
	const char *at = match_fixed(&template, line, end);

	if (!at)
		return false;
	memset(fields, 0, sizeof(*fields));
	while (*template) {
		char kind = template[1];
		const char *start = at, *stop;

		template += 2;
		stop = *template ? start : end;
		while (!(at = match_fixed(&template, stop, end))) {
			if (stop++ == end)
				return false;
		}
		if (kind != 's') {
			struct field *field = kind == 'p' ? &fields->part :
							    &fields->name;

			field->text = start;
			field->len = (size_t)(stop - start);
			fields->nested |= kind == 'i';
		}
	}
	return true;
}

void line_key(const char *line, const char *end, int key[2])
{
	while (line < end && (is_blank(*line) || is_digit(*line)))
		line++;
	key[0] = line < end ? (unsigned char)line[0] : 0;
	key[1] = end - line > 1 ? (unsigned char)line[1] : 0;
}

void template_key(const char *template, int key[2])
{
	const char *t = template;

	while (is_blank(*t) || is_digit(*t) ||
	       (*t == '%' && (t[1] == '_' || t[1] == 'd')))
		t += *t == '%' ? 2 : 1;
	for (int i = 0; i < 2; i++) {
		if (*t == '%' && t[1] != '%') {
			key[i] = KEY_ANY;
			continue;
		}
		key[i] = (unsigned char)*t;
		t += *t == '%' ? 2 : *t ? 1 : 0;
	}
}
