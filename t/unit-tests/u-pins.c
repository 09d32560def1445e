#include "unit.h"

#include "explain/pins.h"

#define ID "0123456789abcdef0123456789abcdef01234567"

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
	  "{\"version\":\"2\",\"dependencies\":{\"d\":{\"version\":\"3\"}}}}}",
	  "@s/b 1;c 2;d 3;" },
	{ "go.mod",
	  "module m\ngo 1.21\nrequire (\n\tx/a v1 // indirect\n)\n"
	  "exclude (\n\tx/b v2\n)\nreplace x/c v1 => x/d v3\n",
	  "x/a v1;x/d v3;" },
	{ "requirements-dev.txt",
	  "# no==1\n-r more.txt\na[x] == 1.0 ; os_name == 'nt'\nb>=2, <3 # c\n"
	  "c==3 \\\n  --hash=sha256:0\nd @ git+file:///d@abc#egg=d\ne\n",
	  "a 1.0;b >=2, <3;c 3;d abc;" },
	{ "conanfile.txt", "[requires]\na/1@u/c\n[options]\na/*:shared=True\n",
	  "a 1@u/c;" },
	{ "deps.cmake",
	  "set(V \"v1\")\n# X(no GIT_TAG 0)\nX(a GIT_TAG ${V} # why\n)\n"
	  "CPMAddPackage(NAME b GIT_TAG \"abc\")\n",
	  "a v1;b abc;" },
	{ "CMakeLists.txt", "X(a GIT_TAG v1)\nX(b GIT_TAG \"open)\nX()\n",
	  "a v1;b open;" },
	{ "CMakeLists.txt",
	  "set(V 1)\nset(T v${V})\nX(a GIT_TAG ${T})\nset(V 2)\nX(b GIT_TAG ${V})\n",
	  "a v1;b 2;" },
	{ "uv.lock", "[[package]]\r\nname = \"a\"\r\nversion = \"1\r\n",
	  "a 1;" },

	{ "package-lock.json",
	  "{\"packages\":{\"node_modules/a\":{\"version\":\"1\",\"resolved\":"
	  "\"git+ssh://git@h/a.git#" ID "\"},\"node_modules/b\":{\"version\":"
	  "\"2\",\"resolved\":\"https://h/b-2.tgz\"},\"app\":{\"version\":\"3\"}}}",
	  "a 1#" ID ";b 2;" },
	{ "npm-shrinkwrap.json",
	  "{\"dependencies\":{\"a\":{\"version\":\"github:u/a#abc\"}}}",
	  "a github:u/a#abc;" },
	{ "package.json",
	  "{\"version\":\"0\",\"dependencies\":{\"a\":\"^1\"},"
	  "\"devDependencies\":{\"@s/b\":\"u/b#v2\"},\"scripts\":{\"c\":\"d\"}}",
	  "a ^1;@s/b u/b#v2;" },
	{ "yarn.lock",
	  "# yarn lockfile v1\n\n\"@s/a@^1\", \"@s/a@~1\":\n  version \"1.0\"\n"
	  "  resolved \"https://h/a-1.0.tgz#" ID "\"\n  dependencies:\n"
	  "    version \"^9\"\n\nb@u/b:\n  version \"2\"\n"
	  "  resolved \"https://h/u/b/tar.gz/" ID "\"\n",
	  "@s/a 1.0;b 2#" ID ";" },
	{ "yarn.lock",
	  "__metadata:\n  version: 8\n\n\"a@npm:^1, a@npm:~1\":\n  version: 1.0\n"
	  "  resolution: \"a@npm:1.0\"\n\n\"b@u/b\":\n  version: 2\n"
	  "  resolution: \"b@https://h/b.git#commit=" ID "\"\n\n"
	  "\"me@workspace:.\":\n  version: 0.0.0-use.local\n",
	  "a 1.0;b 2#" ID ";" },
	{ "pnpm-lock.yaml",
	  "packages:\n\n  /@s/a/1.0_b@2.0:\n    dev: false\n\n"
	  "  /c_d@3.0(b@2.0):\n    dev: false\n\n  h/u/e/" ID ":\n"
	  "    resolution: {commit: " ID ", repo: git@h:u/e.git}\n"
	  "    name: '@s/e'\n    version: 4.0\n",
	  "@s/a 1.0;c_d 3.0;@s/e 4.0#" ID ";" },
	{ "pnpm-lock.yaml",
	  "packages:\n  '@s/a@1.0':\n    engines: {node: '>=8'}\n"
	  "  b@https://h/u/b/tar.gz/" ID ":\n"
	  "    resolution: {tarball: https://h/u/b/tar.gz/" ID "}\n"
	  "    version: 2.0\nsnapshots:\n  '@s/a@1.0': {}\n",
	  "@s/a 1.0;b 2.0#" ID ";" },
	{ "bun.lock",
	  "{\"packages\":{\"b/@s/a\":[\"@s/a@1.0\",\"\",{},\"sha512-x\"],},}",
	  "@s/a 1.0;" },

	{ "requirements/base.txt",
	  "-e git+https://git@h/u/x.git@abc#egg=a\ngit+https://h/u/b.git@v2\n"
	  "c @ https://h/u/c/archive/refs/tags/3.0.zip\nSome prose\n",
	  "a abc;b v2;c 3.0;" },
	{ "constraints.txt", "a==1\n", "a 1;" },
	{ "requirements.in", "a~=1.0\n", "a ~=1.0;" },
	{ "requirements/docs/CMakeLists.txt", "a==1\n", "" },
	{ "Pipfile.lock",
	  "{\"_meta\":{\"pipfile-spec\":6},\"default\":{\"a\":{\"hashes\":[\"x\"],"
	  "\"version\":\"==1\"}},\"develop\":{\"b\":{\"ref\":\"abc\"}}}",
	  "a 1;b abc;" },
	{ "uv.lock",
	  "[[package]]\nname = \"a\"\nversion = \"1\"\n"
	  "source = { git = \"https://h/a?rev=x#" ID "\" }\n"
	  "dependencies = [\n  { name = \"b\", version = \"9\" },\n]\n",
	  "a 1#" ID ";" },
	{ "pdm.lock",
	  "[[package]]\nname = \"a\"\nversion = \"1\"\nrevision = \"abc\"\n",
	  "a 1#abc;" },
	{ "pylock.dev.toml",
	  "[[packages]]\nname = 'a'\nversion = '1'\n[packages.vcs]\n"
	  "commit-id = 'abc'\n[[packages]]\nname = 'b'\nversion = '2'\n",
	  "a 1#abc;b 2;" },

	{ "CMakeLists.txt",
	  "set(V 1.2)\nFetchContent_Declare(a URL https://h/a-${V}.tar.gz)\n"
	  "FetchContent_Declare(b\n  URL https://h/u/b/archive/" ID ".zip)\n"
	  "ExternalProject_Add(c URL https://h/releases/download/v3/c.tar.xz)\n"
	  "X(d URL https://h/home)\nproject(e VERSION 5)\n",
	  "a 1.2;b " ID ";c v3;" },
	{ "CMakeLists.txt",
	  "CPMAddPackage(\"gh:u/a@1\")\nCPMAddPackage(\"gh:u/b#t/2@2\")\n"
	  "CPMAddPackage(URI \"https://h/c.git@3#abc\" OPTIONS \"X OFF\")\n"
	  "CPMAddPackage(\"https://h/d-e-4.zip#MD5=0\")\n"
	  "cpmfindpackage(GITHUB_REPOSITORY u/f VERSION 5)\n",
	  "a 1;b t/2;c abc;d-e 4;f 5;" },
	{ "ports/a/portfile.cmake",
	  "vcpkg_from_github(OUT_SOURCE_PATH P REPO u/a REF v1 SHA512 0)",
	  "a v1;" },
	{ "vcpkg.json",
	  "{\"name\":\"me\",\"version\":\"0\",\"builtin-baseline\":\"abc\","
	  "\"dependencies\":[\"z\",{\"name\":\"a\",\"version>=\":\"1\"}],"
	  "\"overrides\":[{\"name\":\"b\",\"version\":\"2\",\"port-version\":3}]}",
	  "a 1;b 2#3;vcpkg abc;" },
	{ "vcpkg-configuration.json",
	  "{\"default-registry\":{\"kind\":\"builtin\",\"baseline\":\"abc\"},"
	  "\"registries\":[{\"repository\":\"https://h/u/r.git\",\"baseline\":\"def\"}]}",
	  "vcpkg abc;r def;" },
	{ "conanfile.py",
	  "requires = 'a/1.0', \"b/[>=2]\"\nexports = \"src/*\" # \"c/3\"\n",
	  "a 1.0;b [>=2];" },
	{ "conan.lock", "{\"version\":\"0.5\",\"requires\":[\"a/1#abc%1.5\"]}",
	  "a 1#abc;" },
	{ "conan.lock",
	  "{\"graph_lock\":{\"nodes\":{\"1\":{\"ref\":\"a/1\"}}}}", "a 1;" },
	{ "subprojects/a.wrap",
	  "[wrap-git]\nurl = https://h/a.git\nrevision = v1\n\n[provide]\na = dep\n",
	  "a v1;" },
	{ "subprojects/b.wrap",
	  "[wrap-file]\nsource_url = https://h/b-2.0.tar.xz\n", "b 2.0;" },
	{ "subprojects/c.wrap",
	  "[wrap-file]\nsource_url = https://h/c-3.tar.xz\nwrapdb_version = 3-1\n",
	  "c 3-1;" },
	{ "west.yml",
	  "manifest:\n  defaults:\n    revision: main\n  remotes:\n"
	  "    - name: up\n  projects:\n  - revision: abc # why\n    name: a\n"
	  "    groups:\n      - hal\n  - {name: b, revision: 'v2'}\n  - name: c\n",
	  "defaults main;a abc;b v2;" },
	{ "submanifests/more.yaml",
	  "manifest:\n  projects:\n    - name: a\n      revision: v1\n",
	  "a v1;" },

	{ "Gemfile.lock",
	  "GIT\n  remote: h\n  revision: abc\n  specs:\n    a (1.0)\n      b (~> 2)\n\n"
	  "GEM\n  specs:\n    b (2.1)\n\nDEPENDENCIES\n  b (~> 2)\n",
	  "a 1.0#abc;b 2.1;" },
	{ "flake.lock",
	  "{\"nodes\":{\"a\":{\"locked\":{\"narHash\":\"x\",\"rev\":\"abc\"},"
	  "\"original\":{\"rev\":\"0\"}},\"root\":{\"inputs\":{\"a\":\"a\"}}}}",
	  "a abc;" },
	{ "composer.lock",
	  "{\"packages-dev\":[{\"name\":\"u/a\",\"version\":\"dev-main\","
	  "\"source\":{\"reference\":\"abc\"}}]}",
	  "u/a dev-main#abc;" },
	{ "Package.resolved",
	  "{\"pins\" : [{\"identity\" : \"a\",\"state\" : {\"revision\" : \"abc\","
	  "\"version\" : \"1\"}},{\"package\":\"b\",\"state\":{\"revision\":\"def\","
	  "\"version\":null}}]}",
	  "a 1#abc;b def;" },
	{ "pubspec.lock",
	  "packages:\n  a:\n    description:\n      resolved-ref: abc\n"
	  "    version: \"1\"\nsdks:\n  dart: \">=3\"\n",
	  "a 1#abc;" },
	{ "packages.lock.json",
	  "{\"dependencies\":{\"net8.0\":{\"A\":{\"resolved\":\"1\"}}}}",
	  "A 1;" },
	{ "mix.lock",
	  "%{\n  \"a\": {:hex, :a, \"1.0\", \"x\", [:mix], [{:b, \"~> 9\"}]},\n"
	  "  \"b\": {:git, \"https://h/b.git\", \"abc\", [tag: \"v2\"]},\n}\n",
	  "a 1.0;b abc;" },
	{ "gradle.lockfile", "# a:b:c\ng:a:1=runtime\nempty=\n", "g:a 1;" },
	{ "gradle/libs.versions.toml",
	  "[versions]\na = \"1\"\n[libraries]\nb = \"g:b:2\"\n"
	  "c = { module = \"g:c\", version = \"3\" }\n"
	  "d = { module = \"g:d\", version.ref = \"a\" }\n",
	  "a 1;b 2;g:c 3;" },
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

		/* A format's own samples are cut at every byte. */
		size_t step =
			i / ARRAY_SIZE(samples) == i % ARRAY_SIZE(samples) ? 1 :
									     37;

		for (size_t len = 0; len < strlen(text); len += step) {
			struct pins pins = { STRVEC_INIT, STRVEC_INIT };
			struct bump *bumps;
			char *head = xstrndup(text, len);

			pins_read(&pins, path, head);
			pins_read(&pins, path, text + len);
			bumps = pins_compare(&pins, &pins);
			assert_null(bumps->name);
			free(bumps);
			pins_release(&pins);
			free(head);
		}
	}
}

static void only_the_copy_that_moved_counts(void **state UNUSED)
{
	struct pins old = { STRVEC_INIT, STRVEC_INIT }, new = old;
	struct bump *bumps;

	pins_read(&old, "requirements.txt", "a==1\na==1\na==5\ngone==1\n");
	pins_read(&new, "requirements.txt", "a==5\na==1\na==2\nnew==1\n");
	bumps = pins_compare(&old, &new);
	assert_string_equal(bumps[2].name, "new");
	assert_null(bumps[3].name);
	assert_string_equal(bumps[0].old, "1");
	assert_string_equal(bumps[0].new, "2");
	assert_null(bumps[1].new);
	assert_null(bumps[2].old);
	free(bumps);
	pins_release(&old);
	pins_release(&new);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(formats_are_read),
		cmocka_unit_test(any_piece_can_be_read),
		cmocka_unit_test(only_the_copy_that_moved_counts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
