# Reads the names of C files, and prints "USER USED #include" for each one that includes another.

function normalise(path) {
    while (sub(/\/\.\//, "/", path) || sub(/[^\/.]+\/\.\.\//, "", path))
        continue
    return path
}

function find(name, beside,    places, count, i, path) {
    count = split(beside " include/ cli/ lib/ bindings/", places)
    for (i = 1; i <= count; i++) {
        path = normalise(places[i] name)
        if (path in known)
            return path
    }
    return ""
}

{ known[$0]; files[NR] = $0 }

END {
    for (n = 1; n <= NR; n++) {
        file = directory = files[n]
        sub(/[^\/]*$/, "", directory)
        while ((getline line <file) > 0) {
            if (line !~ /^[ \t]*#[ \t]*include[ \t]*["<]/)
                continue
            split(line, part, /["<>]/)
            used = find(part[2], line ~ /^[^"]*</ ? "" : directory)
            if (used != "")
                print file, used, "#include"
        }
        close(file)
    }
}
