#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "runner/table.h"
#include "store/test-results.h"

#define PACKAGE_MANAGERS " npm pnpm yarn "
#define LAUNCHERS PACKAGE_MANAGERS "env npx bundle uv poetry exec run "

/* exec() fails if an argument or a variable is much longer than this. */
#define LONGEST_SELECTION ((size_t)32 << 10)

static bool is_in(const char *list, const char *word)
{
	return list && text_list_has(list, word, strlen(word));
}

/* The index of the first word that does more than start another program. */
static size_t find_program(const struct strvec *words)
{
	size_t at = 0;

	while (at < words->nr &&
	       (words->v[at][text_identifier_length(words->v[at])] == '=' ||
		*words->v[at] == '-' ||
		is_in(LAUNCHERS, path_basename(words->v[at])) ||
		after_prefix(path_basename(words->v[at]), "python")))
		at++;
	return at;
}

static bool is_launched_by(const struct strvec *words, const char *programs)
{
	size_t i = find_program(words);

	while (i && !is_in(programs, path_basename(words->v[i - 1])))
		i--;
	return i;
}

/* Where the runner takes arguments; 0 if the command does not run it itself. */
static size_t find_place(const struct selector *way,
			 const struct test_command *command)
{
	const struct strvec *words = &command->words;
	size_t at = find_program(words);

	if (at == words->nr)
		return 0;
	if ((way->through_npm && is_launched_by(words, PACKAGE_MANAGERS)) ||
	    (is_in(way->programs, "*") && command->runs_binary))
		return words->nr;
	if (!is_in(way->programs, path_basename(words->v[at])))
		return 0;
	while (way->subcommand && strcmp(words->v[at], way->subcommand)) {
		if (++at == words->nr)
			return 0;
	}
	return way->before_others ? at + 1 : words->nr;
}

static const struct selector *find_open_way(const struct selector *way,
					    const struct test_command *command)
{
	while (way && !way->variable && !find_place(way, command))
		way = way->otherwise;
	return way;
}

/* Our value so far, or else the user's; never NULL. */
static const char *value_of(const struct test_command *command,
			    const char *name)
{
	const char *value;

	for (size_t i = command->env.nr; i--;) {
		value = after_prefix(command->env.v[i], name);
		if (value && *value == '=')
			return value + 1;
	}
	value = command->variable(name, command->data);
	return value ? value : "";
}

static bool has_option(const struct selector *way, const char *options,
		       const struct test_command *command)
{
	const char *value = way->variable ? value_of(command, way->variable) :
					    "";
	struct strvec words = STRVEC_INIT;
	bool found = false;

	strvec_split(&words, value, strlen(value), ' ');
	strvec_append(&words, &command->words);
	for (size_t i = 0; options && !found && i < words.nr; i++)
		found = text_list_has(options, words.v[i],
				      strcspn(words.v[i], "="));
	strvec_release(&words);
	return found;
}

/* Append to a word of the command, or to the start of one. */
static void append_text(const struct test_command *command, char **word,
			const char *text)
{
	struct strbuf out = STRBUF_INIT;

	strbuf_addstr(&out, *word);
	if (command->is_shell)
		text_add_shell_word(&out, text);
	else
		strbuf_addstr(&out, text);
	free(*word);
	*word = strbuf_detach(&out);
}

static void add_to_variable(struct test_command *command, const char *name,
			    const char *separator, const char *text)
{
	const char *old = separator ? value_of(command, name) : "";

	strvec_pushf(&command->env, "%s=%s%s%s", name, old,
		     *old ? separator : "", text);

	/* As in "PYTHONPATH=src pytest", which overrides the environment. */
	for (size_t i = find_program(&command->words); separator && i--;) {
		const char *rest = after_prefix(command->words.v[i], name);

		if (rest && *rest == '=') {
			append_text(command, &command->words.v[i], separator);
			append_text(command, &command->words.v[i], text);
		}
	}
}

/* Put `added` in place of `nr` words from index `at` on. */
static void splice_words(struct test_command *command, size_t at, size_t nr,
			 const struct strvec *added)
{
	struct strvec old = command->words, *words = &command->words;

	memset(words, 0, sizeof(*words));
	for (size_t i = 0; i < at; i++)
		strvec_push(words, old.v[i]);
	for (size_t i = 0; i < added->nr; i++) {
		/* A second "--" would be an operand, and a file run twice. */
		if ((!strcmp(added->v[i], "--") || strchr(added->v[i], '/')) &&
		    strvec_contains(words, added->v[i]))
			continue;
		strvec_push(words, "");
		append_text(command, &words->v[words->nr - 1], added->v[i]);
	}
	for (size_t i = at + nr; i < old.nr; i++)
		strvec_push(words, old.v[i]);
	strvec_release(&old);
}

/* Append what "%n" or "%p" stands for in the name of a test. */
static size_t first_level_length(const char *name)
{
	const char *end = strstr(name, TEST_NAME_SEPARATOR);

	return end ? (size_t)(end - name) : strlen(name);
}

static void add_part(struct strbuf *out, const struct selector *way,
		     const char *name)
{
	size_t end = first_level_length(name);
	size_t start = way->before_path ? end : 0;

	while (start && !strchr(way->before_path, name[start - 1]))
		start--;
	strbuf_add(out, name + start, end - start);
}

static void add_test(struct strbuf *out, const struct selector *way,
		     const char *name)
{
	size_t first = first_level_length(name);
	char *text;

	if (way->levels == LAST_LEVEL)
		name = test_name_last_part(name);
	if (way->levels == LEVELS_IN_FILE && name[first])
		name += first + strlen(TEST_NAME_SEPARATOR);
	text = xstrndup(name,
			way->levels == FIRST_LEVEL ? first : strlen(name));
	if (way->convert)
		way->convert(&text);
	for (const char *at = text; *at; at++) {
		if (way->escapes && after_prefix(at, TEST_NAME_SEPARATOR)) {
			/* A blank joins titles, unless ">" was in one. */
			strbuf_addstr(out, " (. )?");
			at += strlen(TEST_NAME_SEPARATOR) - 1;
			continue;
		}
		if (way->escapes && strchr(way->escapes, *at))
			strbuf_addch(out, '\\');
		strbuf_addch(out, *at);
	}
	free(text);
}

/* What stands for a field: nothing if a test cannot be written so. */
static void list_values(const struct selector *way, char field,
			const struct strvec *tests, struct strvec *values)
{
	struct strbuf text = STRBUF_INIT;
	size_t size = 0;

	for (size_t i = 0; i < tests->nr; i++) {
		strbuf_reset(&text);
		(field == 'n' ? add_test : add_part)(&text, way, tests->v[i]);
		size += text.len;
		if (!text.len || size > LONGEST_SELECTION ||
		    (field == 'p' && *text.buf == '-') ||
		    (way->unfit && strpbrk(text.buf, way->unfit))) {
			strvec_release(values);
			break;
		}
		if (!strvec_contains(values, text.buf))
			strvec_push(values, text.buf);
	}
	if (field == 'n' && way->joiner && values->nr) {
		strbuf_reset(&text);
		for (size_t i = 0; i < values->nr; i++)
			strbuf_addf(&text, "%s%s", i ? way->joiner : "",
				    values->v[i]);
		strvec_release(values);
		strvec_push(values, text.buf);
	}
	strbuf_release(&text);
}

/* Append the words of a template, or none if a field has no value. */
static void expand(const struct selector *way, const char *template,
		   const char *dir, const struct strvec *tests,
		   struct strvec *out)
{
	struct strvec words = STRVEC_INIT, made = STRVEC_INIT;
	bool whole = true;

	if (template)
		strvec_split(&words, template, strlen(template), ' ');
	for (size_t i = 0; i < words.nr; i++) {
		const char *word = words.v[i], *field = strchr(word, '%');
		struct strvec values = STRVEC_INIT;

		if (!field)
			strvec_push(&made, word);
		else if (field[1] == 'f')
			strvec_take(&values, path_join(dir, way->script_name));
		else
			list_values(way, field[1], tests, &values);
		whole &= !field || values.nr;
		for (size_t j = 0; j < values.nr; j++)
			strvec_pushf(&made, "%.*s%s%s", (int)(field - word),
				     word, values.v[j], field + 2);
		strvec_release(&values);
	}
	if (whole)
		strvec_append(out, &made);
	strvec_release(&made);
	strvec_release(&words);
}

/* Give the tests' files, packages or target where the user gave all of them. */
static void narrow_paths(const struct selector *way,
			 struct test_command *command,
			 const struct strvec *tests)
{
	const struct strvec *words = &command->words;
	const char *stage = command->stage ? strchr(command->stage, '`') : NULL;
	struct strvec parts = STRVEC_INIT;
	struct selector front = *way;

	front.before_others = true;
	if (way->targets && stage && !has_option(way, way->targets, command))
		strvec_split(&parts, stage + 1, strcspn(stage + 1, "`"), ' ');
	else if (way->everything && !way->targets && find_place(way, command))
		list_values(way, 'p', tests, &parts);
	for (size_t i = 1; parts.nr && i < words->nr; i++) {
		if (is_in(way->everything, words->v[i]) &&
		    !is_in(" -I -coverpkg --coverpkg ", words->v[i - 1])) {
			splice_words(command, i, 1, &parts);
			strvec_release(&parts);
		}
	}
	if (way->targets)
		splice_words(command, find_place(&front, command), 0, &parts);
	strvec_release(&parts);
}

static void put_in_variable(const struct selector *way,
			    struct test_command *command,
			    const struct strvec *words)
{
	struct strbuf text = STRBUF_INIT;

	for (size_t i = 0; i < words->nr; i++) {
		strbuf_addstr(&text, i ? " " : "");
		(way->quote ? way->quote : strbuf_addstr)(&text, words->v[i]);
	}
	if (text.len)
		add_to_variable(command, way->variable, way->separator,
				text.buf);
	strbuf_release(&text);
}

static void apply(const struct selector *way, struct test_command *command,
		  const struct strvec *tests)
{
	struct strvec words = STRVEC_INIT;

	narrow_paths(way, command, tests);
	if (!way->variable && is_launched_by(&command->words, " npm "))
		strvec_push(&words, "--");
	expand(way, way->by_name, command->dir, tests, &words);
	if (way->by_inner_name && tests->nr &&
	    strstr(tests->v[0], TEST_NAME_SEPARATOR))
		expand(way, way->by_inner_name, command->dir, tests, &words);
	if (!has_option(way, way->own_options, command))
		expand(way, way->alone, command->dir, tests, &words);
	if (way->variable)
		put_in_variable(way, command, &words);
	else
		splice_words(command, find_place(way, command), 0, &words);
	if (way->script)
		strvec_pushl(&command->scripts, way->script_name, way->script,
			     NULL);
	if (way->script_path)
		add_to_variable(command, way->script_path, ":", command->dir);
	strvec_release(&words);
}

/* The selector of the first runner in `*list`, which goes on to the next. */
static const struct selector *next_selector(const char **list)
{
	const char *name = *list;
	size_t len = strcspn(name, ",");

	*list += len + strspn(name + len, ", ");
	for (size_t i = 0; i < runner_nr; i++) {
		if (after_prefix(name, runners[i].name) == name + len)
			return runners[i].selector;
	}
	return NULL;
}

bool test_command_can_select(const struct test_command *command,
			     const char *list, bool only_to_load)
{
	while (list && *list) {
		const struct selector *way = find_open_way(next_selector(&list),
							   command);

		if (way && (way->loads_files || !only_to_load))
			return true;
	}
	return false;
}

/* Take the first level off each name, or empty the list if one has no other. */
static void keep_inner_names(struct strvec *names)
{
	for (size_t i = 0; i < names->nr; i++) {
		const char *rest = strstr(names->v[i], TEST_NAME_SEPARATOR);

		if (rest)
			xstrset(&names->v[i],
				rest + strlen(TEST_NAME_SEPARATOR));
		else
			strvec_release(names);
	}
}

void test_command_select(struct test_command *command, const char *list,
			 const struct strvec *tests)
{
	struct strvec names = STRVEC_INIT;

	/* Tests that share a name can only be run together. */
	for (size_t i = 0; i < tests->nr; i++)
		strvec_take(&names,
			    xstrndup(tests->v[i],
				     test_name_own_length(tests->v[i])));
	while (names.nr && list && *list) {
		const struct selector *selector = next_selector(&list);
		const struct selector *way = find_open_way(selector, command);

		if (way)
			apply(way, command, &names);
		if (way && way->script) {
			struct strbuf *text = strbuf_temp();

			strvec_join(&names, '\n', text);
			strvec_pushl(&command->scripts, SELECTED_FILE,
				     text->buf, NULL);
		}
		if (selector && selector->encloses)
			keep_inner_names(&names);
	}
	strvec_release(&names);
}

void test_command_prepare(struct test_command *command)
{
	const struct strvec no_tests = STRVEC_INIT;

	for (const struct selector *way = every_run; way->alone; way++) {
		bool is_users = way->variable && !way->separator &&
				*value_of(command, way->variable);

		if (!is_users && (command->is_hunting || !way->once_hunting) &&
		    find_open_way(way, command))
			apply(way, command, &no_tests);
	}
}

void test_command_release(struct test_command *command)
{
	strvec_release(&command->words);
	strvec_release(&command->env);
	strvec_release(&command->scripts);
}
