/* Classes reparse tags. */
#include "os/windows/reparse.h"

/* WSL keeps its special files under these. */
#define TAG_SOCKET 0x80000023U
#define TAG_FIFO 0x80000024U
#define TAG_CHARACTER_DEVICE 0x80000025U
#define TAG_BLOCK_DEVICE 0x80000026U

/* Every tag that leads to another name must have the surrogate bit, so unknown ones are covered. */
cubby_type cby_type_of_entry(ULONG attributes, ULONG tag)
{
    if (IsReparseTagNameSurrogate(tag))
        return CUBBY_TYPE_SYMLINK;
    if (tag == TAG_SOCKET || tag == TAG_FIFO)
        return tag == TAG_SOCKET ? CUBBY_TYPE_SOCKET : CUBBY_TYPE_FIFO;
    if (tag == TAG_CHARACTER_DEVICE || tag == TAG_BLOCK_DEVICE)
        return CUBBY_TYPE_DEVICE;
    return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? CUBBY_TYPE_DIRECTORY : CUBBY_TYPE_FILE;
}

/* FAT has no reparse points, and does not know the question. */
static NTSTATUS read_tag(HANDLE file, FILE_ATTRIBUTE_TAG_INFORMATION *tagged)
{
    NTSTATUS status = cby_nt_get(file, FileAttributeTagInformation, tagged, sizeof(*tagged));
    FILE_BASIC_INFORMATION basic;

    if (!cby_nt_is_unknown_request(status) ||
        !NT_SUCCESS(cby_nt_get(file, FileBasicInformation, &basic, sizeof(basic))) ||
        (basic.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0)
        return status;
    *tagged = (FILE_ATTRIBUTE_TAG_INFORMATION){basic.FileAttributes, 0};
    return STATUS_SUCCESS;
}

int cby_type_of_handle(HANDLE file, cubby_type *type, bool *is_reparse_point)
{
    FILE_ATTRIBUTE_TAG_INFORMATION tagged;
    NTSTATUS status = read_tag(file, &tagged);

    if (!NT_SUCCESS(status))
        return cby_nt_fail(status);

    bool has_tag = (tagged.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;

    *type = cby_type_of_entry(tagged.FileAttributes, has_tag ? tagged.ReparseTag : 0);
    if (is_reparse_point != NULL)
        *is_reparse_point = has_tag;
    return 0;
}
