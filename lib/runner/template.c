#include "base/compat.h"
#include "runner/template.h"

static bool is_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

static bool is_text_field(const char *template)
{
	return template[0] == '%' && strchr("supPqfnNboiarm", template[1]);
}

static bool class_takes(char class, char byte)
{
	bool is_blank = byte == ' ' || byte == '\t';

	return class == '_' ? is_blank :
	       class == 'w' ? !is_blank :
			      is_digit(byte);
}

static uint64_t number_between(const char *digit, const char *end)
{
	uint64_t number = 0;

	for (; digit < end; digit++)
		number = number * 10 + (uint64_t)(*digit - '0');
	return number;
}

/*
 * Match up to the next text field, or else to the end of the line. On success,
 * advance `*template` and return where the match ends.
 */
static const char *match_fixed(const char **template, const char *at,
			       const char *end, struct fields *fields)
{
	const char *t = *template;

	for (; *t && !is_text_field(t); t++) {
		const char *start = at;

		if (*t != '%' || *++t == '%') {
			if (at == end || *at++ != *t)
				return NULL;
			continue;
		}
		if (*t == 'M') {
			fields->message = (struct field){ at,
							  (size_t)(end - at) };
			continue;
		}
		while (at < end && class_takes(*t, *at))
			at++;
		if (at == start && *t != '_')
			return NULL;
		if (*t == '=' && fields->number != number_between(start, at))
			return NULL;
		if (*t == 'd')
			fields->number = number_between(start, at);
		else if (*t == 'c')
			fields->reached = number_between(start, at);
		else if (*t == 't')
			fields->planned = number_between(start, at);
		else if (*t == 'k')
			fields->passed = number_between(start, at);
	}
	if (!*t && at < end)
		return NULL;
	*template = t;
	return at;
}

/* Where a field from `start` that has got as far as `at` can end next. */
static const char *next_stop(char kind, const char *start, const char *at,
			     const char *end)
{
	bool in_brackets;

	if (at == end)
		return NULL;
	if (kind != 'b' && kind != 'o')
		return at + 1;
	in_brackets = *at == '[' || (at > start && at[-1] == ']');
	if (in_brackets && !(at = memchr(at, ']', (size_t)(end - at))))
		return NULL;
	return at + 1;
}

/* The first place from `at` on where a match can start, or NULL. */
static const char *next_start(const char *template, const char *at,
			      const char *end)
{
	if (*template != '%')
		return memchr(at, *template, (size_t)(end - at));
	while (template[1] == 'd' && at < end && !is_digit(*at))
		at++;
	return at;
}

static uint64_t sum_of_numbers(const char *at, const char *end)
{
	uint64_t sum = 0, number = 0;

	for (; at < end; at++) {
		sum += is_digit(*at) ? 0 : number;
		number = is_digit(*at) ? number * 10 + (uint64_t)(*at - '0') :
					 0;
	}
	return sum + number;
}

static const char *after_project(const char *start, const char *end)
{
	while (end > start && end[-1] != ':' &&
	       !(end - start >= 3 && !memcmp(end - 3, " / ", 3)))
		end--;
	return end;
}

static void set_field(struct fields *fields, char kind, const char *start,
		      const char *end)
{
	struct field field;

	field.text = kind == 'q' ? after_project(start, end) : start;
	field.len = (size_t)(end - field.text);
	if (kind == 'u') {
		fields->sum = sum_of_numbers(start, end);
	} else if (strchr("pPq", kind)) {
		fields->part = field;
	} else if (kind == 'f') {
		fields->file = field;
	} else if (kind == 'm') {
		fields->message = field;
	} else {
		fields->name = field;
		fields->name_kind = kind;
	}
}

bool template_match(const char *template, const char *line, const char *end,
		    struct fields *fields)
{
	const char *at;

	memset(fields, 0, sizeof(*fields));
	at = match_fixed(&template, line, end, fields);
	while (at && *template) {
		char kind = template[1];
		const char *start = at, *stop;

		template += 2;
		stop = *template ? start : end;
		while (!(at = match_fixed(&template, stop, end, fields))) {
			stop = next_stop(kind, start, stop, end);
			if (stop && kind != 'b' && kind != 'o')
				stop = next_start(template, stop, end);
			if (!stop)
				return false;
		}
		if (kind != 's')
			set_field(fields, kind,
				  kind == 'N' || kind == 'P' ? line : start,
				  stop);
	}
	return at;
}
