/* Searches without confirmation, in which every probe takes one round. */

#include "base/compat.h"
#include "sim.h"

static const char usage[] =
	"usage: sim-rounds <trials> <commits> <jobs> [<every n-th commit is prebuilt>]\n"
	"prints: <right %> <wrong %> <runs> <builds> <rounds>, and then <most builds>";

int main(int argc, const char **argv)
{
	struct totals totals = { 0 };
	struct world world;
	size_t nr, every, most = 0;

	if (argc != 4 && argc != 5)
		die("%s", usage);
	nr = sim_count(argv[2]);
	every = argc == 5 ? sim_count(argv[4]) : 0;
	world_init_line(&world, nr, 1);
	world.options.confirm = 0;
	world.options.jobs = sim_count(argv[3]);
	for (size_t c = 0; every && c <= nr; c += every)
		world.graph.flags[c] |= COMMIT_PREBUILT;
	for (size_t trial = sim_count(argv[1]); trial--;) {
		world_plant(&world, dice_below(&world.dice, nr));
		world_search(&world);
		totals_add(&totals, &world);
		if (world.builds > most)
			most = world.builds;
	}
	totals.seconds /= world.build_seconds + world.run_seconds;
	world_release(&world);
	return totals_print(&totals) || printf("%zu\n", most) < 0;
}
