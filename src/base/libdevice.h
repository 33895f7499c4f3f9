/* NVIDIA's library of math functions. PTX depends on whether the machine that makes it has one. */
#ifndef ROSEHIP_BASE_LIBDEVICE_H
#define ROSEHIP_BASE_LIBDEVICE_H

/* ROSEHIP_LIBDEVICE, or that of a CUDA toolkit. The caller frees it. NULL if there is none, or if
 * the variable is set to nothing. */
char *libdevice_find(void);

/* Changes when another file is found, or none, or the file does. The caller frees it. NULL only if
 * memory has run out. */
char *libdevice_identity(void);

#endif
