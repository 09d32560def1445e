#!/bin/sh

test_description='-h, the manual and the tables in the program agree'

. ./test-lib.sh

pages=$SOURCE_DIRECTORY/Documentation

# The long options in the text on stdin.
options_in () {
	tr -c 'a-z0-9[]-' '\n' |
	sed -e 's/^\[//' -e 's/^--\[no-\]\([a-z-]*\).*/--\1 --no-\1/' |
	tr '[] ' '[\n*]' | grep -e '^--[a-z]' | sort -u
}

# terms <page>...: what the labels of its lists have between backticks.
terms () {
	sed -n -E 's/^(`.*`)(::|;;).*/\1/p' "$@" | tr '`' '\n' | grep '^[a-z-]'
}

# all_in <words> <more words>
all_in () {
	test_line_count -gt 0 "$1" &&
	sort -u "$1" >"$TMPDIR/some" &&
	sort -u "$2" | comm -23 "$TMPDIR/some" - >"$TMPDIR/missing" &&
	test_must_be_empty "$TMPDIR/missing"
}

test_expect_success 'setup' '
	git bisectx -h >out &&
	sed -n "s/^    \([a-z][a-z]*\)  .*/\1/p" out >commands &&
	test_grep "^run$" commands &&
	for command in $(cat commands)
	do
		git bisectx $command --help-all >$command.help &&
		grep "^    -" $command.help | sed "s/  *[a-z].*//" | options_in >$command.options ||
		return 1
	done &&
	sort -u ./*.options >options &&
	test-grammar verbs >verbs &&
	test-grammar options >step-options
'

test_expect_success 'a bare "git bisectx" lists the subcommands' '
	git bisectx -h >expect &&
	test_expect_code 129 git bisectx >actual &&
	test_cmp expect actual
'

test_expect_success '"run -h" has the everyday options, on one screen' '
	git bisectx run -h >out &&
	test_line_count -le 23 out &&
	test_grep -e --good= out &&
	test_grep -e --build= out &&
	test_grep -e --help-all out &&
	test_grep ! -e --launcher out
'

test_expect_success '--help-all is as wide as a terminal, and groups the options' '
	test_grep ! "^    .\{77\}" ./*.help &&
	grep -o -e "^    --[a-z]*" -e "^    -[a-z]" -e "^[A-Z].*" run.help | head -n 5 >actual &&
	test_write_lines "    --good" "    --bad" "How to build and judge a commit" \
		"    -e" "    --build" >expect &&
	test_cmp expect actual &&
	test_grep "^Output$" run.help
'

test_expect_success 'the subcommands are those of the manual' '
	sed -n "/^COMMANDS/,/^OPTIONS/p" "$pages/git-bisectx.adoc" >section &&
	terms section | sort >actual &&
	sort commands >expect &&
	test_cmp expect actual &&
	sed -n "/^SYNOPSIS/,/^DESCRIPTION/p" "$pages/git-bisectx.adoc" | tr -c a-z "\n" >words &&
	all_in commands words
'

test_expect_success 'every option is described, on the page of its subcommand' '
	for command in $(cat commands)
	do
		case $command in
		status | history | doctor) own=$pages/gitbisectx-report.adoc ;;
		walk | explain | reduce) own=$pages/gitbisectx-$command.adoc ;;
		*) own=/dev/null ;;
		esac &&
		terms "$pages/git-bisectx.adoc" "$own" | options_in >described &&
		all_in $command.options described || return 1
	done
'

test_expect_success 'every option that is described exists' '
	terms "$pages/git-bisectx.adoc" "$pages/gitbisectx-report.adoc" \
		"$pages/gitbisectx-walk.adoc" "$pages/gitbisectx-explain.adoc" \
		"$pages/gitbisectx-reduce.adoc" | options_in >described &&
	all_in described options
'

test_expect_success 'the verbs and the settings are those of the manual' '
	sed -n "/^VERBS/,/^OPTIONS/p" "$pages/gitbisectx-recipe.adoc" >section &&
	terms section | sed -n "s/^\([a-z][a-z-]*\).*/\1/p" | sort -u >actual &&
	test-grammar settings | sort -u - verbs >expect &&
	test_cmp expect actual
'

test_expect_success 'so are the options of steps' '
	sed -n "/^VERBS/,/^HOW A COMMAND/p" "$pages/gitbisectx-recipe.adoc" |
	options_in >actual &&
	sort step-options >expect &&
	test_cmp expect actual
'

test_expect_success 'the guides use no option that does not exist' '
	sed -e "s/git status.*//" -e "s/ctest .*//" "$SOURCE_DIRECTORY/README.md" \
		"$SOURCE_DIRECTORY/contrib/SKILL.md" "$pages/gitbisectx-tutorial.adoc" |
	options_in >used &&
	echo --help-all | cat - options step-options >known &&
	all_in used known
'

test_expect_success 'links lead somewhere' '
	sed -n "s/](/&\\
/gp" "$SOURCE_DIRECTORY/README.md" | sed -n "s/^\([A-Za-z][^ ()]*\)).*/\1/p" >links &&
	cat "$pages"/*.adoc | tr " " "\n" | sed -n \
		-e "s,^link:\([^[]*\)\[.*,Documentation/\1,p" \
		-e "s,^\*\(git-*bisectx[a-z-]*\)\*(.*,Documentation/\1.adoc,p" >>links &&
	test_line_count -ge 30 links &&
	while read -r link
	do
		test_path_is_file "$SOURCE_DIRECTORY/$link" || return 1
	done <links
'

test_done
