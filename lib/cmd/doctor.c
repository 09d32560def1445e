#include "base/compat.h"
#include "base/event.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "doctor/doctor.h"

static const char doctor_usage[] = "git bisectx doctor [<options>] [<recipe>]";

int cmd_doctor(const char **argv)
{
	struct common common = { .quiet = false };
	struct session *session = &common.session;
	struct doctor_options doctor = { .runs = 0 };
	struct doctor_report report = { .nr = 0 };
	const struct option options[] = {
		OPT_COUNT(0, "runs", &doctor.runs,
			  "run the recipe <n> times on this checkout"),
		OPT_COUNT(0, "space", &doctor.space,
			  "project the cost of a search of <n> commits"),
		OPT_RECIPE(&common),
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	int ret;

	common_parse(&common, argv, options, doctor_usage);
	doctor.has_recipe = common_take_recipe(&common, 0, doctor.runs > 0);

	doctor_examine(session, &doctor, &report);
	if (doctor_report_print(&report, session->json) < 0)
		ret = EXIT_ABORT;
	else if (event_stop_signal())
		ret = EXIT_SIGNAL(event_stop_signal());
	else
		ret = doctor_report_passed(&report) ? EXIT_OK : EXIT_NO_CULPRIT;

	doctor_report_release(&report);
	return common_end(&common, ret);
}
