#include "base/compat.h"
#include "base/strvec.h"

void strvec_take(struct strvec *vec, char *str)
{
	ARRAY_GROW(vec->v, vec->nr + 2, vec->alloc);
	vec->v[vec->nr++] = str;
	vec->v[vec->nr] = NULL;
}

void strvec_push(struct strvec *vec, const char *str)
{
	strvec_take(vec, xstrdup(str));
}

void strvec_pushf(struct strvec *vec, const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	strvec_take(vec, xstrvfmt(fmt, ap));
	va_end(ap);
}

void strvec_vpushl(struct strvec *vec, va_list ap)
{
	const char *str;

	while ((str = va_arg(ap, const char *)))
		strvec_push(vec, str);
}

void strvec_pushl(struct strvec *vec, ...)
{
	va_list ap;

	va_start(ap, vec);
	strvec_vpushl(vec, ap);
	va_end(ap);
}

void strvec_append(struct strvec *vec, const struct strvec *more)
{
	for (size_t i = 0; i < more->nr; i++)
		strvec_push(vec, more->v[i]);
}

void strvec_split(struct strvec *vec, const char *data, size_t len,
		  char separator)
{
	size_t start = 0;

	for (size_t i = 0; i <= len; i++) {
		if (i < len && data[i] != separator)
			continue;
		if (i > start)
			strvec_take(vec, xstrndup(data + start, i - start));
		start = i + 1;
	}
}

void strvec_join(const struct strvec *vec, char terminator, struct strbuf *out)
{
	for (size_t i = 0; i < vec->nr; i++) {
		strbuf_addstr(out, vec->v[i]);
		strbuf_addch(out, terminator);
	}
}

bool strvec_contains(const struct strvec *vec, const char *str)
{
	for (size_t i = 0; i < vec->nr; i++) {
		if (!strcmp(vec->v[i], str))
			return true;
	}
	return false;
}

bool strvec_equal(const struct strvec *a, const struct strvec *b)
{
	if (a->nr != b->nr)
		return false;
	for (size_t i = 0; i < a->nr; i++) {
		if (strcmp(a->v[i], b->v[i]))
			return false;
	}
	return true;
}

void strvec_release(struct strvec *vec)
{
	for (size_t i = 0; i < vec->nr; i++)
		free(vec->v[i]);
	free(vec->v);
	memset(vec, 0, sizeof(*vec));
}
