# Lets a test run what the README shows.

README=$(realpath "${BASH_SOURCE[0]%/*}/../../README.md")

# readme_block LANGUAGE [N]: prints the first block of code in that language, or the Nth.
readme_block() {
    awk -v fence="\`\`\`$1" -v wanted="${2:-1}" '
        /^```/ { inside = $0 == fence && ++seen == wanted; next }
        inside { print }
        END { exit seen < wanted }' "$README"
}
