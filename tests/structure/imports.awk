# Reads the names of Python and JavaScript files, and prints "USER USED import" for each one that
# imports another, even inside a function.

function use(path) {
    while (sub(/\/\.\//, "/", path) || sub(/[^\/.]+\/\.\.\//, "", path))
        continue
    if (path in known)
        print file, path, "import"
    return path in known
}

function read_javascript(line,    part) {
    if (line ~ /^[ \t]*(\/\/|\/?\*)/)
        return
    while (match(line, /(require\(|import\(|import |from )['"]\.[^'"]*/)) {
        split(substr(line, RSTART, RLENGTH), part, /['"]/)
        line = substr(line, RSTART + RLENGTH)
        if (!use(directory part[2]) && !use(directory part[2] ".js"))
            use(directory part[2] "/index.js")
    }
}

function read_python(line,    more, word, count, i) {
    if (line !~ /^[ \t]*(from (\.|cubby[. ])|import cubby([. ]|$))/)
        return
    sub(/#.*/, "", line)
    while (line ~ /\([^)]*$/ && (getline more <file) > 0) {
        sub(/#.*/, "", more)
        line = line " " more
    }
    gsub(/ as [A-Za-z0-9_]+|[(),]/, " ", line)
    count = split(line, word)
    sub(/^(cubby\.?|\.)/, "", word[2])
    if (word[2] != "" || word[1] == "import") {
        use(directory (word[2] != "" ? word[2] : "__init__") ".py")
        return
    }
    # Each name is a module, an extension that a stub describes, or something of __init__.py's.
    for (i = 4; i <= count; i++) {
        if (!use(directory word[i] ".py") && !((directory word[i] ".pyi") in known))
            use(directory "__init__.py")
    }
}

{ known[$0]; files[NR] = $0 }

END {
    for (n = 1; n <= NR; n++) {
        file = directory = files[n]
        sub(/[^\/]*$/, "", directory)
        while ((getline line <file) > 0) {
            if (file ~ /\.pyi?$/)
                read_python(line)
            else
                read_javascript(line)
        }
        close(file)
    }
}
