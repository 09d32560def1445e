#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "store/cache.h"
#include "store/lock.h"
#include "store/record.h"

/*
 * An entry is a directory, named by its key, with an archive and a manifest of
 * one record. The manifest's time of change is when the entry was last used.
 */

/* Another format gets another directory, so that no version reads another's. */
#define CACHE_DIR "bisectx-cache/v1"
#define ENTRY_TYPE "bisectx-cache-entry"
#define MANIFEST "manifest"
#define DRAFT_PREFIX "draft-"

#define DEFAULT_LIMIT (UINT64_C(10) << 30)

/* A draft younger than this may not have been locked yet. */
#define DRAFT_SECONDS 60

static const struct member entry_members[] = {
	MEMBER("key", cache_entry, key, STRING),
	MEMBER("commit", cache_entry, commit, OID),
	MEMBER("command", cache_entry, command, STRING),
	MEMBER("artifacts", cache_entry, artifacts, STRINGS),
	MEMBER("fresh", cache_entry, fresh, BOOL),
	MEMBER("size", cache_entry, size, COUNT),
	MEMBER("digest", cache_entry, digest, STRING),
	MEMBER_END,
};

void cache_entry_release(struct cache_entry *entry)
{
	members_release(entry_members, entry);
	memset(entry, 0, sizeof(*entry));
}

void cache_list_release(struct cache_list *list)
{
	for (size_t i = 0; i < list->nr; i++)
		cache_entry_release(&list->v[i]);
	free(list->v);
	memset(list, 0, sizeof(*list));
}

int cache_limit(const struct repo *repo, uint64_t *limit)
{
	*limit = DEFAULT_LIMIT;
	return repo_config_count(repo, "bisectx.cacheSize", limit);
}

static char *cache_path(const struct repo *repo, const char *name)
{
	return xstrfmt("%s/" CACHE_DIR "/%s", repo->common_dir, name);
}

static void read_entry(const char *dir, struct cache_entry *entry)
{
	struct strbuf text = STRBUF_INIT;
	struct stat st;

	if (!file_read(path_temp(dir, MANIFEST), &text) &&
	    !stat(path_temp(dir, MANIFEST), &st) &&
	    !members_parse(text.buf, ENTRY_TYPE, entry_members, entry) &&
	    entry->digest && entry->key &&
	    !strcmp(entry->key, path_basename(dir))) {
		entry->used = (double)st.st_mtim.tv_sec +
			      (double)st.st_mtim.tv_nsec / 1e9;
	} else {
		cache_entry_release(entry);
		entry->key = xstrdup(path_basename(dir));
	}
	strbuf_release(&text);
}

static int latest_first(const void *a, const void *b)
{
	const struct cache_entry *x = a, *y = b;

	return (x->used < y->used) - (x->used > y->used);
}

static bool is_draft(const char *dir)
{
	return after_prefix(path_basename(dir), DRAFT_PREFIX);
}

int cache_list(const struct repo *repo, struct cache_list *list)
{
	struct strvec dirs = STRVEC_INIT;
	int ret = 0;

	if (dir_list_paths(tempfmt("%s/" CACHE_DIR, repo->common_dir), &dirs) <
	    0)
		ret = error_errno("cannot list '%s/" CACHE_DIR "'",
				  repo->common_dir);
	for (size_t i = 0; i < dirs.nr; i++) {
		if (!is_draft(dirs.v[i]))
			read_entry(dirs.v[i],
				   ARRAY_PUSH(list->v, list->nr, list->alloc));
	}
	ARRAY_SORT(list->v, list->nr, latest_first);
	strvec_release(&dirs);
	return ret;
}

void cache_sweep(const struct repo *repo)
{
	struct strvec dirs = STRVEC_INIT;

	(void)dir_list_paths(tempfmt("%s/" CACHE_DIR, repo->common_dir), &dirs);
	for (size_t i = 0; i < dirs.nr; i++) {
		struct stat st;
		pid_t holder;

		if (is_draft(dirs.v[i]) && !lstat(dirs.v[i], &st) &&
		    time(NULL) - st.st_mtime > DRAFT_SECONDS &&
		    !lock_is_held(dirs.v[i], &holder))
			(void)path_remove(dirs.v[i]);
	}
	strvec_release(&dirs);
}

/* A new directory that no reader takes for an entry; NULL with errno. */
static char *make_draft(const struct repo *repo)
{
	char *dir = cache_path(repo, DRAFT_PREFIX "XXXXXX");

	if (!dir_create_leading(dir) && mkdtemp(dir))
		return dir;
	free(dir);
	return NULL;
}

/* Rename an entry before removing it, so that no reader finds half of it. */
static int drop(const struct repo *repo, const char *dir)
{
	char *draft = make_draft(repo);
	int ret;

	if (draft && !rename(dir, draft))
		dir = draft;
	else if (draft)
		rmdir(draft);
	ret = path_remove(dir);
	free(draft);
	return ret;
}

int cache_remove(const struct repo *repo, const char *key)
{
	char *dir = cache_path(repo, key);
	int ret = drop(repo, dir) < 0 ? error_errno("cannot remove '%s'", dir) :
					0;

	free(dir);
	return ret;
}

static void trim(const struct repo *repo, const struct cache_entry *newest,
		 uint64_t limit)
{
	struct cache_list list = { NULL, 0, 0 };
	uint64_t total = newest->size;

	(void)cache_list(repo, &list);
	for (size_t i = 0; i < list.nr; i++) {
		const struct cache_entry *entry = &list.v[i];

		if (!strcmp(entry->key, newest->key))
			continue;
		total += entry->size;
		if (total > limit || !entry->digest)
			(void)cache_remove(repo, entry->key);
	}
	cache_list_release(&list);
}

static int publish(const struct repo *repo, const char *draft,
		   const struct cache_entry *entry)
{
	char *dir = cache_path(repo, entry->key);
	struct strbuf text = STRBUF_INIT;
	int ret;

	members_format(&text, ENTRY_TYPE, entry_members, entry);
	ret = file_write(path_temp(draft, MANIFEST), text.buf, text.len, 0666);
	strbuf_release(&text);
	if (!ret && path_exists(dir))
		ret = drop(repo, dir);
	/* Another process may have just stored the same entry. */
	if (!ret && rename(draft, dir) < 0 && errno != ENOTEMPTY &&
	    errno != EEXIST)
		ret = -1;
	free(dir);
	return ret;
}

enum archive_outcome cache_store(const struct repo *repo,
				 struct cache_entry *entry,
				 const struct strvec *paths, uint64_t limit,
				 const struct secrets *secrets)
{
	char *draft = make_draft(repo);
	struct archive archive = { .dir = draft, .roots = paths };
	enum archive_outcome outcome = ARCHIVE_FAILED;
	struct lock lock = { .held = false };

	if (draft && !lock_take(&lock, draft))
		outcome = archive_pack(&archive, limit, secrets);
	if (outcome == ARCHIVE_DONE) {
		entry->size = archive.size;
		xstrset(&entry->digest, archive.digest.hex);
		outcome = publish(repo, draft, entry);
	}
	if (outcome == ARCHIVE_FAILED)
		warning_errno("cannot keep the artifacts in the cache");
	lock_release(&lock);
	if (draft)
		(void)path_remove(draft);
	if (outcome == ARCHIVE_DONE)
		trim(repo, entry, limit);
	cache_sweep(repo);
	free(draft);
	return outcome;
}

bool cache_restore(const struct repo *repo, const char *key, bool fresh_only,
		   const struct strvec *paths)
{
	struct cache_entry entry = { .key = NULL };
	char *dir = cache_path(repo, key);
	struct archive archive = { .dir = dir, .roots = paths };
	enum archive_outcome outcome = ARCHIVE_DAMAGED;
	bool suits;

	read_entry(dir, &entry);
	suits = entry.digest && (entry.fresh || !fresh_only);
	if (suits) {
		(void)utimensat(AT_FDCWD, path_temp(dir, MANIFEST), NULL, 0);
		snprintf(archive.digest.hex, sizeof(archive.digest.hex), "%s",
			 entry.digest);
		outcome = archive_unpack(&archive);
	}
	if (outcome == ARCHIVE_FAILED) {
		warning_errno("cannot restore the cache entry %.*s",
			      CACHE_ID_DIGITS, key);
	} else if (outcome == ARCHIVE_DAMAGED && (suits || !entry.digest) &&
		   path_exists(dir)) {
		warning("the cache entry %.*s is damaged; dropping it",
			CACHE_ID_DIGITS, key);
		(void)drop(repo, dir);
	}
	cache_entry_release(&entry);
	free(dir);
	return outcome == ARCHIVE_DONE;
}
