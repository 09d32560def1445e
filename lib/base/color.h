#ifndef BASE_COLOR_H
#define BASE_COLOR_H

enum color {
	COLOR_NONE,
	COLOR_RED,
	COLOR_GREEN,
	COLOR_YELLOW,
	COLOR_DIM
};

/* Take "auto", "always" (or "") or "never". Returns -1 for anything else. */
int color_set_mode(const char *when);

/* Set the mode that applies unless color_set_mode() is called. */
void color_set_default_mode(const char *when);

/* Whether `fd` is a terminal that understands escape codes. */
bool terminal_is_capable(int fd);

/* Append `text`, in colour if colour is enabled for `fd`. */
void color_add(struct strbuf *out, int fd, enum color color, const char *text);

#endif /* BASE_COLOR_H */
