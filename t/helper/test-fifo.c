/*
 * Let a test and a step meet at a FIFO, which whoever comes first creates.
 *
 *	test-fifo send <name> [<text>]	wait for a receiver
 *	test-fifo receive <name>	wait for a sender, and print its text
 *	test-fifo pause <name>		send our pid, then receive <name>.resume
 */

#include "base/compat.h"
#include "base/file.h"
#include "patience.h"

/* A name that is not an absolute path stands outside of every work tree. */
static char *make_fifo(const char *name, const char *suffix)
{
	const char *dir = getenv("TEST_PRIVATE");
	char *path;

	if (*name == '/' || !dir)
		path = xstrfmt("%s%s", name, suffix);
	else
		path = xstrfmt("%s/fifo/%s%s", dir, name, suffix);
	if (mkfifo(path, 0666) < 0 && errno != EEXIST)
		die("cannot make '%s': %s", path, strerror(errno));
	return path;
}

static void send_text(const char *name, const char *text)
{
	char *path = make_fifo(name, "");

	if (file_write(path, text, strlen(text), 0666) < 0)
		die("cannot write '%s': %s", path, strerror(errno));
	free(path);
}

static void receive_text(const char *name, const char *suffix)
{
	char *path = make_fifo(name, suffix);
	struct strbuf text = STRBUF_INIT;

	if (file_read(path, &text) < 0 || message_output(&text) < 0)
		die("cannot relay '%s': %s", path, strerror(errno));
	strbuf_release(&text);
	free(path);
}

int main(int argc, char **argv)
{
	limit_patience();
	if ((argc == 3 || argc == 4) && !strcmp(argv[1], "send")) {
		send_text(argv[2], argc == 4 ? argv[3] : "");
	} else if (argc == 3 && !strcmp(argv[1], "receive")) {
		receive_text(argv[2], "");
	} else if (argc == 3 && !strcmp(argv[1], "pause")) {
		char *pid = xstrfmt("%ld", (long)getpid());

		send_text(argv[2], pid);
		free(pid);
		receive_text(argv[2], ".resume");
	} else {
		die("usage: test-fifo (send | receive | pause) <name>");
	}
	return 0;
}
