#include "base/compat.h"
#include "git/date.h"
#include "git/run-git.h"

#include <regex.h>

#define DAY "[0-9]{4}-[0-9]{2}-[0-9]{2}"
#define SPACE "[ .]+"
#define UNIT "(second|minute|hour|day|week|month|year)s?"
#define AMOUNT "[0-9]+" SPACE UNIT
#define WEEKDAY "(mon|tues|wednes|thurs|fri|satur|sun)day"

static bool matches(const char *text, const char *pattern)
{
	regex_t regex;
	bool found;

	if (regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB))
		die("out of memory");
	found = !regexec(&regex, text, 0, NULL, 0);
	regfree(&regex);
	return found;
}

bool date_is_valid(const char *text)
{
	struct tm day = { .tm_hour = 12, .tm_isdst = -1 };
	int month;

	if (!matches(text, "^" DAY "($|[ T][0-9]{2}:[0-9]{2})"))
		return matches(text, "^[ .]*(yesterday|last" SPACE "(" UNIT
				     "|" WEEKDAY ")|" AMOUNT "(" SPACE AMOUNT
				     ")*(" SPACE "ago)?)[ .]*$");
	day.tm_year = (int)strtol(text, NULL, 10) - 1900;
	day.tm_mon = month = (int)strtol(text + strlen("yyyy-"), NULL, 10) - 1;
	day.tm_mday = (int)strtol(text + strlen("yyyy-mm-"), NULL, 10);
	/* These are the years that git reads. */
	return day.tm_year >= 70 && day.tm_year < 200 && mktime(&day) != -1 &&
	       day.tm_mon == month;
}

int date_find_commit(const struct repo *repo, const char *date,
		     const struct oid *tip, struct oid *commit)
{
	/* Git would fill in the present time of day. */
	const char *before = tempfmt("--before=%s%s", date,
				     matches(date, "^" DAY "$") ? " 23:59:59" :
								  "");
	struct strbuf *out = strbuf_temp();

	if (git_finish_text(git_new(repo, "rev-list", "-1", "--first-parent",
				    before, tip->hex, "--", NULL),
			    out) < 0)
		return -1;
	return oid_parse(commit, out->buf) != NULL;
}
