#include "base/compat.h"
#include "base/message.h"
#include "base/file.h"
#include "base/serial.h"

#include <termios.h>

/* macOS has no constants above B230400, but accepts the rate as a number. */
#if B9600 == 9600 && !defined(B921600)
#define B460800 460800
#define B921600 921600
#endif

/* POSIX stops at 38400; systems add the faster rates in these groups. */
static const struct {
	uint64_t baud;
	speed_t code;
} rates[] = {
	{ 50, B50 },	       { 75, B75 },	      { 110, B110 },
	{ 134, B134 },	       { 150, B150 },	      { 200, B200 },
	{ 300, B300 },	       { 600, B600 },	      { 1200, B1200 },
	{ 1800, B1800 },       { 2400, B2400 },	      { 4800, B4800 },
	{ 9600, B9600 },       { 19200, B19200 },     { 38400, B38400 },
#ifdef B230400
	{ 57600, B57600 },     { 115200, B115200 },   { 230400, B230400 },
#endif
#ifdef B921600
	{ 460800, B460800 },   { 921600, B921600 },
#endif
#if defined(B576000) && defined(B2000000)
	{ 500000, B500000 },   { 576000, B576000 },   { 1000000, B1000000 },
	{ 1152000, B1152000 }, { 1500000, B1500000 }, { 2000000, B2000000 },
#endif
#ifdef B4000000
	{ 2500000, B2500000 }, { 3000000, B3000000 }, { 3500000, B3500000 },
	{ 4000000, B4000000 },
#endif
};

void serial_list_bauds(struct strvec *bauds)
{
	for (size_t i = 0; i < ARRAY_SIZE(rates); i++)
		strvec_pushf(bauds, "%" PRIu64, rates[i].baud);
}

int serial_open(const char *path, uint64_t baud)
{
	int fd = open(path, O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
	struct termios mode;
	size_t i = 0;

	while (rates[i].baud != baud) {
		if (++i == ARRAY_SIZE(rates))
			BUG("an unknown baud rate was accepted");
	}
	if (fd >= 0 && !tcgetattr(fd, &mode)) {
		mode.c_iflag = IGNBRK;
		mode.c_oflag = mode.c_lflag = 0;
		mode.c_cflag = CS8 | CREAD | CLOCAL;
		mode.c_cc[VMIN] = 1;
		mode.c_cc[VTIME] = 0;
		if (!cfsetispeed(&mode, rates[i].code) &&
		    !cfsetospeed(&mode, rates[i].code) &&
		    !tcsetattr(fd, TCSANOW, &mode))
			return fd;
	}
	fd_close(&fd);
	return -1;
}
