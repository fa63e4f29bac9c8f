// Paths held in std::string and its kin, and in classes, templates and lambdas.
#include "system.h"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace fs = std::filesystem;

static std::string inTemp(const std::string &name)
{
    return "/tmp/" + name;
}

void strings(const std::string &home)
{
    std::string p = "/tmp/app-" + std::to_string(getpid());
    ::open(p.c_str(), O_RDONLY); // warn: '/tmp/app-<number>'
    p = home;
    p += "/a";
    std::fopen(p.c_str(), "w");
    p.assign("/tmp").append("/b");
    std::ofstream out(p); // warn: 'std::ofstream' uses '/tmp/b'
    std::ifstream in;
    in.open(inTemp("c")); // warn: '/tmp/c'
    std::ostringstream stream;
    stream << "/tmp/d" << getuid() << ".log";
    std::fopen(stream.str().c_str(), "r"); // warn: '/tmp/d<number>.log'
    fs::create_directory(fs::temp_directory_path() / "e"); // warn: [cubby-fixed-tmp-path]
    std::string name = "/tmp/fXXXXXX";
    mkdtemp(&name[0]);
    std::ofstream safe(name + "/log");
}

class Log
{
  public:
    Log() : path("/tmp/log")
    {
    }
    void start()
    {
        fopen(path.c_str(), "a"); // warn: '/tmp/log'
    }

  private:
    std::string path;
};

template <typename Text> void save(Text path)
{
    fopen(path, "w");
}

void others()
{
    save("/tmp/g"); // warn: 'fopen' in 'save'
    const char *captured = "/tmp/h";
    auto write = [&] { fopen(captured, "w"); };
    write(); // warn: '/tmp/h'
    try {
        strings("");
    } catch (...) {
        fopen("/tmp/crash", "w"); // warn
    }
}

void races(const std::string &path, std::string other, const std::string &root)
{
    if (access(path.c_str(), F_OK) != 0)
        std::ofstream created(path); // warn: [cubby-check-then-use]
    std::string real = fs::canonical(other).string();
    if (real.rfind(root, 0) != 0) // warn: [cubby-path-prefix-compare]
        return;
    std::ifstream in(real); // warn: [cubby-realpath-then-open]
}

bool isInside(const std::string &path, const std::string &root)
{
    return path.compare(0, root.size(), root) == 0 && path[root.size()] == '/';
}

bool seemsInside(const std::string &path, const std::string &root)
{
    return path.find(root) == 0; // warn: [cubby-path-prefix-compare]
}

struct File {
    explicit File(const char *given) : name(given)
    {
    }
    void create();
    bool exists();
    std::string name;
};

void methodsFromElsewhere()
{
    File marker("/tmp/marker");
    if (!marker.exists())
        marker.create(); // warn: '/tmp/marker'
}

static void log_to(const std::string &name = "/tmp/default")
{
    std::ofstream log(name);
}

void operations(const std::filesystem::path &given, const std::filesystem::path &other)
{
    log_to(); // warn: '/tmp/default'
    std::filesystem::copy_file(given, "/tmp/copy.lock"); // warn: '/tmp/copy.lock'
    std::filesystem::rename(given, "/tmp/moved"); // warn: '/tmp/moved'
    std::filesystem::remove_all(std::filesystem::canonical(given)); // warn: realpath-then-open
    if (!std::filesystem::is_symlink(other))
        std::filesystem::permissions(other, std::filesystem::perms::all); // warn: check-then-use
}
