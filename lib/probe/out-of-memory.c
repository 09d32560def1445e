#include "base/compat.h"
#include "probe/out-of-memory.h"

/* By srun's manual. The srun of many versions prints a message and exits 1. */
#define SLURM_OUT_OF_MEMORY 253

#define KILLED (128 + SIGKILL)

static bool slurm_says_so(const char *output)
{
	return (strstr(output, "srun: error: ") &&
		strstr(output, ": Out Of Memory")) ||
	       strstr(output, " oom-kill event(s) in StepId=") ||
	       strstr(output, " oom_kill event in StepId=") ||
	       strstr(output, " oom_kill events in StepId=");
}

/*
 * Behind a launcher, the kernel kills the largest process of the job, and the
 * launcher says why only once the worker has ended, long after the verdict.
 */
static bool was_killed(int status, const char *output)
{
	return status == KILLED || strstr(output, "] Killed\n") ||
	       strstr(output, "] Error 137\n") ||
	       strstr(output, "Subprocess killed");
}

bool scheduler_ended_for_memory(const char *command, int status,
				const char *output, bool launched)
{
	if (status == SLURM_OUT_OF_MEMORY &&
	    (launched || strstr(command, "srun")))
		return true;
	return status && (slurm_says_so(output) ||
			  (launched && was_killed(status, output)));
}
