/* Counted references to a resource of the program's. All but user_objects_finish need the graph
 * lock. */
#ifndef ROSEHIP_RUNTIME_CORE_GRAPH_USER_OBJECT_H
#define ROSEHIP_RUNTIME_CORE_GRAPH_USER_OBJECT_H

#include "base/array.h"
#include "runtime/core/runtime.h"

struct user_object;

hipError_t user_object_create(void *data, hipHostFn_t destroy, unsigned references,
                              hipUserObject_t *out_handle);

/* As on ROCm, an object that is gone and a release of more references than there are do nothing. */
void user_object_retain(hipUserObject_t handle, uint64_t count);
void user_object_release(hipUserObject_t handle, uint64_t count);

/* The references that one graph holds. */
struct user_reference {
    hipUserObject_t object;
    uint64_t count;
};
typedef ARRAY(struct user_reference) user_references;

/* Takes over references that the caller holds. */
hipError_t user_references_adopt(user_references *held, hipUserObject_t object, uint64_t count);
void user_references_release(user_references *held, hipUserObject_t object, uint64_t count);
/* Adds new references to `to`. */
hipError_t user_references_copy(user_references *to, const user_references *from);
void user_references_drop(user_references *held);

/* Destructors may call HIP, so dead objects wait in a list until the lock has been released. */
struct user_object *user_objects_take_dead(void);
void user_objects_finish(struct user_object *dead);

#endif
