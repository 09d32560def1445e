" Vim syntax for the recipes of git bisectx; see gitbisectx-recipe(7).

if exists('b:current_syntax')
  finish
endif
let s:cpoptions = &cpoptions
set cpoptions&vim

" A test holds these three lists to lib/recipe/grammar.c.
let s:verbs = '
      \ build run service test hammer measure capture ask check good bad skip
      \ abort fixup replace file revert env always set
      \ '
let s:options = '
      \ in-range touches if unless cwd timeout on-timeout skip-on-error retries
      \ once artifact fetch prebuilt ready ready-pattern attempts min-passes
      \ warmup skip-on abort-on max-time passed fail-pattern pass-pattern
      \ bad-when jobs for runs value cpu max min serial baud on-silence as
      \ cherry-pick revert from on-conflict regex count if-missing if-needed
      \ last require name-pattern compare-output
      \ '
let s:settings = '
      \ clean cwd logs status-md color submodules
      \ '

" A pattern for any one of these words, in which "_" may stand for "-".
function! s:AnyOf(words) abort
  let l:any = substitute(join(split(a:words), '\|'), '-', '[-_]', 'g')
  return '\%(' . l:any . '\)\%([ \t=\\]\|$\)\@='
endfunction

syntax case ignore
syntax sync fromstart

" Of two items that start at one place, the later one wins. So what is unknown
" comes first, and the operand before the options.
syntax match bisectxUnknownVerb /^\s*\zs\S\+/
      \ nextgroup=@bisectxRest skipwhite
execute 'syntax match bisectxVerb /^\s*\zs' . s:AnyOf(s:verbs) . '/'
      \ 'nextgroup=@bisectxRest,bisectxSetting skipwhite'
syntax match bisectxComment /^\s*\zs#.*/ contains=@Spell

syntax cluster bisectxRest contains=bisectxOperand,bisectxUnknownOption,
      \bisectxOption,bisectxDashes,bisectxJoin
syntax cluster bisectxWord contains=bisectxEscape,bisectxString,bisectxVariable

syntax region bisectxOperand start=/\ze\S/ skip=/\\\s*\n/ end=/$/ contained
      \ contains=@bisectxWord,bisectxRemark,bisectxBody
syntax match bisectxUnknownOption /--[^ \t=]\+/ contained
      \ nextgroup=bisectxValue,@bisectxRest skipwhite
execute 'syntax match bisectxOption /--' . s:AnyOf(s:options) . '/ contained'
      \ 'nextgroup=bisectxValue,@bisectxRest skipwhite'
execute 'syntax match bisectxSetting /\%(^\s*set\s\+\)\@<=' .
      \ s:AnyOf(s:settings) . '/ contained nextgroup=bisectxOperand skipwhite'
syntax region bisectxValue start=/=/ end=/\ze\s\|\ze\\\s*$\|$/ contained
      \ contains=@bisectxWord nextgroup=@bisectxRest skipwhite
syntax match bisectxDashes /--\S\@!/ contained
      \ nextgroup=bisectxOperand skipwhite
syntax match bisectxJoin /\\\s*$/ contained
      \ nextgroup=@bisectxRest skipwhite skipnl

syntax match bisectxEscape /\\\%(\s*$\)\@!./ contained
syntax match bisectxVariable /\$\h\w*\|\${\h\w*}/ contained
syntax region bisectxString contained
      \ start=/'/ skip=/\\\s*\n/ excludenl end=/'\|$/
syntax region bisectxString contained contains=bisectxVariable
      \ start=/"/ skip=/\\\s*\n\|\\./ excludenl end=/"\|$/
syntax match bisectxRemark excludenl /\s\@1<=#\%(\s.*\)\=$/ contained

" The body of "file" ends at its tag, if that is not indented further.
syntax region bisectxBody matchgroup=bisectxTag contained
      \ start=/\%(^\z(\s*\)file\s.*\)\@<=<<\s*['"]\=\z([^ \t'"]\+\)['"]\=\s*$/
      \ excludenl end=/\C^\%(\z1\)\=\z2\s*$/

highlight default link bisectxBody String
highlight default link bisectxComment Comment
highlight default link bisectxDashes Special
highlight default link bisectxJoin Special
highlight default link bisectxOption Type
highlight default link bisectxRemark Comment
highlight default link bisectxSetting Type
highlight default link bisectxString String
highlight default link bisectxTag Special
highlight default link bisectxUnknownOption Error
highlight default link bisectxUnknownVerb Error
highlight default link bisectxValue Constant
highlight default link bisectxVariable Identifier
highlight default link bisectxVerb Statement

let b:current_syntax = 'bisectx'
let &cpoptions = s:cpoptions
