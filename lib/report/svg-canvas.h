#ifndef REPORT_SVG_CANVAS_H
#define REPORT_SVG_CANVAS_H

#include "report/probe-rows.h"

/*
 * Drawing primitives for range.svg. Each part of the picture draws from `y`
 * down, and leaves `y` below itself. A `style` lists CSS classes from
 * svg-canvas.c.
 */
struct canvas {
	struct strbuf body;
	const struct search_journal *journal;
	const struct rows *rows;
	int y;
};

/* Every SVG file of ours starts with this, and no other file does. */
#define SVG_START "<svg class=\"git-bisectx\""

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

/* A place outside the scale is at its nearer end. */
int scale_x(const struct scale *scale, uint64_t place);

/* Any text, cut to `width` characters, centred on the height `y`. */
void canvas_text(struct canvas *canvas, int x, int y, const char *style,
		 const char *text, size_t width);

/* Likewise for formatted text, which is not cut. */
PRINTF_LIKE(5, 6)
void canvas_textf(struct canvas *canvas, int x, int y, const char *style,
		  const char *fmt, ...);

/* A bar from `left` to `right`, centred on `y`; never too thin to see. */
void canvas_bar(struct canvas *canvas, int left, int right, int y, int height,
		const char *style);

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

enum shape row_shape(const struct row *row);
void canvas_shape(struct canvas *canvas, int x, int y, enum shape shape);

/* Append the whole document, and free the canvas. */
void canvas_finish(struct canvas *canvas, const char *title,
		   struct strbuf *out);

#endif /* REPORT_SVG_CANVAS_H */
