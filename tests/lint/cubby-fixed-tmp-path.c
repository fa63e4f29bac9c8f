// Sources, uses and silences.
#include "system.h"

#define STATE "/tmp/" "app" ".state"
const char *g_get_tmp_dir(void);
int write_pidfile(const char *path);
void log_line(const char *text);
char *make_uuid(void);

void sources(void)
{
    char p[256];
    fopen("/tmp/app.log", "a"); // warn: 'fopen' uses '/tmp/app.log'
    fopen("/var/tmp/app", "w"); // warn
    fopen("/dev/shm/app", "w"); // warn
    fopen(_PATH_TMP "app", "w"); // warn
    fopen(P_tmpdir "/app", "w"); // warn
    fopen(STATE, "r"); // warn: choose what you find there
    snprintf(p, sizeof p, "%s/app", getenv("TMPDIR"));
    fopen(p, "w"); // warn: '$TMPDIR/app'
    snprintf(p, sizeof p, "%s/app", g_get_tmp_dir());
    fopen(p, "w"); // warn
}

void no_secrets(const char *name)
{
    char p[256];
    sprintf(p, "/tmp/%d", getpid());
    fopen(p, "r"); // warn: '/tmp/<number>'
    sprintf(p, "/tmp/app-%u-%ld", getuid(), (long)time(NULL));
    fopen(p, "w"); // warn
    sprintf(p, "/tmp/%s", getenv("USER"));
    fopen(p, "r"); // warn
    sprintf(p, "/tmp/%s", getpwuid(getuid())->pw_name);
    fopen(p, "r"); // warn
    sprintf(p, "/tmp/%s.lock", name);
    fopen(p, "r"); // warn
    sprintf(p, "/tmp/app%d", rand());
    fopen(p, "w"); // warn
    open(p, O_CREAT | O_EXCL | O_WRONLY, 0600);
    sprintf(p, "/tmp/%s", name);
    fopen(p, "w"); // warn
    fopen(p, "r"); // strict
}

void uses(const char *from)
{
    open("/tmp/a", O_CREAT | O_EXCL | O_WRONLY, 0600); // warn: locks every other user out
    open64("/tmp/a", O_RDONLY); // warn
    openat(AT_FDCWD, "/tmp/a", O_RDONLY); // warn
    creat("/tmp/a", 0600); // warn
    freopen("/tmp/a", "w", stderr); // warn
    mkdir("/tmp/a", 0700); // warn: use mkdtemp
    mkdirat(AT_FDCWD, "/tmp/a", 0700); // warn
    mkfifo("/tmp/a", 0600); // warn
    symlink(from, "/tmp/a"); // warn
    chmod("/tmp/a", 0600); // warn
    chown("/tmp/a", 0, 0); // warn
    rename(from, "/tmp/a"); // warn
    execl("/tmp/a", "a", (char *)NULL); // warn: their own code
    write_pidfile("/tmp/a.pid"); // warn
    unlink("/tmp/a"); // strict
    int tmp = open("/tmp", O_RDONLY | O_DIRECTORY);
    openat(tmp, "a", O_CREAT | O_WRONLY, 0600); // warn: '/tmp/a'
    chdir("/tmp");
    fopen("a", "w"); // warn: '/tmp/a'
}

void sockets(int s)
{
    struct sockaddr_un a;
    memset(&a, 0, sizeof a);
    strncpy(a.sun_path, "/tmp/app.sock", sizeof a.sun_path - 1);
    a.sun_path[sizeof a.sun_path - 1] = '\0';
    bind(s, (struct sockaddr *)&a, sizeof a); // warn: put the socket in a private directory
    struct sockaddr_un b = {AF_UNIX, "/tmp/b.sock"};
    connect(s, (struct sockaddr *)&b, sizeof b); // warn: '/tmp/b.sock'
    memset(&a, 0, sizeof a);
    strcpy(a.sun_path + 1, "/tmp/abstract");
    bind(s, (struct sockaddr *)&a, sizeof a);
    b.sun_path[0] = '\0';
    bind(s, (struct sockaddr *)&b, sizeof b);
}

void templates(void)
{
    char file[] = "/tmp/appXXXXXX", directory[] = "/tmp/app.XXXXXX", p[256];
    mkstemp(file);
    rename(file, "done");
    snprintf(p, sizeof p, "%s/socket", mkdtemp(directory));
    fopen(p, "w");
    snprintf(p, sizeof p, "%s/log", directory);
    fopen(p, "w");
}

void random_names(void)
{
    char p[256];
    unsigned long number;
    getrandom(&number, sizeof number, 0);
    sprintf(p, "/tmp/app-%lx", number % 1000000007);
    fopen(p, "w");
    sprintf(p, "/tmp/app-%s", make_uuid());
    fopen(p, "w");
}

void mere_directory(int s, int display)
{
    chdir("/");
    open("/tmp", O_TMPFILE | O_RDWR, 0600);
    open("/tmp/", O_RDONLY);
    setenv("TMPDIR", "/tmp", 0);
    log_line("/tmp/app is in use");
    access("/tmp/app", F_OK);
    fopen("/tmpfs/a", "w");
    fopen("/home/me/tmp/a", "w");
    fopen("a.tmp", "w");
    fopen("/var/log/utmp", "w");
    fopen("/tmp/../etc/passwd", "r");
    struct sockaddr_un a;
    snprintf(a.sun_path, sizeof a.sun_path, "/tmp/.X11-unix/X%d", display);
    connect(s, (struct sockaddr *)&a, sizeof a);
}

void listing(void)
{
    char p[512];
    DIR *d = opendir("/tmp");
    for (struct dirent *e; (e = readdir(d));) {
        snprintf(p, sizeof p, "/tmp/%s", e->d_name);
        fopen(p, "r");
    }
}

int verified_directory(void)
{
    char directory[64], p[128];
    struct stat st;
    snprintf(directory, sizeof directory, "/tmp/checked-%u", getuid());
    if (mkdir(directory, 0700) != 0 && errno != EEXIST)
        return -1;
    if (lstat(directory, &st) != 0 || st.st_uid != getuid() || (st.st_mode & 077))
        return -1;
    snprintf(p, sizeof p, "%s/lock", directory);
    return open(p, O_CREAT | O_RDWR, 0600);
}

int symlink_passes_for_the_directory(void)
{
    struct stat st;
    if (stat("/tmp/followed", &st) != 0)
        return mkdir("/tmp/followed", 0700); // warn
    return st.st_uid == getuid() ? 0 : -1;
}

int made_or_verified(void)
{
    struct stat st;
    if (lstat("/tmp/either", &st) != 0)
        return mkdir("/tmp/either", 0700);
    return st.st_uid == getuid() ? 0 : -1;
}

void on_a_new_tmpfs(int isolate)
{
    if (isolate)
        mount("none", "/tmp", "tmpfs", 0, NULL);
    mkdir("/tmp/perhaps", 0700); // warn
    mount("none", "/tmp", "tmpfs", 0, NULL);
    mkdir("/tmp/fresh", 0700);
    mkdir("/var/tmp/beside", 0700); // warn
    chdir("/tmp");
    mkdir("newroot", 0700);
}

void other_addresses(int s)
{
    struct sockaddr old;
    strcpy(old.sa_data, "/tmp/old");
    bind(s, &old, sizeof old); // warn: '/tmp/old'
    struct sockaddr_un peer = {AF_UNIX, "/tmp/peer"};
    sendto(s, "", 0, 0, (struct sockaddr *)&peer, sizeof peer); // warn: '/tmp/peer'
}

int type_is_not_enough(void)
{
    struct stat st;
    mkdir("/tmp/typed", 0700); // warn
    return lstat("/tmp/typed", &st) == 0 && S_ISDIR(st.st_mode);
}

void suppressed(void)
{
    fopen("/tmp/a", "w"); // NOLINT(cubby-fixed-tmp-path)
    // NOLINTNEXTLINE
    fopen("/tmp/a", "w");
    fopen("/tmp/\033[0m%0", "w"); // warn: '/tmp/\x1b[0m%0'
}
