#include "base/compat.h"
#include "plan/plan.h"
#include "session/search-options.h"

uint64_t search_options_confirm(const struct search_options *search_options)
{
	if (search_options->no_confirm)
		return 0;
	return search_options->confirm ? search_options->confirm :
					 DEFAULT_CONFIRM;
}

double search_options_confidence(const struct search_options *search_options)
{
	return search_options->confidence > 0 ? search_options->confidence :
						DEFAULT_CONFIDENCE;
}

void search_options_inherit(struct search_options *search_options,
			    const struct search_options *old)
{
	if (!search_options->confirm && !search_options->no_confirm) {
		search_options->confirm = old->confirm;
		search_options->no_confirm = old->no_confirm;
	}
	if (!search_options->flaky && !search_options->no_flaky) {
		search_options->flaky = old->flaky;
		search_options->no_flaky = old->no_flaky;
	}
	if (!search_options->max_runs)
		search_options->max_runs = old->max_runs;
	if (search_options->confidence <= 0)
		search_options->confidence = old->confidence;
	search_options->any_failure |= old->any_failure;
	search_options->auto_fixup |= old->auto_fixup;
}
