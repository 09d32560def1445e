#ifndef BASE_HASH_H
#define BASE_HASH_H

/* FNV-1a: for tables and checksums. Its values are stored in journals. */
uint64_t hash_quick(const void *data, size_t len);

/* SHA-256: for names that must not collide. */
struct sha256 {
	uint32_t state[8];
	uint64_t len;
	unsigned char block[64];
};

struct digest {
	char hex[65];
};

void sha256_init(struct sha256 *sha);
void sha256_add(struct sha256 *sha, const void *data, size_t len);

/* Add a string with its NUL, so that "a", "bc" differs from "ab", "c". */
void sha256_addstr(struct sha256 *sha, const char *str);
void sha256_finish(struct sha256 *sha, struct digest *digest);

/* All three steps, for one piece of data. */
void sha256_of(const void *data, size_t len, struct digest *digest);

#endif /* BASE_HASH_H */
