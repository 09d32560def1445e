/* How long a plan thinks between one probe and the next. */

#include "base/compat.h"
#include "sim.h"

static const char usage[] =
	"usage: sim-choice (plain | flaky) <graph\n"
	"prints: <seconds for the slowest choice> <for the whole search>";

struct stopwatch {
	double last, slowest;
};

/* A lap includes all that a search asks of its plan after a probe. */
static void take_lap(struct world *world, const struct observation *seen UNUSED)
{
	struct stopwatch *watch = world->data;
	const struct plan_mark *marks;
	struct plan_status view;
	double now;

	plan_marks(world->plan, &marks);
	plan_status(world->plan, &view);
	now = clock_now();
	watch->slowest = fmax(watch->slowest, now - watch->last);
	watch->last = now;
}

int main(int argc, const char **argv)
{
	struct stopwatch watch = { 0, 0 };
	struct world world;
	double start;

	if (argc != 2)
		die("%s", usage);
	sim_read_world(&world);
	if (!strcmp(argv[1], "flaky")) {
		world.options.flaky = FLAKY_ALWAYS;
		world.good_rate = 0.1;
		world.bad_rate = 0.6;
	}
	world_plant(&world, dice_below(&world.dice, world.graph.nr - 1));
	world.watch = take_lap;
	world.data = &watch;
	start = watch.last = clock_now();
	world_search(&world);
	if (world.result.culprit != world.culprit)
		die("the search missed the culprit");
	world_release(&world);
	return printf("%.4f %.4f\n", watch.slowest, watch.last - start) < 0;
}
