#ifndef BASE_ALLOC_H
#define BASE_ALLOC_H

/* Allocation that dies, rather than returning NULL, when memory runs out. */

void *xmalloc(size_t size);
void *xcalloc(size_t nr, size_t size);
void *xrealloc_array(void *array, size_t nr, size_t size);
char *xstrdup(const char *str);
char *xstrdup_or_null(const char *str);

/* Copy exactly `len` bytes, and add a NUL. */
char *xstrndup(const char *str, size_t len);

/* Free `*slot`, and store a copy of `str` there. Either may be NULL. */
void xstrset(char **slot, const char *str);

/* Use the macros below instead. */
void *array_grow(void *array, size_t *alloc, size_t need, size_t size);

/* Make room for `need` elements in `array`, whose capacity is `alloc`. */
#define ARRAY_GROW(array, need, alloc) \
	((array) = array_grow((array), &(alloc), (need), sizeof(*(array))))

/* Append one zeroed element, and evaluate to a pointer to it. */
#define ARRAY_PUSH(array, nr, alloc)         \
	(ARRAY_GROW(array, (nr) + 1, alloc), \
	 memset(&(array)[nr], 0, sizeof(*(array))), &(array)[(nr)++])

/* qsort() an array, which may be NULL if it is empty. */
#define ARRAY_SORT(array, nr, compare) \
	((nr) ? qsort(array, nr, sizeof(*(array)), compare) : (void)0)

#endif /* BASE_ALLOC_H */
