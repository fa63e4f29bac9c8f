// More of std::filesystem, and the failures that C++ lets a program ignore.
#include "system.h"

#include <filesystem>
#include <fstream>
#include <optional>

namespace fs = std::filesystem;

namespace fmt
{
template <typename... Values> std::string format(std::string_view text, Values &&...values);
}

static std::optional<fs::path> statePath()
{
    return fs::temp_directory_path() / "state";
}

class Journal
{
    fs::path file = fs::temp_directory_path() / "journal";

  public:
    void append();
};

void Journal::append()
{
    std::ofstream out(file, std::ios::app); // warn: 'temp_directory_path()/journal'
}

void names(int job)
{
    std::ifstream in(fmt::format("/tmp/job{}.{}", job, "out")); // warn: '/tmp/job<number>.out'
    if (std::optional<fs::path> state = statePath())
        std::ifstream saved(state.value()); // warn: 'temp_directory_path()/state'
    fs::path report = "/tmp";
    report /= "report";
    report.replace_extension(".txt");
    std::ifstream last(report); // warn: '/tmp/report.txt'
}

void entries(const fs::path &directory)
{
    for (const fs::directory_entry &entry : fs::directory_iterator(directory))
        if (!entry.is_symlink())
            std::ifstream in(entry.path()); // warn: [cubby-check-then-use]
}

void status(const fs::path &path)
{
    if (!fs::is_symlink(fs::symlink_status(path)))
        std::ifstream in(path); // warn: [cubby-check-then-use]
}

bool prefixes(const std::string &path, const std::string &root, const std::string &word)
{
    if (path.starts_with(root + '/') || word.starts_with("--"))
        return true;
    if (root == path.substr(0, root.length())) // warn: [cubby-path-prefix-compare]
        return true;
    return path.starts_with(root); // warn: [cubby-path-prefix-compare]
}

void ignored(const fs::path &lockDirectory, const fs::path &pidFile, const fs::path &stamp)
{
    std::error_code error;
    fs::create_directories(lockDirectory, error); // warn: [cubby-swallowed-eacces]
    std::ofstream out(pidFile); // warn: [cubby-swallowed-eacces]
    out << getpid() << '\n';
    try {
        fs::create_directory(stamp); // warn: [cubby-swallowed-eacces]
    } catch (const fs::filesystem_error &) {
    }
}

bool heeded(const fs::path &lockDirectory, const fs::path &pidFile, const fs::path &stamp)
{
    std::error_code error;
    fs::create_directories(lockDirectory, error);
    std::ofstream out(pidFile);
    out << getpid();
    try {
        fs::create_directory(stamp);
    } catch (const std::exception &problem) {
        puts(problem.what());
    }
    return !error && out.good();
}
