#include "base/compat.h"
#include "base/file.h"
#include "base/message.h"
#include "store/worker-request.h"

static const struct member errand_members[] = {
	MEMBER("top", struct errand, top, MEMBER_STRING),
	MEMBER("state_dir", struct errand, state_dir, MEMBER_STRING),
	MEMBER("checks_out", struct errand, checks_out, MEMBER_BOOL),
	MEMBER("log_dir", struct errand, log_dir, MEMBER_STRING),
	MEMBER("copy_dir", struct errand, copy_dir, MEMBER_STRING),
	MEMBER("worker", struct errand, worker, MEMBER_COUNT),
	MEMBER("verbose", struct errand, verbose, MEMBER_BOOL),
	MEMBER("no_cache", struct errand, no_cache, MEMBER_BOOL),
	MEMBER("launched", struct errand, launched, MEMBER_BOOL),
	MEMBER("rev_names", struct errand, rev_names, MEMBER_STRINGS),
	MEMBER("rev_oids", struct errand, rev_oids, MEMBER_OIDS),
	MEMBER("serial", struct errand, serial, MEMBER_COUNT),
	MEMBER("commit", struct errand, commit, MEMBER_OID),
	MEMBER("fresh", struct errand, fresh, MEMBER_BOOL),
	MEMBER("modified", struct errand, modified, MEMBER_BOOL),
	MEMBER("judges_picks", struct errand, judges_picks, MEMBER_BOOL),
	MEMBER("input", struct errand, input, MEMBER_STRING),
	MEMBER("picks", struct errand, picks, MEMBER_OIDS),
	MEMBER_END,
};

int errand_write(const char *path, const struct errand *errand)
{
	struct journal journal;
	int ret;

	journal_init(&journal, path);
	ret = journal_put(&journal, "recipe", search_recipe_members,
			  &errand->recipe);
	if (!ret)
		ret = journal_put(&journal, "errand", errand_members, errand);
	journal_release(&journal);
	return ret;
}

static int take_record(const struct record *record, void *data)
{
	struct errand *errand = data;

	if (record_is(record, "recipe"))
		return record_take(record, search_recipe_members,
				   &errand->recipe);
	return record_take(record, errand_members, errand);
}

int errand_read(const char *path, struct errand *errand)
{
	struct journal journal;
	int ret;

	journal_init(&journal, path);
	ret = journal_read(&journal, take_record, errand);
	journal_release(&journal);
	if (!ret && (!errand->top || !errand->state_dir || !errand->log_dir ||
		     errand->rev_names.nr != errand->rev_oids.nr)) {
		ret = error("there is no errand at '%s'", path);
		hint("every node must see the repository at the same path");
	}
	return ret;
}

void errand_release(struct errand *errand)
{
	members_release(search_recipe_members, &errand->recipe);
	members_release(errand_members, errand);
}

char *errand_dir(const char *state_dir)
{
	return path_join(state_dir, "errands");
}

char *errand_path(const char *dir, uint64_t serial)
{
	return xstrfmt("%s/%" PRIu64, dir, serial);
}

char *errand_record_path(const char *dir, uint64_t serial)
{
	return xstrfmt("%s/%" PRIu64 ".record", dir, serial);
}
