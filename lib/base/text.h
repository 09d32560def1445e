#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/strvec.h"

/* Return what follows `prefix` in `str`, or NULL if it starts otherwise. */
const char *after_prefix(const char *str, const char *prefix);
bool has_suffix(const char *str, const char *suffix);

/* Replace each `old` in the allocated `text`. Returns whether it had one. */
bool text_replace(char **text, const char *old, const char *new_text);

/* Whether `list`, which has a space before and after each word, has `word`. */
bool text_list_has(const char *list, const char *word, size_t len);
bool text_list_has_icase(const char *list, const char *word, size_t len);

/* How many letters, digits and "_" `text` starts with. */
size_t text_identifier_length(const char *text);

/* A letter, a digit, "_", or a byte of a character outside ASCII. */
static inline bool is_word_byte(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_' || (byte & 0x80);
}

/* "s", unless `nr` is 1. */
const char *plural(uint64_t nr);

/* "1 run" or "2 runs", as a temporary string. */
const char *count_text(uint64_t nr, const char *noun);

/* "a, b and 3 more", each between `quote`s, as a temporary string. */
const char *text_list(const struct strvec *items, const char *quote,
		      size_t most);

/*
 * Decode the UTF-8 character that starts `text` (`len` > 0) into `*code`, and
 * return its length; or return 0 if those bytes are not valid UTF-8.
 */
size_t utf8_decode(const char *text, size_t len, uint32_t *code);

/* Controls, line separators, direction overrides, and what XML forbids. */
bool text_is_invisible(uint32_t code);

/*
 * Append `text` as valid UTF-8 that is safe to print on a terminal: controls,
 * direction overrides and invalid bytes become "\xNN". The first form is for
 * one line; the second keeps newlines and tabs.
 */
void text_add_visible(struct strbuf *out, const char *text);
void text_add_visible_lines(struct strbuf *out, const char *text, size_t len);

/* The first form as a temporary string; and appended with a newline. */
const char *text_visible(const char *text);
void text_add_line(struct strbuf *out, const char *text);

/* How many columns of a terminal valid UTF-8 takes, or slightly more. */
size_t text_columns(const char *text);

/* Cut valid UTF-8 to `width` columns, ending it with "..." if it was cut. */
void text_shorten(struct strbuf *text, size_t width);

/* Append words, quoted for the shell where needed. */
void text_add_shell_word(struct strbuf *out, const char *word);
void text_add_shell_words(struct strbuf *out, const struct strvec *words);

/* The word in `valid` that `typo` most resembles; NULL if none is near. */
const char *text_nearest(const char *typo, const struct strvec *valid);

#endif /* BASE_TEXT_H */
