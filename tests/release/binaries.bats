#!/usr/bin/env bats
# What a release holds, and what each compiled file asks of the system that loads it.

load helpers

# What Node and Python define for a module. No name of libuv's is among them.
FROM_HOST='^_?(napi_|node_api_|_?Py)'

@test "the release holds these files, and their checksums" {
    diff <(ls "$DIST") <({
        printf '%s\n' SHA256SUMS {cubby,libcubby}-"$VERSION".tar.gz "libcubby-$VERSION.tgz"
        for platform in "${PLATFORMS[@]}"; do
            basename "$(archive_of "$platform")"
            basename "$(wheel_of "$platform")"
        done
    } | sort)
    [ "$(cd "$DIST" && sha256sum --check SHA256SUMS | grep -c ': OK$')" -eq 17 ]
}

@test "each package has the same command, executable, and the notices of what is linked in" {
    for platform in "${PLATFORMS[@]}"; do
        unpack "$platform"
        for copy in command site/cubby site/*.data/scripts node_modules/*/prebuilds/"$platform"; do
            cmp "${BINARIES[0]}" "$copy/${BINARIES[0]##*/}"
            [ -x "$copy/${BINARIES[0]##*/}" ]
        done
        for notices in {command,site/cubby,node_modules/libcubby}/notices; do
            grep -q Copyright "$notices/utf8proc.txt"
            [[ $platform != win32-* ]] || grep -q Copyright "$notices/mingw-w64.txt"
            [[ $platform == linux-* ]] || continue
            grep -q Copyright "$notices/libbsd.txt"
            grep -q Copyright "$notices/libmd.txt"
            [[ $platform != *-musl ]] || grep -q Copyright "$notices/musl.txt"
        done
    done
}

# imports FILE: the names that an ELF file cannot do without, but for its host's.
imports() {
    readelf -W --dyn-syms "$1" | awk '$7 == "UND" && $5 == "GLOBAL" { print $8 }' |
        grep -vE "$FROM_HOST" | sort
}

needed() {
    readelf -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'
}

@test "the glibc files need glibc 2.17 and nothing else" {
    for platform in linux-{x64,arm64}-glibc; do
        unpack "$platform"
        for file in "${BINARIES[@]}"; do
            contains "$(imports "$file")" flock@GLIBC_2.
            run -1 grep -vE '@GLIBC_2\.([0-9]|1[0-7])(\.[0-9]+)?$' <(imports "$file")
            run -1 grep -vE '^(lib(c|dl|pthread|rt)|ld-linux.*)\.so' <(needed "$file")
        done
    done
}

@test "the musl command is static, and the modules need musl and nothing else" {
    for platform in linux-{x64,arm64}-musl; do
        unpack "$platform"
        contains "$(file command/cubby)" static
        readelf -W --dyn-syms "$HOSTS/$platform/libc.so" | awk '{ print $8 }' | sort >in-musl
        for file in "${BINARIES[@]:1}"; do
            [[ $(needed "$file") =~ ^libc\.musl-[a-z0-9_]+\.so\.1$ ]]
            contains "$(imports "$file")" flock
            diff <(imports "$file" | comm -23 - in-musl) /dev/null
        done
    done
}

@test "a Linux module exports only its entry points, and nothing has an executable stack" {
    for platform in linux-{x64,arm64}-{glibc,musl}; do
        unpack "$platform"
        for file in "${BINARIES[@]}"; do
            readelf -lW "$file" | grep -q 'GNU_STACK.* RW '
        done
        readelf -W --dyn-syms "${BINARIES[@]:1}" | awk '$4 == "FUNC" && $7 != "UND" { print $8 }' >exports
        contains "$(cat exports)" napi_register_module_v1 PyInit__native
        run -1 grep -vE "$FROM_HOST" exports
    done
}

@test "the macOS files are for macOS 13, and need libSystem and nothing else" {
    for platform in darwin-x64:X86_64 darwin-arm64:ARM64; do
        unpack "${platform%:*}"
        type=EXECUTE
        for file in "${BINARIES[@]}"; do
            "$OBJDUMP" --macho --private-headers "$file" >headers
            grep -qE "^MH_MAGIC_64 +${platform#*:} .* $type " headers
            grep -qE '^ +minos 13\.0$' headers
            [ "$(awk '/cmd LC_.*(LOAD|WEAK)_DYLIB/ { getline; getline; print $2 }' headers)" = \
                /usr/lib/libSystem.B.dylib ]
            # A name that libSystem lacks is left to be looked up at run time, so it must be the host's.
            "${OBJDUMP%objdump}nm" -m -u "$file" >imports
            grep -q ' _flock (from libSystem)' imports
            run -1 grep -vE "$FROM_HOST" <(sed '/(from libSystem)/d; s/.*external //' imports)
            type=DYLIB
        done
    done
}

# number FILE OFFSET [BYTES]: a signature's numbers are big-endian.
number() {
    od -A n -t "u${3:-4}" --endian=big -j "$2" -N "${3:-4}" "$1" | tr -d ' '
}

# Whether the file has an ad-hoc signature whose SHA-256 sums cover all that comes before it.
is_signed() {
    local signature directory sums pages page_size
    signature=$("$OBJDUMP" --macho --private-headers "$1" |
        awk '/LC_CODE_SIGNATURE/ { found = 1 } found && $1 == "dataoff" { print $2; exit }')
    directory=$((signature + $(number "$1" $((signature + 16)))))
    sums=$((directory + $(number "$1" $((directory + 16)))))
    pages=$(number "$1" $((directory + 28)))
    page_size=$((1 << $(number "$1" $((directory + 39)) 1)))
    (($(number "$1" "$directory") == 0xfade0c02 && $(number "$1" $((directory + 12))) & 2)) &&
        (($(number "$1" $((directory + 32))) == signature)) &&
        [ "$(od -A n -v -t x1 -j $sums -N $((32 * pages)) "$1" | tr -d ' \n')" = \
            "$(head -c "$signature" "$1" | split -b $page_size --filter=sha256sum | tr -d ' \n-')" ]
}

@test "the arm64 macOS files have the signature without which they would be killed" {
    unpack darwin-arm64
    for file in "${BINARIES[@]}"; do
        is_signed "$file"
        printf spoilt | dd of="$file" bs=1 seek=20000 conv=notrunc status=none
        run -1 is_signed "$file"
    done
}

@test "the Windows files need only Windows's own libraries, and the extension python3.dll" {
    own='api-ms-win-crt-[a-z0-9-]+|advapi32|bcrypt|kernel32|ntdll'
    unpack win32-x64
    for file in "${BINARIES[@]}"; do
        "$OBJDUMP" --private-headers "$file" >headers
        contains "$(cat headers)" coff-x86-64 HIGH_ENTROPY_VA DYNAMIC_BASE NX_COMPAT
        others=$(sed -n 's/^ *DLL Name: //p' headers | grep -viE "^($own)\.dll$") || :
        [[ $file:$others == @(*.exe:|*.node:|*.pyd:python3.dll) ]]
    done
}

@test "a Windows module exports only its entry points" {
    unpack win32-x64
    "${OBJDUMP%objdump}readobj" --coff-exports "${BINARIES[@]}" | sed -n 's/^ *Name: //p' >exports
    contains "$(cat exports)" napi_register_module_v1 PyInit__native
    run -1 grep -vE "$FROM_HOST" exports
}
