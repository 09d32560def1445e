#include "base/compat.h"
#include "report/svg-canvas.h"
#include "report/markup.h"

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

int scale_x(const struct scale *scale, uint64_t place)
{
	if (place <= scale->low)
		return TRACK_LEFT;
	if (place >= scale->high)
		return TRACK_RIGHT;
	return TRACK_LEFT +
	       (int)lround((double)(place - scale->low) /
			   (double)(scale->high - scale->low) * TRACK_WIDTH);
}

void canvas_text(struct canvas *canvas, int x, int y, const char *style,
		 const char *text, size_t width)
{
	const int half_a_capital = 4;

	strbuf_addf(&canvas->body, "<text x=\"%d\" y=\"%d\" class=\"%s\">", x,
		    y + half_a_capital, style);
	markup_add_xml(&canvas->body, text, width);
	strbuf_addstr(&canvas->body, "</text>\n");
}

void canvas_textf(struct canvas *canvas, int x, int y, const char *style,
		  const char *fmt, ...)
{
	struct strbuf text = STRBUF_INIT;
	va_list ap;

	va_start(ap, fmt);
	strbuf_vaddf(&text, fmt, ap);
	va_end(ap);
	canvas_text(canvas, x, y, style, text.buf, WHOLE_WIDTH);
	strbuf_release(&text);
}

void canvas_bar(struct canvas *canvas, int left, int right, int y, int height,
		const char *style)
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

enum shape row_shape(const struct row *row)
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

void canvas_shape(struct canvas *canvas, int x, int y, enum shape shape)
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

void canvas_finish(struct canvas *canvas, const char *title, struct strbuf *out)
{
	strbuf_addf(
		out,
		SVG_START
		" xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">\n<title>",
		CANVAS_WIDTH, canvas->y, CANVAS_WIDTH, canvas->y);
	markup_add_xml(out, title, WHOLE_WIDTH);
	strbuf_addf(
		out,
		"</title>\n%s<rect x=\".5\" y=\".5\" width=\"%d\" height=\"%d\" rx=\"6\" class=\"paper\"/>\n%s</svg>\n",
		definitions, CANVAS_WIDTH - 1, canvas->y - 1, canvas->body.buf);
	strbuf_release(&canvas->body);
}
