# The tables of tools/lint-measure: checking them, scoring a SARIF log, and printing the figures.

def id: "\(.repository | split("/")[1])-\(.commit[:10])";

def chosen($only): id as $id | select($only == "" or any($only | split("\n")[]; inside($id)));

# Checking a table

def matches($pattern): type == "string" and test("\\A(\($pattern))\\z");
def list_of(condition): type == "array" and all(.[]; condition);
def is_path: matches("\\w[\\w.+-]*(/\\w[\\w.+-]*)*");
def is_span: list_of(type == "number") and length == 2 and .[0] <= .[1];

# Only flags that steer the parser: no table can make clang load or write anything.
def is_flag:
    matches("-[DUI].+|-(include|iquote|idirafter|isystem).+|-std=[a-z0-9+]+|-xc\\+\\+"
        + "|-f(ms-extensions|gnu89-inline|permissive)|-Wno-[a-z0-9+-]+");

def is_function:
    type == "object" and (.file | is_path) and (.name | type == "string")
    and ([.before, .after | values] | length > 0 and all(is_span));

def is_label:
    type == "object" and (.file | is_path) and (.line | type == "number")
    and (.check | type == "string") and (.true | type == "boolean");

def entry_problems($mode):
    def need(condition; $text): if condition then empty else $text end;
    need(.repository | is_path and matches("[^/]+/[^/]+"); "repository must be OWNER/NAME"),
    need(.commit | matches("[0-9a-f]{40}"); "commit must be 40 hexadecimal digits"),
    need(.after // .commit | matches("[0-9a-f]{40}"); "after must be 40 hexadecimal digits"),
    need(.files | list_of(is_path) and length > 0; "files must list relative paths"),
    need(.flags // [] | list_of(is_flag); "flags may only define macros, find headers and choose the dialect"),
    need(.without // [] | list_of(matches("\\w+")); "without must list macros"),
    need(.headers // {} | type == "object" and (keys | all(is_path)) and all(list_of(type == "string"));
        "headers must map relative paths to lists of lines"),
    if $mode == "recall" then
        need(.check | matches("[a-z-]+"); "a fix must name its check"),
        need(.across_files // false | type == "boolean"; "across_files must be true or false"),
        need(.functions | list_of(is_function) and any(.before);
            "a fix must list its functions, with file, name and lines")
    elif $mode != "parse" then
        need(has("check") | not; "\($mode) takes programs, and this is a fix"),
        need(.findings // [] | list_of(is_label); "findings must each have check, file, line and true")
    else empty end;

def problems($mode):
    if list_of(type == "object") and length > 0 | not then "expected a list of entries"
    else to_entries[] | "entry \(.key + 1): \(.value | entry_problems($mode))" end;

# Parsing without configuring

# What a configure script would find on GNU/Linux, less what the entry does without.
def prelude($features):
    ([$features | split("\n")[] | select(startswith("#") | not) | split(" ")[] | "HAVE_\(.)"]
        - (.without // []))[]
    | "#define \(.) 1";

def database($tree; $files):
    (.flags // []) as $flags
    | $files | map({
        directory: $tree,
        file: .,
        arguments: ([if endswith(".c") then "cc" else "c++" end,
            "-D_GNU_SOURCE=1", "-DHAVE_CONFIG_H", "-include", ".stand-in/prelude.h", "-I.stand-in"]
            + (if endswith(".c") then $flags | map(select(startswith("-std=gnu++") | not)) else $flags end)
            + [.])
    });

# Scoring

def place:
    .physicalLocation
    | {file: (.artifactLocation.uri // "" | gsub("%2B"; "+") | ltrimstr("./")), line: .region.startLine};

# Whether the entry's check fires in, or has a note in, one of its functions on this side of the fix.
def flagged($log; $side):
    . as $fix
    | any($log.runs[0].results[] | select(.ruleId == "cubby-\($fix.check)")
            | .locations[], .relatedLocations[]? | place;
        . as $at | any($fix.functions[] | select(.file == $at.file) | .[$side] | values;
            .[0] <= $at.line and $at.line <= .[1]));

def recall($before; $after):
    flagged($before; "before") as $flagged
    | {flagged: $flagged, found: ($flagged and (flagged($after; "after") | not))};

def noise($log; $lines):
    (.findings // []) as $labels
    | [$log.runs[0].results[] | (.locations[0] | place) + {check: (.ruleId | ltrimstr("cubby-"))}
        | . as $finding | [$labels[] | select({file, line, check} == $finding)][0].true] as $classes
    | def count($class): $classes | map(select(. == $class)) | length;
    {files: (.files | length), lines: $lines, findings: ($classes | length),
        true: count(true), false: count(false), unlabelled: count(null)};

# Printing

def ratio($a; $b; $places): if $b == 0 then "-" else $a / $b * pow(10; $places) | round / pow(10; $places) end;
def padded($width): . + " " * ([$width - length, 1] | max);

def row($mode):
    (.id | padded(36)) + (if $mode == "recall" then .check | padded(21) else "" end)
    + if .failed then "NOT MEASURED"
    elif $mode == "recall" then
        if .found then "found" elif .flagged then "flagged after too" else "missed" end
    elif $mode == "noise" then
        "\(.files) files, \(.lines) lines, \(.findings) findings, "
        + "\(ratio(.findings * 100000; .lines; 1)) per 100,000 lines: "
        + "\(.true) true, \(.false) false, \(.unlabelled) unlabelled"
    elif $mode == "speed" then
        "clang \(ratio(.clang; 1; 1)) s, cold \(ratio(.cold; 1; 1)) s (\(ratio(.cold; .clang; 2))x), "
        + "after one edit \(ratio(.edited; 1; 1)) s (\(ratio(.edited; .clang; 2))x)"
    else "parses" end;

# A fix that was not measured counts as not found. A program that was not leaves no total.
def totals($mode):
    def count(condition): map(select(condition)) | length;
    def tally($name):
        ($name | padded(21)) + "\(length) commits, \(count(.flagged)) flagged, \(count(.found)) found"
        + " (\(ratio(count(.found) * 100; length; 0))%)";
    def sum: reduce (.[] | del(.id, .check, .across_files) | to_entries[]) as $figure ({}; .[$figure.key] += $figure.value);
    if $mode == "recall" then "", (group_by(.check)[] | tally(.[0].check)),
        (map(select(.across_files)) | select(length > 0) | tally("across files")), tally("all")
    elif $mode == "parse" or any(.failed) then empty
    else sum + {id: "all"} | row($mode) end,
    (count(.failed) | select(. > 0) | "\(.) NOT MEASURED");
