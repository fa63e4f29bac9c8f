# GLib. docs/lint-models.md has the format.

# Files
- {name: [g_open, g_fopen, g_freopen], effect: open, flags: arg1, mode: arg2}
- {name: g_creat, effect: open, mode: arg1, with: [write, create]}
- {name: [g_file_get_contents, g_mapped_file_new], effect: open}
- {name: [g_file_set_contents, g_file_set_contents_full], effect: rename-to}
- {name: [g_mkdir, g_mkdir_with_parents], effect: mkdir, mode: arg1}
- {name: g_chmod, effect: chmod, mode: arg1}
- {name: [g_unlink, g_remove, g_rmdir], effect: remove}
- {name: g_rename, effect: rename-from}
- {name: g_rename, effect: rename-to, path: arg1}
- {name: g_dir_open, effect: list}
- {name: g_chdir, effect: chdir}
- {name: [g_close, g_dir_close], effect: close}

# Programs
- name: [g_spawn_sync, g_spawn_async, g_spawn_async_with_pipes, g_spawn_async_with_fds,
         g_spawn_async_with_pipes_and_fds, g_subprocess_launcher_spawnv]
  effect: execute
  path: none
  argv: arg1
- {name: g_subprocess_newv, effect: execute, path: none, argv: arg0}
- {name: g_subprocess_new, effect: execute, path: arg2}
- {name: [g_spawn_command_line_sync, g_spawn_command_line_async], effect: shell}

# Questions about a name
- {name: g_stat, effect: stat, out: arg1}
- {name: g_lstat, effect: lstat, out: arg1}
- {name: g_access, effect: access, flags: arg1}
- {name: g_file_test, effect: glib-test, flags: arg1}
- {name: g_file_read_link, effect: readlink}

# Temp names, and what names are made of
- {name: [g_mkstemp, g_mkstemp_full], effect: mkstemp, out: arg0}
- {name: g_file_open_tmp, effect: mkstemp, path: none, out: arg1}
- {name: [g_mkdtemp, g_mkdtemp_full], effect: mkdtemp, out: arg0}
- {name: g_dir_make_tmp, effect: mkdtemp, path: none}
- {name: g_get_tmp_dir, effect: temp-directory}
- {name: g_getenv, effect: getenv}
- name: [g_get_user_name, g_get_prgname, g_get_host_name, g_get_home_dir, g_get_current_dir]
  effect: predictable
- {name: [g_random_int, g_random_int_range, g_uuid_string_random, g_dir_read_name], effect: random}

# Strings. g_canonicalize_filename works on the text alone, and resolves no link.
- {name: [g_strdup, g_strndup, g_strdup_inline, g_string_new, g_canonicalize_filename], effect: copy}
- {name: [g_string_assign, g_strlcpy], effect: copy, from: arg1, out: arg0}
- {name: [g_string_append, g_strlcat], effect: copy, from: arg1, out: arg0, with: append}
- {name: g_strconcat, effect: concat}
- {name: g_build_filename, effect: join}
- {name: [g_build_path, g_strjoin], effect: join, from: arg1}
- {name: [g_malloc, g_malloc0], effect: allocate}
- {name: g_path_get_dirname, effect: dirname}
- {name: g_string_free, effect: pass}
- {name: g_strcmp0, effect: compare, other: arg1}
- {name: g_ascii_strncasecmp, effect: compare, other: arg1, length: arg2}
- {name: g_str_has_prefix, effect: starts-with, other: arg1}
- {name: g_free, effect: none}
