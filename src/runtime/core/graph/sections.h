/* Finds the sections of a graph, and submits them. */
#ifndef ROSEHIP_RUNTIME_CORE_GRAPH_SECTIONS_H
#define ROSEHIP_RUNTIME_CORE_GRAPH_SECTIONS_H

#include "runtime/core/graph/graph.h"
#include "runtime/core/section.h"

/* Whether a section on this device can hold the node's own work. */
bool node_suits_section(const struct node *node, const struct device *device);

/* The search for the sections among the nodes of one graph. */
struct section_search;

/* `order` is from graph_order, and outlives the search. NULL when out of memory. */
struct section_search *section_search_begin(const node_list *order, struct device *device);
void section_search_end(struct section_search *search);

/* Is asked about each node that is in no section yet, in order. Returns the nodes of the section
 * that starts there, each after its dependencies, or NULL. The list lasts until the next call. */
const node_list *section_search_from(struct section_search *search, struct node *first);

/* Makes parts of the nodes that a search found and of their children, whose user objects join
 * `user_objects`. Tells each node that it is in section `number`. Whatever the result, the caller
 * frees the section. */
hipError_t section_fill(struct section *section, uint32_t number, const node_list *nodes,
                        user_references *user_objects);
void section_free(struct section *section);

/* Gives the node's part what the node now has, if it has a part here and can keep it. */
bool section_refresh(struct section *section, const struct node *node);

/* Call these two without the graph lock. The first does ahead of time what it can of the second,
 * which is left to report a failure. Its stream may be NULL. */
void section_upload(const struct section *section, void **native, struct stream *stream);
hipError_t section_submit(const struct section *section, void **native, struct stream *stream);

#endif
