#include "base/compat.h"
#include "plan/plan.h"
#include "pool/search-options.h"
#include "base/text.h"

uint64_t search_options_confirm(const struct search_options *options)
{
	if (options->no_confirm)
		return 0;
	return options->confirm ? options->confirm : DEFAULT_CONFIRM;
}

double search_options_confidence(const struct search_options *options)
{
	return options->confidence > 0 ? options->confidence :
					 DEFAULT_CONFIDENCE;
}

void search_options_inherit(struct search_options *options,
			    const struct search_options *old)
{
	if (!options->confirm && !options->no_confirm) {
		options->confirm = old->confirm;
		options->no_confirm = old->no_confirm;
	}
	if (!options->flaky && !options->no_flaky) {
		options->flaky = old->flaky;
		options->no_flaky = old->no_flaky;
	}
	if (!options->rebuild)
		options->rebuild = old->rebuild;
	if (!options->weigh && !options->no_weigh) {
		options->weigh = old->weigh;
		options->no_weigh = old->no_weigh;
	}
	if (!options->max_runs)
		options->max_runs = old->max_runs;
	if (options->confidence <= 0)
		options->confidence = old->confidence;
	options->any_failure |= old->any_failure;
	options->check_revert |= old->check_revert;
	options->all |= old->all;
	options->auto_fixup |= old->auto_fixup;
}

struct pool_options placement_pool(const struct placement *placement,
				   bool worktrees)
{
	struct pool_options where = {
		.place = POOL_IN_PLACE,
		.jobs = placement->jobs < SIZE_MAX ? (size_t)placement->jobs :
						     SIZE_MAX,
		.launcher = placement->launcher,
		.no_hooks = placement->no_hooks,
	};

	if (!where.jobs)
		where.jobs = 1;
	if (worktrees || placement->worktree || where.jobs > 1 ||
	    where.launcher)
		where.place = POOL_WORKTREES;
	return where;
}

void placement_add_words(struct strbuf *out, const struct placement *placement)
{
	if (placement->worktree)
		strbuf_addstr(out, "--worktree ");
	if (placement->no_hooks)
		strbuf_addstr(out, "--no-hooks ");
	if (placement->autostash)
		strbuf_addstr(out, "--autostash ");
	if (placement->jobs > 1)
		strbuf_addf(out, "-j %" PRIu64 " ", placement->jobs);
	if (placement->launcher) {
		strbuf_addstr(out, "--launcher=");
		text_add_shell_word(out, placement->launcher);
		strbuf_addch(out, ' ');
	}
}
