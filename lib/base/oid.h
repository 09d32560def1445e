#ifndef BASE_OID_H
#define BASE_OID_H

/*
 * The full name of a git object, SHA-1 or SHA-256. Zeroes mean "none".
 *
 * In a search of a list, it names a version instead: `hex` is its place in the
 * list, in decimal and from 1, and `version` is the item, which is the user's
 * text and lasts as long as the program.
 */
struct oid {
	char hex[65];
	const char *version;
};

/* The length of an abbreviated id in messages, for "%.*s". */
#define OID_SHORT 10

/*
 * Read the id that starts `text`, and return what follows it; or return NULL,
 * with `oid` unset, if it starts with anything else.
 */
const char *oid_parse(struct oid *oid, const char *text);

void oid_set_version(struct oid *oid, size_t place, const char *item);
size_t oid_version_place(const struct oid *oid);

/*
 * What people call it: the abbreviated id, or the version. The former is valid
 * for a few more calls, enough for one message.
 */
const char *oid_short(const struct oid *oid);

/* The full id, or the version. */
const char *oid_full(const struct oid *oid);

/* Its form on disk, to be freed; and the reverse, which returns 0 or -1. */
char *oid_store(const struct oid *oid);
int oid_load(struct oid *oid, const char *text);

bool oid_is_set(const struct oid *oid);
bool oid_equal(const struct oid *a, const struct oid *b);

/* A zeroed struct is empty. */
struct oid_list {
	struct oid *v;
	size_t nr, alloc;
};

#define OID_LIST_INIT \
	{             \
		0     \
	}

void oid_list_push(struct oid_list *list, const struct oid *oid);

/* Like oid_list_push(), unless the list has it already. */
void oid_list_add(struct oid_list *list, const struct oid *oid);
void oid_list_remove(struct oid_list *list, const struct oid *oid);
bool oid_list_contains(const struct oid_list *list, const struct oid *oid);
void oid_list_release(struct oid_list *list);

#endif /* BASE_OID_H */
