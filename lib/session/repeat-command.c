#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/change.h"
#include "git/commit.h"
#include "session/repeat-command.h"
#include "store/line-gist.h"

#define MOST_FILE_BYTES 12000
#define MOST_FILES 20

/* What a path in a command ends at. */
#define QUOTES "\"'"
#define SEPARATORS QUOTES " \t\n=,;:|&<>()`"

#define COMMAND_WIDTH 76

/* They stand around a variable's name in a word, until that is quoted. */
#define NAME_START "\001"
#define NAME_END "\002"

/* It stands for the home directory in a file, until that is written. */
#define HOME_MARK "@HOME@"

/* A file that a search has used, and that a new clone does not have. */
struct needed_file {
	char *path; /* absolute */
	char *place; /* where it goes, from the top of the clone */
	char *text; /* NULL if a report only names it */
	bool executable;
	bool is_patch; /* `text` is one, against the bad end */
};

/* What the commands are made from. */
struct writer {
	const struct session *session;
	const struct secrets *secrets;
	const struct strvec *variables;
	struct repeat *repeat;

	struct needed_file *file;
	size_t nr, alloc;

	/* Paths as the user wrote them, and what a clone needs instead. */
	struct strvec old_words, new_words;
};

static const struct needed_file *find_file(const struct writer *writer,
					   const char *path)
{
	for (size_t i = 0; i < writer->nr; i++) {
		if (!strcmp(writer->file[i].path, path))
			return &writer->file[i];
	}
	return NULL;
}

/* A file from outside the work tree goes beside the clone. */
static char *choose_place(const struct session *session, const char *path)
{
	const char *inside = path_inside(path, session->top);
	char *parent, *place;

	if (inside)
		return xstrdup(inside);
	parent = path_dirname(session->top);
	if (session->source.path && !path_inside(session->recipe.dir, parent))
		inside = path_inside(path, session->recipe.dir);
	if (!inside)
		inside = path_inside(path, parent);
	place = xstrfmt("../%s", inside ? inside : path_basename(path));
	free(parent);
	return place;
}

/* Whether it is short, and a Markdown block keeps each byte of it. */
static bool fits_report(const struct strbuf *text)
{
	struct strbuf *visible = strbuf_temp();

	if (text->len > MOST_FILE_BYTES)
		return false;
	text_add_visible_lines(visible, text->buf, text->len);
	return strbuf_equal(text, visible);
}

static bool is_source(const char *path)
{
	const char *ending = strrchr(path, '.');

	return ending &&
	       text_list_has(
		       " .sh .bash .py .js .mjs .cjs .ts .rb .pl .php .lua .c .cc .cpp .go .rs .java ",
		       ending, strlen(ending));
}

/* Returns the file's entry, or NULL if a clone has the file. */
static const struct needed_file *need_file(struct writer *writer,
					   const char *path, bool with_text)
{
	const struct needed_file *known = find_file(writer, path);
	struct strbuf text = STRBUF_INIT;
	struct needed_file *file;
	struct stat st;
	bool regular = !stat(path, &st) && S_ISREG(st.st_mode);
	int state;

	if (known || writer->nr == MOST_FILES)
		return known;
	state = repo_path_state(writer->session->repo, path);
	if (state == PATH_UNMODIFIED)
		return NULL;
	file = ARRAY_PUSH(writer->file, writer->nr, writer->alloc);
	file->path = xstrdup(path);
	file->place = choose_place(writer->session, path);
	file->executable = regular && st.st_mode & S_IXUSR;
	if (regular && state == PATH_UNTRACKED && with_text &&
	    !file_read_at_most(path, MOST_FILE_BYTES, &text) &&
	    fits_report(&text))
		file->text = strbuf_detach(&text);
	strbuf_release(&text);
	return file;
}

/* `commit` has the change. Only one against the bad end can be a patch. */
static void add_change(struct writer *writer, const struct change *change,
		       const struct oid *base, const struct oid *commit)
{
	const struct session *session = writer->session;
	const struct work_tree dir = { .repo = session->repo };
	const char *name = change->path;
	struct strbuf patch = STRBUF_INIT;
	struct needed_file *file;

	if (find_file(writer, path_temp(session->top, name)))
		return;
	file = ARRAY_PUSH(writer->file, writer->nr, writer->alloc);
	file->path = path_join(session->top, name);
	file->place = xstrdup(name);
	file->is_patch = true;
	if ((strvec_contains(&session->source.keep, name) ||
	     (change->from.mode && path_looks_like_test(name))) &&
	    oid_equal(base, &session->journal.original.bad) &&
	    !changes_patch(&dir, base, commit, name, &patch) &&
	    fits_report(&patch))
		file->text = strbuf_detach(&patch);
	strbuf_release(&patch);
}

static void add_changes(struct writer *writer, const struct oid *base,
			const struct oid *commit, const struct strvec *paths)
{
	const struct work_tree dir = { .repo = writer->session->repo };
	struct changes changes = { 0 };

	(void)changes_between(&dir, base, commit, paths, &changes);
	for (size_t i = 0; i < changes.nr && writer->nr < MOST_FILES; i++)
		add_change(writer, &changes.v[i], base, commit);
	changes_release(&changes);
}

/* Add the user's own copies of kept files, and their uncommitted changes. */
static void add_users_files(struct writer *writer)
{
	const struct session *session = writer->session;
	const struct recipe_source *source = &session->source;
	const struct oid *changes = &session->journal.recipe.source.changes;
	struct oid base;

	if (oid_is_set(&source->keep_from))
		add_changes(writer, &session->journal.original.bad,
			    &source->keep_from, &source->keep);
	if (oid_is_set(changes) &&
	    commit_first_parent(session->repo, changes, &base) > 0)
		add_changes(writer, &base, changes, NULL);
}

static bool is_installed(const char *word)
{
	return *word == '/' &&
	       (after_prefix(word, "/usr/") || after_prefix(word, "/etc/") ||
		after_prefix(word, "/proc/") || after_prefix(word, "/sys/") ||
		strstr(word, "/bin/") || strstr(word, "/sbin/"));
}

/* `place`, which is from the top, as seen from `subdir`; a temporary string. */
static const char *from_subdir(const char *subdir, const char *place)
{
	struct strbuf *out = strbuf_temp();

	for (const char *at = subdir; at && *at; at += strspn(at, "/")) {
		strbuf_addstr(out, "../");
		at += strcspn(at, "/");
	}
	strbuf_addstr(out, place);
	return out->buf;
}

/* `place` is from the top, and the new word from where the steps run. */
static void add_new_word(struct writer *writer, const char *old,
			 const char *place)
{
	if (strvec_contains(&writer->old_words, old))
		return;
	strvec_push(&writer->old_words, old);
	strvec_push(&writer->new_words,
		    from_subdir(writer->session->source.subdir, place));
}

/* The input that `word` names, to be freed; or NULL. */
static char *find_input(const struct session *session, const char *word)
{
	const char *subdir = session->source.subdir;
	const char *beside = after_prefix(word, "$BISECTX_RECIPE_DIR/");
	const char *dir = path_temp(session->top, subdir ? subdir : ".");
	struct stat st;
	char *path;

	if (!beside)
		beside = after_prefix(word, "${BISECTX_RECIPE_DIR}/");
	path = path_absolute(beside ? path_temp(session->recipe.dir, beside) :
				      path_temp(dir, word));
	/* A file that is newer than the search was written by a step. */
	if (path && ((is_installed(word) && !path_inside(path, session->top)) ||
		     lstat(path, &st) < 0 || !S_ISREG(st.st_mode) ||
		     st.st_mtime > (time_t)session->journal.start.time))
		xstrset(&path, NULL);
	return path;
}

static void consider_word(struct writer *writer, const char *word,
			  bool with_text)
{
	char *path = find_input(writer->session, word);
	const struct needed_file *file =
		path ? need_file(writer, path, with_text) : NULL;

	if (file && *word != '$' && !path_inside(path, writer->session->top))
		add_new_word(writer, word, file->place);
	free(path);
}

/* A path may be the whole text, what is between quotes, or a word. */
static void consider_text(struct writer *writer, const char *text)
{
	static const char *const ends[] = { "", QUOTES, SEPARATORS };
	struct strset words = STRSET_INIT;

	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		for (const char *at = text; *(at += strspn(at, ends[i]));) {
			int len = (int)strcspn(at, ends[i]);

			strset_add(&words, tempfmt("%.*s", len, at));
			at += len;
		}
	}
	for (size_t i = 0; i < words.items.nr; i++)
		consider_word(writer, words.items.v[i], false);
	strset_release(&words);
}

/* The script of "-- ./t.sh" or "-- sh t.sh", and that of "--build=./b.sh". */
static void add_commands_scripts(struct writer *writer)
{
	const struct recipe_source *source = &writer->session->source;
	char **argv = source->argv.v;

	if (source->build)
		consider_word(writer, source->build, true);
	if (source->path || !source->argv.nr)
		return;
	if (strchr(argv[0], '/') && !is_installed(argv[0]))
		consider_word(writer, argv[0], true);
	else if (argv[1] && is_source(argv[1]))
		consider_word(writer, argv[1], true);
}

/*
 * Find the recipe's own files, and those that it or `options` name. A report is
 * public, so only these get their text: the recipe or script that the command
 * line names, files that --keep names singly, and changes to tracked tests.
 */
static void find_needed_files(struct writer *writer,
			      const struct strvec *options)
{
	const struct session *session = writer->session;
	const struct recipe *recipe = &session->recipe;
	const struct strvec *hunted =
		&search_journal_hunted(&session->journal)->names;
	const char *named = session->source.path;

	add_users_files(writer);
	for (size_t i = 0; i < recipe->files.nr; i++) {
		const char *path = recipe->files.v[i];
		const struct needed_file *file =
			need_file(writer, path, named && !strcmp(path, named));

		if (file && !path_inside(path, session->top))
			add_new_word(writer, path, file->place);
	}
	add_commands_scripts(writer);
	/* A test's name may start with its file, which may be untracked. */
	if (hunted->nr)
		consider_text(writer, hunted->v[0]);
	for (size_t i = 0; !recipe->is_command && i < recipe->nr; i++)
		consider_text(writer, recipe->line[i].whole);
	for (size_t i = 0; i < options->nr; i++)
		consider_text(writer, options->v[i]);
	for (size_t i = 0; i < session->source.argv.nr; i++)
		consider_text(writer, session->source.argv.v[i]);
	for (size_t i = 0; i < writer->nr; i++) {
		if (writer->file[i].text && !writer->file[i].is_patch)
			consider_text(writer, writer->file[i].text);
	}
	add_new_word(writer, session->top, ".");
}

/* Return `text`, to be freed, with the paths that the files have in a clone. */
static char *rename_paths(const struct writer *writer, const char *text)
{
	struct strbuf out = STRBUF_INIT;

	for (const char *at = text; *at;) {
		bool starts = at == text || strchr(SEPARATORS, at[-1]);
		const char *rest = NULL;

		/* An old word may be the start of a longer path. */
		for (size_t i = 0; starts && !rest && i < writer->old_words.nr;
		     i++) {
			rest = after_prefix(at, writer->old_words.v[i]);
			if (rest && strchr(SEPARATORS "/", *rest))
				strbuf_addstr(&out, writer->new_words.v[i]);
			else
				rest = NULL;
		}
		if (!rest)
			strbuf_addch(&out, *at);
		at = rest ? rest : at + 1;
	}
	return strbuf_detach(&out);
}

/* `word` as a shell needs it; a temporary string. */
static const char *quoted(const char *word)
{
	struct strbuf *out = strbuf_temp();

	text_add_shell_word(out, word);
	return out->buf;
}

/* Append a command that prints `text`, with `redirection` after it. */
static void add_here_document(struct strbuf *out, const char *text,
			      const char *redirection)
{
	struct strbuf *end = strbuf_temp();
	char *masked = xstrdup(text);
	bool has_home = secrets_mask_home(&masked, HOME_MARK);

	strbuf_addstr(end, "END");
	while (strstr(text, end->buf))
		strbuf_addch(end, '_');
	strbuf_addf(out, "%s <<'%s' %s\n%s%s%s\n",
		    has_home ? "sed \"s|" HOME_MARK "|$HOME|g\"" : "cat",
		    end->buf, redirection, masked,
		    !*text || has_suffix(text, "\n") ? "" : "\n", end->buf);
	free(masked);
}

/* The clone may lie beside the original, so no file is overwritten. */
static void add_file(struct strbuf *out, const struct needed_file *file,
		     const char *text)
{
	char *dir = path_dirname(file->place);
	const char *place = tempfmt("%s%s", *file->place == '-' ? "./" : "",
				    quoted(file->place));

	if (strcmp(dir, ".") && strcmp(dir, ".."))
		strbuf_addf(out, "mkdir -p %s\n", quoted(dir));
	strbuf_addf(out, "test -e %s || ", place);
	add_here_document(out, text, tempfmt(">%s", place));
	if (file->executable)
		strbuf_addf(out, "chmod +x %s\n", place);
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
		text = rename_paths(writer, file->text);
	/* It may have come from a pipe, or have been saved with CRLF. */
	else if (repo_path_state(session->repo, file->path) == PATH_UNTRACKED &&
		 add_steps(&steps, &session->recipe))
		text = rename_paths(writer, steps.buf);
	secrets_mask(writer->secrets, &text);
	strbuf_release(&steps);
	return text;
}

static void add_files(struct writer *writer)
{
	const struct session *session = writer->session;
	struct repeat *repeat = writer->repeat;
	bool has_steps = session->recipe.is_command || !session->source.path;

	for (size_t i = 0; i < writer->nr; i++) {
		const struct needed_file *file = &writer->file[i];
		char *text = text_of(writer, file);

		/* Patches come first, and need the bad end checked out. */
		if (text && file->is_patch && !repeat->commands.len)
			strbuf_addf(&repeat->commands,
				    "git checkout --detach %s\n",
				    session->journal.original.bad.hex);
		if (text && file->is_patch)
			add_here_document(&repeat->commands, text,
					  "| git apply");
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

/* Append a word, on a new line if it starts a step or does not fit. */
static void add_word(struct strbuf *out, const char *word)
{
	const char *line = strrchr(out->buf, '\n');
	size_t name = after_prefix(word, "--") ?
			      strspn(word, "-abcdefghijklmnopqrstuvwxyz") :
			      0;
	char *value;
	const char *text;

	name = name && word[name] == '=' ? name + 1 : 0;
	value = xstrdup(quoted(word + name));
	text_replace(&value, NAME_START, "'\"$");
	text_replace(&value, NAME_END, "\"'");
	if (has_suffix(word, NAME_END))
		value[strlen(value) - 2] = '\0';
	text = tempfmt("%.*s%s", (int)name, word,
		       value + (after_prefix(word + name, NAME_START) ? 2 : 0));
	if (!strcmp(word, "-e") || !strcmp(word, "--") ||
	    (strlen(line ? line + 1 : out->buf) + strlen(text) >=
		     COMMAND_WIDTH &&
	     !has_suffix(out->buf, " -e") && !has_suffix(out->buf, " --")))
		strbuf_addstr(out, " \\\n ");
	strbuf_addf(out, " %s", text);
	free(value);
}

static void name_variables(const struct writer *writer, char **word)
{
	struct strvec *needed = &writer->repeat->variables;

	for (size_t i = 0; i < writer->variables->nr; i++) {
		const char *name = writer->variables->v[i];
		const char *value = getenv(name);
		const char *marked = tempfmt(NAME_START "%s" NAME_END, name);

		if (value && text_replace(word, value, marked) &&
		    !strvec_contains(needed, name))
			strvec_push(needed, name);
	}
	secrets_mask(writer->secrets, word);
	secrets_mask_home(word, NAME_START "HOME" NAME_END);
}

static void add_words(const struct writer *writer, struct strbuf *out,
		      const struct strvec *words)
{
	for (size_t i = 0; i < words->nr; i++) {
		char *word = rename_paths(writer, words->v[i]);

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
	const struct needed_file *file = find_file(writer, path);
	const char *place = file ? file->place :
				   path_inside(path, session->top);
	const char *word = from_subdir(subdir, place ? place : path);

	add_word(out, place && !after_prefix(word, "../") ?
			      tempfmt("./%s", word) :
			      word);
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

	if (source->subdir && !source->subdir_tracked)
		strbuf_addf(out, "mkdir -p ./%s\n", quoted(subdir));
	if (subdir && *subdir)
		strbuf_addf(out, "cd ./%s\n", quoted(subdir));
	strbuf_addstr(out, "git bisectx run");
	for (size_t i = 0; i < ends->good.nr; i++)
		add_word(out, tempfmt("--%s=%s",
				      users_verdict(&session->journal.start,
						    VERDICT_GOOD),
				      ends->good.v[i].hex));
	add_word(out,
		 tempfmt("--%s=%s",
			 users_verdict(&session->journal.start, VERDICT_BAD),
			 ends->bad.hex));
	add_words(writer, out, options);
	if (source->path)
		add_recipe_path(writer, out, subdir);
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
		{ journal->options.no_select, "--no-select" },
		{ journal->options.auto_fixup, "--auto-fixup" },
	};

	strvec_append(words, &journal->recipe.option_words);
	for (size_t i = 0; i < ARRAY_SIZE(kept); i++) {
		if (kept[i].set && !strvec_contains(words, kept[i].word))
			strvec_push(words, kept[i].word);
	}
	for (size_t i = 0; i < journal->options.tests.nr; i++) {
		const char *word = tempfmt("--test=%s",
					   journal->options.tests.v[i]);

		if (!strvec_contains(words, word))
			strvec_push(words, word);
	}
}

void repeat_make(struct repeat *repeat, const struct session *session,
		 const struct secrets *secrets, const struct strvec *variables)
{
	struct writer writer = { .session = session,
				 .secrets = secrets,
				 .variables = variables,
				 .repeat = repeat };
	struct strvec options = STRVEC_INIT;

	*repeat = (struct repeat){ .commands = STRBUF_INIT,
				   .steps = STRBUF_INIT };
	strvec_append(&repeat->variables, &session->recipe.required);
	list_options(&session->journal, &options);
	find_needed_files(&writer, &options);
	add_files(&writer);
	add_run(&writer, &options);
	for (size_t i = 0; i < writer.nr; i++) {
		free(writer.file[i].path);
		free(writer.file[i].place);
		free(writer.file[i].text);
	}
	free(writer.file);
	strvec_release(&writer.old_words);
	strvec_release(&writer.new_words);
	strvec_release(&options);
}

void repeat_release(struct repeat *repeat)
{
	strbuf_release(&repeat->commands);
	strbuf_release(&repeat->steps);
	strvec_release(&repeat->missing);
	strvec_release(&repeat->variables);
}
