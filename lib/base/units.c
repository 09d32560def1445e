#include "base/compat.h"
#include "base/units.h"

struct unit {
	const char *suffix;
	double factor;
};

static int parse_scaled(const char *text, const struct unit *unit,
			double *value)
{
	size_t sign = *text == '-' || *text == '+';
	size_t len = sign + strspn(text + sign, "0123456789.");
	char *end;
	double number = strtod(text, &end);

	/* strtod() also takes blanks, exponents, hexadecimal and "inf". */
	if (len == sign || end != text + len)
		return -1;
	for (; unit->suffix; unit++) {
		if (!strcasecmp(end, unit->suffix)) {
			*value = number * unit->factor;
			return isfinite(*value) ? 0 : -1;
		}
	}
	return -1;
}

int parse_duration(const char *text, double *seconds)
{
	static const struct unit units[] = {
		{ "", 1 },   { "ms", 0.001 }, { "s", 1 },
		{ "m", 60 }, { "h", 3600 },   { NULL, 0 },
	};

	return *text == '-' ? -1 : parse_scaled(text, units, seconds);
}

int parse_number(const char *text, double *number)
{
	static const struct unit units[] = {
		{ "", 1 },	     { "k", 1024 }, { "m", 1048576 },
		{ "g", 1073741824 }, { NULL, 0 },
	};

	return parse_scaled(text, units, number);
}

int parse_count(const char *text, uint64_t *count)
{
	const double largest_exact = 9007199254740992.0;
	double number;

	if (parse_number(text, &number) < 0 || number < 0 ||
	    number > largest_exact || number > floor(number))
		return -1;
	*count = (uint64_t)number;
	return 0;
}

const char *duration_text(double seconds)
{
	double whole = round(seconds), minutes = round(seconds / 60);

	if (seconds < 0.9995)
		return tempfmt("%.0fms", seconds * 1000);
	if (seconds < 59.5)
		return tempfmt("%.1fs", seconds);
	if (whole < 3600)
		return tempfmt("%.0fm%02.0fs", floor(whole / 60),
			       fmod(whole, 60));
	return tempfmt("%.0fh%02.0fm", floor(minutes / 60), fmod(minutes, 60));
}

const char *size_text(uint64_t bytes)
{
	static const char *const names[] = { "B", "KiB", "MiB", "GiB", "TiB" };
	double size = (double)bytes;
	size_t unit = 0;

	/* A larger value would be rounded to "1024.0". */
	for (; size >= 1023.95 && unit + 1 < ARRAY_SIZE(names); unit++)
		size /= 1024;
	return tempfmt("%.*f %s", unit ? 1 : 0, size, names[unit]);
}

double clock_now(void)
{
	struct timespec now;

	if (clock_gettime(CLOCK_MONOTONIC, &now) < 0)
		die("cannot read the clock: %s", strerror(errno));
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

bool time_is_before(const struct timespec *a, const struct timespec *b)
{
	return a->tv_sec != b->tv_sec ? a->tv_sec < b->tv_sec :
					a->tv_nsec < b->tv_nsec;
}
