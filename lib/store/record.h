#ifndef STORE_RECORD_H
#define STORE_RECORD_H

#include "base/numbers.h"
#include "base/strbuf.h"
#include "base/strvec.h"

/*
 * One line of a journal: a type, fields, and a checksum.
 *
 *	probe commit=1f0e... verdict=bad reason=exit%201 #9c41d2e7
 *
 * A key can repeat. A reader passes over types and keys that it does not know,
 * so adding one needs no new version of the format.
 */
struct record {
	char *type;
	struct strvec fields; /* pairs of a key and a value */
};

void record_init(struct record *record, const char *type);
void record_release(struct record *record);
bool record_is(const struct record *record, const char *type);

/* Add a copy of `value`, unless it is NULL. */
void record_add(struct record *record, const char *key, const char *value);

/* Add an allocated value, which the record then owns. */
void record_add_owned(struct record *record, const char *key, char *value);

/* The first value of `key`, or NULL. */
const char *record_get(const struct record *record, const char *key);

/* Append the line, with its newline. */
void record_format(const struct record *record, struct strbuf *out);

/*
 * Read a line, given without its newline. Returns 0; or -1, with nothing to
 * release and no message, if it is malformed or fails its checksum.
 */
int record_parse(struct record *record, const char *line, size_t len);

/*
 * A struct goes into a record, and comes back, by a table of its members that
 * ends with MEMBER_END. Members that are zero are left out.
 */
enum member_type {
	MEMBER_STRING, /* char *, owned */
	MEMBER_STRINGS, /* struct strvec */
	MEMBER_OID, /* struct oid */
	MEMBER_OIDS, /* struct oid_list */
	MEMBER_BOOL, /* bool */
	MEMBER_COUNT, /* uint64_t */
	MEMBER_NUMBER, /* double */
	MEMBER_NUMBERS, /* struct numbers */
	MEMBER_ENUM, /* an enum that counts from 0, stored by name */
};

struct member {
	const char *key;
	enum member_type type;
	size_t offset;
	const char *const *names; /* of an enum, ending with NULL */
};

/*
 * `key` is stored on disk, and must never change. `owner` is the struct's tag,
 * `name` its member, and `type` a member_type without "MEMBER_".
 */
#define MEMBER(key, owner, name, type)                                 \
	{                                                              \
		key, MEMBER_##type, offsetof(struct owner, name), NULL \
	}
#define MEMBER_NAMED(key, owner, name, names)                         \
	{                                                             \
		key, MEMBER_ENUM, offsetof(struct owner, name), names \
	}
#define MEMBER_END                           \
	{                                    \
		NULL, MEMBER_STRING, 0, NULL \
	}

/* A new record of an object; and the adding of another object to it. */
struct record record_of(const char *type, const struct member *members,
			const void *object);
void record_put(struct record *record, const struct member *members,
		const void *object);

/*
 * Fill a zeroed object. Returns 0, or -1 without a message if a value is
 * malformed; members_release() it either way.
 */
int record_take(const struct record *record, const struct member *members,
		void *object);

/* The same to and from a line of that type. */
void members_format(struct strbuf *out, const char *type,
		    const struct member *members, const void *object);
int members_parse(const char *line, const char *type,
		  const struct member *members, void *object);

/* Copy the members into a zeroed object. */
void members_copy(const struct member *members, void *to, const void *from);

/* Free the strings and lists among the members, and leave those empty. */
void members_release(const struct member *members, void *object);

#endif /* STORE_RECORD_H */
