#include "base/compat.h"
#include "base/needles.h"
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

/* The lines of a program's output that tell no failure from another. */
static const struct rule left_out_rules[] = {
	{ ANYWHERE, "%s:%_PASS" },
	{ ANYWHERE, "%s%d {passed|failed,|test%s failed|Failures|failures}%s" },
	{ ANYWHERE, "FAIL{|ED}" },
	{ ANYWHERE, "{---|+++|@@} %s" },
	{ 0 },
};

/* By runner, with the alternatives written out. */
static struct rule_list {
	struct rule *v;
	size_t nr, alloc;
} rules[ARRAY_SIZE(runners) + 1];

/*
 * The key of a line is its first two bytes after any blanks and digits. By each
 * byte of a key, these are the runners that take such a line when IDLE.
 */
static uint32_t runners_by_key[2][256];

/* For the templates that have no key: texts to search all output for. */
static struct needles literals;
static uint32_t runners_by_literal;

static void add_rule(struct rule_list *list, struct rule rule)
{
	const char *template = rule.template, *open = strchr(template, '{');
	const char *close = open ? strchr(open, '}') : NULL;

	if (!close) {
		rule.template = xstrdup(template);
		*ARRAY_PUSH(list->v, list->nr, list->alloc) = rule;
		return;
	}
	for (const char *at = open + 1; at <= close; at++) {
		int len = (int)strcspn(at, "|}");
		char *one = xstrfmt("%.*s%.*s%s", (int)(open - template),
				    template, len, at, close + 1);

		rule.template = one;
		add_rule(list, rule);
		free(one);
		at += len;
	}
}

static bool precedes_key(char byte)
{
	return byte == ' ' || byte == '\t' || (byte >= '0' && byte <= '9');
}

/* The longest text that each matching line holds. */
static const char *longest_literal(const char *template)
{
	const char *longest = "";

	for (size_t len; *template; template += len ? len : 2) {
		len = strcspn(template, "%");
		if (len > strlen(longest))
			longest = tempfmt("%.*s", (int)len, template);
	}
	return longest;
}

static void index_template(const char *template, uint32_t runner_bit)
{
	const char *t = template;

	while (precedes_key(*t) || (*t == '%' && strchr("_dck", t[1])))
		t += *t == '%' ? 2 : 1;
	if (*t == '%' && t[1] != '%') {
		needles_add(&literals, longest_literal(template));
		runners_by_literal |= runner_bit;
		return;
	}
	runners_by_key[0][(unsigned char)*t] |= runner_bit;
	t += *t == '%' ? 2 : *t != '\0';
	for (int byte = 0; byte < 256; byte++) {
		if (byte == (unsigned char)*t || (*t == '%' && t[1] != '%'))
			runners_by_key[1][byte] |= runner_bit;
	}
}

void table_prepare(void)
{
	if (runner_nr > sizeof(runners_by_literal) * CHAR_BIT)
		BUG("too many runners for one bit each");
	for (size_t i = 0; i <= runner_nr && !rules[i].nr; i++) {
		const struct rule *r = i < runner_nr ? runners[i].rules :
						       left_out_rules;

		while (r->template)
			add_rule(&rules[i], *r++);
		for (size_t j = 0; i < runner_nr && j < rules[i].nr; j++) {
			if (rules[i].v[j].in & IDLE)
				index_template(rules[i].v[j].template,
					       UINT32_C(1) << i);
		}
	}
}

uint32_t table_runners_of_line(const char *line, const char *end)
{
	while (line < end && precedes_key(*line))
		line++;
	return runners_by_key[0][line < end ? (unsigned char)line[0] : 0] &
	       runners_by_key[1][end - line > 1 ? (unsigned char)line[1] : 0];
}

uint32_t table_runners_of_text(const char *lines, const char *end)
{
	return needles_find(&literals, lines, end) ? runners_by_literal : 0;
}

const struct rule *table_find_rule(size_t runner, unsigned section,
				   const struct field *line,
				   struct fields *fields)
{
	for (size_t i = 0; i < rules[runner].nr; i++) {
		const struct rule *rule = &rules[runner].v[i];
		char first = *rule->template;

		if (rule->in & section &&
		    (first == '%' || first == *line->text || !line->len) &&
		    template_match(rule->template, line->text,
				   line->text + line->len, fields))
			return rule;
	}
	return NULL;
}
