#include "base/compat.h"
#include "base/file.h"
#include "base/strset.h"
#include "base/text.h"
#include "explain/hunk-graph.h"
#include "judge/file-kind.h"
#include "regex/match.h"

/* A longer patch of one file, or a longer line, is taken for data. */
#define LONGEST_SOURCE ((size_t)1 << 20)
#define LONGEST_LINE 300

enum role {
	ROLE_USE,
	ROLE_MEMBER, /* a use after "." or "->" */
	ROLE_LOCAL, /* defines a variable, a parameter, a label or a member */
	ROLE_GLOBAL,
	ROLE_FUNCTION
};

/*
 * A name's role is a guess, by rules that most languages share. It is that of
 * the first pattern which matches the line with "@" in place of the name.
 */
static const struct {
	const char *pattern;
	enum role role;
} roles[] = {
	{ "(\\.|->)@", ROLE_MEMBER },
	{ "(^|[^a-z_])(and|assert|await|case|do|elif|else|extends|from|goto|"
	  "if|ifn?def|import|in|new|not|or|raise|return|sizeof|throw|undef|"
	  "while|yield)[ *&]+@",
	  ROLE_USE },
	{ "(enum|struct|union) @ *[^ {]|define +\\w.*@", ROLE_USE },
	{ "^(func .*\\) |[^(=]*\\w[ *&]+)?@ *\\(", ROLE_FUNCTION },
	{ "(define|class|interface|trait|type) @|^@ *=", ROLE_GLOBAL },
	{ "^(\\w[^(=]*|})[ *]@ *([;,={[]|$)", ROLE_GLOBAL },
	{ "^ +@( = [^;]*)?, *$", ROLE_GLOBAL }, /* in an enum */
	{ "(^|[(,;{]) *(\\w+[ *&]+)+@ *([),;=:[]|$)", ROLE_LOCAL },
	/* As in "int a, b;". */
	{ "^ *\\w+ [ *]*\\w[^(]*,[ *]*@ *[,;=[]", ROLE_LOCAL },
	{ "@ *:=|^ *@ *: *(\\d|$)", ROLE_LOCAL },
};

/* A name in a removed or an added line. */
struct occurrence {
	char *name, *function; /* the one that it is in */
	size_t unit;
	char sign;
	enum role role;
};

struct scan {
	struct unit_graph *graph;
	struct occurrence *v;
	size_t nr, alloc;

	char *function[2]; /* the current one of the old side, and of the new */
	bool in_comment;
	int *nesting; /* by unit: how much deeper it leaves what follows */

	/* Each sign, scope and name that is defined, and where in `v`. */
	struct strset defined;
	size_t *definition;
};

/* The line without its comments and strings, which are no code; to be freed. */
static char *code_of(struct scan *scan, struct span text)
{
	struct strbuf code = STRBUF_INIT;
	const char *at = text.len > LONGEST_LINE ? "\n" : text.text;
	bool quoted = false, names_file = after_prefix(at, "#include");

	for (; *at != '\n'; at++) {
		if (!quoted && !scan->in_comment && after_prefix(at, "//"))
			break;
		if (!quoted &&
		    after_prefix(at, scan->in_comment ? "*/" : "/*")) {
			scan->in_comment = !scan->in_comment;
			at++;
		} else if (*at == '\\' && at[1] != '\n') {
			at++;
		} else if (*at == '\'' && at[1] != '\n' && at[2] == '\'') {
			at += 2;
		} else if (*at == '"' && !scan->in_comment && !names_file) {
			quoted = !quoted;
		} else if (!quoted && !scan->in_comment) {
			strbuf_addch(&code,
				     (unsigned char)*at < ' ' || *at == '@' ?
					     ' ' :
					     *at);
		}
	}
	return strbuf_detach(&code);
}

static void add_occurrence(struct scan *scan, char *name, size_t unit,
			   char sign, enum role role)
{
	*ARRAY_PUSH(scan->v, scan->nr, scan->alloc) = (struct occurrence){
		name, xstrdup(scan->function[sign == '+']), unit, sign, role
	};
}

static enum role role_of(const char *code, const char *name, size_t len)
{
	char *line = xstrfmt("%.*s@%s", (int)(name - code), code, name + len);
	size_t i = 0;

	while (i < ARRAY_SIZE(roles) && !match_text(roles[i].pattern, line))
		i++;
	free(line);
	return i < ARRAY_SIZE(roles) ? roles[i].role : ROLE_USE;
}

static void scan_line(struct scan *scan, const struct hunk_line *line)
{
	char *code, *function;
	int nesting;

	scan->in_comment &= line->sign != '@';
	code = code_of(scan, line->text);
	/* As git takes it, a function's first line is not indented. */
	if (isalpha((unsigned char)*code) &&
	    (function = match_group("(\\w+) *\\(", code))) {
		if (line->sign != '+')
			xstrset(&scan->function[0], function);
		if (line->sign != '-')
			xstrset(&scan->function[1], function);
		free(function);
	}
	nesting = match_text("^ *# *if", code) -
		  match_text("^ *# *endif", code);
	for (const char *at = code; line->unit != NO_UNIT && *at;) {
		size_t len = text_identifier_length(at);

		nesting += !!strchr("([{", *at) - !!strchr(")]}", *at);
		if (len && !isdigit((unsigned char)*at))
			add_occurrence(scan, xstrndup(at, len), line->unit,
				       line->sign, role_of(code, at, len));
		at += len ? len : 1;
	}
	if (line->unit != NO_UNIT)
		scan->nesting[line->unit] += line->sign == '+' ? nesting :
								 -nesting;
	free(code);
}

/* A new file defines its name, as in '#include "name.h"' or "import name". */
static void scan_file_name(struct scan *scan, struct span path, size_t unit,
			   char sign)
{
	const char *name =
		path_basename(tempfmt("%.*s", (int)path.len, path.text));

	add_occurrence(scan, xstrndup(name, strcspn(name, ".")), unit, sign,
		       ROLE_GLOBAL);
}

static void link_both_ways(struct scan *scan, size_t one, size_t other)
{
	unit_graph_add_need(scan->graph, one, other);
	unit_graph_add_need(scan->graph, other, one);
}

/* Tie the units from one that opens a bracket to the one that closes it. */
static void scan_file(struct scan *scan, const struct hunks *hunks,
		      const struct hunk_file *file)
{
	size_t opener = file->first_unit;
	int depth = 0;

	if (file->deleted || file->renamed)
		scan_file_name(scan, file->from, file->unit, '-');
	if (file->created || file->renamed)
		scan_file_name(scan, file->to, file->unit, '+');
	for (size_t i = file->first_line; i < file->end_line; i++)
		scan_line(scan, &hunks->line[i]);
	for (size_t unit = file->first_unit; unit < file->end_unit; unit++) {
		if (!depth)
			opener = unit;
		else if (scan->nesting[unit])
			link_both_ways(scan, opener, unit);
		depth += scan->nesting[unit];
	}
}

/*
 * A scope is a function's name, a unit's number, "." for members, or "" for the
 * program. Every name that occurs at all is in "*".
 */
static const char *key_of(char sign, const char *scope, const char *name)
{
	return tempfmt("%c%s %s", sign, scope, name);
}

static void define(struct scan *scan, const struct occurrence *at,
		   const char *scope)
{
	scan->definition[strset_add(&scan->defined,
				    key_of(at->sign, scope, at->name))] =
		(size_t)(at - scan->v);
}

static const struct occurrence *look_up(const struct scan *scan, char sign,
					const char *scope, const char *name)
{
	size_t number = strset_find(&scan->defined, key_of(sign, scope, name));

	return number == STRSET_ABSENT ? NULL :
					 &scan->v[scan->definition[number]];
}

/* Returns false if the name has no definition in that scope. */
static bool link_name(struct scan *scan, const struct occurrence *use,
		      const char *scope)
{
	const struct occurrence *own = look_up(scan, use->sign, scope,
					       use->name);
	char opposite = use->sign == '+' ? '-' : '+';
	const struct occurrence *other = look_up(scan, opposite, scope,
						 use->name);

	/* A hunk that removes a variable and defines it again keeps it. */
	if (!own ||
	    (own->role != ROLE_FUNCTION &&
	     look_up(scan, opposite, tempfmt("%zu", own->unit), use->name)))
		return own;
	/* Members of one name are only told apart if it is new, or gone. */
	if (*scope == '.' && look_up(scan, opposite, "*", use->name))
		return true;
	/* A definition that moves must be neither doubled nor lost. */
	if (other)
		link_both_ways(scan, own->unit, other->unit);
	/* A declaration and its definition need each other. */
	if (use->sign == '+' || use->role > ROLE_LOCAL)
		unit_graph_add_need(scan->graph, use->unit, own->unit);
	if (use->sign == '-' || use->role > ROLE_LOCAL)
		unit_graph_add_need(scan->graph, own->unit, use->unit);
	return true;
}

static void link_names(struct scan *scan)
{
	scan->definition = xcalloc(4 * scan->nr, sizeof(*scan->definition));
	/* Backwards, so that the first of each name stays. */
	for (size_t i = scan->nr; i--;) {
		const struct occurrence *at = &scan->v[i];

		define(scan, at, "*");
		if (at->role < ROLE_LOCAL)
			continue;
		define(scan, at, tempfmt("%zu", at->unit));
		define(scan, at, at->role == ROLE_LOCAL ? "." : "");
	}
	for (size_t i = 0; i < scan->nr; i++) {
		const struct occurrence *use = &scan->v[i];

		if (use->role == ROLE_LOCAL)
			define(scan, use, use->function);
		if (!link_name(scan, use,
			       use->role == ROLE_MEMBER ? "." : use->function))
			link_name(scan, use, "");
	}
}

static bool is_source(const char *path)
{
	enum file_kind kind = file_kind_of(path);

	return kind == FILE_SOURCE || kind == FILE_HEADER;
}

void hunk_graph_init(struct unit_graph *graph, const struct hunks *hunks)
{
	struct scan scan = { .graph = graph };

	unit_graph_init(graph, hunks->nr);
	scan.nesting = xcalloc(hunks->nr, sizeof(*scan.nesting));
	for (size_t i = 0; i < hunks->file_nr; i++) {
		const struct hunk_file *file = &hunks->file[i];

		xstrset(&scan.function[0], "?");
		xstrset(&scan.function[1], "?");
		if (is_source(file->path) && file->all.len <= LONGEST_SOURCE)
			scan_file(&scan, hunks, file);
	}
	link_names(&scan);
	for (size_t i = 0; i < scan.nr; i++) {
		free(scan.v[i].name);
		free(scan.v[i].function);
	}
	strset_release(&scan.defined);
	free(scan.definition);
	free(scan.function[0]);
	free(scan.function[1]);
	free(scan.nesting);
	free(scan.v);
}

struct ranked_file {
	struct unit_span units;
	int kind; /* higher for suspects, and then for sources */
};

static int by_rank(const void *one, const void *other)
{
	const struct ranked_file *a = one, *b = other;
	size_t a_nr = a->units.to - a->units.from;
	size_t b_nr = b->units.to - b->units.from;

	if (a->kind != b->kind)
		return b->kind - a->kind;
	if (a_nr != b_nr)
		return a_nr > b_nr ? -1 : 1;
	return (a->units.from > b->units.from) -
	       (a->units.from < b->units.from);
}

void hunk_graph_rank_files(struct unit_graph *graph, const struct hunks *hunks,
			   const struct strvec *suspects)
{
	struct ranked_file *ranked = xcalloc(hunks->file_nr, sizeof(*ranked));

	graph->file_nr = graph->suspect_nr = 0;
	for (size_t i = 0; i < hunks->file_nr; i++) {
		const struct hunk_file *file = &hunks->file[i];
		bool is_suspect = strvec_contains(suspects, file->path);

		if (file->first_unit == file->end_unit)
			continue;
		ranked[graph->file_nr++] = (struct ranked_file){
			{ file->first_unit, file->end_unit },
			2 * is_suspect + is_source(file->path),
		};
		graph->suspect_nr += is_suspect;
	}
	qsort(ranked, graph->file_nr, sizeof(*ranked), by_rank);
	for (size_t i = 0; i < graph->file_nr; i++)
		graph->file[i] = ranked[i].units;
	free(ranked);
}
