#!/bin/sh

test_description='completion in bash and zsh'

. ./test-lib.sh

completion=$SOURCE_DIRECTORY/contrib/completion

for git_completion in \
	"$(git --exec-path)/../../share/bash-completion/completions/git" \
	/usr/share/bash-completion/completions/git
do
	test ! -f "$git_completion" || break
done
test_lazy_prereq GIT_COMPLETION 'test -f "$git_completion"'

# bash_offers <line> [<word>...]: these, and no others, at the end of the line
bash_offers () {
	bash offer.bash "$git_completion" "$completion/git-bisectx.bash" "$1" \
		>offered &&
	sed "s/ *\$//" offered >actual &&
	shift &&
	for word
	do
		printf '%s\n' "$word" || return 1
	done >expect &&
	test_cmp expect actual
}

# zsh_completes <start-up file>: stdin has lines of "<typed>|<after a Tab>|"
zsh_completes () {
	cat >table &&
	cut -d "|" -f 1 table >typed &&
	cut -d "|" -f 2 table >expect &&
	: >actual &&
	zsh -f "$TEST_DIRECTORY/lib/tab.zsh" "$1" typed actual &&
	test_cmp expect actual
}

test_expect_success 'setup' '
	git init &&
	test_commit release &&
	test_commit tip &&
	: >slow.recipe &&
	cat >offer.bash <<-\END
	_get_comp_words_by_ref () {
		read -r -a words <<<"$line."
		cword=$((${#words[@]} - 1))
		cur=${words[cword]%.} prev=${words[cword - 1]}
		words[cword]=$cur
	}
	. "$1" && . "$2" || exit
	line=$3 COMP_WORDS=() COMP_CWORD=0
	__git_wrap__git_main
	for word in "${COMPREPLY[@]}"; do printf "%s\n" "$word"; done
	END
'

test_expect_success bash,GIT_COMPLETION 'bash: subcommands' '
	bash_offers "git bisectx r" run reduce reset &&
	bash_offers "git -C . bisectx w" walk &&
	bash_offers "git bisectx --v" --version &&
	bash_offers "git bisectx cache " list remove clear &&
	bash_offers "git bisectx cache list --j" --json
'

test_expect_success bash,GIT_COMPLETION 'bash: the options of each subcommand' '
	for subcommand in $(git bisectx --git-completion-helper)
	do
		options=$(git bisectx $subcommand --git-completion-helper) &&
		bash_offers "git bisectx $subcommand --" $options || return 1
	done &&
	bash_offers "git bisectx run --good=tip --no-f" --no-flaky &&
	bash_offers "git bisectx run --no-sk" --no-skip-on-build-error &&
	bash_offers "git bisectx run --comp" --compare-output
'

test_expect_success bash,GIT_COMPLETION 'bash: revisions and choices' '
	bash_offers "git bisectx run --good=rel" release &&
	bash_offers "git bisectx run --bad t" tip &&
	bash_offers "git bisectx walk --commits=tip,rel" tip,release &&
	bash_offers "git bisectx explain --by=" hunk file &&
	bash_offers "git bisectx reduce --by p" paragraph &&
	bash_offers "git bisectx run --reset-when-found=f" found &&
	bash_offers "git bisectx run --color=a" always auto
'

test_expect_success bash,GIT_COMPLETION 'bash: files are left to the shell' '
	bash_offers "git bisectx run " &&
	bash_offers "git bisectx run --color a" &&
	bash_offers "git bisectx reduce -o t" &&
	bash_offers "git bisectx run -- make --j"
'

test_expect_success zsh 'zsh: Tab, under the completion of git that zsh has' '
	cat >zshrc <<-END &&
	fpath=("$completion" \$fpath)
	autoload -Uz compinit && compinit -u -D
	END
	zsh_completes ./zshrc <<-\END
	git bisectx ru|git bisectx run |
	git bisectx cache cl|git bisectx cache clear |
	git bisectx run --first|git bisectx run --first-parent |
	git bisectx run --no-fl|git bisectx run --no-flaky |
	git bisectx run --no-sk|git bisectx run --no-skip-on-build-error |
	git bisectx run --comp|git bisectx run --compare-output |
	git bisectx run --good=tip --go|git bisectx run --good=tip --good=|
	git bisectx run --good=rele|git bisectx run --good=release |
	git bisectx run --bad ti|git bisectx run --bad tip |
	git bisectx run --color=n|git bisectx run --color=never |
	git bisectx run -j 2 sl|git bisectx run -j 2 slow.recipe |
	git bisectx explain --ups|git bisectx explain --upstream=|
	git bisectx reduce --by=p|git bisectx reduce --by=paragraph |
	git bisectx reduce -o sl|git bisectx reduce -o slow.recipe |
	git bisectx run -- git bisectx wa|git bisectx run -- git bisectx walk |
	END
'

test_done
