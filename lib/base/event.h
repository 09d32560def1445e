#ifndef BASE_EVENT_H
#define BASE_EVENT_H

/*
 * Signals and waiting. INT, TERM, HUP and QUIT do not end the program: they
 * are noted, so that each loop can stop at a point where nothing is lost.
 */

/* Call this once at startup. It also opens descriptors 0 to 2 if closed. */
void event_init(void);

/* The signal that asked us to stop, or 0. It stays set. */
int event_stop_signal(void);

/*
 * Whether a second stop signal came more than a second after the first. The
 * delay is needed because one Ctrl-C arrives twice: from the terminal and from
 * git.
 */
bool event_stop_is_urgent(void);

/* A number that changes with each suspension, as by Ctrl-Z. */
unsigned event_count_suspensions(void);

#define NO_DEADLINE HUGE_VAL

/*
 * Sleep until one of `fds` (perhaps none) is ready, a child ends, a signal
 * arrives, or clock_now() reaches `deadline`. It may return for no reason, so
 * check everything that you wait for before each call. Returns 0, or -1 after
 * an error message.
 */
int event_wait(struct pollfd *fds, size_t nr, double deadline);

/*
 * For process.c. Signals are blocked across fork(). The child then restores the
 * defaults, but a shielded child keeps INT, HUP and QUIT blocked.
 */
void event_hold_signals(bool hold);
void event_reset_in_child(bool shielded);

#endif /* BASE_EVENT_H */
