# Check that each file under lib/ includes only its own folder and lower layers.
# Folders in one layer must not include each other.

function complain(text) {
	printf "%s:%d: %s\n", FILENAME, FNR, text
	failed = 1
}

BEGIN {
	nr = split("base git store regex recipe,runner judge plan worktree probe report " \
		"session pool guide search result bisect,reduce " \
		"explain,walk,doctor,versions cmd", layer)
	for (i = 1; i <= nr; i++)
		for (j = split(layer[i], folder, ","); j > 0; j--)
			height[folder[j]] = i
}

FNR == 1 {
	split(FILENAME, part, "/")
	own = part[2]
	if (!(own in height))
		complain("'" own "' is in no layer")
}

/^[ \t]*#[ \t]*include[ \t]*"/ {
	split($0, part, "[\"/]")
	if (!(part[2] in height))
		complain("an include must start with its folder")
	else if (part[2] != own && height[part[2]] >= height[own])
		complain("'" own "' must not include '" part[2] "', which is not below it")
}

END {
	exit failed
}
