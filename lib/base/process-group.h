#ifndef BASE_PROCESS_GROUP_H
#define BASE_PROCESS_GROUP_H

#include "base/process.h"

/* Process groups, whose members need not be our children. */

#define GROUP_GRACE_SECONDS 5

/* Whether any member still runs. */
bool group_is_alive(pid_t group);

/*
 * If the group's leader, which is our child, is stopped because a member tried
 * to use the terminal from the background: SIGTTIN or SIGTTOU. Else 0.
 */
int group_wants_terminal(pid_t group);

/* Send TERM, and CONT so that stopped members receive it. */
void group_ask_to_end(pid_t group);

/*
 * Wait until no member runs, and send KILL once clock_now() reaches `deadline`.
 * `leader`, unless NULL, is our child in the group, and is reaped. `idle`,
 * unless NULL, is called between checks, to drain the members' output.
 */
void group_await_end(pid_t group, struct process *leader, double deadline,
		     void (*idle)(void *data), void *data);

/* Both of the above, with the usual time between TERM and KILL. */
void group_end(pid_t group, struct process *leader);

#endif /* BASE_PROCESS_GROUP_H */
