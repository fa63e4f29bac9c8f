/*
 * A reparse point is an ordinary entry whose time of writing is its number here, so it keeps its
 * tag through a rename. A stream is a file in the scratch directory, named after its owner's id.
 */
#include "nt_double.h"

#include <wchar.h>
#include <winioctl.h>

#define REAL(name) ((__typeof__(&(name)))(void *)GetProcAddress(GetModuleHandleW(L"ntdll"), #name))

#define FIRST_TIME INT64_C(120000000000000000) /* in 1981 */
#define SECOND 10000000
#define MOST_LINKS 63
#define DATA_ACCESS (FILE_READ_DATA | FILE_WRITE_DATA | FILE_APPEND_DATA)

struct point {
    union {
        ULONG tag;
        char data[1024];
    };
    ULONG size;
    wchar_t target[MAX_PATH];
};

static struct point points[1024];
static int point_count, calls_left;
static void (*interruption)(void);
static bool ignores_dont_reparse;

void double_set_point(const char *path, const void *data, ULONG size, const char *target)
{
    HANDLE file = CreateFileW(wide(path), FILE_WRITE_ATTRIBUTES, CBY_SHARE_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    int64_t time = FIRST_TIME + (int64_t)point_count * SECOND;

    ck_assert(point_count < COUNT(points) && size <= sizeof(points->data));

    struct point *point = &points[point_count++];

    memcpy(point->data, data, size);
    point->size = size;
    wcsncpy(point->target, target != NULL ? wide(text("\\??\\%s", target)) : L"", MAX_PATH - 1);
    assert_win(SetFileTime(file, NULL, NULL, &(FILETIME){(DWORD)time, (DWORD)(time >> 32)}));
    assert_win(CloseHandle(file));
}

void double_set_tag(const char *path, ULONG tag)
{
    double_set_point(path, (ULONG[]){tag, 0}, 8, NULL);
}

void double_interrupt(int call, void (*change)(void))
{
    calls_left = call;
    interruption = change;
}

void double_ignore_dont_reparse(void)
{
    ignores_dont_reparse = true;
}

static void count_call(void)
{
    void (*change)(void) = interruption;

    if (change != NULL && calls_left-- == 0) {
        interruption = NULL;
        change();
    }
}

static const struct point *point_at(LARGE_INTEGER time)
{
    int64_t number = (time.QuadPart - FIRST_TIME) / SECOND;

    return time.QuadPart >= FIRST_TIME && number < point_count ? &points[number] : NULL;
}

static const struct point *point_of(HANDLE file)
{
    FILE_BASIC_INFORMATION basic = {0};
    IO_STATUS_BLOCK io;

    (void)REAL(NtQueryInformationFile)(file, &io, &basic, sizeof(basic), FileBasicInformation);
    return point_at(basic.LastWriteTime);
}

/* The reparse point that the first `length` units of the name lead to, or NULL. */
static const struct point *probe(OBJECT_ATTRIBUTES object, size_t length)
{
    UNICODE_STRING start = {(USHORT)(2 * length), (USHORT)(2 * length), object.ObjectName->Buffer};
    const struct point *point = NULL;
    IO_STATUS_BLOCK io;
    HANDLE file;

    object.ObjectName = &start;
    object.Attributes = OBJ_CASE_INSENSITIVE;
    if (NT_SUCCESS(REAL(NtCreateFile)(&file, FILE_READ_ATTRIBUTES, &object, &io, NULL, 0,
                                      CBY_SHARE_ALL, FILE_OPEN, 0, NULL, 0))) {
        point = point_of(file);
        (void)NtClose(file);
    }
    return point;
}

static bool is_cloud(const struct point *point)
{
    return (point->tag & ~IO_REPARSE_TAG_CLOUD_MASK) == IO_REPARSE_TAG_CLOUD;
}

/* Gives the object another name, which lasts until the next call. */
static void rename_object(OBJECT_ATTRIBUTES *object, const char *name)
{
    static wchar_t buffer[1024];
    static UNICODE_STRING string;

    wcsncpy(buffer, wide(name), ARRAYSIZE(buffer) - 1);
    RtlInitUnicodeString(&string, buffer);
    object->RootDirectory = NULL;
    object->ObjectName = &string;
}

/*
 * STATUS_REPARSE if a link has replaced the start of the name. FILE_OPEN_REPARSE_POINT spares only
 * the last name, and goes round a cloud's filter, without which there is no data.
 */
static NTSTATUS parse(OBJECT_ATTRIBUTES *object, ULONG options, ACCESS_MASK *access)
{
    const wchar_t *name = object->ObjectName->Buffer;
    size_t length = object->ObjectName->Length / 2U;

    for (size_t end = object->RootDirectory != NULL ? 0 : wcslen(L"\\??\\C:\\"); end <= length;
         end++) {
        const struct point *point = end == length || name[end] == '\\' ? probe(*object, end) : NULL;
        bool is_spared = end == length && (options & FILE_OPEN_REPARSE_POINT) != 0;

        if (point != NULL && is_spared && is_cloud(point))
            *access &= ~(ACCESS_MASK)DATA_ACCESS;
        if (point == NULL || is_spared || is_cloud(point))
            continue;
        if (*point->target == '\0')
            return STATUS_IO_REPARSE_TAG_NOT_HANDLED;
        if ((object->Attributes & OBJ_DONT_REPARSE) != 0 && !ignores_dont_reparse)
            return STATUS_REPARSE_POINT_ENCOUNTERED;
        rename_object(object, text("%ls%.*ls", point->target, (int)(length - end), name + end));
        return STATUS_REPARSE;
    }
    return STATUS_SUCCESS;
}

static const char *stream_prefix(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION found;

    assert_win(GetFileInformationByHandle(file, &found));
    return text("%s\\stream-%lx-%lx@", scratch_dir(), found.nFileIndexHigh, found.nFileIndexLow);
}

NTSTATUS NTAPI NtCreateFile(PHANDLE file, ACCESS_MASK access, POBJECT_ATTRIBUTES given,
                            PIO_STATUS_BLOCK io, PLARGE_INTEGER size, ULONG attributes, ULONG share,
                            ULONG disposition, ULONG options, PVOID extended, ULONG extended_size)
{
    OBJECT_ATTRIBUTES object = *given;
    const UNICODE_STRING *name = given->ObjectName;
    NTSTATUS status = STATUS_REPARSE;

    count_call();
    if (name->Length > 0 && *name->Buffer == ':')
        rename_object(&object, text("\\??\\%s%.*ls", stream_prefix(given->RootDirectory),
                                    name->Length / 2 - 1, name->Buffer + 1));
    for (int links = 0; status == STATUS_REPARSE; links++)
        status = links > MOST_LINKS ? STATUS_REPARSE_POINT_NOT_RESOLVED
                                    : parse(&object, options, &access);
    if (status != STATUS_SUCCESS)
        return status;
    return REAL(NtCreateFile)(file, access, &object, io, size, attributes, share, disposition,
                              options, extended, extended_size);
}

static FILE_STREAM_INFORMATION *put_stream(FILE_STREAM_INFORMATION *stream, const wchar_t *name)
{
    const wchar_t *full = wide(text(":%ls:$DATA", name));

    stream->StreamNameLength = (ULONG)(2 * wcslen(full));
    stream->NextEntryOffset = 0;
    memcpy(stream->StreamName, full, stream->StreamNameLength);
    return stream;
}

static NTSTATUS list_streams(HANDLE file, void *data)
{
    FILE_STREAM_INFORMATION *last = put_stream(data, L"");
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(wide(text("%s*", stream_prefix(file))), &found);

    if (search == INVALID_HANDLE_VALUE)
        return STATUS_SUCCESS;
    do {
        last->NextEntryOffset = 1024;
        last = put_stream((void *)((char *)last + 1024), wcschr(found.cFileName, '@') + 1);
    } while (FindNextFileW(search, &found));
    assert_win(FindClose(search));
    return STATUS_SUCCESS;
}

NTSTATUS NTAPI NtQueryInformationFile(HANDLE file, PIO_STATUS_BLOCK io, PVOID data, ULONG size,
                                      FILE_INFORMATION_CLASS class)
{
    if (class == FileStreamInformation)
        return list_streams(file, data);

    NTSTATUS status = REAL(NtQueryInformationFile)(file, io, data, size, class);
    const struct point *point = NT_SUCCESS(status) ? point_of(file) : NULL;
    FILE_ATTRIBUTE_TAG_INFORMATION *tagged = data;

    if (point != NULL && class == FileBasicInformation)
        ((FILE_BASIC_INFORMATION *)data)->FileAttributes |= FILE_ATTRIBUTE_REPARSE_POINT;
    if (point != NULL && class == FileAttributeTagInformation) {
        tagged->FileAttributes |= FILE_ATTRIBUTE_REPARSE_POINT;
        tagged->ReparseTag = point->tag;
    }
    return status;
}

NTSTATUS NTAPI NtSetInformationFile(HANDLE file, PIO_STATUS_BLOCK io, PVOID data, ULONG size,
                                    FILE_INFORMATION_CLASS class)
{
    count_call();
    return REAL(NtSetInformationFile)(file, io, data, size, class);
}

/* For a reparse point, EaSize holds the tag. */
NTSTATUS NTAPI NtQueryDirectoryFile(HANDLE file, HANDLE event, PIO_APC_ROUTINE routine,
                                    PVOID context, PIO_STATUS_BLOCK io, PVOID buffer, ULONG size,
                                    FILE_INFORMATION_CLASS class, BOOLEAN only_one,
                                    PUNICODE_STRING pattern, BOOLEAN restart)
{
    NTSTATUS status = REAL(NtQueryDirectoryFile)(file, event, routine, context, io, buffer, size,
                                                 class, only_one, pattern, restart);

    for (char *at = buffer; NT_SUCCESS(status) && class == FileFullDirectoryInformation;) {
        FILE_FULL_DIR_INFORMATION *entry = (void *)at;
        const struct point *point = point_at(entry->LastWriteTime);

        if (point != NULL) {
            entry->FileAttributes |= FILE_ATTRIBUTE_REPARSE_POINT;
            entry->EaSize = point->tag;
        }
        if (entry->NextEntryOffset == 0)
            break;
        at += entry->NextEntryOffset;
    }
    return status;
}

NTSTATUS NTAPI NtFsControlFile(HANDLE file, HANDLE event, PIO_APC_ROUTINE routine, PVOID context,
                               PIO_STATUS_BLOCK io, ULONG code, PVOID input, ULONG input_size,
                               PVOID output, ULONG output_size)
{
    const struct point *point = point_of(file);

    if (code != FSCTL_GET_REPARSE_POINT)
        return REAL(NtFsControlFile)(file, event, routine, context, io, code, input, input_size,
                                     output, output_size);
    if (point == NULL || output_size < point->size)
        return point == NULL ? STATUS_NOT_A_REPARSE_POINT : STATUS_BUFFER_TOO_SMALL;
    memcpy(output, point->data, point->size);
    io->Information = point->size;
    return STATUS_SUCCESS;
}
