#include "base/compat.h"
#include "base/oid.h"
#include "base/strset.h"

const char *oid_parse(struct oid *oid, const char *text)
{
	size_t len = strspn(text, "0123456789abcdef");

	memset(oid, 0, sizeof(*oid));
	if (len != 40 && len != 64)
		return NULL;
	memcpy(oid->hex, text, len);
	return text + len;
}

void oid_set_version(struct oid *oid, size_t place, const char *item)
{
	static struct strset items;
	size_t number = strset_add(&items, item);

	memset(oid, 0, sizeof(*oid));
	(void)snprintf(oid->hex, sizeof(oid->hex), "%zu", place);
	oid->version = items.items.v[number];
}

size_t oid_version_place(const struct oid *oid)
{
	return oid->version ? (size_t)strtoull(oid->hex, NULL, 10) : 0;
}

const char *oid_short(const struct oid *oid)
{
	static char names[8][OID_SHORT + 1];
	static size_t next;

	if (oid->version)
		return oid->version;
	return memcpy(names[next++ % ARRAY_SIZE(names)], oid->hex, OID_SHORT);
}

const char *oid_full(const struct oid *oid)
{
	return oid->version ? oid->version : oid->hex;
}

char *oid_store(const struct oid *oid)
{
	return oid->version ? xstrfmt("%s:%s", oid->hex, oid->version) :
			      xstrdup(oid->hex);
}

int oid_load(struct oid *oid, const char *text)
{
	const char *rest = oid_parse(oid, text);
	size_t digits = strspn(text, "0123456789");

	if (rest)
		return *rest ? -1 : 0;
	if (!digits || digits > 9 || *text == '0' || text[digits] != ':')
		return -1;
	oid_set_version(oid, (size_t)strtoul(text, NULL, 10),
			text + digits + 1);
	return 0;
}

bool oid_is_set(const struct oid *oid)
{
	return oid->hex[0];
}

bool oid_equal(const struct oid *a, const struct oid *b)
{
	return !strcmp(a->hex, b->hex);
}

void oid_list_push(struct oid_list *list, const struct oid *oid)
{
	const struct oid copy = *oid;

	*ARRAY_PUSH(list->v, list->nr, list->alloc) = copy;
}

void oid_list_add(struct oid_list *list, const struct oid *oid)
{
	if (!oid_list_contains(list, oid))
		oid_list_push(list, oid);
}

void oid_list_remove(struct oid_list *list, const struct oid *oid)
{
	const struct oid unwanted = *oid;
	size_t kept = 0;

	for (size_t i = 0; i < list->nr; i++) {
		if (!oid_equal(&list->v[i], &unwanted))
			list->v[kept++] = list->v[i];
	}
	list->nr = kept;
}

bool oid_list_contains(const struct oid_list *list, const struct oid *oid)
{
	for (size_t i = 0; i < list->nr; i++) {
		if (oid_equal(&list->v[i], oid))
			return true;
	}
	return false;
}

void oid_list_release(struct oid_list *list)
{
	free(list->v);
	memset(list, 0, sizeof(*list));
}
