#ifndef BASE_COLOR_H
#define BASE_COLOR_H

enum color {
	COLOR_NONE,
	COLOR_RED,
	COLOR_GREEN,
	COLOR_YELLOW,
	COLOR_DIM
};

/*
 * Take "auto", "always" (or "") or "never", which is borrowed. The first that
 * is not NULL wins.
 */
void color_set_mode(const char *when);

/* Whether `fd` is a terminal that understands escape codes. */
bool terminal_is_capable(int fd);

/* Append `text`, in colour if colour is enabled for `fd`. */
void color_add(struct strbuf *out, int fd, enum color color, const char *text);

#endif /* BASE_COLOR_H */
