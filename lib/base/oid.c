#include "base/compat.h"
#include "base/oid.h"

const char *oid_parse(struct oid *oid, const char *text)
{
	size_t len = strspn(text, "0123456789abcdef");

	memset(oid, 0, sizeof(*oid));
	if (len != 40 && len != 64)
		return NULL;
	memcpy(oid->hex, text, len);
	return text + len;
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

	ARRAY_GROW(list->v, list->nr + 1, list->alloc);
	list->v[list->nr++] = copy;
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
