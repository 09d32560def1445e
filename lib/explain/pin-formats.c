#include "base/compat.h"
#include "explain/pins.h"

#define SPACE "[ \r]*"
#define WORD "([^ \r',(){}]+)"

/* The value of a key: in JSON; in YAML, TOML or INI; and in CMake. */
#define JSON(key) "'" key "' *: *'([^'\r]+)"
#define FIELD(key) "[ \r{,]" key " *[:= ] *'?" WORD
#define ARGUMENT(key) "[ \r(]" key "[ \r]+'?" WORD

/* In JSON: the start of a named object; its members; the first string. */
#define OBJECT "'[^'\r]*' *: *\\{"
#define MEMBERS "([^{}]|\\{[^{}]*\\})*"
#define FIRST_STRING "'([^'\r]+)"

/* The commit of a package from git, on the line that tells its source. */
#define FROM_GIT                                                  \
	"(source|resolved|resolution)[^\r]*"                      \
	"(git[+:@ ][^\r]*#|\\.git#|#commit=|commit: |/tar\\.gz/)" \
	"([0-9a-f]+)"

/* The start of ".tar", ".tgz", ".tbz", ".txz", ".zip", ".7z" or ".whl". */
#define ARCHIVE "\\.[tz7w][abghixz]"

/* The version in a URL: where forges put a tag, or in an archive's name. */
#define IN_URL                                              \
	"/(releases/download|-/archive)/([^ \r/]+)",        \
		"/(archive|tags|heads)/([^ \r/]+)" ARCHIVE, \
		"/(tarball|zipball|tar\\.gz|zip)/" WORD,    \
		"/(v?\\d[^ \r/]*)" ARCHIVE, "[-_](v?\\d[^ \r/]*)" ARCHIVE

const struct pin_format pin_formats[] = {
	/* C and C++ */
	{
		/* CPM's short form is "gh:user/name@version#tag", or a URL. */
		.files = "CMakeLists\\.txt|.*\\.cmake",
		.within = "(set|SET|CPM\\w+|cpm\\w+|vcpkg_from_\\w+) *\\([^)]*|"
			  "\\w+ *\\([^)]*[ \r](GIT_TAG|URL)[ \r][^)]*",
		.has_variables = true,
		.name = { ARGUMENT("NAME"),
			  "(HUB_|LAB_|BUCKET_|[ \r])REPO\\w*[ \r]+[^ \r]*/" WORD,
			  "/([^/'@#]+)\\.git[@#]", "'\\w+:[^/']+/([^/'@#]+)",
			  "\\(" SPACE "(URI +)?'[^']*/([^/']+)[-_]v?\\d",
			  "\\(" SPACE "'?" WORD },
		.version = { ARGUMENT("(GIT_TAG|REF)"), IN_URL,
			     ARGUMENT("VERSION"), ":[^ \r']*#([^ \r'@]+)",
			     ":[^ \r']*/[^ \r']*@([^ \r'#]+)" },
	},
	{
		.files = "conanfile\\.txt",
		.one_a_line = true,
		.within = "requires] *(\r([^\r[][^\r]*)?)*",
		.start = "\r",
		.name = { "([^ \r/]+)/" },
		.version = { "/(.+)" },
	},
	{
		/* Each string such as "name/1.0#revision%time". */
		.files = "conanfile\\.py|conan\\.lock",
		.one_a_line = true,
		.within = "'[a-z0-9_+.-]+/(\\d|\\[|cci\\.)[^'\r%]*",
		.name = { "'([^/]+)" },
		.version = { "/(.+)" },
	},
	{
		/* It writes a port's revision after "#", as we do a commit. */
		.files = "vcpkg(-configuration)?\\.json",
		.within = "[,[]" SPACE "\\{" MEMBERS,
		.name = { JSON("name") },
		.version = { JSON("version(>=|-\\w+)?") },
		.commit = { "'port-version' *: *(\\d+)" },
	},
	{
		/* A registry is named by its repository. */
		.files = "vcpkg(-configuration)?\\.json",
		.within = "'builtin-baseline'[^,]*|[^{}]*'baseline'[^{}]*",
		.name = { "/([^/']+)\\.git'", "'repository'[^,]*/([^/']+)'" },
		.name_in_path = "(vcpkg)",
		.version = { JSON("(builtin-)?baseline") },
	},
	{
		.files = ".*\\.wrap",
		.name_in_path = "([^/]+)\\.wrap$",
		.version = { FIELD("(revision|wrapdb_version)"), IN_URL },
	},
	{
		.files = "(west[^/]*|submanifests/.*)\\.ya?ml",
		.start = "\r *(- *\\{?[a-z-]+: |defaults:)",
		.name = { "^\r *(defaults):", FIELD("name") },
		.version = { FIELD("revision") },
	},

	/* JavaScript */
	{
		.files = "package\\.json",
		.one_a_line = true,
		.within = "'(dependencies|devDependencies|optionalDependencies|"
			  "overrides|resolutions)' *: *\\{" MEMBERS,
		.start = "[{,]" SPACE "'",
		.name = { FIRST_STRING },
		.version = { "' *: *'([^'\r]+)" },
	},
	{
		/* A key is a path. The project's workspaces are no packages. */
		.files = "package-lock\\.json|npm-shrinkwrap\\.json",
		.start = OBJECT,
		.name = { "^'[^']*node_modules/([^']+)" },
		.version = { JSON("version") },
		.commit = { FROM_GIT },
	},
	{
		/* In its first format, a key is a name. */
		.files = "package-lock\\.json|npm-shrinkwrap\\.json",
		.within = "'dependencies' *: *\\{" SPACE OBJECT ".*",
		.start = OBJECT,
		.name = { FIRST_STRING },
		.version = { "\\{" SPACE JSON("version") },
		.commit = { FROM_GIT },
	},
	{
		.files = "yarn\\.lock",
		.start = "\r[^ \r]",
		.unless = "^\r[^\r]*@workspace:",
		.name = { "^\r'?(@?[^@\r']+)@" },
		.version = { FIELD("version") },
		.commit = { FROM_GIT },
	},
	{
		/*
		 * A key is "name@1.0" since format 9, "/name@1.0(peers)" since
		 * format 6, and "/name/1.0_peers" before. Another registry's
		 * name may stand first.
		 */
		.files = "pnpm-lock\\.yaml",
		.within = "\rpackages:(\r( [^\r]*)?)*",
		.start = "\r  [^ \r]",
		.name = { "\r    name: '?" WORD,
			  "^\r  '?([^@/\r]*/)?(@[^/\r]+/[^@/\r]+|[^@/\r]+)[@/]" },
		.version = { "\r    version: '?" WORD,
			     "[@/](\\d+\\.[^_(:'\r]*)",
			     "^\r  '?@?[^@\r]+@([^('\r]*[^(':\r])" },
		.commit = { FROM_GIT },
	},
	{
		.files = "bun\\.lock",
		.within = "' *: *\\['@?[^@'\r]+@[^'\r]+",
		.name = { "\\['(@?[^@]+)" },
		.version = { "\\['@?[^@]+@(.+)" },
	},

	/* Python */
	{
		/*
		 * "name[extra] == 1.0 ; marker --hash=...", "name @ <url>" or
		 * "git+<url>@<revision>#egg=<name>"
		 */
		.files =
			"([^/]*(requirements|constraints)[^/]*|requirements/.*)"
			"\\.(txt|in)",
		.one_a_line = true,
		.start = "\r",
		.name = { "^\r *(\\w[[:alnum:]_.-]*) *[=<>!~@([]",
			  "egg=([[:alnum:]_.-]+)", "/([^/@]+)\\.git@",
			  "://.*/([^/@]+)@" },
		.version = { "^[^;:=<>!~]*===? *([^ ;\\)]+)",
			     "^[^;:=<>!~]*([<>!~][^;\\)]*)",
			     "://[^/]*/[^ ]*@([^ #]+)", IN_URL },
	},
	{
		/* NuGet's lock is laid out as Pipenv's is. */
		.files = "Pipfile\\.lock|packages\\.lock\\.json",
		.start = OBJECT,
		.name = { FIRST_STRING },
		.version = { "'version' *: *'=+([^'\r]+)", JSON("resolved") },
		.commit = { JSON("ref") },
	},
	{
		.files = "(poetry|uv|pdm|Cargo)\\.lock|pylock[^/]*\\.toml",
		.start = "\\[\\[packages?]]",
		.name = { FIELD("name") },
		.version = { "\rversion *= *'" WORD },
		.commit = { FROM_GIT,
			    FIELD("(resolved_reference|revision|commit-id)") },
	},

	/* Others */
	{
		/*
		 * The last word is the version, or the directory that replaces
		 * the module. After "=> <module>", it is one of that module.
		 */
		.files = "go\\.mod",
		.one_a_line = true,
		.within =
			"\r(require|replace) *(\\((\r *([^ \r)][^\r]*)?)*|[^\r]*)",
		.start = "\r",
		.name = { "=> *'?" WORD "'? +[^ ]",
			  "\r *(require +|replace +)?'?" WORD },
		.version = { "[^ \r] +'?" WORD "'? *$" },
	},
	{
		/* A gem is indented by four, and what it needs by six. */
		.files = "Gemfile\\.lock|gems\\.locked",
		.one_a_line = true,
		.within = "(\r[^\r]+)+",
		.start = "\r    [^ ]",
		.name = { WORD },
		.version = { "\\(" WORD },
		.commit = { FIELD("revision") },
	},
	{
		.files = "flake\\.lock",
		.within = OBJECT MEMBERS "'locked' *: *\\{[^}]*",
		.name = { FIRST_STRING },
		.version = { JSON("rev"), JSON("narHash") },
	},
	{
		.files = "composer\\.lock",
		.start = "\\{" SPACE "'name' *: *'[^'/]+/",
		.name = { JSON("name") },
		.version = { JSON("version") },
		.commit = { JSON("reference") },
	},
	{
		.files = "Package\\.resolved",
		.start = "'(identity|package)'",
		.name = { JSON("(identity|package)") },
		.version = { JSON("version") },
		.commit = { JSON("revision") },
	},
	{
		.files = "pubspec\\.lock",
		.start = "\r  [^ ]",
		.name = { "(\\w+):" },
		.version = { FIELD("version") },
		.commit = { FIELD("resolved-ref") },
	},
	{
		.files = "mix\\.lock",
		.one_a_line = true,
		.start = "\r",
		.name = { FIRST_STRING },
		.version = { "\\{[^,]*,[^,]*, *" FIRST_STRING },
	},
	{
		/* "group:name:version=configurations" */
		.files = "[^/]*gradle\\.lockfile",
		.one_a_line = true,
		.start = "\r",
		.name = { "([^ \r=]+):" },
		.version = { ":([^:=]+)=" },
	},
	{
		/* A library may be one string, "group:name:version". */
		.files = ".*\\.versions\\.toml",
		.one_a_line = true,
		.start = "\r",
		.name = { "\\{.*(module|id) *= *'" WORD, "([^ \r'=]+)'? *=" },
		.version = { "^[^=]*= *'([^']*:)?([^':]+)'", FIELD("version") },
	},
	{ NULL },
};
