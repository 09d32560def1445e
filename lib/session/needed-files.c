#include "base/compat.h"
#include "base/file.h"
#include "base/text.h"
#include "git/change.h"
#include "session/needed-files.h"
#include "store/line-gist.h"

#define MOST_FILE_BYTES 12000
#define MOST_FILES 20

/* What a path in a command ends at. */
#define QUOTES "\"'"
#define SEPARATORS QUOTES " \t\n=,;:|&<>()`"

const struct needed_file *needed_files_get(const struct needed_files *files,
					   const char *path)
{
	for (size_t i = 0; i < files->nr; i++) {
		if (!strcmp(files->v[i].path, path))
			return &files->v[i];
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
	struct strbuf visible = STRBUF_INIT;
	bool fits;

	text_add_visible_lines(&visible, text->buf, text->len);
	fits = text->len <= MOST_FILE_BYTES && strbuf_equal(text, &visible);
	strbuf_release(&visible);
	return fits;
}

/* The text, to be freed, if it fits. */
static char *read_text(const char *path)
{
	struct strbuf text = STRBUF_INIT;

	if (!file_read_at_most(path, MOST_FILE_BYTES, &text) &&
	    fits_report(&text))
		return strbuf_detach(&text);
	strbuf_release(&text);
	return NULL;
}

static bool is_source(const char *path)
{
	static const char *const endings[] = {
		".sh", ".bash", ".py", ".js",  ".mjs",	".cjs",
		".ts", ".rb",	".pl", ".php", ".lua",	".c",
		".cc", ".cpp",	".go", ".rs",  ".java",
	};

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
		if (has_suffix(path, endings[i]))
			return true;
	}
	return false;
}

/* Returns the file's entry, or NULL if a clone has the file. */
static const struct needed_file *add_file(struct needed_files *files,
					  const struct session *session,
					  const char *path, bool with_text)
{
	const struct needed_file *known = needed_files_get(files, path);
	struct needed_file *file;
	struct stat st;
	bool regular = !stat(path, &st) && S_ISREG(st.st_mode);
	int state;

	if (known || files->nr == MOST_FILES)
		return known;
	state = repo_path_state(session->repo, path);
	if (state == PATH_UNMODIFIED)
		return NULL;
	file = ARRAY_PUSH(files->v, files->nr, files->alloc);
	file->path = xstrdup(path);
	file->place = choose_place(session, path);
	file->executable = regular && st.st_mode & S_IXUSR;
	if (regular && state == PATH_UNTRACKED && with_text)
		file->text = read_text(path);
	return file;
}

static void add_kept_file(struct needed_files *files,
			  const struct session *session,
			  const struct change *change)
{
	const struct work_tree dir = { .repo = session->repo };
	const char *name = change->path;
	struct needed_file *file = ARRAY_PUSH(files->v, files->nr,
					      files->alloc);
	struct strbuf patch = STRBUF_INIT;

	file->path = path_join(session->top, name);
	file->place = xstrdup(name);
	file->is_patch = true;
	if ((strvec_contains(&session->source.keep, name) ||
	     (change->from.mode && path_looks_like_test(name))) &&
	    !changes_patch(&dir, &session->journal.original.bad,
			   &session->source.keep_from, name, &patch) &&
	    fits_report(&patch))
		file->text = strbuf_detach(&patch);
	strbuf_release(&patch);
}

/* Add the files that --keep took from the user, and not from the bad end. */
static void add_kept_files(struct needed_files *files,
			   const struct session *session)
{
	const struct work_tree dir = { .repo = session->repo };
	const struct recipe_source *source = &session->source;
	struct changes changes = { 0 };

	if (oid_is_set(&source->keep_from))
		(void)changes_between(&dir, &session->journal.original.bad,
				      &source->keep_from, &source->keep,
				      &changes);
	for (size_t i = 0; i < changes.nr && files->nr < MOST_FILES; i++)
		add_kept_file(files, session, &changes.v[i]);
	changes_release(&changes);
}

static bool is_installed(const char *word)
{
	return *word == '/' &&
	       (after_prefix(word, "/usr/") || after_prefix(word, "/etc/") ||
		after_prefix(word, "/proc/") || after_prefix(word, "/sys/") ||
		strstr(word, "/bin/") || strstr(word, "/sbin/"));
}

/* A file that is newer than the search was written by one of its steps. */
static bool is_input(const struct session *session, const char *path)
{
	struct stat st;

	return !lstat(path, &st) && S_ISREG(st.st_mode) &&
	       st.st_mtime <= (time_t)session->journal.start.time;
}

void needed_files_add_way_up(struct strbuf *out, const char *subdir)
{
	for (const char *at = subdir; at && *at; at += strspn(at, "/")) {
		strbuf_addstr(out, "../");
		at += strcspn(at, "/");
	}
}

/* `place` is from the top, and the new word from where the steps run. */
static void add_new_word(struct needed_files *files,
			 const struct session *session, const char *old,
			 const char *place)
{
	struct strbuf word = STRBUF_INIT;

	if (strvec_contains(&files->old_words, old))
		return;
	needed_files_add_way_up(&word, session->source.subdir);
	strbuf_addstr(&word, place);
	strvec_push(&files->old_words, old);
	strvec_take(&files->new_words, strbuf_detach(&word));
}

/* The input that `word` names, to be freed; or NULL. */
static char *find_input(const struct session *session, const char *word)
{
	const char *subdir = session->source.subdir;
	const char *beside = after_prefix(word, "$BISECTX_RECIPE_DIR/");
	char *dir = path_join(session->top, subdir ? subdir : ".");
	char *joined, *path;

	if (!beside)
		beside = after_prefix(word, "${BISECTX_RECIPE_DIR}/");
	joined = beside ? path_join(session->recipe.dir, beside) :
			  path_join(dir, word);
	path = path_absolute(joined);
	if (path && ((is_installed(word) && !path_inside(path, session->top)) ||
		     !is_input(session, path)))
		xstrset(&path, NULL);
	free(joined);
	free(dir);
	return path;
}

static void consider_word(struct needed_files *files,
			  const struct session *session, const char *word,
			  bool with_text)
{
	char *path = find_input(session, word);
	const struct needed_file *file =
		path ? add_file(files, session, path, with_text) : NULL;

	if (file && *word != '$' && !path_inside(path, session->top))
		add_new_word(files, session, word, file->place);
	free(path);
}

/* A path may be the whole text, what is between quotes, or a word. */
static void consider_text(struct needed_files *files,
			  const struct session *session, const char *text)
{
	static const char *const ends[] = { "", QUOTES, SEPARATORS };
	struct strset words = STRSET_INIT;

	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		for (const char *at = text; *(at += strspn(at, ends[i]));) {
			char *word = xstrndup(at, strcspn(at, ends[i]));

			at += strlen(word);
			strset_add(&words, word);
			free(word);
		}
	}
	for (size_t i = 0; i < words.items.nr; i++)
		consider_word(files, session, words.items.v[i], false);
	strset_release(&words);
}

/* The script of "-- ./t.sh" or "-- sh t.sh", and that of "--build=./b.sh". */
static void add_commands_scripts(struct needed_files *files,
				 const struct session *session)
{
	const struct recipe_source *source = &session->source;
	char **argv = source->argv.v;

	if (source->build)
		consider_word(files, session, source->build, true);
	if (source->path || !source->argv.nr)
		return;
	if (strchr(argv[0], '/') && !is_installed(argv[0]))
		consider_word(files, session, argv[0], true);
	else if (argv[1] && is_source(argv[1]))
		consider_word(files, session, argv[1], true);
}

void needed_files_find(struct needed_files *files,
		       const struct session *session,
		       const struct strvec *words)
{
	const struct recipe *recipe = &session->recipe;
	const char *named = session->source.path;

	add_kept_files(files, session);
	for (size_t i = 0; i < recipe->files.nr; i++) {
		const char *path = recipe->files.v[i];
		const struct needed_file *file = add_file(
			files, session, path, named && !strcmp(path, named));

		if (file && !path_inside(path, session->top))
			add_new_word(files, session, path, file->place);
	}
	add_commands_scripts(files, session);
	for (size_t i = 0; !recipe->is_command && i < recipe->nr; i++)
		consider_text(files, session, recipe->line[i].whole);
	for (size_t i = 0; i < words->nr; i++)
		consider_text(files, session, words->v[i]);
	for (size_t i = 0; i < files->nr; i++) {
		if (files->v[i].text && !files->v[i].is_patch)
			consider_text(files, session, files->v[i].text);
	}
	add_new_word(files, session, session->top, ".");
}

/* The length of `word` if `text` starts with it, or with a path in it; or 0. */
static size_t starts_with_path(const char *text, const char *word)
{
	const char *rest = after_prefix(text, word);

	return rest && strchr(SEPARATORS "/", *rest) ? strlen(word) : 0;
}

char *needed_files_rename(const struct needed_files *files, const char *text)
{
	struct strbuf out = STRBUF_INIT;

	for (const char *at = text; *at;) {
		bool starts = at == text || strchr(SEPARATORS, at[-1]);
		size_t len = 0;

		for (size_t i = 0; starts && !len && i < files->old_words.nr;
		     i++) {
			if ((len = starts_with_path(at, files->old_words.v[i])))
				strbuf_addstr(&out, files->new_words.v[i]);
		}
		if (!len)
			strbuf_addch(&out, *at);
		at += len ? len : 1;
	}
	return strbuf_detach(&out);
}

void needed_files_release(struct needed_files *files)
{
	for (size_t i = 0; i < files->nr; i++) {
		free(files->v[i].path);
		free(files->v[i].place);
		free(files->v[i].text);
	}
	free(files->v);
	strvec_release(&files->old_words);
	strvec_release(&files->new_words);
}
