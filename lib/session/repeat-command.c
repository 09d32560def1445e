#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/change.h"
#include "git/commit.h"
#include "session/report-file.h"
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

/* What the commands are made from. */
struct writer {
	const struct session *session;
	const struct secrets *secrets;
	const struct strvec *variables;
	struct repeat *repeat;

	/* The absolute paths of the files that a new clone lacks. */
	struct strset needed;

	/* Those of them that the commands write, and their texts. */
	struct strvec paths, texts;

	/* Paths as the user wrote them, and what a clone needs instead. */
	struct strvec old_words, new_words;
};

/* Its path from the top of a clone; a file from outside goes beside that. */
static const char *place_of(const struct session *session, const char *path)
{
	const char *inside = path_inside(path, session->top);
	char *parent;

	if (inside)
		return inside;
	parent = path_dirname(session->top);
	if (session->source.path && !path_inside(session->recipe.dir, parent))
		inside = path_inside(path, session->recipe.dir);
	if (!inside)
		inside = path_inside(path, parent);
	free(parent);
	return tempfmt("../%s", inside ? inside : path_basename(path));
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

/* Append a command that prints `text`, masked, with `redirection` after it. */
static void add_here_document(struct writer *writer, const char *text,
			      const char *redirection)
{
	struct strbuf *end = strbuf_temp();
	char *masked = xstrdup(text);
	bool has_home;

	secrets_mask(writer->secrets, &masked);
	has_home = secrets_mask_home(&masked, HOME_MARK);
	strbuf_addstr(end, "END");
	while (strstr(masked, end->buf))
		strbuf_addch(end, '_');
	strbuf_addf(&writer->repeat->commands, "%s <<'%s' %s\n%s%s%s\n",
		    has_home ? "sed \"s|" HOME_MARK "|$HOME|g\"" : "cat",
		    end->buf, redirection, masked,
		    !*masked || has_suffix(masked, "\n") ? "" : "\n", end->buf);
	free(masked);
}

/* Count a file as needed, unless it is already, or too many are. */
static bool is_new(struct writer *writer, const char *path)
{
	size_t nr = writer->needed.items.nr;

	return nr < MOST_FILES && strset_add(&writer->needed, path) == nr;
}

/* `commit` has the changes. Only those against the bad end can be patches. */
static void add_changes(struct writer *writer, const struct oid *base,
			const struct oid *commit, const struct strvec *paths)
{
	const struct session *session = writer->session;
	const struct work_tree dir = { .repo = session->repo };
	struct strbuf *out = &writer->repeat->commands, patch = STRBUF_INIT;
	struct changes changes = { 0 };

	(void)changes_between(&dir, base, commit, paths, &changes);
	for (size_t i = 0; i < changes.nr; i++) {
		const char *name = changes.v[i].path;
		bool is_public = strvec_contains(&session->source.keep, name) ||
				 (changes.v[i].from.mode &&
				  path_looks_like_test(name));

		if (!is_new(writer, path_temp(session->top, name)))
			continue;
		strbuf_reset(&patch);
		if (!is_public ||
		    !oid_equal(base, &session->journal.original.bad) ||
		    changes_patch(&dir, base, commit, name, &patch) ||
		    !fits_report(&patch)) {
			strvec_push(&writer->repeat->missing, name);
			continue;
		}
		if (!out->len)
			strbuf_addf(out, "git checkout --detach %s\n",
				    base->hex);
		add_here_document(writer, patch.buf, "| git apply");
	}
	strbuf_release(&patch);
	changes_release(&changes);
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

static bool is_recipe_file(const struct session *session, const char *path)
{
	return !session->recipe.is_command && session->source.path &&
	       !strcmp(path, session->source.path);
}

/* Put an untracked file into the empty `text`. Returns whether that worked. */
static bool read_text(const struct session *session, const char *path,
		      struct strbuf *text)
{
	struct stat st;

	if (!stat(path, &st) && S_ISREG(st.st_mode) &&
	    !file_read_at_most(path, MOST_FILE_BYTES, text) &&
	    fits_report(text))
		return true;
	/* It may have come from a pipe, or have been saved with CRLF. */
	strbuf_reset(text);
	return is_recipe_file(session, path) &&
	       add_steps(text, &session->recipe);
}

static bool is_source(const char *path)
{
	const char *ending = strrchr(path, '.');

	return ending &&
	       text_list_has(
		       " .sh .bash .py .js .mjs .cjs .ts .rb .pl .php .lua .c .cc .cpp .go .rs .java ",
		       ending, strlen(ending));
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

/* Unless a clone has the file that `word` means, name it or take its text. */
static void need_file(struct writer *writer, const char *word, const char *path,
		      bool with_text)
{
	const struct session *session = writer->session;
	struct strbuf text = STRBUF_INIT;

	if (!strset_contains(&writer->needed, path)) {
		int state = repo_path_state(session->repo, path);

		if (state == PATH_UNMODIFIED || !is_new(writer, path))
			return;
		if (with_text && state == PATH_UNTRACKED &&
		    read_text(session, path, &text)) {
			strvec_push(&writer->paths, path);
			strvec_push(&writer->texts, text.buf);
		} else {
			strvec_push(&writer->repeat->missing,
				    place_of(session, path));
		}
	}
	if (*word != '$' && !path_inside(path, session->top))
		add_new_word(writer, word, place_of(session, path));
	strbuf_release(&text);
}

/* If `word` names a file that the steps read, it is needed. */
static void consider_word(struct writer *writer, const char *word,
			  bool with_text)
{
	const struct session *session = writer->session;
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
	if (path && (!is_installed(word) || path_inside(path, session->top)) &&
	    !lstat(path, &st) && S_ISREG(st.st_mode) &&
	    st.st_mtime <= (time_t)session->journal.start.time)
		need_file(writer, word, path, with_text);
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
	const struct recipe_source *source = &session->source;
	const struct oid *changes = &session->journal.recipe.source.changes;
	char **argv = !source->path && source->argv.nr ? source->argv.v : NULL;
	struct oid base;

	if (oid_is_set(&source->keep_from))
		add_changes(writer, &session->journal.original.bad,
			    &source->keep_from, &source->keep);
	if (oid_is_set(changes) &&
	    commit_first_parent(session->repo, changes, &base) > 0)
		add_changes(writer, &base, changes, NULL);
	for (size_t i = 0; i < recipe->files.nr; i++) {
		const char *path = recipe->files.v[i];

		need_file(writer, path, path,
			  source->path && !strcmp(path, source->path));
	}

	/* The scripts of "--build=./b.sh", "-- ./t.sh" and "-- sh t.sh". */
	if (source->build)
		consider_word(writer, source->build, true);
	if (argv && strchr(argv[0], '/') && !is_installed(argv[0]))
		consider_word(writer, argv[0], true);
	else if (argv && argv[1] && is_source(argv[1]))
		consider_word(writer, argv[1], true);

	/* A test's name may start with its file, which may be untracked. */
	if (hunted->nr)
		consider_text(writer, hunted->v[0]);
	for (size_t i = 0; !recipe->is_command && i < recipe->nr; i++)
		consider_text(writer, recipe->line[i].whole);
	for (size_t i = 0; i < options->nr; i++)
		consider_text(writer, options->v[i]);
	for (size_t i = 0; i < source->argv.nr; i++)
		consider_text(writer, source->argv.v[i]);
	for (size_t i = 0; i < writer->texts.nr; i++)
		consider_text(writer, writer->texts.v[i]);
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

/* The clone may lie beside the original, so no file is overwritten. */
static void add_file(struct writer *writer, const char *path, const char *text)
{
	struct strbuf *out = &writer->repeat->commands;
	const char *place = place_of(writer->session, path);
	char *dir = path_dirname(place);
	char *renamed = rename_paths(writer, text);
	struct stat st;

	place = tempfmt("%s%s", *place == '-' ? "./" : "", quoted(place));
	if (strcmp(dir, ".") && strcmp(dir, ".."))
		strbuf_addf(out, "mkdir -p %s\n", quoted(dir));
	strbuf_addf(out, "test -e %s || ", place);
	/* Only a recipe's paths are renamed. */
	add_here_document(
		writer, is_recipe_file(writer->session, path) ? renamed : text,
		tempfmt(">%s", place));
	if (!stat(path, &st) && S_ISREG(st.st_mode) && st.st_mode & S_IXUSR)
		strbuf_addf(out, "chmod +x %s\n", place);
	free(renamed);
	free(dir);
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
	if (source->path) {
		/* Unlike a step's path, this is from the user's directory. */
		const char *word = from_subdir(subdir,
					       place_of(session, source->path));

		add_word(out, after_prefix(word, "../") ?
				      word :
				      tempfmt("./%s", word));
	} else if (source->argv.nr) {
		add_word(out, "--");
	}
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
	const char *recipe = session->source.path;
	struct strvec options = STRVEC_INIT;

	*repeat = (struct repeat){ .commands = STRBUF_INIT,
				   .steps = STRBUF_INIT };
	strvec_append(&repeat->variables, &session->recipe.required);
	list_options(&session->journal, &options);
	find_needed_files(&writer, &options);
	for (size_t i = 0; i < writer.paths.nr; i++)
		add_file(&writer, writer.paths.v[i], writer.texts.v[i]);
	if (recipe && is_recipe_file(session, recipe) &&
	    !strvec_contains(&writer.paths, recipe))
		(void)add_steps(&repeat->steps, &session->recipe);
	add_run(&writer, &options);

	strset_release(&writer.needed);
	strvec_release(&writer.paths);
	strvec_release(&writer.texts);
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
