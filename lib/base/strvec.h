#ifndef BASE_STRVEC_H
#define BASE_STRVEC_H

/*
 * A list of strings, which it owns. A zeroed struct is empty; once it has an
 * item, `v` ends with NULL, as an argument list does.
 */
struct strvec {
	char **v;
	size_t nr, alloc;
};

#define STRVEC_INIT \
	{           \
		0   \
	}

/* Append a copy of a string, of several, or of a whole list. */
void strvec_push(struct strvec *vec, const char *str);
PRINTF_LIKE(2, 3)
void strvec_pushf(struct strvec *vec, const char *fmt, ...);
ENDS_WITH_NULL void strvec_pushl(struct strvec *vec, ...);
void strvec_vpushl(struct strvec *vec, va_list ap);
void strvec_append(struct strvec *vec, const struct strvec *more);

/* Append an allocated string, which the list then owns. */
void strvec_take(struct strvec *vec, char *str);

/* Append each piece of `data` between `separator`s that is not empty. */
void strvec_split(struct strvec *vec, const char *data, size_t len,
		  char separator);

/* The reverse: append each string to `out`, and `terminator` after it. */
void strvec_join(const struct strvec *vec, char terminator, struct strbuf *out);

bool strvec_contains(const struct strvec *vec, const char *str);
bool strvec_equal(const struct strvec *a, const struct strvec *b);

/* Free the strings, leaving the list empty and ready for use. */
void strvec_release(struct strvec *vec);

#endif /* BASE_STRVEC_H */
