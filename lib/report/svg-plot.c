#include "base/compat.h"
#include "report/svg-canvas.h"
#include "report/phrases.h"

#define PLOT_HEIGHT 180

/* Rows that lie this near share a point, so the plot has a bound. */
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
	struct strbuf text = STRBUF_INIT;
	int y = plot_y(plot, value);

	phrase_add_value(&text, value, plot->is_time);
	canvas_bar(canvas, TRACK_LEFT, TRACK_RIGHT, y, 1, "left");
	canvas_textf(canvas, TRACK_LEFT - CANVAS_MARGIN, y, "end", "%s",
		     text.buf);
	strbuf_release(&text);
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

bool svg_draw_plot(struct canvas *canvas, const struct scale *scale)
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
