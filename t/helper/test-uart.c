#include "base/compat.h"

#include <termios.h>

/*
 * test-uart <link> <cmd> <arg>...: run a command as a board. What it prints can
 * be read from the serial port that <link> leads to.
 */
int main(int argc, char **argv)
{
	int board = posix_openpt(O_RDWR | O_NOCTTY), port;
	struct termios mode;
	const char *name;

	if (argc < 3)
		die("usage: test-uart <link> <cmd> <arg>...");
	if (board < 0 || grantpt(board) < 0 || unlockpt(board) < 0 ||
	    !(name = ptsname(board)))
		die("cannot make a terminal: %s", strerror(errno));

	/* This end stays open, so that the board can talk to nobody. */
	port = open(name, O_RDWR | O_NOCTTY);
	if (port < 0 || tcgetattr(port, &mode) < 0)
		die("cannot open '%s': %s", name, strerror(errno));
	mode.c_lflag = 0;
	if (tcsetattr(port, TCSANOW, &mode) < 0 || symlink(name, argv[1]) < 0 ||
	    dup2(board, STDOUT_FILENO) < 0)
		die("cannot set '%s' up: %s", argv[1], strerror(errno));
	execvp(argv[2], argv + 2);
	die("cannot run '%s': %s", argv[2], strerror(errno));
}
