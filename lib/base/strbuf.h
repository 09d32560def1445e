#ifndef BASE_STRBUF_H
#define BASE_STRBUF_H

/*
 * A growing buffer. `buf` is never NULL and has a NUL at `len`; it may contain
 * other NULs. Start from STRBUF_INIT or strbuf_init(), not from zeroes.
 */
struct strbuf {
	char *buf;
	size_t len, alloc;
};

extern char strbuf_empty[];
#define STRBUF_INIT                \
	{                          \
		strbuf_empty, 0, 0 \
	}

void strbuf_init(struct strbuf *sb);

/* Free the bytes, leaving the buffer empty and ready for use. */
void strbuf_release(struct strbuf *sb);

/* Hand the bytes to the caller, who frees them, and leave `sb` empty. */
char *strbuf_detach(struct strbuf *sb);

/* Make room for `extra` more bytes. Call strbuf_setlen() after filling them. */
void strbuf_grow(struct strbuf *sb, size_t extra);
void strbuf_setlen(struct strbuf *sb, size_t len);
void strbuf_reset(struct strbuf *sb);

void strbuf_add(struct strbuf *sb, const void *data, size_t len);
void strbuf_addstr(struct strbuf *sb, const char *str);
void strbuf_addch(struct strbuf *sb, int ch);
PRINTF_LIKE(2, 3)
void strbuf_addf(struct strbuf *sb, const char *fmt, ...);
PRINTF_LIKE(2, 0)
void strbuf_vaddf(struct strbuf *sb, const char *fmt, va_list ap);

bool strbuf_equal(const struct strbuf *a, const struct strbuf *b);

/* Take `len` bytes out, from offset `pos`. */
void strbuf_remove(struct strbuf *sb, size_t pos, size_t len);

/* Drop white space from the end, or from both ends. */
void strbuf_rtrim(struct strbuf *sb);
void strbuf_trim(struct strbuf *sb);

/* Format into a new string, which the caller frees. */
PRINTF_LIKE(1, 2)
char *xstrfmt(const char *fmt, ...);
PRINTF_LIKE(1, 0)
char *xstrvfmt(const char *fmt, va_list ap);

/*
 * A temporary string is for a message or an argument, and is not freed. It is
 * overwritten after TEMP_STRINGS more, so it must not be kept across a loop, or
 * across a call that does much. These give an empty one, and a formatted one.
 */
#define TEMP_STRINGS 32
struct strbuf *strbuf_temp(void);
PRINTF_LIKE(1, 2)
const char *tempfmt(const char *fmt, ...);

#endif /* BASE_STRBUF_H */
