#include "system.h"

extern "C" {
int get(const char *name, int how);
void launch(const char **words);
int grab(int fd);
}

void run(const char *name)
{
    get("/tmp/a", O_RDONLY); // warn: 'open' in 'get'
    const char *words[] = {"gzip", "/tmp/b", nullptr};
    launch(words); // warn: '/tmp/b'
    int fd = get(name, O_CREAT | O_RDWR); // warn: [cubby-swallowed-eacces]
    if (fd >= 0)
        grab(fd);
}
