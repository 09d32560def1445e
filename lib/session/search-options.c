#include "base/compat.h"
#include "plan/plan.h"
#include "session/search-options.h"

uint64_t tuning_confirm(const struct search_tuning *tuning)
{
	if (tuning->no_confirm)
		return 0;
	return tuning->confirm ? tuning->confirm : DEFAULT_CONFIRM;
}

double tuning_confidence(const struct search_tuning *tuning)
{
	return tuning->confidence > 0 ? tuning->confidence : DEFAULT_CONFIDENCE;
}

void tuning_inherit(struct search_tuning *tuning,
		    const struct search_tuning *old)
{
	if (!tuning->confirm && !tuning->no_confirm) {
		tuning->confirm = old->confirm;
		tuning->no_confirm = old->no_confirm;
	}
	if (!tuning->flaky && !tuning->no_flaky) {
		tuning->flaky = old->flaky;
		tuning->no_flaky = old->no_flaky;
	}
	if (!tuning->max_runs)
		tuning->max_runs = old->max_runs;
	if (tuning->confidence <= 0)
		tuning->confidence = old->confidence;
	tuning->any_failure |= old->any_failure;
	tuning->auto_fixup |= old->auto_fixup;
}
