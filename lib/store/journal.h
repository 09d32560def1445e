#ifndef STORE_JOURNAL_H
#define STORE_JOURNAL_H

#include "store/record.h"

/*
 * An append-only, versioned file of records. A search, a work tree and a worker
 * each have one. Functions return 0, or -1 after an error message.
 */
struct journal {
	char *path;
	int fd; /* open once something is appended */
	off_t size; /* of the whole records that were read or written */
};

#define JOURNAL_VERSION 1

/* Touches no file; the first append makes it, and its directory. */
void journal_init(struct journal *journal, const char *path);

/*
 * Call `fn` on each record not yet read, so a second call follows a journal
 * that another process writes. `fn` returns -1, without a message, for a record
 * that makes no sense. A missing file is an empty journal, a torn last record
 * is passed over, and other damage or a newer version is refused.
 */
typedef int journal_fn(const struct record *record, void *data);
int journal_read(struct journal *journal, journal_fn *fn, void *data);

/*
 * Append a record, replacing a torn last one. It then survives a crash of this
 * process; after journal_sync(), a power cut too.
 */
int journal_append(struct journal *journal, const struct record *record);
int journal_sync(struct journal *journal);

/* Append a struct, by the table of its members. */
int journal_put(struct journal *journal, const char *type,
		const struct member *members, const void *object);

/* Delete the file, or rename it to `path`. The journal is then empty. */
int journal_remove(struct journal *journal);
int journal_move(struct journal *journal, const char *path);

void journal_release(struct journal *journal);

#endif /* STORE_JOURNAL_H */
