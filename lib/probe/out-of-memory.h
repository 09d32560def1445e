#ifndef PROBE_OUT_OF_MEMORY_H
#define PROBE_OUT_OF_MEMORY_H

/*
 * Whether a cluster's scheduler ended a command that failed with `status`, for
 * using more memory than its job has. `output` is the end of what it printed,
 * and `launched` says that we ourselves run behind a launcher.
 */
bool scheduler_ended_for_memory(const char *command, int status,
				const char *output, bool launched);

#endif /* PROBE_OUT_OF_MEMORY_H */
