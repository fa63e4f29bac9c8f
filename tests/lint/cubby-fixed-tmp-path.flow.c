// How a name travels: builders, aliases, members, globals, branches and helpers.
#include "system.h"

#ifdef __cplusplus
extern "C" {
#endif
size_t strlcpy(char *, const char *, size_t);
size_t strlcat(char *, const char *, size_t);
char *g_strdup_printf(const char *, ...);
char *g_build_filename(const char *, ...);
char *g_strconcat(const char *, ...);
int xasprintf(char **, const char *, ...);
char *text(const char *, ...) __attribute__((format(printf, 1, 2)));
char *xstrdup(const char *);
FILE *xfopen(const char *, const char *);
void fill(char *buffer);
#ifdef __cplusplus
}
#endif

void builders(const char *name)
{
    char p[256], *heap;
    strcpy(p, "/tmp"); // note: the shared temp directory comes from here
    strcat(p, "/a"); // note: the name is completed here
    fopen(p, "w"); // warn: '/tmp/a'
    strlcpy(p, "/tmp/", sizeof p);
    strlcat(p, "b", sizeof p);
    fopen(p, "w"); // warn: '/tmp/b'
    snprintf(p, sizeof p, "%.*s%c%s", 4, "/tmp", '/', "c");
    fopen(p, "w"); // warn: '/tmp/c'
    asprintf(&heap, "/tmp/%s.d", name);
    fopen(heap, "w"); // warn
    xasprintf(&heap, "%s/e", "/tmp");
    xfopen(xstrdup(heap), "w"); // warn: '/tmp/e'
    fopen(text("/tmp/%s", "f"), "w"); // warn: '/tmp/f'
    fopen(g_strdup_printf("/tmp/%d", 7), "w"); // warn: '/tmp/7'
    fopen(g_build_filename("/tmp", "g", NULL), "w"); // warn: '/tmp/g'
    fopen(g_strconcat("/tmp", "/h", NULL), "w"); // warn: '/tmp/h'
}

void offsets_and_aliases(void)
{
    char p[256], *alias = p;
    int n = sprintf(alias, "%s", "/tmp");
    sprintf(p + n, "/a");
    fopen(p, "w"); // warn: '/tmp/a'
    strcpy(&p[n], "/b");
    fopen(alias, "w"); // warn: '/tmp/b'
    char *heap = (char *)malloc(99);
    char *end = stpcpy(heap, "/var/tmp");
    *end++ = '/';
    memcpy(end, "c", 2);
    fopen(heap, "w"); // warn: '/var/tmp/c'
    *strrchr(heap, '/') = '\0';
    open(heap, O_RDONLY);
}

void rewritten(const char *home, FILE *input)
{
    char p[256] = "/tmp/a";
    snprintf(p, sizeof p, "%s/a", home);
    fopen(p, "w");
    strcpy(p, "/tmp/a");
    fgets(p, sizeof p, input);
    fopen(p, "w");
    strcpy(p, "/tmp/a");
    fill(p);
    fopen(p, "w");
    const char *q = "/tmp/a";
    q = home;
    fopen(q, "w");
}

void branches(int n)
{
    char p[256];
    const char *base = getenv("XDG_RUNTIME_DIR");
    if (!base)
        base = "/tmp";
    snprintf(p, sizeof p, "%s/a", base);
    fopen(p, "w"); // warn
    fopen(n ? "/run/a" : "/tmp/a", "w"); // warn
    fopen(getenv("LOG") ?: "/tmp/a", "w"); // warn
    const char *next = "/run/a";
    while (n--) {
        fopen(next, "w"); // warn
        next = "/tmp/a";
    }
    const char *candidates[] = {"/run", "/tmp"};
    for (int i = 0; i < 2; i++) {
        snprintf(p, sizeof p, "%s/b", candidates[i]);
        fopen(p, "w"); // warn: '/tmp/b'
    }
    if (n) {
        base = "/tmp/early";
        return;
    }
    fopen(base, "r");
}

#define CASE(n) case n: p = "/srv/" #n; break;
void many_alternatives(int n)
{
    const char *p = "/tmp/a";
    switch (n) {
        CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(8) CASE(9) CASE(10)
        CASE(11) CASE(12) CASE(13) CASE(14) CASE(15) CASE(16) CASE(17) CASE(18) CASE(19)
    }
    fopen(p, "w"); // warn
}

struct server {
    char socket[108];
    char *log;
};
static char pid_file[64];
static const char *cache = "/var/tmp/cache";
static char work[64];

void start(struct server *s)
{
    fopen(s->log, "w"); // warn: '/tmp/log'
    fopen(s->socket, "w");
    fopen(pid_file, "w"); // warn
    fopen(cache, "w"); // warn
    fopen(text("%s/a", work), "w");
}

void configure(struct server *s)
{
    s->log = strdup("/tmp/log");
    sprintf(pid_file, "/tmp/%d.pid", getpid());
    strcpy(work, "/tmp/workXXXXXX");
    mkdtemp(work);
}

void copies(void)
{
    struct server one, two;
    one.log = strdup("/run/log");
    two = one;
    fopen(two.log, "w");
    one.log = strdup("/tmp/copied");
    two = one;
    fopen(two.log, "w"); // warn: '/tmp/copied'
}

static const char *temp_root(void)
{
    const char *set = getenv("TMPDIR");
    return set && *set ? set : "/tmp";
}

static char *returned(const char *name)
{
    static char p[256];
    snprintf(p, sizeof p, "%s/%s", temp_root(), name);
    return p;
}

static void into(char *p, size_t size)
{
    snprintf(p, size, "/tmp/into");
}

static int through(char **p)
{
    return asprintf(p, "/tmp/through");
}

static void save(const char *p)
{
    fopen(p, "w"); // note: the path reaches 'fopen' here
}

static void run(const char *format, ...)
{
    char command[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    system(command);
}

static void listen_at(int s, const char *p)
{
    struct sockaddr_un a;
    strcpy(a.sun_path, p);
    bind(s, (struct sockaddr *)&a, sizeof a);
}

static void with_suffix(const char *suffix)
{
    fopen(text("/tmp/app-%s", suffix), "w");
}

static void recursive(const char *p, int n)
{
    if (n)
        recursive(p, n - 1);
    mkdir(p, 0700);
}

void helpers(int s)
{
    char p[256], *heap;
    fopen(returned("a"), "w"); // warn: /a'
    into(p, sizeof p);
    fopen(p, "w"); // warn: '/tmp/into'
    through(&heap);
    fopen(heap, "w"); // warn: '/tmp/through'
    save("/tmp/saved"); // warn: 'fopen' in 'save'
    save("/run/saved");
    run("date > %s/%s", "/tmp", "date"); // warn: '/tmp/date'
    listen_at(s, "/tmp/s"); // warn: 'bind' in 'listen_at'
    with_suffix(text("%x", arc4random()));
    recursive("/tmp/r", 3); // warn
}

static bool is_mine(const struct stat *st)
{
    return st->st_uid == getuid() && !(st->st_mode & 077);
}

static int private_directory(const char *p)
{
    struct stat st;
    mkdir(p, 0700);
    int fd = open(p, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    return fstat(fd, &st) == 0 && is_mine(&st) ? fd : -1;
}

void verified_by_helpers(void)
{
    if (private_directory("/tmp/mine") >= 0)
        fopen("/tmp/mine/log", "w");
    fopen("/tmp/mine2/log", "w"); // warn
}

static size_t joined(char *out, const char *directory, const char *name)
{
    size_t n = 0;
    if (name[0] != '/')
        n = sprintf(out, "%s/", directory);
    return n + sprintf(out + n, "%s", name);
}

void buffer_is_reused(const char *name)
{
    char p[256] = "/tmp/a";
    joined(p, "/srv", name);
    fopen(p, "w");
}

static const char *const texts[] = {"/is not a name", "/.appXXXXXX"};
static char scratch[256];

void choose_scratch(void)
{
    strcpy(scratch, "/tmp");
}

void make_scratch(size_t n)
{
    strcpy(scratch + n, texts[1]);
    mkdtemp(scratch);
}

void use_scratch(void)
{
    opendir(scratch);
    chmod(scratch, 0700);
}

const char *option(const char *key, const char *otherwise);
char *child(const char *directory, const char *name);
void put_child(char *out, size_t size, const char *directory, const char *name);
char *unique_child(const char *directory, const char *name);
char *read_line(const char *);

void functions_from_other_files(void)
{
    char p[256];
    fopen(option("log", "/tmp/default"), "w"); // warn: '/tmp/default'
    fopen(child(option("spool", "/tmp"), "a"), "w"); // warn: '/tmp/a'
    put_child(p, sizeof p, "/tmp", "b");
    fopen(p, "w"); // warn: '/tmp/b'
    put_child(p, sizeof p, "/srv", "b");
    fopen(p, "w");
    fopen(child("/tmp", "aXXXXXX"), "w");
    fopen(unique_child("/tmp", "a"), "w"); // warn: probably
    fopen(read_line("/tmp/which"), "w");
}

struct strbuf {
    size_t len;
    char *buf;
};
void strbuf_addf(struct strbuf *to, const char *format, ...);
void strbuf_reset(struct strbuf *buffer);

void string_buffers(const char *pattern)
{
    struct strbuf fixed = {0}, made = {0};
    strbuf_addf(&fixed, "/tmp/%s", pattern);
    strbuf_addf(&fixed, "/a");
    fopen(fixed.buf, "w"); // warn
    strbuf_reset(&fixed);
    fopen(fixed.buf, "w");
    strbuf_addf(&made, "/tmp/%s", pattern);
    mkdtemp(made.buf);
    strbuf_addf(&made, "/a");
    fopen(made.buf, "w");
}

static char line[256];

void leaves_a_temp_name(void)
{
    strcpy(line, "/tmp/unrelated");
}

void borrows_the_buffer(const char *home, const char *name)
{
    if (name[0] == '~') {
        sprintf(line, "%s%s", home, name + 1);
        name = line;
    }
    fopen(name, "w");
}

static char anything[256];
#define FILL(n) void fill_##n(int i) { sprintf(anything, "message " #n ": %d", i); }
FILL(1) FILL(2) FILL(3) FILL(4) FILL(5) FILL(6) FILL(7) FILL(8)

void fills_with_a_temp_name(int i)
{
    sprintf(anything, "/tmp/a%d", i);
    fopen(anything, "w"); // warn
}

void finds_something_else(void)
{
    fopen(anything, "w");
}

void random_bytes(void)
{
    char p[] = "/tmp/a......", q[64];
    for (int i = 6; i < 12; i++)
        p[i] = "abcdef"[arc4random() % 6];
    creat(p, 0600);
    unsigned number;
    read(open("/dev/urandom", O_RDONLY), &number, sizeof number);
    sprintf(q, "/tmp/a%x", number);
    creat(q, 0600);
}
