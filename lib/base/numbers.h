#ifndef BASE_NUMBERS_H
#define BASE_NUMBERS_H

/* A list of numbers. A zeroed struct is empty; the owner frees `v`. */
struct numbers {
	double *v;
	size_t nr, alloc;
};

void numbers_push(struct numbers *numbers, double value);

/* Sort numbers in ascending order. */
void numbers_sort(double *v, size_t nr);

/* Sort a list that is not empty, and return its median. */
double numbers_median(struct numbers *numbers);

#endif /* BASE_NUMBERS_H */
