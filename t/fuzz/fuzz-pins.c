/*
 * The input is read as a lock file of each format. It pins the same when
 * Windows has saved it, and each version that its first half lacks shows as a
 * bump.
 */
#include "fuzz.h"
#include "explain/pins.h"

static bool has_pin(const struct pins *pins, const char *name,
		    const char *version)
{
	for (size_t i = 0; i < pins->names.nr; i++) {
		if (!strcmp(pins->names.v[i], name) &&
		    !strcmp(pins->versions.v[i], version))
			return true;
	}
	return false;
}

static void check_bumps(const struct pins *old, const struct pins *new)
{
	struct pins known = { STRVEC_INIT, STRVEC_INIT };
	struct bump *bumps = pins_compare(new, new);

	CHECK(!bumps->name);
	free(bumps);
	bumps = pins_compare(old, new);
	for (const struct bump *bump = bumps; bump->name; bump++) {
		CHECK(bump->old || bump->new);
		CHECK(!bump->old || has_pin(old, bump->name, bump->old));
		CHECK(!bump->new || has_pin(new, bump->name, bump->new));
		strvec_push(&known.names, bump->name);
		strvec_push(&known.versions, bump->new ? bump->new : "");
	}
	for (size_t i = 0; i < new->names.nr; i++)
		CHECK(has_pin(old, new->names.v[i], new->versions.v[i]) ||
		      has_pin(&known, new->names.v[i], new->versions.v[i]));
	free(bumps);
	pins_release(&known);
}

static void check_windows(const struct pins *pins, const char *path,
			  const char *text)
{
	struct pins other = { STRVEC_INIT, STRVEC_INIT };
	struct strbuf windows = STRBUF_INIT;

	fuzz_add_windows(&windows, text);
	pins_read(&other, path, windows.buf);
	CHECK(strvec_equal(&pins->names, &other.names));
	CHECK(strvec_equal(&pins->versions, &other.versions));
	pins_release(&other);
	strbuf_release(&windows);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const paths[] = {
		"Cargo.lock",	    "package-lock.json", "go.mod",
		"requirements.txt", "conanfile.txt",	 "CMakeLists.txt",
		"yarn.lock",	    "pnpm-lock.yaml",	 "west.yml",
		"a.wrap",	    "Gemfile.lock",	 "conanfile.py",
		"conan.lock",	    "vcpkg.json",	 "bun.lock",
		"gradle.lockfile",
	};
	char *text = xstrndup((const char *)data, size);
	char *half = xstrndup(text, size / 2);

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		struct pins old = { STRVEC_INIT, STRVEC_INIT }, new = old;

		pins_read(&old, paths[i], half);
		pins_read(&new, paths[i], text);
		check_bumps(&old, &new);
		if (fuzz_is_unix(text, size))
			check_windows(&new, paths[i], text);
		pins_release(&old);
		pins_release(&new);
	}
	free(half);
	free(text);
	return 0;
}
