#include "unit.h"

#include "explain/pins.h"

static const struct sample {
	const char *path, *text, *pins;
} samples[] = {
	{ "a/Cargo.lock",
	  "version = 3\r\n[[package]]\r\nname = \"a\"\r\nversion = \"1.0\"\r\n"
	  "source = \"git+file:///a?rev=x#abc\"\r\ndependencies = [\r\n \"b\",\r\n]\r\n",
	  "a 1.0#abc;" },
	{ "poetry.lock",
	  "[[package]]\nname = \"a\"\nversion = \"1\"\n[package.dependencies]\n"
	  "version = \"9\"\n[package.source]\nresolved_reference = \"abc\"\n",
	  "a 1#abc;" },
	{ "package-lock.json",
	  "{\"version\":\"0\",\"packages\":{\"\":{\"version\":\"0\"},"
	  "\"node_modules/a/node_modules/@s/b\":{\"os\":[\"x\"],\"version\":\"1\","
	  "\"dependencies\":{\"version\":\"^9\"}}},\"dependencies\":{\"c\":"
	  "{\"dependencies\":{\"d\":{\"version\":\"3\"}},\"version\":\"2\"}}}",
	  "@s/b 1;d 3;c 2;" },
	{ "go.mod",
	  "module m\ngo 1.21\nrequire (\n\tx/a v1 // indirect\n)\n"
	  "exclude (\n\tx/b v2\n)\nreplace x/c v1 => x/d v3\n",
	  "x/a v1;x/c v3;" },
	{ "requirements-dev.txt",
	  "# no==1\n-r more.txt\na[x] == 1.0 ; os_name == 'nt'\nb>=2, <3 # c\n"
	  "c==3 \\\n  --hash=sha256:0\nd @ git+file:///d@abc#egg=d\ne\n",
	  "a 1.0;b >=2,<3;c 3;d abc;" },
	{ "conanfile.txt", "[requires]\na/1@u/c\n[options]\na/*:shared=True\n",
	  "a 1@u/c;" },
	{ "deps.cmake",
	  "set(V \"v1\")\n# X(no GIT_TAG 0)\nX(a GIT_TAG ${V} # why\n)\n"
	  "CPMAddPackage(NAME b GIT_TAG \"abc\")\n",
	  "a v1;b abc;" },
	{ "CMakeLists.txt", "X(a GIT_TAG v1)\nX(b GIT_TAG \"open)\nX()\n",
	  "a v1;" },
	{ "uv.lock", "[[package]]\r\nname = \"a\"\r\nversion = \"1\r\n",
	  "a 1;" },
};

static void formats_are_read(void **state UNUSED)
{
	for (size_t i = 0; i < ARRAY_SIZE(samples); i++) {
		struct pins pins = { STRVEC_INIT, STRVEC_INIT };
		struct strbuf all = STRBUF_INIT;

		pins_read(&pins, samples[i].path, samples[i].text);
		for (size_t j = 0; j < pins.names.nr; j++)
			strbuf_addf(&all, "%s %s;", pins.names.v[j],
				    pins.versions.v[j]);
		assert_string_equal(all.buf, samples[i].pins);
		strbuf_release(&all);
		pins_release(&pins);
	}
}

static void any_piece_can_be_read(void **state UNUSED)
{
	for (size_t i = 0; i < ARRAY_SIZE(samples) * ARRAY_SIZE(samples); i++) {
		const char *path = samples[i / ARRAY_SIZE(samples)].path;
		const char *text = samples[i % ARRAY_SIZE(samples)].text;

		for (size_t len = 0; text[len]; len++) {
			struct pins pins = { STRVEC_INIT, STRVEC_INIT };
			struct bumps bumps = { 0 };
			char *head = xstrndup(text, len);

			pins_read(&pins, path, head);
			pins_read(&pins, path, text + len);
			pins_compare(&pins, &pins, &bumps);
			assert_int_equal(bumps.nr, 0);
			pins_release(&pins);
			free(head);
		}
	}
}

static void only_the_copy_that_moved_counts(void **state UNUSED)
{
	struct pins old = { STRVEC_INIT, STRVEC_INIT }, new = old;
	struct bumps bumps = { 0 };

	pins_read(&old, "requirements.txt", "a==1\na==1\na==5\ngone==1\n");
	pins_read(&new, "requirements.txt", "a==5\na==1\na==2\nnew==1\n");
	pins_compare(&old, &new, &bumps);
	assert_int_equal(bumps.nr, 3);
	assert_string_equal(bumps.v[0].old, "1");
	assert_string_equal(bumps.v[0].new, "2");
	assert_null(bumps.v[1].new);
	assert_null(bumps.v[2].old);
	bumps_release(&bumps);
	pins_release(&old);
	pins_release(&new);
}

static void a_commit_in_the_version_comes_first(void **state UNUSED)
{
	struct strvec names = STRVEC_INIT;

	pins_guess_revisions("x/a", "v0.0.0-20200101000000-0123456789ab",
			     &names);
	assert_string_equal(names.v[0], "0123456789ab");
	strvec_release(&names);
	pins_guess_revisions("a", "1.0#abc", &names);
	assert_string_equal(names.v[0], "abc");
	assert_true(strvec_contains(&names, "v1.0"));
	strvec_release(&names);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(formats_are_read),
		cmocka_unit_test(any_piece_can_be_read),
		cmocka_unit_test(only_the_copy_that_moved_counts),
		cmocka_unit_test(a_commit_in_the_version_comes_first),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
