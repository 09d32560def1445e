#include "base/compat.h"
#include "base/file.h"
#include "base/strset.h"
#include "judge/file-kind.h"
#include "explain/hunk-graph.h"
#include "explain/source-line.h"

/* A longer patch of one file is taken for data, and is not read. */
#define LONGEST_SOURCE ((size_t)1 << 20)

enum side {
	SIDE_OLD,
	SIDE_NEW,
	SIDES
};

/* A name in a removed or an added line. */
struct occurrence {
	size_t name, unit;
	size_t function; /* the number of the one that it is in */
	enum side side;
	enum name_role role;
	bool is_file; /* the file of that name is deleted, or created */
};

/* What one side does with a name. Occurrences are counted from 1, or 0. */
struct name_side {
	bool occurs;
	size_t latest; /* its latest definition */
	size_t shared; /* its first definition that other functions can see */
};

struct scan {
	struct unit_graph *graph;
	struct strset names;
	struct name {
		struct name_side side[SIDES];
	} * name;
	size_t name_nr, name_alloc;
	struct occurrence *v;
	size_t nr, alloc;

	struct source_line line[SIDES];
	size_t function[SIDES];
	struct span heading; /* the old first line of the current function */
	int *nesting; /* by unit: how much deeper it leaves what follows */
};

/* A hunk that removes a variable's definition and adds it again keeps it. */
static bool is_redefined(struct scan *scan, const struct occurrence *new)
{
	size_t latest = scan->name[new->name].side[SIDE_OLD].latest;

	if (new->side != SIDE_NEW || new->role == NAME_FUNCTION || !latest ||
	    scan->v[latest - 1].unit != new->unit)
		return false;
	scan->v[latest - 1].role = NAME_USED;
	return true;
}

static void add_occurrence(struct scan *scan, struct span word,
			   struct occurrence new)
{
	char *text = xstrndup(word.text, word.len);
	struct name_side *side;

	new.name = strset_add(&scan->names, text);
	new.function = scan->function[new.side];
	if (new.name == scan->name_nr)
		(void)ARRAY_PUSH(scan->name, scan->name_nr, scan->name_alloc);
	side = &scan->name[new.name].side[new.side];
	side->occurs = true;
	if (new.role >= NAME_LOCAL && is_redefined(scan, &new))
		new.role = NAME_USED;
	*ARRAY_PUSH(scan->v, scan->nr, scan->alloc) = new;
	if (new.role >= NAME_LOCAL)
		side->latest = scan->nr;
	free(text);
}

/* As for git's hunk headings, it is a line that starts with a letter. */
static bool starts_function(const struct source_line *line, struct span text)
{
	bool is_label = line->nr == 2 && *line->token[1].text.text == ':';

	return isalpha((unsigned char)*text.text) && !is_label;
}

static void scan_line(struct scan *scan, const struct hunk_line *from,
		      enum side side)
{
	struct source_line *line = &scan->line[side];

	source_line_read(line, from->text);
	if (starts_function(line, from->text)) {
		scan->function[side]++;
		if (side == SIDE_OLD)
			scan->heading = from->text;
	}
	if (from->unit == NO_UNIT)
		return;
	scan->nesting[from->unit] += side == SIDE_NEW ? line->nesting :
							-line->nesting;
	for (size_t i = 0; i < line->nr; i++) {
		if (line->token[i].is_name)
			add_occurrence(scan, line->token[i].text,
				       (struct occurrence){
					       .unit = from->unit,
					       .side = side,
					       .role = line->token[i].role });
	}
}

/* Git cuts a long heading short. */
static void scan_heading(struct scan *scan, struct span heading)
{
	size_t len = heading.len - 1;
	bool is_same = scan->heading.text && len <= scan->heading.len &&
		       !memcmp(heading.text, scan->heading.text, len);

	for (enum side side = 0; side < SIDES; side++) {
		scan->line[side].in_comment = false;
		scan->function[side] += !is_same;
	}
	scan->heading = heading;
}

/* A new file defines its name, as in '#include "name.h"' or "import name". */
static void scan_file_name(struct scan *scan, struct span path, size_t unit,
			   enum side side)
{
	char *copy = xstrndup(path.text, path.len);
	const char *name = path_basename(copy);

	add_occurrence(scan, (struct span){ name, strcspn(name, ".") },
		       (struct occurrence){ .unit = unit,
					    .side = side,
					    .role = NAME_GLOBAL,
					    .is_file = true });
	free(copy);
}

static void scan_file(struct scan *scan, const struct hunks *hunks,
		      const struct hunk_file *file)
{
	scan->heading.text = NULL;
	if (file->deleted || file->renamed)
		scan_file_name(scan, file->from, file->unit, SIDE_OLD);
	if (file->created || file->renamed)
		scan_file_name(scan, file->to, file->unit, SIDE_NEW);
	for (size_t i = file->first_line; i < file->end_line; i++) {
		const struct hunk_line *line = &hunks->line[i];

		if (line->sign == '@')
			scan_heading(scan, line->text);
		if (line->sign == ' ' || line->sign == '-')
			scan_line(scan, line, SIDE_OLD);
		if (line->sign == ' ' || line->sign == '+')
			scan_line(scan, line, SIDE_NEW);
	}
}

static void link_both_ways(struct scan *scan, size_t one, size_t other)
{
	unit_graph_add_need(scan->graph, one, other);
	unit_graph_add_need(scan->graph, other, one);
}

static void link_brackets(struct scan *scan, const struct hunk_file *file)
{
	size_t *open = xcalloc(file->end_unit - file->first_unit,
			       sizeof(*open));
	size_t nr = 0;

	for (size_t unit = file->first_unit; unit < file->end_unit; unit++) {
		int *own = &scan->nesting[unit];

		while (*own && nr &&
		       (*own > 0) != (scan->nesting[open[nr - 1]] > 0)) {
			int *other = &scan->nesting[open[nr - 1]];
			int closed = abs(*own) < abs(*other) ? *own : -*other;

			link_both_ways(scan, unit, open[nr - 1]);
			*own -= closed;
			*other += closed;
			nr -= !*other;
		}
		if (*own)
			open[nr++] = unit;
	}
	free(open);
}

/* A member is seen from afar, but is only told apart if it is new, or gone. */
static void find_shared_definitions(struct scan *scan)
{
	for (size_t i = scan->nr; i--;) {
		const struct occurrence *at = &scan->v[i];
		struct name_side *sides = scan->name[at->name].side;

		sides[at->side].latest = 0;
		if (at->role > NAME_LOCAL ||
		    (at->role == NAME_LOCAL && !sides[!at->side].occurs &&
		     !sides[at->side].shared))
			sides[at->side].shared = i + 1;
	}
}

/* The definition that an occurrence refers to, or NULL. */
static const struct occurrence *find_definition(const struct scan *scan,
						const struct occurrence *use)
{
	const struct name_side *side = &scan->name[use->name].side[use->side];
	const struct occurrence *local = side->latest ?
						 &scan->v[side->latest - 1] :
						 NULL;
	const struct occurrence *shared = side->shared ?
						  &scan->v[side->shared - 1] :
						  NULL;

	if (use->role == NAME_QUOTED)
		return shared && shared->is_file ? shared : NULL;
	if (use->role == NAME_MEMBER)
		return shared;
	if (local && local->function == use->function)
		return local;
	return shared && shared->role > NAME_LOCAL ? shared : NULL;
}

static void link_names(struct scan *scan)
{
	for (size_t i = 0; i < scan->nr; i++) {
		const struct occurrence *use = &scan->v[i], *definition;

		if (use->role == NAME_LOCAL)
			scan->name[use->name].side[use->side].latest = i + 1;
		definition = find_definition(scan, use);
		if (!definition)
			continue;
		/* A declaration and its definition need each other. */
		if (use->side == SIDE_NEW || use->role > NAME_LOCAL)
			unit_graph_add_need(scan->graph, use->unit,
					    definition->unit);
		if (use->side == SIDE_OLD || use->role > NAME_LOCAL)
			unit_graph_add_need(scan->graph, definition->unit,
					    use->unit);
	}
}

/* A definition that moves must be neither doubled nor lost. */
static void link_moves(struct scan *scan)
{
	for (size_t i = 0; i < scan->name_nr; i++) {
		const struct name_side *sides = scan->name[i].side;
		size_t old, new;

		if (!sides[SIDE_OLD].shared || !sides[SIDE_NEW].shared)
			continue;
		old = scan->v[sides[SIDE_OLD].shared - 1].unit;
		new = scan->v[sides[SIDE_NEW].shared - 1].unit;
		link_both_ways(scan, old, new);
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
		char *path = hunks_path(hunks, i);

		if (is_source(path) &&
		    hunks->file[i].all.len <= LONGEST_SOURCE) {
			scan_file(&scan, hunks, &hunks->file[i]);
			link_brackets(&scan, &hunks->file[i]);
		}
		free(path);
	}
	find_shared_definitions(&scan);
	link_names(&scan);
	link_moves(&scan);
	for (enum side side = 0; side < SIDES; side++)
		source_line_release(&scan.line[side]);
	strset_release(&scan.names);
	free(scan.nesting);
	free(scan.name);
	free(scan.v);
}

struct ranked_file {
	struct unit_span units;
	bool is_suspect, is_source;
};

static int by_rank(const void *one, const void *other)
{
	const struct ranked_file *a = one, *b = other;
	size_t a_nr = a->units.to - a->units.from;
	size_t b_nr = b->units.to - b->units.from;

	if (a->is_suspect != b->is_suspect)
		return b->is_suspect - a->is_suspect;
	if (a->is_source != b->is_source)
		return b->is_source - a->is_source;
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
		char *path = hunks_path(hunks, i);

		if (file->first_unit < file->end_unit)
			ranked[graph->file_nr++] = (struct ranked_file){
				{ file->first_unit, file->end_unit },
				strvec_contains(suspects, path),
				is_source(path),
			};
		free(path);
	}
	qsort(ranked, graph->file_nr, sizeof(*ranked), by_rank);
	for (size_t i = 0; i < graph->file_nr; i++) {
		graph->file[i] = ranked[i].units;
		graph->suspect_nr += ranked[i].is_suspect;
	}
	free(ranked);
}
