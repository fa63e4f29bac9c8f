#include "system.h"

void explicit_modes(void)
{
    open("/tmp/a", O_CREAT | O_WRONLY, 0666); // warn: mode 0666
    creat("/tmp/a", S_IRUSR | S_IWUSR | S_IRGRP); // warn: can read it
    mkdir("/tmp/a", 0777); // warn: can change it
    mkfifo("/dev/shm/a", 0622); // warn
    chmod("/tmp/a.sock", 0777); // warn
}

void widened_later(void)
{
    char file[] = "/tmp/aXXXXXX", directory[] = "/tmp/aXXXXXX", inner[64];
    fchmod(mkstemp(file), 0644); // warn
    chmod(mkdtemp(directory), 0755); // warn
    sprintf(inner, "%s/a", directory);
    creat(inner, 0644);
}

void umasks(void)
{
    mode_t before = umask(077);
    creat("/tmp/a", 0666);
    umask(before);
    creat("/tmp/a", 0666); // warn
    fopen("/tmp/a", "w");
    umask(0);
    fopen("/tmp/a", "w"); // warn
}

static void make(const char *path, mode_t mode)
{
    mkdir(path, mode);
}

void through_a_helper(void)
{
    make("/tmp/a", 0755); // warn
    make("/tmp/a", 0700);
}

void harmless(const char *path)
{
    open("/tmp/a", O_CREAT | O_WRONLY, 0600);
    open("/tmp/a", O_RDONLY, 0666);
    open("/tmp", O_TMPFILE | O_WRONLY, 0666);
    open(path, O_CREAT | O_WRONLY, 0666);
    mkdir("/var/lib/a", 0755);
    mkdir("/tmp/.X11-unix", 01777);
}

void below_a_private_directory(const char *absolute)
{
    char directory[] = "/tmp/appXXXXXX", p[256];
    snprintf(p, sizeof p, "%s%s", mkdtemp(directory), absolute);
    mkdir(p, 0777);
}
