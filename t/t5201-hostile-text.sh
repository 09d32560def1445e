#!/bin/sh

test_description='text from commits and steps stays text in every report'

. ./test-lib.sh

LC_ALL=C
export LC_ALL

markup='a|b\|c `d` ``` <script>e</script> &amp; "f" ]]> *g* [h](i) ~~j~~ http://k.example www.l.example'
hostile="$markup $(printf '\033[31m\007\377\342\200\256')"
visible='\x1b[31m\x07\xff\xe2\x80\xae'
term='n<&|`w'

# Valid UTF-8 of ours is the arrow in status.md, and nothing else.
is_harmless () {
	for file
	do
		sed "s/$(printf '\342\206\263')//" "$file" | tr -d ' -~\n' >rest &&
		test_must_be_empty rest || return 1
	done
}

test_expect_success 'setup: a search in which every text is hostile' '
	git init "re|po <b>" &&
	cd "re|po <b>" &&
	for n in 1 2 3 4
	do
		echo $n >n &&
		echo $n >"$n\`\`\`|<i>$(printf "\033")" &&
		git add . &&
		tree=$(git write-tree) &&
		{
			echo "tree $tree" &&
			{ test $n = 1 || echo "parent $(git rev-parse HEAD)"; } &&
			for role in author committer
			do
				printf "%s A|\`u\` &lt;*\033\377 <a@example.com> %s +0000\n" \
					$role 170000000$n || return 1
			done &&
			printf "\n%s\n\n\`\`\`\`\n# <h2>body\n" "${hostile#*]]> }"
		} >../commit &&
		git update-ref HEAD "$(git hash-object -t commit -w --stdin <../commit)" ||
		return 1
	done &&
	printf "%s\n" "$hostile" >../text &&
	recipe="../re|\`<u>$(printf "\033\377")" &&
	printf "%s\n" "test : \"<b>\" '\''\`\|'\'' | cat; cat ../text; test \$(cat n) = 4 || test -f \"\$TRASH_DIRECTORY/go\" || test-fifo pause here; test \$(cat n) -lt 3" \
		>"$recipe" &&
	git bisect start --term-old=old --term-new="$term" HEAD HEAD~3 &&
	test_start git bisectx run --json "$recipe" >../run.json 2>../run.txt &&
	test_await_pause here &&
	cp .bisect/status.md ../mid.md &&
	cp .bisect/range.svg ../mid.svg &&
	git bisectx status >../mid.txt 2>&1 &&
	git bisectx status --json >../mid.json &&
	: >../go &&
	test_resume here &&
	test_wait 0 &&
	cp .bisect/status.md ../end.md &&
	cp .bisect/report.md ../report.md &&
	cp .bisect/range.svg ../end.svg &&
	for command in status history
	do
		git bisectx $command >../$command.txt 2>&1 &&
		git bisectx $command --json >../$command.json || return 1
	done &&
	git bisectx probe --json -- true "$hostile" >../probe.json
'

test_expect_success 'setup: doctor, reset and guide' '
	cd "re|po <b>" &&
	test_expect_code 3 git bisectx doctor --runs=2 -- "$hostile" >../doctor.txt 2>&1 &&
	test_expect_code 3 git bisectx doctor --json --runs=2 -- "$hostile" >../doctor.json &&
	git bisectx reset --json >../reset.json &&
	git bisect start HEAD &&
	git bisectx guide >../guide.txt 2>&1 &&
	git bisectx guide --json >../guide.json
'

test_expect_success 'no control byte reaches a terminal, Markdown or SVG' '
	is_harmless ./*.txt ./*.md ./*.svg &&
	for file in mid.txt status.txt doctor.txt
	do
		test_grep -F "$visible" $file || return 1
	done
'

test_expect_success 'all JSON is strict' '
	for name in run mid status history probe guide doctor reset
	do
		test_json $name.json version=1 || return 1
	done &&
	test_json status.json "term_bad=$term" &&
	test-json run.json probes.0.message >actual &&
	test_grep -F "<script>e</script> &amp; \"f\"" actual
'

test_expect_success xmllint 'the pictures are XML, and hold the term as text' '
	xmllint --noout mid.svg end.svg &&
	xmllint --xpath "string(/*/*[1])" end.svg >actual &&
	test_grep -F "is the first $term commit" actual
'

test_expect_success cmark-gfm 'Markdown makes no element of it, and keeps its cells' '
	for name in mid end
	do
		cmark-gfm --unsafe -e table -e autolink -e strikethrough $name.md >html &&
		test_grep ! -E "<(script|b|i|u|em|del)>|<h2>body|href=\"(i|http)" html &&
		test_grep -F "*g* [h](i) ~~j~~ http://k.example www.l.example $visible)</li>" html &&
		test_grep -F "*g* [h](i) ~~j~~ http://k.example www...</td>" html &&
		test_grep -F "<code>: &quot;&lt;b&gt;&quot; '\''\`\|'\'' | cat;" html &&
		test_grep -F "<strong>n&lt;&amp;|\`w</strong>" html &&
		test_grep "^<td>exit 1</td>" html || return 1
	done &&
	sed -n "/<pre>/,/<\/pre>/p" html >block &&
	test_grep -F "# &lt;h2&gt;body" block &&
	test_grep "files changed" block
'

test_done
