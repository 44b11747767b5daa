/* What the samples call. None of it has a body, so the optimiser has to assume the worst. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __cplusplus
extern "C" {
#endif

void derive(void *out, size_t n);
int try_derive(void *out, size_t n);
int consume(const void *in, size_t n);
int ready(void);

#ifdef __cplusplus
}
#endif

#endif
