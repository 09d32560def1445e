/*
 * test-chance <percent>
 *
 * Succeed that often. The numbers follow from $CHANCE_SEED and from how many
 * have been drawn, which the length of the file $CHANCE_FILE counts.
 */
#include "base/compat.h"
#include "base/hash.h"
#include "base/strbuf.h"
#include "base/units.h"

int main(int argc, const char **argv)
{
	const char *path = getenv("CHANCE_FILE"), *seed = getenv("CHANCE_SEED");
	struct digest digest;
	double percent;
	char *draw;
	int fd;

	if (argc != 2 || !path || parse_number(argv[1], &percent) < 0)
		die("usage: CHANCE_FILE=<file> test-chance <percent>");
	fd = open(path, O_WRONLY | O_CREAT | O_APPEND, 0666);
	if (fd < 0 || write(fd, ".", 1) != 1)
		die("cannot write '%s': %s", path, strerror(errno));
	draw = xstrfmt("%s %jd", seed ? seed : "1",
		       (intmax_t)lseek(fd, 0, SEEK_CUR));
	sha256_of(draw, strlen(draw), &digest);
	free(draw);
	digest.hex[6] = '\0';
	return (double)strtol(digest.hex, NULL, 16) / 0x1000000 * 100 >=
	       percent;
}
