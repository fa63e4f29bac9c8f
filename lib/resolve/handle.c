/* Ends an operation on a directory handle. */
#include "resolve/handle.h"

int cby_dir_return(const cubby_dir *dir, const char *operation, cubby_error *failure,
                   cubby_error **error)
{
    if (failure == NULL)
        return 0;
    if (dir != NULL && dir->audit != NULL && cby_error_is_refusal(failure))
        dir->audit(dir->audit_context, operation, failure);
    return cby_api_return(dir != NULL ? &dir->reporter : NULL, failure, error);
}
