/* What librosehip tells Rosehip's own tools beyond HIP's API. */
#ifndef ROSEHIP_ABI_DEVICE_CHOICE_H
#define ROSEHIP_ABI_DEVICE_CHOICE_H

/* The back end in use and why, as "cpu, because ROSEHIP_DEVICE is cpu". The runtime has started. */
__attribute__((visibility("default"))) const char *rosehip_device_choice(void);

#endif
