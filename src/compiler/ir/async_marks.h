/* In code for the checker, cp.async leaves a mark beside its plain accesses, and so do the
 * instructions that order it. The instrumenting takes the marks away.
 *
 *   rosehip.async(i32 event, ptr target, i64 amount) */
#ifndef ROSEHIP_COMPILER_IR_ASYNC_MARKS_H
#define ROSEHIP_COMPILER_IR_ASYNC_MARKS_H

#define ASYNC_MARK "rosehip.async"

enum { ASYNC_EVENT, ASYNC_TARGET, ASYNC_AMOUNT }; /* the operands */

enum async_event {
    ASYNC_STARTED,   /* the amount is the bytes of the copy */
    ASYNC_COMMITTED, /* the thread's copies since its last commit are now a group */
    ASYNC_AWAITED,   /* the amount is how many of its latest groups may still be pending */
};

#endif
