#include "base/compat.h"
#include "base/text.h"
#include "report/svg-canvas.h"

#define STRIP_HEIGHT 18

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

		/* Place 0 is also that of a probe that has none. */
		if (row->place && row->place >= scale->low &&
		    row->place <= scale->high && row_state(row) <= RUN_SKIP)
			columns->shapes[scale_x(scale, row->place) -
					TRACK_LEFT] |=
				(unsigned char)(1U << row_shape(row));
	}
}

/* A stretch goes from skip to skip, while no other verdict comes between. */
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
			   STRIP_HEIGHT, "skipped");
		first = -1;
	}
}

static void draw_shapes(struct canvas *canvas, const struct columns *columns,
			enum shape shape)
{
	for (int x = 0; x <= TRACK_WIDTH; x++) {
		if (columns->shapes[x] & 1U << shape) {
			canvas_shape(canvas, TRACK_LEFT + x, canvas->y, shape);
			x += SHAPE_SPACING - 1;
		}
	}
}

static void draw_sides(struct canvas *canvas, const struct scale *scale,
		       const struct scale *left)
{
	int from = scale_x(scale, left->low), to = scale_x(scale, left->high);

	if (from > TRACK_LEFT)
		canvas_bar(canvas, TRACK_LEFT, from, canvas->y, STRIP_HEIGHT,
			   "good side");
	if (to < TRACK_RIGHT)
		canvas_bar(canvas, to, TRACK_RIGHT, canvas->y, STRIP_HEIGHT,
			   "bad side");
	canvas_bar(canvas, from, to, canvas->y, STRIP_HEIGHT, "left");
}

void svg_draw_track(struct canvas *canvas, const char *label,
		    const struct scale *scale, const struct scale *left)
{
	struct columns columns = { { 0 } };
	uint64_t commits = scale->high - scale->low;

	fill_columns(&columns, canvas->rows, scale);
	canvas_textf(canvas, CANVAS_MARGIN, canvas->y, "", "%s", label);
	canvas_textf(canvas, TRACK_RIGHT + LINE_HEIGHT, canvas->y, "dim",
		     "%" PRIu64 " commit%s", commits, plural(commits));
	draw_sides(canvas, scale, left);
	draw_skipped(canvas, &columns);
	for (enum shape shape = SHAPE_GOOD; shape < SHAPE_SKIP; shape++)
		draw_shapes(canvas, &columns, shape);
	canvas->y += LINE_HEIGHT * 3 / 2;
}
