#ifndef STORE_ARCHIVE_H
#define STORE_ARCHIVE_H

#include "base/hash.h"
#include "base/secret.h"

/*
 * Files, links and directories with their modes, kept as two files in one
 * directory: "items" has a record for each, and "data" all their bytes. They
 * are packed from some `roots`, and can be unpacked to as many other ones.
 * Nothing here prints.
 */

enum archive_outcome {
	ARCHIVE_FAILED = -1, /* with errno set */
	ARCHIVE_DONE,
	ARCHIVE_TOO_BIG,
	ARCHIVE_HOLDS_SECRET,
	ARCHIVE_DAMAGED
};

struct archive {
	const char *dir;
	const struct strvec *roots;

	/* Set by packing; unpacking wants the `digest`. */
	uint64_t size;
	struct digest digest;
};

/* Packing fails rather than write more than `limit` bytes, or a secret. */
enum archive_outcome archive_pack(struct archive *archive, uint64_t limit,
				  const struct secrets *secrets);

/*
 * Verify the whole archive, then replace the roots. The files get the current
 * time. After a failure, no root is left half made.
 */
enum archive_outcome archive_unpack(const struct archive *archive);

#endif /* STORE_ARCHIVE_H */
