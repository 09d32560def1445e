#include "base/compat.h"
#include "runner/table.h"
#include "store/test-results.h"

/*
 * Those that run other runners come first, and those that check programs after
 * those that run tests. The one that guesses must be the last.
 */
const struct runner runners[] = {
	{ "CTest", ctest_rules },
	{ "Meson", meson_rules },
	{ "Automake", automake_rules },
	{ "Bazel", bazel_rules },
	{ "Maven", maven_rules, "." },
	{ "Gradle", gradle_rules },
	{ "prove", prove_rules },
	{ "pytest", pytest_rules, "::" },
	{ "unittest", unittest_rules, "." },
	{ "Jest", jest_rules },
	{ "Vitest", vitest_rules },
	{ "Mocha", mocha_rules },
	{ "node --test", node_rules, .numbers_namesakes = true },
	{ "RSpec", rspec_rules },
	{ "Go", go_rules },
	{ "nextest", nextest_rules },
	{ "Cargo", cargo_rules, .numbers_namesakes = true },
	{ "GoogleTest", googletest_rules },
	{ "Catch2", catch2_rules },
	{ "cmocka", cmocka_rules },
	{ "dtc", dtc_rules, .numbers_namesakes = true },
	{ "TAP", tap_rules, .numbers_namesakes = true },
	{ "sanitizer", sanitizer_rules, " in ", CHECKS },
	{ "Valgrind", valgrind_rules, " in ", CHECKS },
	{ "compiler", compiler_rules, NULL, BUILDS },
	{ "Nix", nix_rules, NULL, WRAPS },
	{ GUESSED_RUNNER, other_rules, NULL, GUESSES },
};

const size_t runner_nr = ARRAY_SIZE(runners);
