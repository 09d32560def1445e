#include "base/compat.h"
#include "base/options.h"
#include "cmd/cmd.h"
#include "pool/worker.h"

static const char worker_usage[] =
	"git bisectx worker <request>   (started by git bisectx itself)";

int cmd_worker(const char **argv)
{
	usage_set(worker_usage);
	if (!argv[1] || argv[2])
		usage_error("a worker takes one request");
	return worker_serve(argv[1]) < 0 ? EXIT_ABORT : EXIT_OK;
}
