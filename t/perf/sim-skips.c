/* Searches of a history in which some commits do not build. */

#include "base/compat.h"
#include "sim.h"

static const char usage[] =
	"usage: sim-skips <trials> (<n> | <fewest>-<most> | <n>%) (inside | outside) <graph\n"
	"prints for each trial: <probes> <a letter for each commit: good, bad or skip>";

static size_t any_commit(struct world *world)
{
	return dice_below(&world->dice, world->graph.nr - 1);
}

static size_t count_broken(const struct world *world)
{
	size_t count = 0;

	for (size_t c = 0; c < world->graph.nr; c++)
		count += !!(world->bits[c] & WORLD_BROKEN);
	return count;
}

/* One commit breaks the build, and a later one repairs it. */
static void break_stretch(struct world *world, size_t fewest, size_t most)
{
	size_t count;

	do {
		size_t from = any_commit(world);
		size_t length = fewest +
				dice_below(&world->dice, most - fewest + 1);

		graph_clear_bits(&world->graph, world->bits, WORLD_BROKEN);
		world_plant(world, from);
		if (from >= length && (world->bits[from - length] & WORLD_BUG))
			world_stretch(world, WORLD_BROKEN, from, from - length);
		count = count_broken(world);
	} while (count < fewest || count > most);
}

static void break_commits(struct world *world, const char *how)
{
	char *end;
	size_t number = strtoul(how, &end, 10);

	if (!*end || *end == '-') {
		break_stretch(world, number,
			      *end ? sim_count(end + 1) : number);
		return;
	}
	if (strcmp(end, "%") != 0)
		die("%s", usage);
	graph_clear_bits(&world->graph, world->bits, WORLD_BROKEN);
	for (size_t c = 1; c + 1 < world->graph.nr; c++) {
		if (dice_below(&world->dice, 100) < number)
			world->bits[c] |= WORLD_BROKEN;
	}
}

/* Whether the commit or a parent of it does not build. */
static bool is_inside(const struct world *world, size_t commit)
{
	const struct graph *graph = &world->graph;
	unsigned bits = world->bits[commit];

	for (size_t e = graph->start[commit]; e < graph->start[commit + 1]; e++)
		bits |= world->bits[graph->parent[e]];
	return bits & WORLD_BROKEN;
}

static void print_trial(const struct world *world)
{
	struct strbuf line = STRBUF_INIT;

	strbuf_addf(&line, "%zu ", world->runs);
	for (size_t c = world->graph.nr; c--;) {
		if (world->bits[c] & WORLD_BROKEN)
			strbuf_addch(&line, 's');
		else
			strbuf_addch(&line,
				     world->bits[c] & WORLD_BUG ? 'b' : 'g');
	}
	strbuf_addch(&line, '\n');
	if (message_output(&line) < 0)
		exit(1);
	strbuf_release(&line);
}

int main(int argc, const char **argv)
{
	struct world world;
	bool inside;

	if (argc != 4)
		die("%s", usage);
	inside = !strcmp(argv[3], "inside");
	sim_read_world(&world);
	world.options.confirm = 0;
	for (size_t trial = sim_count(argv[1]); trial--;) {
		break_commits(&world, argv[2]);
		do
			world_plant(&world, any_commit(&world));
		while (is_inside(&world, world.culprit) != inside);
		world_search(&world);
		if (!world_lists_culprit(&world) ||
		    (inside && world.result.outcome != PLAN_SKIPS))
			die("a search ended with the wrong answer");
		print_trial(&world);
	}
	world_release(&world);
	return 0;
}
