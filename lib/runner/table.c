#include "base/compat.h"
#include "runner/table.h"
#include "store/test-results.h"

/*
 * Those that run other runners come first, and those that check programs after
 * those that run tests. The one that guesses must be the last.
 */
const struct runner runners[] = {
	{ "CTest", ctest_rules, &ctest_selector },
	{ "Meson", meson_rules, &meson_selector },
	{ "Automake", automake_rules, &automake_selector },
	{ "Bazel", bazel_rules },
	{ "Maven", maven_rules, &maven_selector, "." },
	{ "Gradle", gradle_rules, &gradle_selector },
	{ "prove", prove_rules, &prove_selector },
	{ "pytest", pytest_rules, &pytest_selector, "::" },
	{ "unittest", unittest_rules, &unittest_selector, "." },
	{ "Jest", jest_rules, &jest_selector },
	{ "Vitest", vitest_rules, &vitest_selector },
	{ "Mocha", mocha_rules, &mocha_selector },
	{ "node --test", node_rules, &node_selector,
	  .numbers_namesakes = true },
	{ "RSpec", rspec_rules, &rspec_selector },
	{ "Go", go_rules, &go_selector },
	{ "nextest", nextest_rules, &nextest_selector },
	{ "Cargo", cargo_rules, &cargo_selector, .numbers_namesakes = true },
	{ "GoogleTest", googletest_rules, &googletest_selector },
	{ "Catch2", catch2_rules, &catch2_selector },
	{ "cmocka", cmocka_rules },
	{ "dtc", dtc_rules, .numbers_namesakes = true },
	{ "TAP", tap_rules, &tap_selector, .numbers_namesakes = true },
	{ "sanitizer", sanitizer_rules, NULL, " in ", CHECKS },
	{ "Valgrind", valgrind_rules, NULL, " in ", CHECKS },
	{ "compiler", compiler_rules, NULL, NULL, BUILDS },
	{ "Nix", nix_rules, NULL, NULL, WRAPS },
	{ GUESSED_RUNNER, other_rules, NULL, NULL, GUESSES },
};

const size_t runner_nr = ARRAY_SIZE(runners);
