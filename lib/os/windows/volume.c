/* Classes a volume by what its driver says. */
#include "os/volume.h"

#include "os/windows/handle.h"

#include <stdio.h>

#define REMOTE_DEVICE 0x10

int cby_volume_examine(int fd, struct cby_volume *volume)
{
    HANDLE file = cby_handle_of(fd);
    FILE_FS_DEVICE_INFORMATION device;
    WCHAR name[MAX_PATH + 1];
    IO_STATUS_BLOCK io;
    DWORD flags;

    if (file == NULL)
        return -1;
    if (!GetVolumeInformationByHandleW(file, NULL, 0, NULL, NULL, &flags, name, ARRAYSIZE(name)))
        return cby_win32_fail();

    NTSTATUS status =
        NtQueryVolumeInformationFile(file, &io, &device, sizeof(device), FileFsDeviceInformation);

    if (!NT_SUCCESS(status))
        return cby_nt_fail(status);
    *volume = (struct cby_volume){
        .kind =
            (device.Characteristics & REMOTE_DEVICE) != 0 ? CBY_VOLUME_NETWORK : CBY_VOLUME_LOCAL,
        .read_only = (flags & FILE_READ_ONLY_VOLUME) != 0,
        .ignores_owners = (flags & FILE_PERSISTENT_ACLS) == 0,
        .mkdir_sets_sticky = true,
        .private_counts_as_sticky = cby_is_wine(),
    };
    (void)snprintf(volume->name, sizeof(volume->name), "%ls", name);
    return 0;
}
