/*
 * test-measure <file> <cmd>...
 *
 * Run a command, and append its wall time in seconds, its peak memory in KiB
 * and its processor time in seconds to <file>. The last two are the largest and
 * the sum among it and all that it waited for. Exits as the command did.
 */

#include "base/compat.h"
#include "base/event.h"
#include "base/process.h"
#include "base/units.h"

#include <sys/resource.h>

#ifdef __APPLE__
#define MAXRSS_PER_KIB 1024
#else
#define MAXRSS_PER_KIB 1
#endif

static double seconds_of(struct timeval span)
{
	return (double)span.tv_sec + (double)span.tv_usec / 1e6;
}

static void append_figures(const char *path, double seconds)
{
	FILE *file = fopen(path, "a");
	struct rusage usage;

	if (!file || getrusage(RUSAGE_CHILDREN, &usage) < 0 ||
	    fprintf(file, "%.6f %ld %.6f\n", seconds,
		    usage.ru_maxrss / MAXRSS_PER_KIB,
		    seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime)) <
		    0 ||
	    fclose(file))
		die("cannot write '%s': %s", path, strerror(errno));
}

int main(int argc, char **argv)
{
	struct process process = PROCESS_INIT;
	double start;
	int status;

	if (argc < 3)
		die("usage: test-measure <file> <cmd>...");
	event_init();
	for (int i = 2; i < argc; i++)
		strvec_push(&process.args, argv[i]);
	process.in = 0;
	process.out = 1;
	process.err = 2;

	start = clock_now();
	if (process_start(&process) < 0)
		die("cannot run '%s': %s", argv[2], strerror(errno));
	status = process_wait(&process);
	append_figures(argv[1], clock_now() - start);
	process_release(&process);
	return status;
}
