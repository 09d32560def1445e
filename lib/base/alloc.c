#include "base/compat.h"

/* Do not call die(): formatting its message would need memory. */
static void *checked(void *memory)
{
	if (memory)
		return memory;
	(void)fputs("fatal: out of memory\n", stderr);
	exit(EXIT_ABORT);
}

void *xmalloc(size_t size)
{
	return checked(malloc(size ? size : 1));
}

void *xcalloc(size_t nr, size_t size)
{
	return checked(calloc(nr ? nr : 1, size ? size : 1));
}

void *xrealloc_array(void *array, size_t nr, size_t size)
{
	if (!nr || !size)
		nr = size = 1;
	return checked(nr > SIZE_MAX / size ? NULL : realloc(array, nr * size));
}

char *xstrndup(const char *str, size_t len)
{
	char *copy = xmalloc(len + 1);

	memcpy(copy, str, len);
	copy[len] = '\0';
	return copy;
}

char *xstrdup(const char *str)
{
	return xstrndup(str, strlen(str));
}

char *xstrdup_or_null(const char *str)
{
	return str ? xstrdup(str) : NULL;
}

void xstrset(char **slot, const char *str)
{
	char *copy = xstrdup_or_null(str);

	free(*slot);
	*slot = copy;
}

void *array_grow(void *array, size_t *alloc, size_t need, size_t size)
{
	size_t roomy = *alloc + *alloc / 2 + 8;

	if (array && need <= *alloc)
		return array;
	*alloc = roomy > need ? roomy : need;
	return xrealloc_array(array, *alloc, size);
}
