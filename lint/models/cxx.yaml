# The C++ standard library, and fmt. docs/lint-models.md has the format. Names that start with
# filesystem:: serve for Boost's too. Any other method that may change a string makes it unknown.

# std::filesystem
- name: ["filesystem::exists", "filesystem::is_regular_file"]
  effect: exists
- {name: "filesystem::is_symlink", effect: is-symlink}
- name: ["filesystem::directory_entry::exists", "filesystem::directory_entry::is_regular_file"]
  effect: exists
  path: this
- {name: "filesystem::directory_entry::is_symlink", effect: is-symlink, path: this}
- {name: ["filesystem::status", "filesystem::symlink_status"], effect: pass}
- {name: "filesystem::current_path", effect: predictable}
- {name: "filesystem::temp_directory_path", effect: temp-directory}
- {name: ["filesystem::canonical", "filesystem::weakly_canonical"], effect: resolve}
- {name: "filesystem::read_symlink", effect: readlink}
- {name: "filesystem::absolute", effect: copy}
- name: ["filesystem::create_directory", "filesystem::create_directories"]
  effect: mkdir
  fails: exception
- name: ["filesystem::create_symlink", "filesystem::create_hard_link"]
  effect: mknod
  path: arg1
  fails: exception
- {name: ["filesystem::copy_file", "filesystem::copy"], effect: open, fails: exception}
- name: ["filesystem::copy_file", "filesystem::copy"]
  effect: open
  path: arg1
  with: [write, create]
  fails: exception
- {name: ["filesystem::remove", "filesystem::remove_all"], effect: remove}
- {name: "filesystem::rename", effect: rename-from}
- {name: "filesystem::rename", effect: rename-to, path: arg1}
- {name: "filesystem::permissions", effect: chmod}
- name: ["filesystem::directory_iterator::directory_iterator",
         "filesystem::recursive_directory_iterator::recursive_directory_iterator"]
  effect: list

# File streams
- {name: ["std::basic_ifstream::basic_ifstream", "std::basic_ifstream::open"], effect: open, fails: stream}
- name: ["std::basic_ofstream::basic_ofstream", "std::basic_ofstream::open"]
  effect: open
  with: [write, create]
  fails: stream
- name: ["std::basic_fstream::basic_fstream", "std::basic_fstream::open"]
  effect: open
  with: write
  fails: stream

# Strings, paths and string streams
- name: ["std::basic_string::basic_string", "std::basic_string_view::basic_string_view",
         "filesystem::path::path", "std::basic_ostringstream::basic_ostringstream",
         "std::basic_stringstream::basic_stringstream"]
  effect: copy
- name: ["std::basic_string::assign", "std::basic_string::operator=", "std::basic_string_view::operator=",
         "filesystem::path::assign", "filesystem::path::operator=", "std::optional::operator="]
  effect: copy
  out: this
- name: ["std::basic_string::append", "std::basic_string::operator+=", "std::basic_string::push_back",
         "filesystem::path::concat", "filesystem::path::operator+=", "filesystem::path::replace_extension"]
  effect: copy
  out: this
  with: append
- {name: ["filesystem::path::append", "filesystem::path::operator/="], effect: join, out: this, with: append}
- {name: ["filesystem::path::replace_filename", "filesystem::path::remove_filename"], effect: dirname, from: this, out: this}
- {name: ["filesystem::path::replace_filename", "filesystem::path::remove_filename"], effect: join, out: this, with: append}
- {name: "std::operator+", effect: concat}
- {name: "filesystem::operator/", effect: join}
- {name: ["std::format", "fmt::format"], effect: format}
- {name: "std::to_string", effect: digits}
- {name: ["std::operator<<", "std::basic_ostream::operator<<", "filesystem::operator<<"], effect: insert}
- {name: ["std::basic_string::clear", "filesystem::path::clear"], effect: clear, out: this}
- {name: "filesystem::path::parent_path", effect: dirname, from: this}
- name: ["std::basic_string::size", "std::basic_string::length", "std::basic_string_view::size",
         "std::basic_string_view::length"]
  effect: length
  from: this
- name: ["std::basic_string::operator[]", "std::basic_string::at", "std::basic_string::back",
         "std::basic_string_view::operator[]", "std::basic_string_view::at", "std::basic_string_view::back"]
  effect: element
  from: this
  start: arg0
- name: ["std::basic_string::substr", "std::basic_string_view::substr"]
  effect: substring
  from: this
  start: arg0
  length: arg1
- name: ["std::basic_string::reserve", "std::basic_string::begin", "std::basic_string::end",
         "std::basic_string::front"]
  effect: none

# Comparisons
- {name: ["std::operator==", "std::operator!=", "filesystem::operator==", "filesystem::operator!="], effect: compare, other: arg1}
- name: ["std::basic_string::compare", "std::basic_string_view::compare"]
  effect: starts-with
  from: this
  start: arg0
  other: arg2
- name: ["std::basic_string::starts_with", "std::basic_string_view::starts_with"]
  effect: starts-with
  from: this
  other: arg0
- name: ["std::basic_string::rfind", "std::basic_string_view::rfind"]
  effect: starts-with
  from: this
  other: arg0
  start: arg1
- {name: ["std::basic_string::find", "std::basic_string_view::find"], effect: find, from: this, other: arg0}
- {name: "boost::algorithm::starts_with", effect: starts-with, other: arg1}

# What gives the same string, or holds one
- name: ["std::basic_string::c_str", "std::basic_string::data", "std::basic_string::operator conversion",
         "std::basic_string_view::data", "std::basic_ostringstream::str", "std::basic_stringstream::str",
         "filesystem::path::c_str", "filesystem::path::string", "filesystem::path::native",
         "filesystem::path::u8string", "filesystem::path::generic_string",
         "filesystem::path::lexically_normal", "filesystem::path::make_preferred",
         "filesystem::path::operator conversion", "filesystem::directory_entry::path",
         "filesystem::directory_entry::operator conversion", "std::optional::operator*",
         "std::optional::operator->", "std::optional::value"]
  effect: pass
  from: this
- name: ["std::move", "std::forward", "std::optional::optional", "std::make_optional",
         "fmt::basic_string_view::basic_string_view", "fmt::basic_format_string::basic_format_string",
         "std::basic_format_string::basic_format_string"]
  effect: pass
