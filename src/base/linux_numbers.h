/* Numbers of Linux that the headers of 4.18 lack. They are the same for every CPU family. */
#ifndef ROSEHIP_BASE_LINUX_NUMBERS_H
#define ROSEHIP_BASE_LINUX_NUMBERS_H

#include <sys/prctl.h>
#include <sys/syscall.h>

#ifndef SYS_clone3
#define SYS_clone3 435
#endif

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

#ifndef PR_SET_SYSCALL_USER_DISPATCH
#define PR_SET_SYSCALL_USER_DISPATCH 59
#define PR_SYS_DISPATCH_ON 1
#define SYSCALL_DISPATCH_FILTER_ALLOW 0
#define SYSCALL_DISPATCH_FILTER_BLOCK 1
#endif

#endif
