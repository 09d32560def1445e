#include "base/compat.h"
#include "base/color.h"

static const char *mode;

void color_set_mode(const char *when)
{
	if (!mode)
		mode = when;
}

bool terminal_is_capable(int fd)
{
	const char *term = getenv("TERM");

	return term && strcmp(term, "dumb") && isatty(fd);
}

static bool is_wanted(int fd)
{
	const char *no_color = getenv("NO_COLOR");

	if (mode && strcmp(mode, "auto"))
		return strcmp(mode, "never") != 0;
	return (!no_color || !*no_color) && terminal_is_capable(fd);
}

void color_add(struct strbuf *out, int fd, enum color color, const char *text)
{
	static const int code[] = { 0, 31, 32, 33, 2 };

	if (color != COLOR_NONE && is_wanted(fd))
		strbuf_addf(out, "\033[%dm%s\033[m", code[color], text);
	else
		strbuf_addstr(out, text);
}
