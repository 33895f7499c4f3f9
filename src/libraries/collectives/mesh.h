/* The channels between the ranks of a communicator on the CPU. A channel is a ring of a few packets
 * in the memory that the ranks of one machine share, with one writer and one reader. Where the peer
 * is on another machine, this rank's relay stands in for it at the other end of the ring. */
#ifndef ROSEHIP_LIBRARIES_COLLECTIVES_MESH_H
#define ROSEHIP_LIBRARIES_COLLECTIVES_MESH_H

#include "base/machine/sharing.h"
#include "libraries/collectives/meeting.h"

/* A packet has the same layout on every machine. */
enum { CHANNEL_PACKETS = 4, PACKET_ALIGN = 64 };

/* Each pair of ranks has a channel each way for each of these, which keep no order among them. */
enum lane { LANE_COLLECTIVES, LANE_SENDS, LANE_SPLITS, LANE_COUNT };

/* What the ranks of one operation must agree on. */
struct signature {
    uint64_t bytes;
    uint32_t kind, sequence, type, op;
    int64_t root;
};

struct packet {
    struct signature signature;
    uint64_t factor;
    uint32_t size;
    _Alignas(PACKET_ALIGN) char bytes[];
};

/* The counts wrap. The packets follow. */
struct channel {
    _Alignas(MACHINE_CACHE_LINE) atomic_uint posted;
    _Alignas(MACHINE_CACHE_LINE) atomic_uint taken;
};

struct presence {
    _Alignas(
        MACHINE_CACHE_LINE) struct bell bell; /* rings when one of the rank's channels changes */
    atomic_bool is_gone;                      /* it will post and take no more */
};

struct mesh {
    int rank, size;
    size_t piece; /* the most bytes in a packet */
    struct member *members;
    /* The shared memory: one of these for each rank, and then the channels. For a rank elsewhere,
     * the relay knows whether it is gone. */
    struct presence *presences;
    struct relay *relay; /* or NULL, if all ranks are on this machine */
};

/* Meets the other ranks. It gives up when `status` is no longer ncclInProgress. */
ncclResult_t mesh_open(const ncclUniqueId *id, int rank, int size,
                       const _Atomic ncclResult_t *status, struct mesh **out_mesh);
/* From any thread: wakes this rank's waiters, and tells the peers not to wait for it. */
void mesh_leave(const struct mesh *mesh);
void mesh_close(struct mesh *mesh);

struct channel *mesh_channel(const struct mesh *mesh, int from, int to, enum lane lane);
/* The packet that is, or will be, posted after `number` others. */
struct packet *mesh_packet(const struct mesh *mesh, struct channel *channel, unsigned number);

bool mesh_is_remote(const struct mesh *mesh, int peer);
/* What a peer posted before it was gone can still be taken. */
bool mesh_is_gone(const struct mesh *mesh, int peer);
/* Marks a peer of this machine as gone if its process has ended. */
void mesh_look_for(const struct mesh *mesh, int peer);
/* Follows a change to a channel that is shared with the peer. */
void mesh_notify(const struct mesh *mesh, int peer);

#endif
