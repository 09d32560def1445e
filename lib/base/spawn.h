#ifndef BASE_SPAWN_H
#define BASE_SPAWN_H

#include "base/process.h"

/*
 * Start a process as the file `program`, without fork(). Only process.c calls
 * this. `child_end` has the child's ends of its pipes. Returns 0 with `pid`
 * set, or -1 if nothing was started; the caller then tries fork(), which
 * reports the cause.
 */
int spawn_child(struct process *process, const char *program,
		const int child_end[3]);

#endif /* BASE_SPAWN_H */
