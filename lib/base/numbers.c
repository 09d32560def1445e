#include "base/compat.h"
#include "base/numbers.h"

void numbers_push(struct numbers *numbers, double value)
{
	*ARRAY_PUSH(numbers->v, numbers->nr, numbers->alloc) = value;
}

static int compare_numbers(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

void numbers_sort(double *v, size_t nr)
{
	ARRAY_SORT(v, nr, compare_numbers);
}

double numbers_median(struct numbers *numbers)
{
	numbers_sort(numbers->v, numbers->nr);
	return numbers->v[numbers->nr / 2] / 2 +
	       numbers->v[(numbers->nr - 1) / 2] / 2;
}
