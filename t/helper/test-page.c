/*
 * test-page (flaky | walk | workers) <probes> <absolute path of status.md>
 *
 * Make up a search of 1,000 commits, without git, and write its page as each
 * step starts. The last probe of each worker is left running.
 */

#include "base/compat.h"
#include "base/units.h"
#include "report/status-md.h"

#define COMMITS 1000
#define CULPRIT 640
#define WORKERS 3

struct scene {
	struct search_journal journal;
	struct status_page page;
	uint64_t probes;
};

static void check(int ret)
{
	if (ret < 0)
		die("the ledger refused a record");
}

/* Its place is in its first ten digits. */
static struct oid commit_at(uint64_t place)
{
	struct oid oid = { .hex = "" };

	if (snprintf(oid.hex, sizeof(oid.hex), "%010u%030d", (unsigned)place,
		     0) < 0)
		die("cannot name a commit");
	return oid;
}

static void begin(struct scene *scene, enum search_kind kind, const char *path)
{
	const struct search_start start = { .kind = kind };
	struct oid good = commit_at(0);
	const struct search_ends ends = { commit_at(COMMITS),
					  { &good, 1, 1 },
					  COMMITS };
	char name[] = "made-up";
	struct search_recipe recipe = { .fingerprint = name, .name = name };

	recipe.status_path = xstrdup(path);
	check(search_journal_open(&scene->journal, NULL));
	check(search_journal_put(&scene->journal, RECORD_START, &start));
	check(search_journal_put(&scene->journal, RECORD_ENDS, &ends));
	check(search_journal_put(&scene->journal, RECORD_RECIPE, &recipe));
	free(recipe.status_path);
}

static void put_step(struct scene *scene, uint64_t serial,
		     enum step_state state)
{
	char verb[] = "test", command[] = "./check", log[] = "/logs/test.log";
	const struct step_result step = {
		.verb = verb, .command = command, .log = log, .state = state
	};

	check(search_journal_put_step(&scene->journal, serial, 0, &step));
}

static void start_probe(struct scene *scene, struct probe_start *start)
{
	start->purpose = xstrdup("search");
	start->commit = commit_at(start->place);
	start->good = commit_at(0);
	start->bad = commit_at(COMMITS);
	start->left = start->bad_place = COMMITS;
	check(search_journal_put_probe(&scene->journal, start));
	put_step(scene, start->serial, STEP_RUNNING);
	status_page_write(&scene->page, NULL, &scene->journal);
	probe_start_release(start);
}

static void end_probe(struct scene *scene, uint64_t serial, bool bad,
		      double value)
{
	const struct probe_result result = {
		.verdict = bad ? VERDICT_BAD : VERDICT_GOOD,
		.seconds = 1,
		.runs = 1,
		.has_value = value > 0,
		.value = value,
	};

	put_step(scene, serial, bad ? STEP_FAILED : STEP_PASSED);
	check(search_journal_put_verdict(&scene->journal, serial, &result, NULL,
					 (double)serial));
}

/* Ten runs on each commit; from the culprit on, three of them fail. */
static void play_flaky(struct scene *scene)
{
	for (uint64_t i = 0; i < scene->probes; i++) {
		uint64_t place = 1 + (i / 10 * 377 + 700) % COMMITS;
		struct probe_start start = { .place = place, .repeat = i % 10 };

		for (uint64_t s = 0; s < 3; s++) {
			const struct oid suspect = commit_at(CULPRIT + s);

			oid_list_push(&start.suspects, &suspect);
			numbers_push(&start.probabilities, 0.5 / (1 << s));
		}
		start_probe(scene, &start);
		if (i + 1 < scene->probes)
			end_probe(scene, i + 1, place >= CULPRIT && i % 10 > 6,
				  0);
	}
}

static void play_walk(struct scene *scene)
{
	for (uint64_t i = 0; i < scene->probes; i++) {
		uint64_t place = i * COMMITS / scene->probes;
		struct probe_start start = { .place = place };

		start_probe(scene, &start);
		if (i + 1 < scene->probes)
			end_probe(scene, i + 1, false,
				  (place < CULPRIT ? 100 : 150) +
					  (double)(i * 7 % 5));
	}
}

/* Each worker stays on one commit, and their repeats take turns. */
static void play_workers(struct scene *scene)
{
	for (uint64_t i = 0; i < scene->probes; i++) {
		struct probe_start start = {
			.worker = i % WORKERS,
			.place = (i % WORKERS + 1) * COMMITS / (WORKERS + 1),
			.repeat = i >= WORKERS,
		};

		if (start.repeat)
			end_probe(scene, i + 1 - WORKERS,
				  start.place >= CULPRIT, 0);
		start_probe(scene, &start);
	}
}

int main(int argc, const char **argv)
{
	struct scene scene = { .probes = 0 };
	bool walk;

	if (argc != 4 || parse_count(argv[2], &scene.probes) < 0)
		die("usage: test-page <scene> <probes> <path>");
	walk = !strcmp(argv[1], "walk");
	begin(&scene, walk ? SEARCH_WALK : SEARCH_BISECT, argv[3]);
	if (walk)
		play_walk(&scene);
	else if (!strcmp(argv[1], "flaky"))
		play_flaky(&scene);
	else
		play_workers(&scene);
	while (scene.page.svg_is_due && !poll(NULL, 0, 50))
		status_page_write(&scene.page, NULL, &scene.journal);
	status_page_release(&scene.page);
	search_journal_release(&scene.journal);
	return 0;
}
