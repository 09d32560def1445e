#include "base/compat.h"
#include "base/options.h"
#include "cmd/cmd.h"
#include "pool/worker.h"

static const char *const worker_usage[] = {
	"git bisectx worker <request>   (started by git bisectx itself)",
	NULL,
};

int cmd_worker(int argc, const char **argv)
{
	usage_set(worker_usage);
	if (argc != 2)
		usage_error("a worker takes one request");
	return worker_serve(argv[1]) < 0 ? EXIT_ABORT : EXIT_OK;
}
