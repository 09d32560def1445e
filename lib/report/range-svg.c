/* Draw range.svg, the picture of the search that status.md shows. */

#include "base/compat.h"
#include "base/text.h"
#include "plan/plan.h"
#include "report/markup.h"
#include "report/phrases.h"
#include "report/status-md.h"

/* The track is the horizontal axis of commits. Labels are on both sides. */
#define CANVAS_WIDTH 820
#define MARGIN 16
#define TRACK_LEFT 190
#define TRACK_WIDTH 400
#define TRACK_RIGHT (TRACK_LEFT + TRACK_WIDTH)
#define LINE_HEIGHT 20
#define PLOT_HEIGHT 180

#define MOST_ROWS 40

/* Rows this close share a point, which bounds the size of the file. */
#define POINT_SPACING 2
#define POINTS (TRACK_WIDTH / POINT_SPACING + 1)

/* In characters. */
#define TITLE_WIDTH 80
#define LABEL_WIDTH 32
#define END_WIDTH (OID_SHORT + 13)

/* Each part of the picture draws at `y`, and leaves `y` below itself. */
struct canvas {
	struct strbuf body;
	const struct search_journal *journal;
	const struct rows *rows;
	int y;
	struct point {
		const struct row *row; /* the latest with a verdict, or NULL */
		size_t values;
		double mean;
	} point[POINTS];
};

/*
 * The image has its own background, since the page's colour is unknown; both it
 * and the text follow dark mode. Blue and orange suit colour-blind readers.
 */
static const char style_sheet[] =
	"text{font:12px sans-serif;fill:#1f2328}\n"
	".paper{fill:#fff;stroke:#8c959f}\n"
	".title{font-size:15px;font-weight:bold}\n"
	".id{font-family:monospace}\n"
	".dim{fill:#59636e}\n"
	".end{text-anchor:end}\n"
	".track{fill:#8c959f;opacity:.25}\n"
	".left{fill:#8c959f;opacity:.75}\n"
	".good{fill:#0b6bcb;stroke:#fff}\n"
	".bad{fill:#d95f02;stroke:#fff}\n"
	".line{fill:none;stroke:#1f2328;stroke-width:1.5}\n"
	"@media (prefers-color-scheme:dark){\n"
	"text{fill:#e6edf3}\n"
	".paper{fill:#0d1117}\n"
	".dim{fill:#9ea7b3}\n"
	".good{fill:#58a6ff;stroke:#0d1117}\n"
	".bad{fill:#ff9a3c;stroke:#0d1117}\n"
	".line{stroke:#e6edf3}\n"
	"}\n";

/* A place outside the range is at its nearer end. */
static int x_of(const struct canvas *canvas, uint64_t place)
{
	double share = (double)place /
		       (double)canvas->journal->original.commits;

	return TRACK_LEFT + (int)lround(fmin(share, 1) * TRACK_WIDTH);
}

/* Draw `width` characters. `style` lists CSS classes. */
static void draw_text(struct canvas *canvas, int x, const char *style,
		      const char *text, size_t width)
{
	const int half_a_capital = 4;

	strbuf_addf(&canvas->body,
		    "<text x=\"%d\" y=\"%d\" class=\"%s\">%s</text>\n", x,
		    canvas->y + half_a_capital, style, markup_xml(text, width));
}

/* A bar is never too thin to see. */
static void draw_bar(struct canvas *canvas, int left, int right, int height,
		     const char *style)
{
	strbuf_addf(
		&canvas->body,
		"<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" class=\"%s\"/>\n",
		left, canvas->y - height / 2,
		right - left < 2 ? 2 : right - left, height, style);
}

/* Each verdict has a shape of its own, so that none depends on its colour. */
static void draw_shape(struct canvas *canvas, int x, const struct row *row)
{
	static const char *const paths[RUN_COUNT] = {
		[RUN_GOOD] = "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
		[RUN_BAD] = "m0-7l7 7-7 7-7-7z",
		[RUN_SKIP] = "m-4-4h8v8h-8z",
		[RUN_RUNNING] = "m-4-5l9 5-9 5z",
	};
	static const char triangle[] = "m0-7l7 12h-14z";
	static const char cross[] = "m-4-4l8 8m0-8l-8 8";
	enum run_state state = row_state(row);
	const char *style = state == RUN_GOOD ? "good" : "bad";
	const char *path = paths[state] ? paths[state] : cross;

	if (runs_are_flaky(row->count[RUN_GOOD], row->count[RUN_BAD]))
		path = triangle;
	strbuf_addf(&canvas->body, "<path class=\"%s\" d=\"M%d %d%s\"/>\n",
		    state > RUN_BAD ? "line" : style, x, canvas->y, path);
}

static void gather_points(struct canvas *canvas)
{
	for (size_t i = 0; i < canvas->rows->nr; i++) {
		const struct row *row = &canvas->rows->v[i];
		int x = x_of(canvas, row->place) - TRACK_LEFT;
		struct point *point = &canvas->point[x / POINT_SPACING];

		if (row_state(row) > RUN_SKIP)
			continue;
		point->row = row;
		if (!row->values || !isfinite(row->value_sum))
			continue;
		point->values += row->values;
		point->mean +=
			(row->value_sum - point->mean * (double)row->values) /
			(double)point->values;
	}
}

static void draw_end(struct canvas *canvas, int x, const char *style,
		     enum verdict verdict, const struct oid *commit)
{
	const char *term = verdict_term(canvas->journal, verdict);

	draw_text(canvas, x, style, tempfmt("%s %s", oid_short(commit), term),
		  END_WIDTH);
}

/* Draw the ends, and the track between them with every verdict on it. */
static void draw_range(struct canvas *canvas)
{
	const struct search_ends *ends = &canvas->journal->original;

	if (ends->good.nr)
		draw_end(canvas, TRACK_LEFT, "id dim", VERDICT_GOOD,
			 ends->good.v);
	draw_end(canvas, TRACK_RIGHT, "id dim end", VERDICT_BAD, &ends->bad);
	canvas->y += LINE_HEIGHT;
	draw_text(canvas, MARGIN, "", "the whole range", WHOLE_WIDTH);
	draw_text(canvas, TRACK_RIGHT + LINE_HEIGHT, "dim",
		  count_text(ends->commits, search_noun(canvas->journal)),
		  WHOLE_WIDTH);
	draw_bar(canvas, TRACK_LEFT, TRACK_RIGHT, LINE_HEIGHT, "track");
	for (int i = 0; i < POINTS; i++) {
		const struct row *row = canvas->point[i].row;

		/* A probe without a place also has place 0. */
		if (row && row->place)
			draw_shape(canvas, TRACK_LEFT + i * POINT_SPACING, row);
	}
	canvas->y += LINE_HEIGHT * 3 / 2;
}

static void draw_level(struct canvas *canvas, double value, bool is_time)
{
	draw_bar(canvas, TRACK_LEFT, TRACK_RIGHT, 1, "left");
	draw_text(canvas, TRACK_LEFT - MARGIN, "end",
		  value_text(value, is_time), WHOLE_WIDTH);
}

/* Plot the measured values. Returns false, drawing nothing, without any. */
static bool draw_plot(struct canvas *canvas)
{
	double least = HUGE_VAL, most = -HUGE_VAL;
	struct strbuf line = STRBUF_INIT;
	bool is_time = false;
	int top = canvas->y;

	for (int i = 0; i < POINTS; i++) {
		if (!canvas->point[i].values)
			continue;
		least = fmin(least, canvas->point[i].mean);
		most = fmax(most, canvas->point[i].mean);
		is_time |= canvas->point[i].row->value_is_time;
	}
	if (least > most)
		return false;
	draw_level(canvas, most, is_time);
	for (int i = 0; i < POINTS; i++) {
		const struct point *point = &canvas->point[i];
		double share = fmax(0, (most - point->mean) / (most - least));
		int x = TRACK_LEFT + i * POINT_SPACING;

		if (!point->values)
			continue;
		canvas->y = top + (int)lround(share * PLOT_HEIGHT);
		strbuf_addf(&line, " %d,%d", x, canvas->y);
		draw_shape(canvas, x, point->row);
	}
	strbuf_addf(&canvas->body, "<polyline class=\"line\" points=\"%s\"/>\n",
		    line.buf);
	canvas->y = top + (least < most ? PLOT_HEIGHT : 0);
	if (least < most)
		draw_level(canvas, least, is_time);
	canvas->y += LINE_HEIGHT;
	strbuf_release(&line);
	return true;
}

/* Draw a probe, on a bar over what was left when it started. */
static void draw_row(struct canvas *canvas, const struct row *row, size_t nr)
{
	const struct search_journal *journal = canvas->journal;
	const struct probe_start *start = &journal->probe[row->first].start;
	uint64_t low = start->good_place, high = start->bad_place;
	bool placed = journal->original.commits && (high || start->place);

	/* A good bound on a side branch can have a later place than the bad. */
	if (low >= high)
		low = high > start->left ? high - start->left : 0;

	draw_text(canvas, MARGIN + 22, "dim end", tempfmt("%zu", nr),
		  WHOLE_WIDTH);
	draw_text(canvas, MARGIN + 28, "id", oid_short(&start->commit),
		  OID_SHORT);
	if (start->left)
		draw_text(canvas, TRACK_LEFT - 12, "dim end",
			  tempfmt("%" PRIu64, start->left), WHOLE_WIDTH);
	if (placed)
		draw_bar(canvas, TRACK_LEFT, TRACK_RIGHT, 2, "track");
	else if (journal->original.commits)
		draw_text(canvas, TRACK_LEFT, "dim",
			  "before the range was known", WHOLE_WIDTH);
	if (placed && high)
		draw_bar(canvas, x_of(canvas, low), x_of(canvas, high), 8,
			 "left");
	draw_shape(canvas, placed ? x_of(canvas, row->place) : TRACK_RIGHT + 8,
		   row);
	draw_text(canvas, TRACK_RIGHT + LINE_HEIGHT, "",
		  tempfmt("%s%s", row_states_text(journal, row),
			  row_remarks_text(journal, row)),
		  LABEL_WIDTH);
	canvas->y += LINE_HEIGHT;
}

static void draw_rows(struct canvas *canvas)
{
	size_t nr = canvas->rows->nr;

	draw_text(canvas, MARGIN + 28, "dim", "probe", WHOLE_WIDTH);
	draw_text(canvas, TRACK_LEFT - 12, "dim end", "left", WHOLE_WIDTH);
	canvas->y += LINE_HEIGHT;
	for (size_t i = nr > MOST_ROWS ? nr - MOST_ROWS : 0; i < nr; i++)
		draw_row(canvas, &canvas->rows->v[i], i + 1);
}

void range_svg_add(struct strbuf *out, const struct search_journal *journal,
		   const struct rows *rows)
{
	struct canvas canvas = { STRBUF_INIT, journal, rows, .y = MARGIN + 8 };

	draw_text(&canvas, MARGIN, "title",
		  state_text(journal, &journal->result), TITLE_WIDTH);
	canvas.y += LINE_HEIGHT * 3 / 2;
	if (journal->original.commits) {
		gather_points(&canvas);
		draw_range(&canvas);
	}
	if (journal->start.kind != SEARCH_WALK || !draw_plot(&canvas))
		draw_rows(&canvas);
	strbuf_addf(
		out,
		SVG_START
		" xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">\n"
		"<title>%s</title>\n<style>\n%s</style>\n"
		"<rect x=\".5\" y=\".5\" width=\"%d\" height=\"%d\" rx=\"6\" class=\"paper\"/>\n%s</svg>\n",
		CANVAS_WIDTH, canvas.y, CANVAS_WIDTH, canvas.y,
		markup_xml(state_text(journal, &journal->result), WHOLE_WIDTH),
		style_sheet, CANVAS_WIDTH - 1, canvas.y - 1, canvas.body.buf);
	strbuf_release(&canvas.body);
}
