# usage: awk -f unpack.awk <name>.files
#
# Write the files of a fixture below the current directory; fixtures/README.md
# has the format. Its absolute paths move to $TRASH_DIRECTORY, and each journal
# record that holds one gets the checksum that gitbisectx-format(5) defines.

function bitwise_xor(a, b,    bit, result) {
	for (bit = 1; a || b; bit *= 2) {
		if (a % 2 != b % 2)
			result += bit
		a = int(a / 2)
		b = int(b / 2)
	}
	return result + 0
}

# The hash is in four parts of 16 bits, lowest first. FNV's prime is 2^40 + 435.
function checksum(text,    i, a, b, c, d) {
	a = 8997; b = 33826; c = 40164; d = 52210
	for (i = 1; i <= length(text); i++) {
		a = bitwise_xor(a, code[substr(text, i, 1)])
		d = d * 435 + b * 256
		c = c * 435 + a * 256
		a *= 435
		b = b * 435 + int(a / 65536)
		c += int(b / 65536)
		d += int(c / 65536)
		a %= 65536; b %= 65536; c %= 65536; d %= 65536
	}
	return sprintf("%04x%04x", bitwise_xor(b, d), bitwise_xor(a, c))
}

function encode(text,    i, char, result) {
	for (i = 1; i <= length(text); i++) {
		char = substr(text, i, 1)
		result = result (char ~ /[!-$&-~]/ ? char : sprintf("%%%02x", code[char]))
	}
	return result
}

function move(text, root,    at, result) {
	while ((at = index(text, OLD_ROOT "/"))) {
		result = result substr(text, 1, at - 1) root
		text = substr(text, at + length(OLD_ROOT))
	}
	return result text
}

BEGIN {
	OLD_ROOT = "/dev/null"
	for (byte = 1; byte < 256; byte++)
		code[sprintf("%c", byte)] = byte
}

/^==> / {
	if (file)
		close(file)
	file = dir = $2
	if (sub(/\/[^\/]*$/, "", dir) && !made[dir]++ && system("mkdir -p " dir))
		exit 1
	printf "" >file
	next
}

/ #[0-9a-f]+$/ && index($0, OLD_ROOT) {
	sub(/ #[0-9a-f]+$/, "")
	record = move($0, encode(ENVIRON["TRASH_DIRECTORY"]))
	print record " #" checksum(record) >file
	next
}

{
	print move($0, ENVIRON["TRASH_DIRECTORY"]) >file
}
