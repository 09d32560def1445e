#include "base/compat.h"
#include "base/event.h"
#include "base/options.h"
#include "base/text.h"
#include "base/version.h"
#include "cmd/cmd.h"
#include "pool/pool.h"

static const char bisectx_usage[] = "git bisectx <subcommand> [<options>]\n"
				    "git bisectx (-h | --version)";

static const struct command {
	const char *name;
	int (*fn)(const char **argv);
	const char *summary; /* NULL hides it */
} commands[] = {
	{ "run", cmd_run, "find the commit that changed a behaviour" },
	{ "answer", cmd_answer, "answer the question that a search waits on" },
	{ "probe", cmd_probe, "judge the current checkout" },
	{ "guide", cmd_guide, "find a good commit" },
	{ "versions", cmd_versions,
	  "find the first bad item of a list, such as releases" },
	{ "walk", cmd_walk, "probe many commits, and rank the changes" },
	{ "explain", cmd_explain, "shrink the culprit to its cause" },
	{ "reduce", cmd_reduce, "shrink an input to what makes it fail" },
	{ "status", cmd_status, "show the open search, or the last one" },
	{ "history", cmd_history, "list past searches" },
	{ "doctor", cmd_doctor, "check the set-up, and project the cost" },
	{ "reset", cmd_reset, "end the search, and put everything back" },
	{ "cache", cmd_cache, "list or remove built artifacts" },
	{ "worker", cmd_worker, NULL },
};

static void list_commands(struct strvec *names)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (commands[i].summary)
			strvec_push(names, commands[i].name);
	}
}

static void add_help(struct strbuf *out)
{
	usage_add(out);
	strbuf_addch(out, '\n');
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (commands[i].summary)
			strbuf_addf(out, "    %-10s%s\n", commands[i].name,
				    commands[i].summary);
	}
	strbuf_addstr(
		out,
		"\nA search: git bisectx run --good=<rev> [--build=<cmd>] -- <cmd>\n"
		"'git bisectx <subcommand> -h' lists its options.\n");
}

static NORETURN void refuse(const char *word)
{
	struct strvec names = STRVEC_INIT;
	const char *nearest;

	list_commands(&names);
	nearest = text_nearest(word, &names);
	if (nearest)
		usage_error("unknown subcommand '%s'; did you mean '%s'?", word,
			    nearest);
	usage_error("unknown subcommand '%s'; 'git bisectx -h' lists them",
		    word);
}

/* Answer a word that is no subcommand. */
static int inform(const char *word)
{
	struct strbuf out = STRBUF_INIT;
	struct strvec names = STRVEC_INIT;

	if (!strcmp(word, "-h") || !strcmp(word, "--help")) {
		add_help(&out);
	} else if (!strcmp(word, "--version")) {
		strbuf_addstr(&out,
			      "git-bisectx version " BISECTX_VERSION "\n");
	} else if (!strcmp(word, "--git-completion-helper")) {
		list_commands(&names);
		text_add_shell_words(&out, &names);
		strbuf_addch(&out, '\n');
	} else {
		refuse(word);
	}
	strvec_release(&names);
	return message_output_release(&out) < 0 ? EXIT_ABORT : EXIT_OK;
}

int main(int argc, const char **argv)
{
	event_init();
	usage_set(bisectx_usage);
	if (argc)
		worker_client_set_program(argv[0]);
	if (argc < 2)
		return inform("-h") ? EXIT_ABORT : EXIT_USAGE;
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(argv[1], commands[i].name))
			return commands[i].fn(argv + 1);
	}
	return inform(argv[1]);
}
