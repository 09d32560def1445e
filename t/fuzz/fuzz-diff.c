/*
 * The input is a patch. Any subset of its hunks is a patch again, with just the
 * chosen lines in their old places; and what Windows does to it is undone.
 *
 * Its halves are also the two files of "reduce --against".
 */
#include "fuzz.h"
#include "base/hash.h"
#include "reduce/line-changes.h"
#include "explain/hunk-graph.h"
#include "recipe/typography.h"

/* Append the lines with that sign: those that are chosen, or all. */
static void add_changes(struct strbuf *out, const struct hunks *hunks,
			const bool *chosen, char sign)
{
	for (size_t i = 0; i < hunks->line_nr; i++) {
		const struct hunk_line *line = &hunks->line[i];

		if (line->sign != sign || (chosen && !chosen[line->unit]))
			continue;
		if (sign == '-')
			strbuf_addf(out, "%zu:", line->old);
		strbuf_add(out, line->text.text, line->text.len);
	}
}

static void check_changes(const struct hunks *all, const bool *chosen,
			  const struct hunks *part, char sign)
{
	struct strbuf wanted = STRBUF_INIT, written = STRBUF_INIT;

	add_changes(&wanted, all, chosen, sign);
	add_changes(&written, part, NULL, sign);
	CHECK(strbuf_equal(&wanted, &written));
	strbuf_release(&wanted);
	strbuf_release(&written);
}

static void check_subset(const struct hunks *hunks, enum hunk_split split,
			 uint64_t mask)
{
	bool *chosen = xcalloc(hunks->nr + 1, sizeof(*chosen));
	struct strbuf out = STRBUF_INIT;
	struct hunks part = { 0 };

	for (size_t i = 0; i < hunks->nr; i++)
		chosen[i] = mask >> i % 64 & 1;
	hunks_complete(hunks, chosen);
	hunks_write(hunks, chosen, &out);
	CHECK(mask || !out.len);
	CHECK(!hunks_parse(&part, out.buf, out.len, split));
	check_changes(hunks, chosen, &part, '-');
	check_changes(hunks, chosen, &part, '+');
	hunks_release(&part);
	strbuf_release(&out);
	free(chosen);
}

/* Lines that are added before these could take them past nine digits. */
static bool has_far_lines(const struct hunks *hunks)
{
	for (size_t i = 0; i < hunks->line_nr; i++) {
		if (hunks->line[i].old > 900000000)
			return true;
	}
	return false;
}

/* Every hunk is in a group, which comes no earlier than any that it needs. */
static void check_graph(const struct hunks *hunks)
{
	const struct subset all = { &(struct unit_span){ 0, hunks->nr }, 1 };
	const struct strvec suspects = STRVEC_INIT;
	size_t *group = xcalloc(hunks->nr, sizeof(*group));
	bool *chosen = subset_flags(&all, hunks->nr);
	struct unit_graph graph;

	hunk_graph_init(&graph, hunks);
	hunk_graph_rank_files(&graph, hunks, &suspects);
	unit_graph_complete(&graph, chosen, group);
	for (size_t unit = 0; unit < hunks->nr; unit++) {
		CHECK(group[unit] != NO_GROUP);
		for (size_t i = 0; i < graph.needs[unit].nr; i++)
			CHECK(group[graph.needs[unit].v[i]] <= group[unit]);
	}
	unit_graph_release(&graph);
	free(chosen);
	free(group);
}

static void check_hunks(const char *text, size_t len, enum hunk_split split)
{
	struct hunks hunks = { 0 };

	if (!hunks_parse(&hunks, text, len, split) && !has_far_lines(&hunks)) {
		check_subset(&hunks, split, 0);
		check_subset(&hunks, split, UINT64_MAX);
		check_subset(&hunks, split, hash_quick(text, len));
		check_graph(&hunks);
	}
	hunks_release(&hunks);
}

static void check_repair(const char *text, size_t len)
{
	struct strbuf patch = STRBUF_INIT, windows = STRBUF_INIT;
	const char *repair;
	bool is_unix;

	strbuf_add(&patch, text, len);
	is_unix = fuzz_is_unix(patch.buf, len) && has_suffix(patch.buf, "\n");
	fuzz_add_windows(&windows, patch.buf);
	if (!patch_repair(&patch, &repair) && is_unix) {
		CHECK(!patch_repair(&windows, &repair) && repair);
		CHECK(strbuf_equal(&patch, &windows));
	}
	strbuf_release(&patch);
	strbuf_release(&windows);
}

static void check_pieces(const struct strbuf *text, enum piece_kind kind)
{
	struct pieces pieces;
	size_t at = 0, len;

	pieces_cut(&pieces, text, kind);
	for (size_t i = 0; i < pieces.nr; i++, at += len)
		CHECK(pieces_at(&pieces, i, i + 1, &len) == text->buf + at &&
		      len);
	CHECK(at == text->len);
	pieces_release(&pieces);
}

/* No change gives the good text, and all of them give the bad one. */
static void check_difference(const struct strbuf *good,
			     const struct strbuf *bad)
{
	struct pieces good_lines, bad_lines;
	struct line_changes difference = { &good_lines, &bad_lines };
	struct strbuf out = STRBUF_INIT;
	struct subset set = { 0 };

	pieces_cut(&good_lines, good, PIECE_LINE);
	pieces_cut(&bad_lines, bad, PIECE_LINE);
	line_changes_compare(&difference, good_lines.nr / 2, bad_lines.nr / 3);
	line_changes_compare(&difference, good_lines.nr, bad_lines.nr);
	line_changes_apply(&difference, &set, &out);
	CHECK(strbuf_equal(&out, good));
	strbuf_reset(&out);
	subset_append(&set, 0, difference.nr);
	line_changes_apply(&difference, &set, &out);
	CHECK(strbuf_equal(&out, bad));
	subset_release(&set);
	strbuf_release(&out);
	line_changes_release(&difference);
	pieces_release(&good_lines);
	pieces_release(&bad_lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct strbuf good = STRBUF_INIT, bad = STRBUF_INIT;
	const char *text = (const char *)data;

	check_hunks(text, size, SPLIT_BY_HUNK);
	check_hunks(text, size, SPLIT_BY_FILE);
	check_repair(text, size);

	strbuf_add(&good, text, size / 2);
	strbuf_add(&bad, text + good.len, size - good.len);
	check_pieces(&bad, PIECE_WORD);
	check_pieces(&bad, PIECE_PARAGRAPH);
	check_difference(&good, &bad);
	strbuf_release(&good);
	strbuf_release(&bad);
	return 0;
}
