# Adds to the command's test helpers a way to run the programs that `run` put in $PROGRAMS.

# shellcheck source=tests/cli/common.bash
source "$BATS_TEST_DIRNAME/../cli/common.bash"

# words_for NAME LANGUAGE: leaves the command in WORDS.
# shellcheck disable=SC2034 # for the tests
words_for() {
    case $2 in
    c) WORDS=("$PROGRAMS/$1") ;;
    sh) WORDS=("$PROGRAMS/$1.sh") ;;
    py) WORDS=("${PYTHON:-/usr/bin/python3}" "$PROGRAMS/$1.py") ;;
    mjs) WORDS=(node "$PROGRAMS/$1.mjs") ;;
    esac
}
