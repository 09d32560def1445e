#include "unit.h"

#include "explain/hunk-graph.h"

/*
 * A sample's lines are those of a hunk, and "=<path>" starts a file. `needs`
 * has "a>b" where hunk a needs hunk b, directly or not.
 */
static const struct sample {
	const char *lines, *needs;
} samples[] = {
	/* A new name, in several languages. */
	{ "=a.h\n+#define MAX 3\n=a.c\n+\tx = MAX;\n x\n+\ty = 2;\n", "1>0 " },
	{ "=a.c\n+typedef struct {\n+\tint n;\n+} box;\n ;\n+\tbox b;\n",
	  "1>0 " },
	{ "=a.c\n+static int\n+twice(int n) {}\n ;\n+\treturn twice(1);\n",
	  "1>0 " },
	{ "=a.h\n+\tint size;\n=a.c\n+\tp->size = 1;\n", "1>0 " },
	{ "=a.h\n /* See http://h */\n+\tint n;\n=a.c\n+\tp->n = 1;\n",
	  "1>0 " },
	{ "=a.h\n+\tdirty : 1,\n=a.c\n+\tp->dirty = 1;\n", "1>0 " },
	{ "=a.h\n+\tBLUE = 3,\n=a.c\n+\tpaint(BLUE);\n", "1>0 " },
	{ "=a.py\n+    return helper(1)\n \n+def helper(n):\n", "0>1 " },
	{ "=a.py\n+LIMIT = 3\n \n+    return LIMIT\n", "1>0 " },
	{ "=a.go\n+\ts.Close()\n }\n+func (s *T) Close() {}\n", "0>1 " },
	{ "=a.rs\n+    pub fn len(&self) {}\n=b.rs\n+    v.len();\n", "1>0 " },
	{ "=A.java\n+    go(1);\n ;\n+    void go(int n) {}\n", "0>1 " },

	/* A name that goes, and a function whose parameters change. */
	{ "=a.c\n-int old;\n ;\n-\told = 1;\n", "0>1 " },
	{ "=a.c\n-void f(int a)\n+void f(int a, int b)\n ;\n-\tf(1);\n+\tf(1, 2);\n",
	  "0>1 1>0 " },
	{ "=a.c\n-#define N 1\n+#define N 2\n ;\n-\tf(N);\n+\tg(N);\n", "" },

	{ "=a.c\n-int f(int a)\n+int g(int a)\n ;\n+\ta++;\n", "" },

	/* A function that moves. */
	{ "=a.c\n-void f(void) {}\n=b.c\n+void f(void) {}\n", "0>1 1>0 " },

	/* A local name holds to the end of its function. */
	{ "=a.c\n f()\n+\tint i, n;\n ;\n+\tn++;\n g()\n+\tn++;\n", "1>0 " },
	{ "=a.c\n f()\n+\tint n;\n out:\n+\tn++;\n", "1>0 " },

	{ "=a.c\n f()\n-\tint n;\n ;\n+g()\n ;\n-\tn++;\n", "0>2 " },

	/* Brackets. */
	{ "=a.c\n+\tif (x) {\n ;\n+\ty();\n ;\n+\t}\n", "0>2 2>0 " },
	{ "=a.c\n+#ifdef X\n ;\n+#endif\n", "0>1 1>0 " },
	{ "=a.c\n+\tf('{', \"{\"); /* { */\n ;\n+\t}\n", "" },

	/* What is no definition. */
	{ "=a.c\n+\tx = y * z;\n ;\n+\tz++;\n", "" },
	{ "=a.c\n+\treturn f(1);\n ;\n+\tf(2);\n", "" },
	{ "=a.c\n+/*\n+int n;\n+*/\n ;\n+\tn++;\n", "" },
	{ "=a.c\n+int n;\n ;\n+\tputs(\"n\"); // n\n", "" },
	{ "=NEWS.md\n+Use f() here\n=a.c\n+\tf();\n", "" },
};

static void add_file(struct strbuf *patch, char *const *line)
{
	size_t old = 0, new = 0, nr = 1;

	for (; line[nr] && *line[nr] != '='; nr++) {
		old += *line[nr] != '+';
		new += *line[nr] != '-';
	}
	strbuf_addf(patch, "diff --git a/%s b/%s\n@@ -1,%zu +1,%zu @@\n",
		    *line + 1, *line + 1, old, new);
	for (size_t i = 1; i < nr; i++)
		strbuf_addf(patch, "%s\n", line[i]);
}

static void make_patch(struct strbuf *patch, const char *text)
{
	struct strvec lines = STRVEC_INIT;

	strvec_split(&lines, text, strlen(text), '\n');
	for (size_t i = 0; i < lines.nr; i++) {
		if (*lines.v[i] == '=')
			add_file(patch, lines.v + i);
	}
	strvec_release(&lines);
}

static void assert_needs(const char *patch, const char *expected)
{
	struct strbuf needs = STRBUF_INIT;
	struct hunks hunks = { 0 };
	struct unit_graph graph;

	assert_int_equal(
		hunks_parse(&hunks, patch, strlen(patch), SPLIT_BY_HUNK), 0);
	hunk_graph_init(&graph, &hunks);
	for (size_t a = 0; a < hunks.nr; a++) {
		bool *chosen = xcalloc(hunks.nr, sizeof(*chosen));

		chosen[a] = true;
		unit_graph_complete(&graph, chosen, NULL);
		for (size_t b = 0; b < hunks.nr; b++) {
			if (a != b && chosen[b])
				strbuf_addf(&needs, "%zu>%zu ", a, b);
		}
		free(chosen);
	}
	if (strcmp(needs.buf, expected) != 0)
		fail_msg("'%s' instead of '%s' for\n%s", needs.buf, expected,
			 patch);
	unit_graph_release(&graph);
	hunks_release(&hunks);
	strbuf_release(&needs);
}

static void names_and_brackets_tie_hunks(void **state UNUSED)
{
	for (size_t i = 0; i < ARRAY_SIZE(samples); i++) {
		struct strbuf patch = STRBUF_INIT;

		make_patch(&patch, samples[i].lines);
		assert_needs(patch.buf, samples[i].needs);
		strbuf_release(&patch);
	}
}

static void a_new_file_defines_its_name(void **state UNUSED)
{
	assert_needs("diff --git a/a.c b/a.c\n@@ -0,0 +1 @@\n"
		     "+#include \"lib/list.h\"\n"
		     "diff --git a/lib/list.h b/lib/list.h\n"
		     "new file mode 100644\n@@ -0,0 +1 @@\n+/* Empty. */\n",
		     "0>1 ");
}

static void suspects_and_sources_come_first(void **state UNUSED)
{
	struct strbuf patch = STRBUF_INIT;
	struct strvec suspects = STRVEC_INIT;
	struct hunks hunks = { 0 };
	struct unit_graph graph;
	const size_t order[] = { 5, 3, 2, 0 };

	make_patch(&patch, "=README\n+a\n b\n+c\n=a.c\n+a\n=b.c\n+a\n b\n+c\n");
	strbuf_addstr(&patch, "diff --git \"a/\\303\\251\\t.c\" "
			      "\"b/\\303\\251\\t.c\"\n@@ -0,0 +1 @@\n+a\n");
	strvec_push(&suspects, "\303\251\t.c");
	assert_int_equal(
		hunks_parse(&hunks, patch.buf, patch.len, SPLIT_BY_HUNK), 0);
	hunk_graph_init(&graph, &hunks);
	hunk_graph_rank_files(&graph, &hunks, &suspects);
	assert_int_equal(graph.suspect_nr, 1);
	assert_int_equal(graph.file_nr, ARRAY_SIZE(order));
	for (size_t i = 0; i < ARRAY_SIZE(order); i++)
		assert_int_equal(graph.file[i].from, order[i]);
	unit_graph_release(&graph);
	hunks_release(&hunks);
	strvec_release(&suspects);
	strbuf_release(&patch);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_and_brackets_tie_hunks),
		cmocka_unit_test(a_new_file_defines_its_name),
		cmocka_unit_test(suspects_and_sources_come_first),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
