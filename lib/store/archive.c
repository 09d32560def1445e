#include "base/compat.h"
#include "base/file.h"
#include "store/archive.h"
#include "store/record.h"

struct item {
	uint64_t root;
	char *path; /* below the root; NULL for the root itself */
	bool is_dir;
	char *target; /* of a link */
	uint64_t mode, size;
};

static const struct member item_members[] = {
	MEMBER("root", item, root, COUNT),
	MEMBER("path", item, path, STRING),
	MEMBER("is_dir", item, is_dir, BOOL),
	MEMBER("target", item, target, STRING),
	MEMBER("mode", item, mode, COUNT),
	MEMBER("size", item, size, COUNT),
	MEMBER_END,
};

struct packer {
	struct archive *archive;
	uint64_t limit;
	const struct secrets *secrets;
	int data;
	struct sha256 sha;
	struct strbuf items;
	size_t root;
};

static char *item_path(const struct archive *archive, const struct item *item)
{
	const char *root = archive->roots->v[item->root];

	return item->path ? path_join(root, item->path) : xstrdup(root);
}

/*
 * `pending` holds the end of the earlier data, where a secret may have begun.
 */
static bool shows_secret(const struct secrets *secrets, struct strbuf *pending,
			 const char *data, size_t len, bool last)
{
	struct strbuf masked = STRBUF_INIT;
	bool found;

	if (!secrets->values.nr)
		return false;
	strbuf_add(pending, data, len);
	found = secrets_filter(secrets, pending, last, &masked) > 0;
	strbuf_release(&masked);
	return found;
}

static enum archive_outcome pack_bytes(struct packer *packer, const char *path,
				       struct item *item)
{
	struct strbuf chunk = STRBUF_INIT, pending = STRBUF_INIT;
	enum archive_outcome outcome = ARCHIVE_DONE;
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	do {
		strbuf_reset(&chunk);
		if (fd < 0 || fd_read_some(fd, &chunk) < 0)
			outcome = ARCHIVE_FAILED;
		else if (shows_secret(packer->secrets, &pending, chunk.buf,
				      chunk.len, !chunk.len))
			outcome = ARCHIVE_HOLDS_SECRET;
		else if ((packer->archive->size += chunk.len) > packer->limit)
			outcome = ARCHIVE_TOO_BIG;
		else
			outcome = fd_write_all(packer->data, chunk.buf,
					       chunk.len);
		sha256_add(&packer->sha, chunk.buf, chunk.len);
		item->size += chunk.len;
	} while (outcome == ARCHIVE_DONE && chunk.len);
	fd_close(&fd);
	strbuf_release(&chunk);
	strbuf_release(&pending);
	return outcome;
}

/* Pack the item's data, or list its `children`; then give it its record. */
static enum archive_outcome pack_item(struct packer *packer, const char *path,
				      struct item *item,
				      struct strvec *children)
{
	struct strbuf target = STRBUF_INIT, pending = STRBUF_INIT;
	enum archive_outcome outcome;
	const char *names;
	struct stat st;

	if (lstat(path, &st) < 0)
		return ARCHIVE_FAILED;
	item->mode = st.st_mode & 07777;
	item->is_dir = S_ISDIR(st.st_mode);
	if (S_ISREG(st.st_mode))
		outcome = pack_bytes(packer, path, item);
	else if (S_ISLNK(st.st_mode))
		outcome = link_read(path, &target);
	else if (item->is_dir)
		outcome = dir_list(path, children);
	else /* Sockets and pipes are not stored. */
		return ARCHIVE_DONE;

	names = tempfmt("%s\n%s", item->path ? item->path : "", target.buf);
	if (outcome == ARCHIVE_DONE &&
	    shows_secret(packer->secrets, &pending, names, strlen(names), true))
		outcome = ARCHIVE_HOLDS_SECRET;
	item->target = target.len ? strbuf_detach(&target) : NULL;
	members_format(&packer->items, "item", item_members, item);
	strbuf_release(&target);
	strbuf_release(&pending);
	return outcome;
}

/* `below` is the path from the root, or NULL. */
static enum archive_outcome pack_path(struct packer *packer, const char *below)
{
	struct item item = { .root = packer->root,
			     .path = xstrdup_or_null(below) };
	char *path = item_path(packer->archive, &item);
	struct strvec names = STRVEC_INIT;
	enum archive_outcome outcome = pack_item(packer, path, &item, &names);

	for (size_t i = 0; outcome == ARCHIVE_DONE && i < names.nr; i++)
		outcome = pack_path(packer,
				    below ? path_temp(item.path, names.v[i]) :
					    names.v[i]);
	members_release(item_members, &item);
	strvec_release(&names);
	free(path);
	return outcome;
}

enum archive_outcome archive_pack(struct archive *archive, uint64_t limit,
				  const struct secrets *secrets)
{
	struct packer packer = { .archive = archive,
				 .limit = limit,
				 .secrets = secrets,
				 .items = STRBUF_INIT };
	enum archive_outcome outcome;

	archive->size = 0;
	sha256_init(&packer.sha);
	packer.data = open(path_temp(archive->dir, "data"),
			   O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	outcome = packer.data < 0 ? ARCHIVE_FAILED : ARCHIVE_DONE;
	for (; outcome == ARCHIVE_DONE && packer.root < archive->roots->nr;
	     packer.root++)
		outcome = pack_path(&packer, NULL);
	if (outcome == ARCHIVE_DONE &&
	    (archive->size += packer.items.len) > limit)
		outcome = ARCHIVE_TOO_BIG;
	if (outcome == ARCHIVE_DONE)
		outcome = file_write(path_temp(archive->dir, "items"),
				     packer.items.buf, packer.items.len, 0666);
	sha256_add(&packer.sha, packer.items.buf, packer.items.len);
	sha256_finish(&packer.sha, &archive->digest);
	fd_close(&packer.data);
	strbuf_release(&packer.items);
	return outcome;
}

static bool is_whole(const struct archive *archive, int data,
		     const struct strbuf *items)
{
	struct strbuf chunk = STRBUF_INIT;
	struct digest digest;
	struct sha256 sha;

	sha256_init(&sha);
	while (fd_read_some(data, &chunk) > 0) {
		sha256_add(&sha, chunk.buf, chunk.len);
		strbuf_reset(&chunk);
	}
	sha256_add(&sha, items->buf, items->len);
	sha256_finish(&sha, &digest);
	strbuf_release(&chunk);
	return !strcmp(digest.hex, archive->digest.hex) &&
	       !lseek(data, 0, SEEK_SET);
}

static int make_item(const char *path, const struct item *item, int data)
{
	if (!item->path && (path_remove(path) || dir_create_leading(path)))
		return -1;
	if (item->is_dir)
		return mkdir(path, 0700);
	if (item->target)
		return symlink(item->target, path);
	if (file_create_from(path, data, item->size) < 0)
		return -1;
	return chmod(path, (mode_t)item->mode);
}

/* Make the item of `line`; or, without `data`, give a directory its mode. */
static int unpack_line(const struct archive *archive, const char *line,
		       int data)
{
	struct item item = { 0 };
	int ret = -1;

	errno = EINVAL;
	if (!members_parse(line, "item", item_members, &item) &&
	    item.root < archive->roots->nr) {
		char *path = item_path(archive, &item);

		if (data >= 0)
			ret = make_item(path, &item, data);
		else
			ret = item.is_dir ? chmod(path, (mode_t)item.mode) : 0;
		free(path);
	}
	members_release(item_members, &item);
	return ret;
}

static int unpack_items(const struct archive *archive,
			const struct strbuf *items, int data)
{
	struct strvec lines = STRVEC_INIT;
	int ret = 0, cause;

	strvec_split(&lines, items->buf, items->len, '\n');
	for (size_t i = 0; !ret && i < lines.nr; i++)
		ret = unpack_line(archive, lines.v[i], data);
	/* A directory may be read-only, so its mode comes after its files. */
	for (size_t i = lines.nr; !ret && i--;)
		ret = unpack_line(archive, lines.v[i], -1);
	cause = errno;
	for (size_t i = 0; ret && i < archive->roots->nr; i++)
		(void)path_remove(archive->roots->v[i]);
	strvec_release(&lines);
	errno = cause;
	return ret;
}

enum archive_outcome archive_unpack(const struct archive *archive)
{
	int data = open(path_temp(archive->dir, "data"), O_RDONLY | O_CLOEXEC);
	enum archive_outcome outcome = ARCHIVE_DAMAGED;
	struct strbuf items = STRBUF_INIT;

	if (data >= 0 && !file_read(path_temp(archive->dir, "items"), &items) &&
	    is_whole(archive, data, &items))
		outcome = unpack_items(archive, &items, data);
	fd_close(&data);
	strbuf_release(&items);
	return outcome;
}
