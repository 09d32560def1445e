#include "base/compat.h"
#include "base/event.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "doctor/doctor.h"

static const char *const doctor_usage[] = {
	"git bisectx doctor [<options>] [<recipe>]",
	NULL,
};

static int exit_code_of(const struct doctor_report *report)
{
	if (event_stop_signal())
		return EXIT_SIGNAL(event_stop_signal());
	return doctor_report_passed(report) ? EXIT_OK : EXIT_NO_CULPRIT;
}

int cmd_doctor(int argc, const char **argv)
{
	struct session session = SESSION_INIT;
	struct common common = { .usage = doctor_usage };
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

	common_parse(&common, argc, argv, options);
	doctor.has_recipe = common_take_recipe(&common, 0, doctor.runs > 0,
					       &session);

	doctor_examine(&session, &doctor, &report);
	ret = doctor_report_print(&report, common.json) < 0 ?
		      EXIT_ABORT :
		      exit_code_of(&report);

	doctor_report_release(&report);
	session_release(&session);
	common_release(&common);
	return ret;
}
