#ifndef BASE_TERMINAL_H
#define BASE_TERMINAL_H

/*
 * Lend the controlling terminal to a process group, as a shell does for a job,
 * and take it back. While it is lent, Ctrl-C and Ctrl-Z reach only that group.
 */

/* Whether stdin is the controlling terminal, and we are in its foreground. */
bool terminal_is_attended(void);

/* Once stdin is read to its end: if stderr is the terminal, make that stdin. */
void terminal_replace_stdin(void);

/* The controlling terminal, open for reading and writing; or -1. */
int terminal_fd(void);

/*
 * If we are in the background, stay stopped until we are brought to the
 * foreground. Returns 0, or -1 after an error message or a stop signal.
 */
int terminal_await_foreground(void);

/*
 * Save the terminal's modes, give it to `group`, whose leader is our child, and
 * let that group go on if it is stopped. Returns 0, or -1 as above.
 */
int terminal_lend(pid_t group);

/* The group that has it from us, or 0. */
pid_t terminal_borrower(void);

/*
 * Call this while it is lent. If Ctrl-Z has stopped the borrower, we stop too,
 * and lend it again once we are continued. Returns 0, or -1 as above.
 */
int terminal_follow_stop(void);

/* Whether its modes are those in which a password is read. */
bool terminal_hides_line(void);

/*
 * Put the borrower in the background and leave its modes, so that it stops if
 * it reads the terminal, or is reading it. terminal_lend() lets it go on.
 */
void terminal_withhold(void);

/* Take it back, if it is lent, and restore its modes. */
void terminal_take_back(void);

#endif /* BASE_TERMINAL_H */
