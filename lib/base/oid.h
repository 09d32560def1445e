#ifndef BASE_OID_H
#define BASE_OID_H

/* The full name of a git object, SHA-1 or SHA-256. Zeroes mean "none". */
struct oid {
	char hex[65];
};

/* The length of an abbreviated id in messages, for "%.*s". */
#define OID_SHORT 10

/*
 * Read the id that starts `text`, and return what follows it; or return NULL,
 * with `oid` unset, if it starts with anything else.
 */
const char *oid_parse(struct oid *oid, const char *text);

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
