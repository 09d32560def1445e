#include "base/compat.h"
#include "base/text.h"
#include "git/date.h"
#include "git/rev-list.h"
#include "git/run-git.h"

#define DAY_FORM "dddd-dd-dd"

/* What follows `form`, in which "d" stands for a digit; or NULL. */
static const char *after_form(const char *text, const char *form)
{
	for (; *form; form++, text++) {
		if (*form == 'd' ? !isdigit((unsigned char)*text) :
				   *text != *form)
			return NULL;
	}
	return text;
}

static bool is_calendar_date(const char *text)
{
	const char *rest = after_form(text, DAY_FORM);
	struct tm day = { .tm_hour = 12, .tm_isdst = -1 };
	int month;

	if (!rest || (*rest && !after_form(rest, " dd:dd") &&
		      !after_form(rest, "Tdd:dd")))
		return false;
	day.tm_year = (int)strtol(text, NULL, 10) - 1900;
	day.tm_mon = month = (int)strtol(text + strlen("dddd-"), NULL, 10) - 1;
	day.tm_mday = (int)strtol(text + strlen("dddd-dd-"), NULL, 10);
	/* These are the years that git reads. */
	return day.tm_year >= 70 && day.tm_year < 200 && mktime(&day) != -1 &&
	       day.tm_mon == month;
}

static bool is_unit(const char *word)
{
	return text_list_has(" second minute hour day week month year ", word,
			     strlen(word) - has_suffix(word, "s"));
}

static bool is_weekday(const char *word)
{
	return text_list_has(
		" monday tuesday wednesday thursday friday saturday sunday ",
		word, strlen(word));
}

static bool is_relative_date(const struct strvec *words)
{
	char *const *word = words->v;
	size_t nr = words->nr;

	if (nr == 1)
		return !strcmp(word[0], "yesterday");
	if (nr == 2 && !strcmp(word[0], "last"))
		return is_unit(word[1]) || is_weekday(word[1]);
	nr -= nr && !strcmp(word[nr - 1], "ago");
	for (size_t i = 0; i + 1 < nr; i += 2) {
		if (word[i][strspn(word[i], "0123456789")] ||
		    !is_unit(word[i + 1]))
			return false;
	}
	return nr && nr % 2 == 0;
}

bool date_is_valid(const char *text)
{
	struct strvec words = STRVEC_INIT;
	char *plain = xstrdup(text);
	bool valid;

	for (char *p = plain; *p; p++)
		*p = (char)(*p == '.' ? ' ' : tolower((unsigned char)*p));
	strvec_split(&words, plain, strlen(plain), ' ');
	valid = is_calendar_date(text) || is_relative_date(&words);
	strvec_release(&words);
	free(plain);
	return valid;
}

struct lookup {
	int64_t limit;
	struct oid *commit;
	bool found;
};

static bool look_further(const struct rev_list_entry *entry, void *data)
{
	struct lookup *lookup = data;

	*lookup->commit = entry->oid;
	lookup->found = entry->time <= lookup->limit;
	return !lookup->found;
}

int date_find_commit(const struct repo *repo, const char *date,
		     const struct oid *tip, struct oid *commit)
{
	const struct rev_list_query query = { .tip = *tip,
					      .first_parent = true };
	const char *time_of_day = after_form(date, DAY_FORM), *seconds;
	struct lookup lookup = { .commit = commit };
	struct strbuf out = STRBUF_INIT;
	struct git_call call;
	int ret;

	/* Git would fill in the present time of day. */
	git_call_init(&call, repo, "rev-parse", NULL);
	strvec_pushf(&call.process.args, "--before=%s%s", date,
		     time_of_day && !*time_of_day ? " 23:59:59" : "");
	ret = git_call_finish_text(&call, &out);
	seconds = after_prefix(out.buf, "--min-age=");
	if (!ret && !seconds)
		ret = error("git cannot read the date '%s'", date);
	if (!ret && seconds) {
		lookup.limit = strtoll(seconds, NULL, 10);
		ret = rev_list(repo, &query, look_further, &lookup);
	}
	strbuf_release(&out);
	return ret < 0 ? -1 : lookup.found;
}
