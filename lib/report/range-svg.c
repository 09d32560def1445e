/* Draw range.svg, the picture of the search that status.md shows. */

#include "base/compat.h"
#include "base/text.h"
#include "report/phrases.h"
#include "report/status-md.h"
#include "report/markup.h"

/* Each part of the picture draws from `y` down, and leaves `y` below itself. */
struct canvas {
	struct strbuf body;
	const struct search_journal *journal;
	const struct rows *rows;
	int y;
};

/* The track is the horizontal axis of commits. Labels are on both sides. */
#define CANVAS_WIDTH 820
#define CANVAS_MARGIN 16
#define TRACK_LEFT 190
#define TRACK_WIDTH 400
#define TRACK_RIGHT (TRACK_LEFT + TRACK_WIDTH)
#define LINE_HEIGHT 20

/* The places that the track spans. */
struct scale {
	uint64_t low, high;
};

/* Each verdict has a shape of its own, so that none depends on its colour. */
enum shape {
	SHAPE_GOOD,
	SHAPE_BAD,
	SHAPE_MIXED,
	SHAPE_SKIP,
	SHAPE_NO_VERDICT,
	SHAPE_RUNNING,
	SHAPE_COUNT
};

/*
 * The image has its own background, since the page's colour is unknown; both it
 * and the text follow dark mode. Blue and orange suit colour-blind readers.
 */
static const char definitions[] =
	"<style>\n"
	"text{font:12px sans-serif;fill:#1f2328}\n"
	".paper{fill:#fff;stroke:#8c959f}\n"
	".title{font-size:15px;font-weight:bold}\n"
	".id{font-family:monospace}\n"
	".dim{fill:#59636e}\n"
	".end{text-anchor:end}\n"
	".track{fill:#8c959f;opacity:.25}\n"
	".left{fill:#8c959f;opacity:.75}\n"
	".good{fill:#0b6bcb}\n"
	".bad{fill:#d95f02}\n"
	".side{opacity:.25}\n"
	".edge{stroke:#fff}\n"
	".hollow{fill:#fff;stroke:#1f2328;stroke-width:1.5}\n"
	".line{fill:none;stroke:#1f2328;stroke-width:1.5}\n"
	".skipped{fill:url(#hatch);stroke:#1f2328}\n"
	"@media (prefers-color-scheme:dark){\n"
	"text{fill:#e6edf3}\n"
	".paper{fill:#0d1117}\n"
	".dim{fill:#9ea7b3}\n"
	".good{fill:#58a6ff}\n"
	".bad{fill:#ff9a3c}\n"
	".edge{stroke:#0d1117}\n"
	".hollow{fill:#0d1117}\n"
	".hollow,.line,.skipped{stroke:#e6edf3}\n"
	"}\n"
	"</style>\n"
	"<defs><pattern id=\"hatch\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">"
	"<path class=\"line\" d=\"M3 0v6\"/></pattern></defs>\n";

/* A place outside the scale is at its nearer end. */
static int scale_x(const struct scale *scale, uint64_t place)
{
	if (place <= scale->low)
		return TRACK_LEFT;
	if (place >= scale->high)
		return TRACK_RIGHT;
	return TRACK_LEFT +
	       (int)lround((double)(place - scale->low) /
			   (double)(scale->high - scale->low) * TRACK_WIDTH);
}

/* Draw `width` characters, centred on `y`. `style` lists CSS classes. */
static void canvas_text(struct canvas *canvas, int x, int y, const char *style,
			const char *text, size_t width)
{
	const int half_a_capital = 4;

	strbuf_addf(&canvas->body,
		    "<text x=\"%d\" y=\"%d\" class=\"%s\">%s</text>\n", x,
		    y + half_a_capital, style, markup_xml(text, width));
}

/* Likewise for formatted text, which is not cut. */
PRINTF_LIKE(5, 6)
static void canvas_textf(struct canvas *canvas, int x, int y, const char *style,
			 const char *fmt, ...)
{
	struct strbuf *text = strbuf_temp();
	va_list ap;

	va_start(ap, fmt);
	strbuf_vaddf(text, fmt, ap);
	va_end(ap);
	canvas_text(canvas, x, y, style, text->buf, WHOLE_WIDTH);
}

/* A bar from `left` to `right`, centred on `y`; never too thin to see. */
static void canvas_bar(struct canvas *canvas, int left, int right, int y,
		       int height, const char *style)
{
	if (right - left < 2) {
		left--;
		right = left + 2;
	}
	strbuf_addf(
		&canvas->body,
		"<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" class=\"%s\"/>\n",
		left, y - height / 2, right - left, height, style);
}

static enum shape row_shape(const struct row *row)
{
	switch (row_state(row)) {
	case RUN_GOOD:
		return SHAPE_GOOD;
	case RUN_BAD:
		return row_is_mixed(row) ? SHAPE_MIXED : SHAPE_BAD;
	case RUN_SKIP:
		return SHAPE_SKIP;
	case RUN_RUNNING:
		return SHAPE_RUNNING;
	default:
		return SHAPE_NO_VERDICT;
	}
}

static void canvas_shape(struct canvas *canvas, int x, int y, enum shape shape)
{
	static const char circle[] = "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0";
	static const struct {
		const char *style, *path;
	} shapes[] = {
		[SHAPE_GOOD] = { "good edge", circle },
		[SHAPE_BAD] = { "bad edge", "m0-7l7 7-7 7-7-7z" },
		[SHAPE_MIXED] = { "bad edge", "m0-7l7 12h-14z" },
		[SHAPE_SKIP] = { "hollow", "m-4-4h8v8h-8z" },
		[SHAPE_NO_VERDICT] = { "line", "m-4-4l8 8m0-8l-8 8" },
		[SHAPE_RUNNING] = { "hollow", "m-4-5l9 5-9 5z" },
	};

	strbuf_addf(&canvas->body, "<path class=\"%s\" d=\"M%d %d%s\"/>\n",
		    shapes[shape].style, x, y, shapes[shape].path);
}

/* Append the whole document, and free the canvas. */
static void canvas_finish(struct canvas *canvas, const char *title,
			  struct strbuf *out)
{
	strbuf_addf(
		out,
		SVG_START
		" xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">\n<title>%s",
		CANVAS_WIDTH, canvas->y, CANVAS_WIDTH, canvas->y,
		markup_xml(title, WHOLE_WIDTH));
	strbuf_addf(
		out,
		"</title>\n%s<rect x=\".5\" y=\".5\" width=\"%d\" height=\"%d\" rx=\"6\" class=\"paper\"/>\n%s</svg>\n",
		definitions, CANVAS_WIDTH - 1, canvas->y - 1, canvas->body.buf);
	strbuf_release(&canvas->body);
}

#define TRACK_HEIGHT 18

/* Shapes of one kind that are nearer than this would only hide each other. */
#define SHAPE_SPACING 5

/* For each pixel of the track, a bit for each shape that falls on it. */
struct columns {
	unsigned shapes[TRACK_WIDTH + 1];
};

static void fill_columns(struct columns *columns, const struct rows *rows,
			 const struct scale *scale)
{
	for (size_t i = 0; i < rows->nr; i++) {
		const struct row *row = &rows->v[i];

		/* A probe without a place also has place 0. */
		if (row->place && row->place >= scale->low &&
		    row->place <= scale->high && row_state(row) <= RUN_SKIP)
			columns->shapes[scale_x(scale, row->place) -
					TRACK_LEFT] |=
				(unsigned char)(1U << row_shape(row));
	}
}

/* Draw one bar over each series of skips with no other verdict among them. */
static void draw_skipped(struct canvas *canvas, const struct columns *columns)
{
	const unsigned skip = 1U << SHAPE_SKIP;
	const int overhang = 3;
	int first = -1, last = -1;

	for (int x = 0; x <= TRACK_WIDTH; x++) {
		if (columns->shapes[x] & skip) {
			first = first < 0 ? x : first;
			last = x;
		}
		if (first < 0 ||
		    (x < TRACK_WIDTH && !(columns->shapes[x] & ~skip)))
			continue;
		canvas_bar(canvas, TRACK_LEFT + first - overhang,
			   TRACK_LEFT + last + overhang, canvas->y,
			   TRACK_HEIGHT, "skipped");
		first = -1;
	}
}

static void draw_sides(struct canvas *canvas, const struct scale *scale,
		       const struct scale *left)
{
	int from = scale_x(scale, left->low), to = scale_x(scale, left->high);

	if (from > TRACK_LEFT)
		canvas_bar(canvas, TRACK_LEFT, from, canvas->y, TRACK_HEIGHT,
			   "good side");
	if (to < TRACK_RIGHT)
		canvas_bar(canvas, to, TRACK_RIGHT, canvas->y, TRACK_HEIGHT,
			   "bad side");
	canvas_bar(canvas, from, to, canvas->y, TRACK_HEIGHT, "left");
}

/* Draw the track with every verdict on it, and the range that is left. */
static void draw_track(struct canvas *canvas, const char *label,
		       const struct scale *scale, const struct scale *left)
{
	struct columns columns = { { 0 } };
	uint64_t commits = scale->high - scale->low;

	fill_columns(&columns, canvas->rows, scale);
	canvas_textf(canvas, CANVAS_MARGIN, canvas->y, "", "%s", label);
	canvas_textf(canvas, TRACK_RIGHT + LINE_HEIGHT, canvas->y, "dim",
		     "%" PRIu64 " %s%s", commits, search_noun(canvas->journal),
		     plural(commits));
	draw_sides(canvas, scale, left);
	draw_skipped(canvas, &columns);
	for (enum shape shape = SHAPE_GOOD; shape < SHAPE_SKIP; shape++) {
		for (int x = 0; x <= TRACK_WIDTH; x++) {
			if (columns.shapes[x] & 1U << shape) {
				canvas_shape(canvas, TRACK_LEFT + x, canvas->y,
					     shape);
				x += SHAPE_SPACING - 1;
			}
		}
	}
	canvas->y += LINE_HEIGHT * 3 / 2;
}

#define PLOT_HEIGHT 180

/* Rows this close share a point, which bounds the size of the plot. */
#define POINT_SPACING 2
#define POINTS (TRACK_WIDTH / POINT_SPACING + 1)

struct point {
	size_t values;
	double sum;
	enum shape shape;
};

struct plot {
	struct point point[POINTS];
	double least, most;
	bool is_time;
	int top;
};

static double mean_of(const struct point *point)
{
	return point->sum / (double)point->values;
}

static void fill_plot(struct plot *plot, const struct rows *rows,
		      const struct scale *scale)
{
	for (size_t i = 0; i < rows->nr; i++) {
		const struct row *row = &rows->v[i];
		struct point *point =
			&plot->point[(scale_x(scale, row->place) - TRACK_LEFT) /
				     POINT_SPACING];

		if (!row->values || !isfinite(row->value_sum))
			continue;
		point->values += row->values;
		point->sum += row->value_sum;
		point->shape = row_shape(row);
		plot->is_time = row->value_is_time;
	}
	for (int i = 0; i < POINTS; i++) {
		if (plot->point[i].values) {
			plot->least = fmin(plot->least,
					   mean_of(&plot->point[i]));
			plot->most = fmax(plot->most, mean_of(&plot->point[i]));
		}
	}
}

static int plot_y(const struct plot *plot, double value)
{
	double share = (plot->most - value) / (plot->most - plot->least);

	return plot->top +
	       (int)lround((isfinite(share) ? share : 0.5) * PLOT_HEIGHT);
}

static void draw_level(struct canvas *canvas, const struct plot *plot,
		       double value)
{
	int y = plot_y(plot, value);

	canvas_bar(canvas, TRACK_LEFT, TRACK_RIGHT, y, 1, "left");
	canvas_textf(canvas, TRACK_LEFT - CANVAS_MARGIN, y, "end", "%s",
		     value_text(value, plot->is_time));
}

static void draw_points(struct canvas *canvas, const struct plot *plot)
{
	strbuf_addstr(&canvas->body, "<polyline class=\"line\" points=\"");
	for (int i = 0; i < POINTS; i++) {
		if (plot->point[i].values)
			strbuf_addf(&canvas->body, " %d,%d",
				    TRACK_LEFT + i * POINT_SPACING,
				    plot_y(plot, mean_of(&plot->point[i])));
	}
	strbuf_addstr(&canvas->body, "\"/>\n");
	for (int i = 0; i < POINTS; i++) {
		if (plot->point[i].values)
			canvas_shape(canvas, TRACK_LEFT + i * POINT_SPACING,
				     plot_y(plot, mean_of(&plot->point[i])),
				     plot->point[i].shape);
	}
}

/* Plot the measured values. Returns false, drawing nothing, without any. */
static bool draw_plot(struct canvas *canvas, const struct scale *scale)
{
	struct plot plot = { .least = HUGE_VAL,
			     .most = -HUGE_VAL,
			     .top = canvas->y };

	fill_plot(&plot, canvas->rows, scale);
	if (plot.least > plot.most)
		return false;
	draw_level(canvas, &plot, plot.most);
	if (plot.least < plot.most) {
		draw_level(canvas, &plot, plot.least / 2 + plot.most / 2);
		draw_level(canvas, &plot, plot.least);
	}
	draw_points(canvas, &plot);
	canvas->y += PLOT_HEIGHT + LINE_HEIGHT * 3 / 2;
	return true;
}

#define MOST_ROWS 40
#define MOST_SUSPECTS 5

/* In characters. */
#define TITLE_WIDTH 80
#define LABEL_WIDTH 30
#define TERM_WIDTH 12

/* The place of a commit that the search has met; 0 if it has not. */
static uint64_t find_place(const struct search_journal *journal,
			   const struct oid *commit)
{
	for (size_t i = oid_is_set(commit) ? journal->probe_nr : 0; i--;) {
		const struct probe_start *start = &journal->probe[i].start;

		if (oid_equal(&start->commit, commit) && start->place)
			return start->place;
		if (oid_equal(&start->bad, commit) && start->bad_place)
			return start->bad_place;
	}
	return 0;
}

/* A good bound on a side branch can have a later place than the bad one. */
static struct scale bounds_of(const struct probe_start *start)
{
	struct scale bounds = { start->good_place, start->bad_place };

	if (bounds.low >= bounds.high)
		bounds.low = bounds.high > start->left ?
				     bounds.high - start->left :
				     0;
	return bounds;
}

/* What is left is the latest probe's range, narrowed by its verdict. */
static struct scale find_what_is_left(const struct search_journal *journal)
{
	const struct probe_start *start = latest_probe_start(journal);
	uint64_t culprit = find_place(journal, &journal->result.culprit);
	struct scale left = { 0, journal->original.commits };
	const struct probe_entry *entry;

	if (culprit)
		return (struct scale){ culprit - 1, culprit };
	if (!start || !start->bad_place ||
	    journal->result.outcome == OUTCOME_NO_TRANSITION)
		return left;
	left = bounds_of(start);
	entry = &journal->probe[journal->probe_nr - 1];
	if (!probe_entry_counts(entry) || start->suspects.nr ||
	    start->place <= left.low || start->place >= left.high)
		return left;
	if (entry->result.verdict == VERDICT_GOOD)
		left.low = start->place;
	else if (entry->result.verdict == VERDICT_BAD)
		left.high = start->place;
	return left;
}

static void draw_end(struct canvas *canvas, int x, const char *style,
		     enum verdict verdict, const struct oid *commit)
{
	const char *text = tempfmt("%s %s", oid_short(commit),
				   verdict_term(canvas->journal, verdict));

	canvas_text(canvas, x, canvas->y, style, text,
		    OID_SHORT + 1 + TERM_WIDTH);
}

/* In a long range, what is left soon shrinks to less than a pixel. */
static void draw_close_up(struct canvas *canvas, const struct scale *whole,
			  const struct scale *left)
{
	uint64_t margin = (left->high - left->low) / 2 + 8;
	struct scale near = { left->low > margin ? left->low - margin : 0,
			      left->high + margin };

	if (near.high > whole->high)
		near.high = whole->high;
	if (near.low < near.high && near.high - near.low <= whole->high / 4)
		draw_track(canvas, "close up", &near, left);
}

/* Repeats that agree are not counted, so the file need not be rewritten. */
static void draw_label(struct canvas *canvas, const struct row *row)
{
	const struct search_journal *journal = canvas->journal;
	struct strbuf text = STRBUF_INIT, remarks = STRBUF_INIT;

	strbuf_addstr(&text, run_state_term(journal, row_state(row)));
	if (row_is_mixed(row))
		strbuf_addf(&text, " in %zu of %zu", row->count[RUN_BAD],
			    row->count[RUN_BAD] + row->count[RUN_GOOD]);
	strbuf_addch(&text, ' ');
	row_add_value(&text, row);
	strbuf_rtrim(&text);
	row_add_remarks(&remarks, journal, row);
	if (remarks.len)
		strbuf_addf(&text, " (%s)", remarks.buf);
	canvas_text(canvas, TRACK_RIGHT + LINE_HEIGHT, canvas->y, "", text.buf,
		    LABEL_WIDTH);
	strbuf_release(&text);
	strbuf_release(&remarks);
}

static void draw_row(struct canvas *canvas, const struct scale *whole,
		     size_t nr)
{
	const struct row *row = &canvas->rows->v[nr];
	const struct probe_start *start =
		&canvas->journal->probe[row->first].start;
	const struct scale bounds = bounds_of(start);
	bool placed = whole->high && (start->bad_place || start->place);
	int y = canvas->y;

	canvas_textf(canvas, CANVAS_MARGIN + 22, y, "dim end", "%zu", nr + 1);
	canvas_text(canvas, CANVAS_MARGIN + 28, y, "id",
		    oid_short(&start->commit), OID_SHORT);
	if (start->left)
		canvas_textf(canvas, TRACK_LEFT - 12, y, "dim end", "%" PRIu64,
			     start->left);
	if (placed)
		canvas_bar(canvas, TRACK_LEFT, TRACK_RIGHT, y, 2, "track");
	else if (whole->high)
		canvas_textf(canvas, TRACK_LEFT, y, "dim",
			     "before the range was known");
	if (placed && start->bad_place)
		canvas_bar(canvas, scale_x(whole, bounds.low),
			   scale_x(whole, bounds.high), y, 8, "left");
	canvas_shape(canvas,
		     placed ? scale_x(whole, row->place) : TRACK_RIGHT + 8, y,
		     row_shape(row));
	draw_label(canvas, row);
	canvas->y += LINE_HEIGHT;
}

static void draw_rows(struct canvas *canvas, const struct scale *whole)
{
	size_t nr = canvas->rows->nr;
	size_t hidden = nr > MOST_ROWS ? nr - MOST_ROWS : 0;

	canvas_textf(canvas, CANVAS_MARGIN + 28, canvas->y, "dim", "probe");
	if (whole->high)
		canvas_textf(canvas, TRACK_LEFT - 12, canvas->y, "dim end",
			     "left");
	if (hidden)
		canvas_textf(canvas, TRACK_LEFT, canvas->y, "dim",
			     "the latest %d of %zu", MOST_ROWS, nr);
	canvas->y += LINE_HEIGHT;
	for (size_t i = hidden; i < nr; i++)
		draw_row(canvas, whole, i);
	canvas->y += LINE_HEIGHT / 2;
}

static void draw_suspects(struct canvas *canvas)
{
	const struct probe_start *start = latest_probe_start(canvas->journal);

	if (!start || !start->suspects.nr ||
	    oid_is_set(&canvas->journal->result.culprit))
		return;
	for (size_t i = 0; i < start->suspects.nr && i < MOST_SUSPECTS; i++) {
		double share = fmin(1, fmax(0, start->probabilities.v[i]));
		int y = canvas->y;

		canvas_textf(canvas, CANVAS_MARGIN, y, "", "suspect");
		canvas_text(canvas, TRACK_LEFT - 12, y, "id end",
			    oid_short(&start->suspects.v[i]), OID_SHORT);
		canvas_bar(canvas, TRACK_LEFT, TRACK_RIGHT, y, 10, "track");
		canvas_bar(canvas, TRACK_LEFT,
			   TRACK_LEFT + (int)lround(share * TRACK_WIDTH), y, 10,
			   "bad");
		canvas_textf(canvas, TRACK_RIGHT + LINE_HEIGHT, y, "",
			     "%.0f%% likely", floor(share * 100));
		canvas->y += LINE_HEIGHT;
	}
	canvas->y += LINE_HEIGHT / 2;
}

static void draw_legend(struct canvas *canvas)
{
	const char *const names[SHAPE_COUNT] = {
		[SHAPE_GOOD] = probe_term(canvas->journal, VERDICT_GOOD),
		[SHAPE_BAD] = verdict_term(canvas->journal, VERDICT_BAD),
		[SHAPE_MIXED] = "both",
		[SHAPE_SKIP] = "skip",
		[SHAPE_NO_VERDICT] = "no verdict",
		[SHAPE_RUNNING] = "running",
	};
	const int spacing = 96;
	int x = CANVAS_MARGIN + 8, y = canvas->y;

	for (enum shape shape = 0; shape < SHAPE_COUNT; shape++, x += spacing) {
		canvas_shape(canvas, x, y, shape);
		canvas_text(canvas, x + 12, y, "dim", names[shape], TERM_WIDTH);
	}
	canvas_bar(canvas, x - 8, x + 8, y, 10, "left");
	canvas_textf(canvas, x + 14, y, "dim", "undecided");
	x += spacing;
	canvas_bar(canvas, x - 8, x + 8, y, 10, "skipped");
	canvas_textf(canvas, x + 14, y, "dim", "skipped stretch");
	canvas->y += LINE_HEIGHT;
}

static void draw_search(struct canvas *canvas)
{
	const struct search_journal *journal = canvas->journal;
	const struct scale whole = { 0, journal->original.commits };
	bool walk = journal->start.kind == SEARCH_WALK;
	const struct scale left = walk ? whole : find_what_is_left(journal);

	if (whole.high) {
		const struct search_ends *ends = &canvas->journal->original;

		if (ends->good.nr)
			draw_end(canvas, TRACK_LEFT, "id dim", VERDICT_GOOD,
				 &ends->good.v[0]);
		draw_end(canvas, TRACK_RIGHT, "id dim end", VERDICT_BAD,
			 &ends->bad);
		canvas->y += LINE_HEIGHT;
		draw_track(canvas, "the whole range", &whole, &left);
	}
	if (!walk || !whole.high || !draw_plot(canvas, &whole))
		draw_rows(canvas, &whole);
	draw_close_up(canvas, &whole, &left);
}

void range_svg_add(struct strbuf *out, const struct search_journal *journal,
		   const struct rows *rows)
{
	struct canvas canvas = { STRBUF_INIT, journal, rows, LINE_HEIGHT + 4 };

	canvas_text(&canvas, CANVAS_MARGIN, canvas.y, "title",
		    state_text(journal, &journal->result), TITLE_WIDTH);
	canvas.y += LINE_HEIGHT * 3 / 2;
	draw_search(&canvas);
	draw_suspects(&canvas);
	draw_legend(&canvas);
	canvas_finish(&canvas, state_text(journal, &journal->result), out);
}
