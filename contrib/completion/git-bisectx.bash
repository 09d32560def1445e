# Completion of "git bisectx" for bash. Git's own completion calls
# _git_bisectx, and sets $cur, $prev, $words and $cword for it.
#
# Subcommands, options and the kinds of their values all come from the program.
# Where nothing is offered, bash completes the name of a file: a recipe, a
# script or an input.
#
# shellcheck shell=bash disable=SC2154

# __git_bisectx_value <help> <option> <what is typed of its value>
__git_bisectx_value ()
{
	local pattern=$'\n'"    (-., )?$2(, --[a-z-]+)?[= ]([^ "$'\n'"]+)"
	local kind

	if [[ $2 != "$prev" ]]; then
		# An optional value counts only when it is attached.
		set -- "${1//\[=/=}" "$2" "$3"
	fi
	[[ $1 =~ $pattern ]] || return 1
	kind=${BASH_REMATCH[3]}

	case $kind in
	'<rev>,'*)
		__git_complete_refs --pfx="${3%"${3##*,}"}" --cur="${3##*,}" --sfx=
		;;
	'<rev>')
		__git_complete_refs --cur="$3"
		;;
	'<when>'*)
		__gitcomp "always never auto" "" "$3"
		;;
	'('*)
		__gitcomp "${kind//[(|)]/ }" "" "$3"
		;;
	esac
	return 0
}

# The words that the usage has after the subcommand, as in "cache list".
__git_bisectx_actions ()
{
	sed -n 's/^.*: git bisectx [a-z]* \([a-z][a-z]*\).*/\1/p' <<<"$1"
}

_git_bisectx ()
{
	local subcommands subcommand help actions

	__git_has_doubledash && return

	subcommands=$(__git bisectx --git-completion-helper)
	subcommand=$(__git_find_on_cmdline "$subcommands")
	if [[ -z $subcommand ]]; then
		case $cur in
		-*) __gitcomp "--help --version" ;;
		*) __gitcomp "$subcommands" ;;
		esac
		return
	fi

	help=$(__git bisectx "$subcommand" --help-all)
	if [[ $prev =~ ^-[a-z-]+$ ]]; then
		__git_bisectx_value "$help" "$prev" "$cur" && return
	fi
	if [[ $cur =~ ^--[a-z-]+= ]]; then
		__git_bisectx_value "$help" "${cur%%=*}" "${cur#*=}"
		return
	fi

	actions=$(__git_bisectx_actions "$help")
	if [[ $cur != -* && -n $actions &&
	      -z $(__git_find_on_cmdline "$actions") ]]; then
		__gitcomp "$actions"
	elif [[ $cur == -* || $help != *'<recipe>'* ]]; then
		__gitcomp "$(__git bisectx "$subcommand" --git-completion-helper)"
	fi
}
