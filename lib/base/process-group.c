#include "base/compat.h"
#include "base/event.h"
#include "base/file.h"
#include "base/process-group.h"
#include "base/units.h"

#include <sys/wait.h>

/* Read "pid (name) state parent group ..." for one entry of /proc. */
static bool read_member(const char *name, pid_t group, char *state)
{
	char *path = xstrfmt("/proc/%s/stat", name), *end;
	struct strbuf line = STRBUF_INIT;
	const char *rest;
	bool member = false;

	if (!file_read(path, &line) && (rest = strrchr(line.buf, ')')) &&
	    strlen(rest) > 4) {
		*state = rest[2];
		(void)strtol(rest + 3, &end, 10);
		member = strtol(end, NULL, 10) == group;
	}
	strbuf_release(&line);
	free(path);
	return member;
}

/*
 * In a container without an init, nobody reaps orphans, so kill() keeps finding
 * them as zombies. Returns false on systems without /proc.
 */
static bool has_only_zombies(pid_t group)
{
	struct strvec names = STRVEC_INIT;
	bool zombie = false, living = false;

	(void)dir_list("/proc", &names);
	for (size_t i = 0; i < names.nr && !living; i++) {
		char state;

		if (!isdigit((unsigned char)*names.v[i]) ||
		    !read_member(names.v[i], group, &state))
			continue;
		zombie |= state == 'Z';
		living |= state != 'Z';
	}
	strvec_release(&names);
	return zombie && !living;
}

static int signal_group(pid_t group, int sig)
{
	/* For kill(), 0 would mean our own group and -1 every process. */
	if (group <= 1)
		BUG("%ld is no process group of ours", (long)group);
	return kill(-group, sig);
}

bool group_is_alive(pid_t group)
{
	return !signal_group(group, 0) && !has_only_zombies(group);
}

int group_wants_terminal(pid_t group)
{
	siginfo_t info = { .si_code = 0 };

	if (waitid(P_PID, (id_t)group, &info, WSTOPPED | WNOHANG | WNOWAIT) ||
	    info.si_code != CLD_STOPPED ||
	    (info.si_status != SIGTTIN && info.si_status != SIGTTOU))
		return 0;
	return info.si_status;
}

void group_ask_to_end(pid_t group)
{
	if (!signal_group(group, SIGTERM))
		signal_group(group, SIGCONT);
}

void group_await_end(pid_t group, struct process *leader, double deadline,
		     void (*idle)(void *data), void *data)
{
	double pause = 0.001;
	bool killed = false;

	while ((leader && !process_has_ended(leader)) ||
	       group_is_alive(group)) {
		if (killed && clock_now() >= deadline) {
			warning("process group %ld does not end", (long)group);
			return;
		}
		if (!killed &&
		    (clock_now() >= deadline || event_stop_is_urgent())) {
			signal_group(group, SIGKILL);
			killed = true;
			deadline = clock_now() + GROUP_GRACE_SECONDS;
		}
		if (idle)
			idle(data);
		/* Only our own children wake us when they end. */
		(void)event_wait(NULL, 0, clock_now() + pause);
		pause = fmin(pause * 2, 0.05);
	}
	/* A process that shows as a zombie can still have running threads. */
	signal_group(group, SIGKILL);
}

void group_end(pid_t group, struct process *leader)
{
	group_ask_to_end(group);
	group_await_end(group, leader, clock_now() + GROUP_GRACE_SECONDS, NULL,
			NULL);
}
