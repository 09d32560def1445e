#include "base/compat.h"
#include "base/strbuf.h"

char strbuf_empty[1];

void strbuf_init(struct strbuf *sb)
{
	*sb = (struct strbuf)STRBUF_INIT;
}

void strbuf_release(struct strbuf *sb)
{
	if (sb->alloc)
		free(sb->buf);
	strbuf_init(sb);
}

char *strbuf_detach(struct strbuf *sb)
{
	char *bytes = sb->alloc ? sb->buf : xstrdup("");

	strbuf_init(sb);
	return bytes;
}

void strbuf_grow(struct strbuf *sb, size_t extra)
{
	char *bytes = sb->alloc ? sb->buf : NULL;

	if (extra >= SIZE_MAX - sb->len)
		die("out of memory");
	sb->buf = ARRAY_GROW(bytes, sb->len + extra + 1, sb->alloc);
	sb->buf[sb->len] = '\0';
}

void strbuf_setlen(struct strbuf *sb, size_t len)
{
	if (!sb->alloc && !len)
		return;
	if (len >= sb->alloc)
		BUG("a string's length was set past its room");
	sb->len = len;
	sb->buf[len] = '\0';
}

void strbuf_reset(struct strbuf *sb)
{
	strbuf_setlen(sb, 0);
}

void strbuf_add(struct strbuf *sb, const void *data, size_t len)
{
	if (!len)
		return;
	strbuf_grow(sb, len);
	memcpy(sb->buf + sb->len, data, len);
	strbuf_setlen(sb, sb->len + len);
}

void strbuf_addstr(struct strbuf *sb, const char *str)
{
	strbuf_add(sb, str, strlen(str));
}

void strbuf_addch(struct strbuf *sb, int ch)
{
	if (sb->len + 1 >= sb->alloc)
		strbuf_grow(sb, 1);
	sb->buf[sb->len++] = (char)ch;
	sb->buf[sb->len] = '\0';
}

void strbuf_vaddf(struct strbuf *sb, const char *fmt, va_list ap)
{
	size_t need = 63;

	for (;;) {
		va_list copy;
		int len;

		strbuf_grow(sb, need);
		va_copy(copy, ap);
		len = vsnprintf(sb->buf + sb->len, sb->alloc - sb->len, fmt,
				copy);
		va_end(copy);
		if (len < 0)
			die("a text is too long to format");
		need = (size_t)len;
		if (need < sb->alloc - sb->len)
			break;
	}
	strbuf_setlen(sb, sb->len + need);
}

void strbuf_addf(struct strbuf *sb, const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	strbuf_vaddf(sb, fmt, ap);
	va_end(ap);
}

bool strbuf_equal(const struct strbuf *a, const struct strbuf *b)
{
	return a->len == b->len && !memcmp(a->buf, b->buf, a->len);
}

void strbuf_remove(struct strbuf *sb, size_t pos, size_t len)
{
	if (pos > sb->len || len > sb->len - pos)
		BUG("removing bytes past the end of a string");
	memmove(sb->buf + pos, sb->buf + pos + len, sb->len - pos - len);
	strbuf_setlen(sb, sb->len - len);
}

void strbuf_rtrim(struct strbuf *sb)
{
	size_t len = sb->len;

	while (len && isspace((unsigned char)sb->buf[len - 1]))
		len--;
	strbuf_setlen(sb, len);
}

void strbuf_trim(struct strbuf *sb)
{
	size_t blanks = 0;

	strbuf_rtrim(sb);
	while (isspace((unsigned char)sb->buf[blanks]))
		blanks++;
	strbuf_remove(sb, 0, blanks);
}

char *xstrvfmt(const char *fmt, va_list ap)
{
	struct strbuf sb = STRBUF_INIT;

	strbuf_vaddf(&sb, fmt, ap);
	return strbuf_detach(&sb);
}

char *xstrfmt(const char *fmt, ...)
{
	va_list ap;
	char *text;

	va_start(ap, fmt);
	text = xstrvfmt(fmt, ap);
	va_end(ap);
	return text;
}

struct strbuf *strbuf_temp(void)
{
	static struct strbuf ring[TEMP_STRINGS];
	static size_t next;
	struct strbuf *sb = &ring[next++ % TEMP_STRINGS];

	/* Free it, so that a memory checker sees a string that was kept. */
	strbuf_release(sb);
	return sb;
}

const char *tempfmt(const char *fmt, ...)
{
	struct strbuf *sb = strbuf_temp();
	va_list ap;

	va_start(ap, fmt);
	strbuf_vaddf(sb, fmt, ap);
	va_end(ap);
	return sb->buf;
}
