# Prints each use that goes against the arrows between folders, and each system call in a folder
# that must make none.
#   awk -f arrows.awk arrows.txt pure.txt LIB_FILES INCLUDES SYMBOLS

function folder(path,    part) {
    return split(path, part, "/") > 2 && part[1] == "lib" ? part[2] : ""
}

# Whether a header of lib is complete in itself: NAME.h with no NAME.c, NAME_SYSTEM.c or
# windows/NAME.c, which includes only others of its kind.
function stands_alone(header, depth,    stem, file, list, count, i) {
    stem = header
    if (!sub(/\.h$/, "", stem) || depth > 20)
        return 0
    for (file in in_lib) {
        if (stem !~ /\/windows\//)
            sub(/\/windows\//, "/", file)
        if (file == stem ".c" || (index(file, stem "_") == 1 && file ~ /\.c$/))
            return 0
    }
    count = split(included[header], list)
    for (i = 1; i <= count; i++) {
        if (folder(list[i]) != "" && !stands_alone(list[i], depth + 1))
            return 0
    }
    return 1
}

# The compiler adds names of its own, and the C library's headers respell calls: __snprintf_chk.
function is_pure(name, user) {
    if (name ~ /^__(asan|ubsan|tsan|sanitizer|gcov|stack_chk|start|stop|aarch64|_chkstk)_|^_GLOBAL_OFFSET/)
        return 1
    sub(/^__(isoc[0-9]+_|mingw_|imp__*)?/, "", name)
    sub(/_chk$/, "", name)
    return name in pure || (user ":" name) in pure
}

# A program gets the public functions, and the headers of base, policy and os that stand alone. Its
# files for Windows get all of base and os, which have what Unix's C library gives the others.
function is_for_programs(user, used, why) {
    if (user ~ /\/windows\// && folder(used) ~ /^(base|os)$/)
        return 1
    if (why != "#include")
        return why ~ /^cubby_/
    return folder(used) ~ /^(base|policy|os)$/ && stands_alone(used, 0)
}

function judge(user, used, why) {
    if (used == "-") {
        if (folder(user) ~ /^(base|policy)$/ && !is_pure(why, user))
            print user ": may make no system call, but uses " why ", which is not in " ARGV[2]
    } else if (folder(user) != "") {
        if (folder(user) in folders && used != "include/cubby.h" && used != "lib/os/system.h" &&
            !((folder(user), folder(used)) in allowed))
            print user ": against the arrows: uses " used " (" why ")"
    } else if (folder(used) != "" && !is_for_programs(user, used, why)) {
        print user ": reaches past cubby.h: uses " used " (" why ")"
    }
}

/^#/ { next }

FILENAME == ARGV[1] {
    folders[$1]
    allowed[$1, $1]
    for (i = 2; i <= NF; i++) {
        for (below in folders) {
            if (($i, below) in allowed)
                allowed[$1, below]
        }
    }
    next
}

FILENAME == ARGV[2] {
    for (i = 1; i <= NF; i++)
        pure[$i]
    next
}

NF == 1 {
    in_lib[$1]
    if (!(folder($1) in folders) && !told[folder($1)]++)
        print $1 ": its folder is not in " ARGV[1]
    next
}

$3 == "#include" { included[$1] = included[$1] " " $2 }

{ uses[++count] = $0 }

END {
    for (n = 1; n <= count; n++) {
        split(uses[n], field)
        judge(field[1], field[2], field[3])
    }
}
