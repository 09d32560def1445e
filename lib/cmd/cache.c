#include "base/compat.h"
#include "base/text.h"
#include "base/units.h"
#include "cmd/cmd.h"
#include "cmd/common.h"
#include "report/json.h"
#include "report/phrases.h"
#include "store/cache.h"

static const char cache_usage[] =
	"git bisectx cache list [<options>]\n"
	"git bisectx cache remove [<options>] <id>...\n"
	"git bisectx cache clear [<options>]";

/* As for git's ids: fewer digits are more likely a slip than a choice. */
#define FEWEST_DIGITS 4

static void add_entry_json(struct json *json, const struct cache_entry *entry)
{

	json_open_object(json, NULL);
	json_string(json, "id", tempfmt("%.*s", CACHE_ID_DIGITS, entry->key));
	json_oid(json, "commit", &entry->commit);
	json_string(json, "command", entry->command);
	json_strings(json, "artifacts", &entry->artifacts);
	json_count(json, "size", entry->size);
	json_count(json, "used", (uint64_t)entry->used);
	json_bool(json, "fresh", entry->fresh);
	json_bool(json, "damaged", !entry->digest);
	json_close_object(json);
}

static void add_entry_line(struct strbuf *out, const struct cache_entry *entry)
{
	struct strbuf names = STRBUF_INIT;

	text_add_visible(out, tempfmt("%.*s  ", CACHE_ID_DIGITS, entry->key));
	if (!entry->digest) {
		strbuf_addstr(out, "(damaged)\n");
		return;
	}
	text_add_shell_words(&names, &entry->artifacts);
	strbuf_addf(out, "%s  %10s  %s  %s: ", oid_short(&entry->commit),
		    size_text(entry->size),
		    date_text((int64_t)entry->used, true),
		    text_visible(names.buf));
	text_add_line(out, entry->command ? entry->command : "");
	strbuf_release(&names);
}

static const char *total_text(size_t nr, uint64_t size)
{
	return tempfmt("%zu %s, %s", nr, nr == 1 ? "entry" : "entries",
		       size_text(size));
}

/* Here and below, `json` is NULL without --json. */
static int list_entries(const struct repo *repo, const struct cache_list *list,
			struct json *json)
{
	struct strbuf out = STRBUF_INIT;
	uint64_t size = 0, limit;
	int ret = 0;

	if (cache_limit(repo, &limit) < 0)
		return -1;
	for (size_t i = 0; i < list->nr; i++) {
		size += list->v[i].size;
		add_entry_line(&out, &list->v[i]);
	}
	if (json) {
		json_count(json, "size", size);
		json_count(json, "limit", limit);
		json_open_array(json, "entries");
		for (size_t i = 0; i < list->nr; i++)
			add_entry_json(json, &list->v[i]);
		json_close_array(json);
	} else {
		ret = message_output(&out);
		note("%s of %s", total_text(list->nr, size), size_text(limit));
	}
	strbuf_release(&out);
	return ret;
}

static int check_id(const struct cache_list *list, const char *id)
{
	size_t matches = 0;

	for (size_t i = 0; i < list->nr && strlen(id) >= FEWEST_DIGITS; i++)
		matches += after_prefix(list->v[i].key, id) != NULL;
	if (matches == 1)
		return 0;
	error("%s cache entry has the id '%s'",
	      matches ? "more than one" : "no", id);
	hint("'git bisectx cache list' shows the ids in its first column");
	return -1;
}

/* With no ids, every entry is meant. */
static bool is_meant(const struct strvec *words, const char *key)
{
	for (size_t i = 1; i < words->nr; i++) {
		if (after_prefix(key, words->v[i]))
			return true;
	}
	return words->nr == 1;
}

static int remove_entries(const struct repo *repo,
			  const struct cache_list *list,
			  const struct strvec *words, struct json *json)
{
	uint64_t size = 0;
	size_t nr = 0;
	int ret = 0;

	for (size_t i = 1; i < words->nr; i++) {
		if (check_id(list, words->v[i]) < 0)
			return -1;
	}
	if (json)
		json_open_array(json, "removed");
	for (size_t i = 0; i < list->nr; i++) {
		if (!is_meant(words, list->v[i].key))
			continue;
		if ((ret = cache_remove(repo, list->v[i].key)) < 0)
			break;
		nr++;
		size += list->v[i].size;
		if (json)
			add_entry_json(json, &list->v[i]);
	}
	if (json)
		json_close_array(json);
	cache_sweep(repo);
	note("removed %s", total_text(nr, size));
	return ret;
}

int cmd_cache(const char **argv)
{
	static const char *const actions[] = { "list", "remove", "clear",
					       NULL };
	struct common common = { .quiet = false };
	const struct strvec *words = &common.arguments.words;
	struct cache_list list = { .nr = 0 };
	const struct option options[] = {
		OPT_OUTPUT(&common),
		OPT_END(),
	};
	struct json object, *json = NULL;
	struct repo repo;
	bool takes_ids;
	int ret;

	common_parse(&common, argv, options, cache_usage);
	if (!words->nr)
		usage_error("missing 'list', 'remove' or 'clear'");
	option_choose("cache", words->v[0], actions);
	takes_ids = !strcmp(words->v[0], "remove");
	common_limit_words(&common, takes_ids ? SIZE_MAX : 1);
	if (takes_ids && words->nr == 1)
		usage_error("missing the id of an entry");
	if (common.session.json)
		json_begin(json = &object);
	ret = repo_require(&repo, NULL);
	if (!ret)
		ret = cache_list(&repo, &list);
	if (!ret && !strcmp(words->v[0], "list"))
		ret = list_entries(&repo, &list, json);
	else if (!ret)
		ret = remove_entries(&repo, &list, words, json);
	if (json)
		ret = json_print_status(json, ret);
	cache_list_release(&list);
	repo_release(&repo);
	return common_end(&common, ret ? EXIT_ABORT : EXIT_OK);
}
