# The C library, libbsd, and a few functions of zlib, OpenSSL and gnulib. docs/lint-models.md has the
# format. The sprintf family is not listed: its declarations say enough, fortified ones too.

# Files
- {name: [open, fopen, freopen, gzopen, BIO_new_file], effect: open, flags: arg1, mode: arg2}
- {name: openat, effect: open, directory: arg0, path: arg1, flags: arg2, mode: arg3}
- {name: creat, effect: open, mode: arg1, with: [write, create]}
- {name: truncate, effect: open, with: write}
- {name: posix_spawn_file_actions_addopen, effect: open, path: arg2, flags: arg3, mode: arg4}
- {name: mkdir, effect: mkdir, mode: arg1}
- {name: mkdirat, effect: mkdir, directory: arg0, path: arg1, mode: arg2}
- {name: [mkfifo, mknod], effect: mknod, mode: arg1}
- {name: [mkfifoat, mknodat], effect: mknod, directory: arg0, path: arg1, mode: arg2}
- {name: [link, symlink], effect: mknod, path: arg1}
- {name: symlinkat, effect: mknod, directory: arg1, path: arg2}
- {name: linkat, effect: mknod, directory: arg2, path: arg3}
- {name: bind, effect: bind, path: arg1}
- {name: connect, effect: connect, path: arg1}
- {name: sendto, effect: connect, path: arg4}
- {name: [chmod, fchmod], effect: chmod, mode: arg1}
- {name: lchmod, effect: chmod, mode: arg1, with: nofollow}
- {name: fchmodat, effect: chmod, directory: arg0, path: arg1, mode: arg2, flags: arg3}
- {name: chown, effect: chown}
- {name: lchown, effect: chown, with: nofollow}
- {name: fchownat, effect: chown, directory: arg0, path: arg1, flags: arg4}
- {name: [unlink, remove, rmdir], effect: remove}
- {name: unlinkat, effect: remove, directory: arg0, path: arg1}
- {name: rename, effect: rename-from}
- {name: rename, effect: rename-to, path: arg1}
- {name: [renameat, renameat2], effect: rename-from, directory: arg0, path: arg1}
- {name: renameat, effect: rename-to, directory: arg2, path: arg3}
- {name: renameat2, effect: mknod, directory: arg2, path: arg3}
- {name: [opendir, scandir], effect: list}
- {name: chdir, effect: chdir}
- {name: [chroot, mount, umount, umount2, unmount], effect: mount}
- {name: mount, effect: mount, path: arg1, other: arg2}
- {name: [close, fclose, closedir, gzclose], effect: close}
- {name: [flock, lockf], effect: lock}
- {name: fcntl, effect: lock, flags: arg1}
- {name: umask, effect: umask}

# Programs
- {name: [execl, execle, execlp, dlopen], effect: execute}
- {name: [execv, execve, execvp, execvpe], effect: execute, argv: arg1}
- {name: execveat, effect: execute, directory: arg0, path: arg1, argv: arg2}
- {name: [posix_spawn, posix_spawnp], effect: execute, path: arg1, argv: arg4}
- {name: [system, popen], effect: shell}

# Questions about a name
- {name: [stat, fstat], effect: stat, out: arg1}
- {name: lstat, effect: lstat, out: arg1}
- {name: fstatat, effect: stat, directory: arg0, path: arg1, out: arg2, flags: arg3}
- {name: statx, effect: stat, directory: arg0, path: arg1, flags: arg2, out: arg4}
- {name: [access, eaccess, euidaccess], effect: access, flags: arg1}
- {name: faccessat, effect: access, directory: arg0, path: arg1, flags: arg2}
- {name: realpath, effect: resolve, out: arg1}
- {name: [canonicalize_file_name, canonicalize_filename_mode], effect: resolve}
- {name: readlink, effect: readlink}
- {name: readlinkat, effect: readlink, path: arg1}

# Temp names, and what names are made of
- {name: [mkstemp, mkostemp, mkstemps, mkostemps], effect: mkstemp, out: arg0}
- {name: mkdtemp, effect: mkdtemp, out: arg0}
- {name: mktemp, effect: mktemp, out: arg0}
- {name: [tmpnam, tmpnam_r], effect: mktemp, path: none, out: arg0}
- {name: tempnam, effect: mktemp, path: none}
- {name: [getenv, secure_getenv], effect: getenv}
- name: [getpid, getppid, getuid, geteuid, getgid, getegid, getlogin, getprogname]
  effect: predictable
- {name: [getcwd, get_current_dir_name], effect: predictable, out: arg0}
- name: [arc4random, arc4random_uniform, arc4random_buf, getrandom, getentropy, RAND_bytes]
  effect: random
- {name: [rand, rand_r, random, lrand48, mrand48], effect: weak-random}
- {name: [getopt, getopt_long, getopt_long_only], effect: change, global: optarg}

# Strings
- {name: [strcpy, strncpy, strlcpy, strscpy, memcpy, memmove, memccpy], effect: copy, from: arg1, out: arg0}
- {name: [stpcpy, stpncpy, mempcpy], effect: copy, from: arg1, out: arg0, with: end}
- {name: bcopy, effect: copy, out: arg1}
- {name: [strcat, strncat, strlcat], effect: copy, from: arg1, out: arg0, with: append}
- {name: [strdup, strndup, strdupa, strndupa], effect: copy}
- {name: strftime, effect: copy, from: arg2, out: arg0}
- {name: [memset, bzero, explicit_bzero], effect: clear, out: arg0}
- {name: [malloc, calloc, alloca], effect: allocate}
- {name: dirname, effect: dirname}
- {name: [strlen, strnlen], effect: length}
- {name: [strchr, memchr, strchrnul], effect: search}
- {name: [strrchr, memrchr], effect: search-last}
- {name: [strcmp, strcasecmp, strspn, fnmatch], effect: compare, other: arg1}
- {name: [strncmp, strncasecmp, memcmp], effect: compare, other: arg1, length: arg2}
- {name: strstr, effect: find, other: arg1}

# The rest
- {name: [expect, fileno, fdopen, dirfd, fdopendir, dup, realloc, reallocarray], effect: pass}
- {name: [puts, fputs, perror, printf, fprintf, dprintf, syslog], effect: print}
- {name: [free, write, send, object_size, dynamic_object_size, constant_p, va_start, va_end], effect: none}
