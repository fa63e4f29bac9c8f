/* NTFS has ids of 64 bits, and ReFS of 128, which are folded. FAT knows only the older question. */
#include "os/windows/file_id.h"

#define ODD_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

static int read_short_id(HANDLE file, struct cby_stat *status)
{
    BY_HANDLE_FILE_INFORMATION found;

    if (!GetFileInformationByHandle(file, &found))
        return cby_win32_fail();
    status->device = found.dwVolumeSerialNumber;
    status->inode = (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow;
    return 0;
}

int cby_read_file_id(HANDLE file, struct cby_stat *status)
{
    struct {
        uint64_t volume, low, high;
    } id;
    NTSTATUS result = cby_nt_get(file, FileIdInformation, &id, sizeof(id));

    if (!NT_SUCCESS(result))
        return cby_nt_is_unknown_request(result) ? read_short_id(file, status)
                                                 : cby_nt_fail(result);
    status->device = id.volume;
    status->inode = id.low ^ id.high * ODD_MULTIPLIER;
    return 0;
}
