/* The calls on ACLs that cubby makes, of both systems. */
#ifndef BSD_RULES_SYS_ACL_H
#define BSD_RULES_SYS_ACL_H

#define ACL_FIRST_ENTRY 0

typedef enum {
    ACL_TYPE_ACCESS = 2,
    ACL_TYPE_DEFAULT,
    ACL_TYPE_NFS4,
    ACL_TYPE_EXTENDED = 0x100,
} acl_type_t;
typedef struct acl *acl_t;
typedef struct acl *acl_entry_t;

acl_t acl_init(int count);
int acl_free(void *acl);
acl_t acl_get_fd_np(int fd, acl_type_t type);
int acl_set_fd_np(int fd, acl_t acl, acl_type_t type);
int acl_delete_fd_np(int fd, acl_type_t type);
int acl_get_entry(acl_t acl, int which, acl_entry_t *entry);
int acl_is_trivial_np(acl_t acl, int *is_trivial);
acl_t acl_strip_np(acl_t acl, int recalculate_mask);

#endif
