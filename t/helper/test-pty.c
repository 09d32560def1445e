/*
 * A board on a serial port: "test-pty <port>" makes <port> a link to a new
 * terminal, prints "ready", and sends there what is written to the FIFO
 * "<port>.in". A "!" unplugs the port, and a "+" plugs in a new one.
 */
#include "base/compat.h"
#include "base/file.h"

struct port {
	const char *link;
	int master, slave;
};

static void unplug(struct port *port)
{
	unlink(port->link);
	fd_close(&port->master);
	fd_close(&port->slave);
}

/* With its other end held open, it keeps what nobody has read yet. */
static void plug_in(struct port *port)
{
	const char *name;

	unplug(port);
	port->master = posix_openpt(O_RDWR | O_NOCTTY);
	if (port->master < 0 || grantpt(port->master) < 0 ||
	    unlockpt(port->master) < 0 || !(name = ptsname(port->master)) ||
	    (port->slave = open(name, O_RDWR | O_NOCTTY)) < 0 ||
	    symlink(name, port->link) < 0)
		die("cannot make a terminal: %s", strerror(errno));
}

static int open_fifo(const char *link)
{
	char *path = xstrfmt("%s.in", link);
	int fd;

	unlink(path);
	if (mkfifo(path, 0600) < 0 || (fd = open(path, O_RDWR)) < 0)
		die("cannot make '%s': %s", path, strerror(errno));
	free(path);
	return fd;
}

int main(int argc, char **argv)
{
	struct port port = { argv[1], -1, -1 };
	char byte;
	int fifo;

	if (argc != 2)
		die("usage: test-pty <port>");
	fifo = open_fifo(port.link);
	plug_in(&port);
	if (puts("ready") < 0 || fflush(stdout))
		return EXIT_ABORT;
	while (read(fifo, &byte, 1) == 1) {
		if (byte == '!')
			unplug(&port);
		else if (byte == '+')
			plug_in(&port);
		else if (fd_write_all(port.master, &byte, 1) < 0)
			die("cannot send: %s", strerror(errno));
	}
	return EXIT_ABORT;
}
