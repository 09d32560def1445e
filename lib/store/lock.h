#ifndef STORE_LOCK_H
#define STORE_LOCK_H

/*
 * A lock that the kernel drops when its process ends, however it ends. A zeroed
 * one is not held.
 */
struct lock {
	bool held;
	int fd;
};

#define LOCK_BUSY 1

/*
 * Take the lock of a state directory, which is made if need be. Returns 0;
 * LOCK_BUSY, without a message, if another process has it; or -1 after one.
 */
int lock_take(struct lock *lock, const char *dir);
void lock_release(struct lock *lock);

/*
 * Whether another process holds it, and which, without taking or making
 * anything. Never call it while holding that lock, which it would drop.
 */
bool lock_is_held(const char *dir, pid_t *holder);

#endif /* STORE_LOCK_H */
