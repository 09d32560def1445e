#ifndef BASE_UNITS_H
#define BASE_UNITS_H

/* The parsers take the whole string, and return 0, or -1 without a message. */

/* "90", "1.5s", "200ms", "5m" or "2h", in seconds. */
int parse_duration(const char *text, double *seconds);

/* A decimal number, with "k", "m" or "g" for the powers of 1,024. */
int parse_number(const char *text, double *number);

/* The same, for an integer that is not negative. */
int parse_count(const char *text, uint64_t *count);

/* "35ms", "1.2s", "3m05s" or "2h10m", as a temporary string. */
const char *duration_text(double seconds);

/* "512 B", "1.5 KiB" and so on, as a temporary string. */
const char *size_text(uint64_t bytes);

/* Seconds on a monotonic clock; only differences have a meaning. */
double clock_now(void);

bool time_is_before(const struct timespec *a, const struct timespec *b);

#endif /* BASE_UNITS_H */
