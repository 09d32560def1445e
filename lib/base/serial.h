#ifndef BASE_SERIAL_H
#define BASE_SERIAL_H

#include "base/strvec.h"

/* Append the rates that this system can set a port to. */
void serial_list_bauds(struct strvec *bauds);

/*
 * Open a port for reading without blocking: raw, 8N1, no flow control, at one
 * of those rates. Returns its descriptor, or -1 with errno set.
 */
int serial_open(const char *path, uint64_t baud);

#endif /* BASE_SERIAL_H */
