#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "session/needed-files.h"
#include "session/repeat-command.h"

#define COMMAND_WIDTH 76

/* They stand around a variable's name in a word, until that is quoted. */
#define NAME_START "\001"
#define NAME_END "\002"

/* It stands for the home directory in a file, until that is written. */
#define HOME_MARK "@HOME@"

struct writer {
	const struct session *session;
	const struct secrets *secrets;
	const struct strvec *variables;
	struct needed_files files;
	struct repeat *repeat;
};

/* Returns whether the allocated `text` had `old`. */
static bool replace_all(char **text, const char *old, const char *new)
{
	struct strbuf out = STRBUF_INIT;
	const char *rest = *text, *at;
	bool found = strstr(rest, old);

	for (; (at = strstr(rest, old)); rest = at + strlen(old))
		strbuf_addf(&out, "%.*s%s", (int)(at - rest), rest, new);
	strbuf_addstr(&out, rest);
	free(*text);
	*text = strbuf_detach(&out);
	return found;
}

/* Append a command that prints `text`, with `redirection` after it. */
static void add_here_document(struct strbuf *out, const char *text,
			      const char *redirection)
{
	struct strbuf end = STRBUF_INIT;
	char *masked = xstrdup(text);
	bool has_home = secrets_mask_home(&masked, HOME_MARK);

	strbuf_addstr(&end, "END");
	while (strstr(text, end.buf))
		strbuf_addch(&end, '_');
	strbuf_addf(out, "%s <<'%s' %s\n%s%s%s\n",
		    has_home ? "sed \"s|" HOME_MARK "|$HOME|g\"" : "cat",
		    end.buf, redirection, masked,
		    !*text || has_suffix(text, "\n") ? "" : "\n", end.buf);
	strbuf_release(&end);
	free(masked);
}

/* Patches come before all other files, and need the bad end checked out. */
static void add_patch(struct strbuf *out, const struct session *session,
		      const char *text)
{
	if (!out->len)
		strbuf_addf(out, "git checkout --detach %s\n",
			    session->journal.original.bad.hex);
	add_here_document(out, text, "| git apply");
}

/* The clone may lie beside the original, so no file is overwritten. */
static void add_file(struct strbuf *out, const struct needed_file *file,
		     const char *text)
{
	struct strbuf place = STRBUF_INIT;
	char *dir = path_dirname(file->place);

	if (strcmp(dir, ".") && strcmp(dir, "..")) {
		strbuf_addstr(out, "mkdir -p ");
		text_add_shell_word(out, dir);
		strbuf_addch(out, '\n');
	}
	strbuf_addstr(&place, *file->place == '-' ? ">./" : ">");
	text_add_shell_word(&place, file->place);
	strbuf_addf(out, "test -e %s || ", place.buf + 1);
	add_here_document(out, text, place.buf);
	if (file->executable)
		strbuf_addf(out, "chmod +x %s\n", place.buf + 1);
	strbuf_release(&place);
	free(dir);
}

/* Append the steps as they were read. Returns false if that is not all. */
static bool add_steps(struct strbuf *out, const struct recipe *recipe)
{
	bool whole = true;

	for (size_t i = 0; i < recipe->nr; i++) {
		strbuf_addf(out, "%s\n", recipe->line[i].whole);
		whole &= recipe->line[i].verb != VERB_FILE;
	}
	return whole;
}

/* The file's text, to be freed, or NULL. Only a recipe's paths are renamed. */
static char *text_of(const struct writer *writer,
		     const struct needed_file *file)
{
	const struct session *session = writer->session;
	struct strbuf steps = STRBUF_INIT;
	char *text = NULL;

	if (session->recipe.is_command || !session->source.path ||
	    strcmp(file->path, session->source.path))
		text = xstrdup_or_null(file->text);
	else if (file->text)
		text = needed_files_rename(&writer->files, file->text);
	/* It may have come from a pipe, or have been saved with CRLF. */
	else if (repo_path_state(session->repo, file->path) == PATH_UNTRACKED &&
		 add_steps(&steps, &session->recipe))
		text = needed_files_rename(&writer->files, steps.buf);
	secrets_mask(writer->secrets, &text);
	strbuf_release(&steps);
	return text;
}

static void add_files(struct writer *writer)
{
	const struct session *session = writer->session;
	struct repeat *repeat = writer->repeat;
	bool has_steps = session->recipe.is_command || !session->source.path;

	for (size_t i = 0; i < writer->files.nr; i++) {
		const struct needed_file *file = &writer->files.v[i];
		char *text = text_of(writer, file);

		if (text && file->is_patch)
			add_patch(&repeat->commands, session, text);
		else if (text)
			add_file(&repeat->commands, file, text);
		else
			strvec_push(&repeat->missing, file->place);
		has_steps = has_steps ||
			    (text && !strcmp(file->path, session->source.path));
		free(text);
	}
	if (!has_steps)
		(void)add_steps(&repeat->steps, &session->recipe);
}

static void add_quoted(struct strbuf *out, const char *word)
{
	struct strbuf quoted = STRBUF_INIT;
	char *text;

	text_add_shell_word(&quoted, word);
	text = strbuf_detach(&quoted);
	replace_all(&text, NAME_START, "'\"$");
	replace_all(&text, NAME_END, "\"'");
	if (has_suffix(word, NAME_END))
		text[strlen(text) - 2] = '\0';
	strbuf_addstr(out, text + (after_prefix(word, NAME_START) ? 2 : 0));
	free(text);
}

/* Append a word, on a new line if it starts a step or does not fit. */
static void add_word(struct strbuf *out, const char *word)
{
	const char *line = strrchr(out->buf, '\n');
	size_t name = after_prefix(word, "--") ?
			      strspn(word, "-abcdefghijklmnopqrstuvwxyz") :
			      0;
	struct strbuf quoted = STRBUF_INIT;

	name = name && word[name] == '=' ? name + 1 : 0;
	strbuf_add(&quoted, word, name);
	add_quoted(&quoted, word + name);
	if (!strcmp(word, "-e") || !strcmp(word, "--") ||
	    (strlen(line ? line + 1 : out->buf) + quoted.len >= COMMAND_WIDTH &&
	     !has_suffix(out->buf, " -e") && !has_suffix(out->buf, " --")))
		strbuf_addstr(out, " \\\n ");
	strbuf_addf(out, " %s", quoted.buf);
	strbuf_release(&quoted);
}

static void name_variables(const struct writer *writer, char **word)
{
	struct strvec *needed = &writer->repeat->variables;

	for (size_t i = 0; i < writer->variables->nr; i++) {
		const char *name = writer->variables->v[i];
		const char *value = getenv(name);
		char *marked = xstrfmt(NAME_START "%s" NAME_END, name);

		if (value && *value && replace_all(word, value, marked) &&
		    !strvec_contains(needed, name))
			strvec_push(needed, name);
		free(marked);
	}
	secrets_mask(writer->secrets, word);
	secrets_mask_home(word, NAME_START "HOME" NAME_END);
}

static void add_words(const struct writer *writer, struct strbuf *out,
		      const struct strvec *words)
{
	for (size_t i = 0; i < words->nr; i++) {
		char *word = needed_files_rename(&writer->files, words->v[i]);

		name_variables(writer, &word);
		add_word(out, word);
		free(word);
	}
}

/* Steps run at the top, but the recipe is named from the user's directory. */
static void add_recipe_path(const struct writer *writer, struct strbuf *out,
			    const char *subdir)
{
	const struct session *session = writer->session;
	const char *path = session->source.path;
	const struct needed_file *file = needed_files_get(&writer->files, path);
	const char *place = file ? file->place :
				   path_inside(path, session->top);
	struct strbuf word = STRBUF_INIT;

	needed_files_add_way_up(&word, subdir);
	if (place && !word.len && !after_prefix(place, "../"))
		strbuf_addstr(&word, "./");
	strbuf_addstr(&word, place ? place : path);
	add_word(out, word.buf);
	strbuf_release(&word);
}

static void add_end(struct strbuf *out, const char *option,
		    const struct oid *commit)
{
	char *word = xstrfmt("%s=%s", option, commit->hex);

	add_word(out, word);
	free(word);
}

static void add_run(const struct writer *writer, const struct strvec *options)
{
	const struct session *session = writer->session;
	const struct search_ends *ends = &session->journal.original;
	const struct recipe_source *source = &session->source;
	const char *subdir = source->path || source->lines.nr ?
				     path_inside(source->dir, session->top) :
				     source->subdir;
	struct strbuf *out = &writer->repeat->commands;

	if (source->subdir && !source->subdir_tracked) {
		strbuf_addstr(out, "mkdir -p ./");
		text_add_shell_word(out, subdir);
		strbuf_addch(out, '\n');
	}
	if (subdir && *subdir) {
		strbuf_addstr(out, "cd ./");
		text_add_shell_word(out, subdir);
		strbuf_addch(out, '\n');
	}
	strbuf_addstr(out, "git bisectx run");
	for (size_t i = 0; i < ends->good.nr; i++)
		add_end(out, "--good", &ends->good.v[i]);
	add_end(out, "--bad", &ends->bad);
	add_words(writer, out, options);
	if (source->path)
		add_recipe_path(writer, out, subdir ? subdir : "");
	else if (source->argv.nr)
		add_word(out, "--");
	add_words(writer, out, &source->argv);
	strbuf_addch(out, '\n');
}

/* The command that resumes a search need not repeat what the search keeps. */
static void list_options(const struct search_journal *journal,
			 struct strvec *words)
{
	const struct {
		bool set;
		const char *word;
	} kept[] = {
		{ journal->start.first_parent, "--first-parent" },
		{ journal->start.ancestry_path, "--ancestry-path" },
		{ journal->start.no_checkout, "--no-checkout" },
		{ journal->options.flaky, "--flaky" },
		{ journal->options.any_failure, "--any-failure" },
		{ journal->options.auto_fixup, "--auto-fixup" },
	};

	strvec_append(words, &journal->recipe.option_words);
	for (size_t i = 0; i < ARRAY_SIZE(kept); i++) {
		if (kept[i].set && !strvec_contains(words, kept[i].word))
			strvec_push(words, kept[i].word);
	}
}

void repeat_make(struct repeat *repeat, const struct session *session,
		 const struct secrets *secrets, const struct strvec *variables)
{
	struct writer writer = { .session = session,
				 .secrets = secrets,
				 .variables = variables,
				 .repeat = repeat };
	struct strvec options = STRVEC_INIT, words = STRVEC_INIT;

	*repeat = (struct repeat){ .commands = STRBUF_INIT,
				   .steps = STRBUF_INIT };
	strvec_append(&repeat->variables, &session->recipe.required);
	list_options(&session->journal, &options);
	strvec_append(&words, &options);
	strvec_append(&words, &session->source.argv);
	needed_files_find(&writer.files, session, &words);
	add_files(&writer);
	add_run(&writer, &options);
	needed_files_release(&writer.files);
	strvec_release(&options);
	strvec_release(&words);
}

void repeat_release(struct repeat *repeat)
{
	strbuf_release(&repeat->commands);
	strbuf_release(&repeat->steps);
	strvec_release(&repeat->missing);
	strvec_release(&repeat->variables);
}
