#include "base/compat.h"
#include "base/hash.h"

uint64_t hash_quick(const void *data, size_t len)
{
	const unsigned char *byte = data;
	uint64_t hash = UINT64_C(0xcbf29ce484222325);

	for (size_t i = 0; i < len; i++)
		hash = (hash ^ byte[i]) * UINT64_C(0x100000001b3);
	return hash;
}

/* The fractions of the square roots of the first 8 primes (FIPS 180-4). */
static const uint32_t first_state[8] = {
	0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
	0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

/* The fractions of the cube roots of the first 64 primes. */
static const uint32_t round_constant[64] = {
	0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1,
	0x923f82a4, 0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3,
	0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786,
	0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
	0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147,
	0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13,
	0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b,
	0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
	0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a,
	0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208,
	0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

static uint32_t rotate(uint32_t word, unsigned bits)
{
	return word >> bits | word << (32 - bits);
}

static void compress(uint32_t *state, const unsigned char *block)
{
	uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
	uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
	uint32_t w[64];

	for (size_t i = 0; i < 16; i++, block += 4)
		w[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 |
		       (uint32_t)block[2] << 8 | block[3];
	for (size_t i = 16; i < 64; i++) {
		uint32_t x = w[i - 15], y = w[i - 2];

		w[i] = w[i - 16] + (rotate(x, 7) ^ rotate(x, 18) ^ x >> 3) +
		       w[i - 7] + (rotate(y, 17) ^ rotate(y, 19) ^ y >> 10);
	}
	for (size_t i = 0; i < 64; i++) {
		uint32_t choice =
			h + ((e & f) ^ (~e & g)) + round_constant[i] +
			(rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + w[i];
		uint32_t majority = ((a & b) ^ (a & c) ^ (b & c)) +
				    (rotate(a, 2) ^ rotate(a, 13) ^
				     rotate(a, 22));

		h = g;
		g = f;
		f = e;
		e = d + choice;
		d = c;
		c = b;
		b = a;
		a = choice + majority;
	}
	state[0] += a;
	state[1] += b;
	state[2] += c;
	state[3] += d;
	state[4] += e;
	state[5] += f;
	state[6] += g;
	state[7] += h;
}

void sha256_init(struct sha256 *sha)
{
	memcpy(sha->state, first_state, sizeof(sha->state));
	sha->len = 0;
}

void sha256_add(struct sha256 *sha, const void *data, size_t len)
{
	const unsigned char *byte = data;

	while (len) {
		size_t used = (size_t)(sha->len % sizeof(sha->block));
		size_t take = sizeof(sha->block) - used;

		if (take > len)
			take = len;
		memcpy(sha->block + used, byte, take);
		if (used + take == sizeof(sha->block))
			compress(sha->state, sha->block);
		sha->len += take;
		byte += take;
		len -= take;
	}
}

void sha256_addstr(struct sha256 *sha, const char *str)
{
	sha256_add(sha, str, strlen(str) + 1);
}

void sha256_finish(struct sha256 *sha, struct digest *digest)
{
	uint64_t bits = sha->len * 8;

	sha256_add(sha, "\x80", 1);
	while (sha->len % sizeof(sha->block) != 56)
		sha256_add(sha, "", 1);
	for (int shift = 56; shift >= 0; shift -= 8) {
		unsigned char byte = (unsigned char)(bits >> shift);

		sha256_add(sha, &byte, 1);
	}
	for (size_t i = 0; i < 8; i++)
		(void)snprintf(digest->hex + 8 * i, 9, "%08" PRIx32,
			       sha->state[i]);
}

void sha256_of(const void *data, size_t len, struct digest *digest)
{
	struct sha256 sha;

	sha256_init(&sha);
	sha256_add(&sha, data, len);
	sha256_finish(&sha, digest);
}
