#include "base/compat.h"
#include "base/file.h"
#include "base/units.h"
#include "store/journal.h"

#define HEADER_TYPE "bisectx-journal"

void journal_init(struct journal *journal, const char *path)
{
	journal->path = xstrdup(path);
	journal->fd = -1;
	journal->size = 0;
}

static int damaged(const struct journal *journal)
{
	error("the journal '%s' is damaged at byte %jd", journal->path,
	      (intmax_t)journal->size);
	hint("cut the file short there to keep the records before it");
	return -1;
}

static int check_header(const struct journal *journal,
			const struct record *record)
{
	const char *text = record_get(record, "version");
	uint64_t version;

	if (!record_is(record, HEADER_TYPE) || !text ||
	    parse_count(text, &version) < 0)
		return damaged(journal);
	if (version <= JOURNAL_VERSION)
		return 0;
	error("the journal '%s' has version %s, and this git-bisectx reads up to %d",
	      journal->path, text, JOURNAL_VERSION);
	hint("use the newer git-bisectx that wrote it");
	return -1;
}

static int read_lines(struct journal *journal, const struct strbuf *text,
		      journal_fn *fn, void *data)
{
	const char *line = text->buf, *end = text->buf + text->len, *newline;
	int ret = 0;

	while (!ret && (newline = memchr(line, '\n', (size_t)(end - line)))) {
		struct record record;

		if (record_parse(&record, line, (size_t)(newline - line)) < 0)
			return newline + 1 == end ? 0 : damaged(journal);
		if (!journal->size)
			ret = check_header(journal, &record);
		else if (fn(&record, data) < 0)
			ret = damaged(journal);
		record_release(&record);
		journal->size += (off_t)(newline + 1 - line);
		line = newline + 1;
	}
	return ret;
}

int journal_read(struct journal *journal, journal_fn *fn, void *data)
{
	struct strbuf text = STRBUF_INIT;
	int fd = open(journal->path, O_RDONLY | O_CLOEXEC), ret;

	if (fd < 0 && errno == ENOENT)
		return 0;
	if (fd < 0 || lseek(fd, journal->size, SEEK_SET) < 0 ||
	    fd_read_all(fd, &text, SIZE_MAX) < 0)
		ret = error_errno("cannot read the journal '%s'",
				  journal->path);
	else
		ret = read_lines(journal, &text, fn, data);
	fd_close(&fd);
	strbuf_release(&text);
	return ret;
}

static int open_for_append(struct journal *journal)
{
	if (journal->fd >= 0)
		return 0;
	if (dir_create_leading(journal->path) < 0)
		return -1;
	journal->fd = open(journal->path,
			   O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	return journal->fd < 0 ? -1 : ftruncate(journal->fd, journal->size);
}

int journal_append(struct journal *journal, const struct record *record)
{
	struct strbuf text = STRBUF_INIT;
	int ret = 0;

	if (!journal->size) {
		struct record header;

		record_init(&header, HEADER_TYPE);
		record_add(&header, "version", tempfmt("%d", JOURNAL_VERSION));
		record_format(&header, &text);
		record_release(&header);
	}
	record_format(record, &text);
	if (open_for_append(journal) < 0 ||
	    fd_write_all(journal->fd, text.buf, text.len) < 0) {
		ret = error_errno("cannot write the journal '%s'",
				  journal->path);
		/* Opening it again cuts off what this write may have torn. */
		fd_close(&journal->fd);
	} else {
		journal->size += (off_t)text.len;
	}
	strbuf_release(&text);
	return ret;
}

int journal_put(struct journal *journal, const char *type,
		const struct member *members, const void *object)
{
	struct record record = record_of(type, members, object);
	int ret = journal_append(journal, &record);

	record_release(&record);
	return ret;
}

int journal_sync(struct journal *journal)
{
	if (journal->fd >= 0 && fsync(journal->fd) < 0 && errno != EINVAL)
		return error_errno("cannot write the journal '%s'",
				   journal->path);
	return 0;
}

static void forget(struct journal *journal)
{
	fd_close(&journal->fd);
	journal->size = 0;
}

int journal_remove(struct journal *journal)
{
	if (path_remove(journal->path) < 0)
		return error_errno("cannot remove '%s'", journal->path);
	forget(journal);
	return 0;
}

int journal_move(struct journal *journal, const char *path)
{
	if (path_move(journal->path, path) < 0)
		return error_errno("cannot move '%s' to '%s'", journal->path,
				   path);
	forget(journal);
	return 0;
}

void journal_release(struct journal *journal)
{
	if (journal->path)
		forget(journal);
	xstrset(&journal->path, NULL);
}
