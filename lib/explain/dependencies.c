/* Name the pinned packages whose versions the essential hunks change. */

#include "base/compat.h"
#include "explain/pins.h"
#include "explain/version.h"
#include "explain/explain-internal.h"

static void describe_bump(struct strbuf *out, const char *file,
			  const struct bump *bump)
{
	const char *verb = bump->new ? "adds" : "drops";

	strbuf_addf(out, "%s %s %s ", file,
		    bump->old && bump->new ? "moves" : verb, bump->name);
	if (bump->old && bump->new) {
		strbuf_addstr(out, "from ");
		version_add_short(out, bump->old);
		strbuf_addstr(out, " to ");
	}
	version_add_short(out, bump->new ? bump->new : bump->old);
}

static int add_bump(struct explain *explain, const char *file,
		    const struct bump *bump)
{
	struct strbuf line = STRBUF_INIT;

	describe_bump(&line, file, bump);
	strvec_take(&explain->result.details, strbuf_detach(&line));
	return explain_upstream(
		explain,
		explanation_add_dependency(explain->explanation, bump->name,
					   file, bump->old, bump->new));
}

static int read_pins(struct repo *repo, const struct oid *commit,
		     const char *path, struct pins *pins)
{
	struct strbuf text = STRBUF_INIT;
	int ret = commit_read_file(repo, commit->hex, path, &text);

	if (ret > 0)
		pins_read(pins, path, text.buf);
	strbuf_release(&text);
	return ret;
}

static int compare_pins(struct explain *explain, const char *path)
{
	struct repo *repo = explain->session->repo;
	struct pins old = { STRVEC_INIT, STRVEC_INIT }, new = old;
	struct bumps bumps = { 0 };
	int ret = 0;

	if (read_pins(repo, &explain->parent, path, &old) < 0 ||
	    read_pins(repo, &explain->essential.pick, path, &new) < 0)
		ret = -1;
	pins_compare(&old, &new, &bumps);
	for (size_t i = 0; !ret && i < bumps.nr; i++)
		ret = add_bump(explain, path, &bumps.v[i]);
	bumps_release(&bumps);
	pins_release(&old);
	pins_release(&new);
	return ret;
}

static void warn_if_unused(const struct explanation *result, const char *option)
{
	char *name = xstrndup(option, strcspn(option, "="));
	bool used = false;

	for (size_t i = 0; i < result->dependency_nr; i++)
		used |= !strcmp(result->dependency[i].name, name);
	if (!used)
		warning("--upstream names '%s', whose version the patch does not change",
			name);
	free(name);
}

int explain_pins(struct explain *explain)
{
	const struct strvec *upstream = &explain->options->upstream;

	for (size_t i = 0; i < explain->changes.nr; i++) {
		const char *path = explain->changes.v[i].path;

		if (pins_can_read(path) && compare_pins(explain, path) < 0)
			return -1;
	}
	for (size_t i = 0; i < upstream->nr; i++)
		warn_if_unused(explain->explanation, upstream->v[i]);
	return 0;
}
