#include "runtime/core/graph/user_object.h"

#include "runtime/core/handle.h"

struct user_object {
    hipHostFn_t destroy;
    void *data;
    uint64_t references;
    struct user_object *next_dead;
};

static struct user_object *dead_objects;

hipError_t user_object_create(void *data, hipHostFn_t destroy, unsigned references,
                              hipUserObject_t *out_handle)
{
    struct user_object *object = malloc(sizeof *object);
    hipUserObject_t handle = object ? handle_open(HANDLE_USER_OBJECT, object) : NULL;
    if (!handle) {
        free(object);
        return hipErrorOutOfMemory;
    }
    *object = (struct user_object){destroy, data, references, NULL};
    *out_handle = handle;
    return hipSuccess;
}

void user_object_retain(hipUserObject_t handle, uint64_t count)
{
    struct user_object *object = handle_find(HANDLE_USER_OBJECT, handle);
    if (object)
        object->references += count;
}

void user_object_release(hipUserObject_t handle, uint64_t count)
{
    struct user_object *object = handle_find(HANDLE_USER_OBJECT, handle);
    if (!object || count > object->references)
        return;
    object->references -= count;
    if (object->references == 0) {
        handle_close(HANDLE_USER_OBJECT, handle);
        object->next_dead = dead_objects;
        dead_objects = object;
    }
}

hipError_t user_references_adopt(user_references *held, hipUserObject_t object, uint64_t count)
{
    return array_push(held, (struct user_reference){object, count}) ? hipSuccess
                                                                    : hipErrorOutOfMemory;
}

void user_references_release(user_references *held, hipUserObject_t object, uint64_t count)
{
    for (size_t i = held->count; i-- > 0 && count > 0;) {
        struct user_reference *reference = &held->items[i];
        if (reference->object != object)
            continue;
        uint64_t part = count < reference->count ? count : reference->count;
        user_object_release(object, part);
        count -= part;
        reference->count -= part;
        if (reference->count == 0)
            array_swap_remove(held, i);
    }
}

hipError_t user_references_copy(user_references *to, const user_references *from)
{
    for (size_t i = 0; i < from->count; i++) {
        TRY(user_references_adopt(to, from->items[i].object, from->items[i].count));
        user_object_retain(from->items[i].object, from->items[i].count);
    }
    return hipSuccess;
}

void user_references_drop(user_references *held)
{
    for (size_t i = 0; i < held->count; i++)
        user_object_release(held->items[i].object, held->items[i].count);
    array_free(held);
}

struct user_object *user_objects_take_dead(void)
{
    struct user_object *dead = dead_objects;
    dead_objects = NULL;
    return dead;
}

void user_objects_finish(struct user_object *dead)
{
    while (dead) {
        struct user_object object = *dead;
        free(dead);
        object.destroy(object.data);
        dead = object.next_dead;
    }
}
