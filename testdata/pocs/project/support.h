#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
/* Not cryptography: every byte of out depends on all 32 of in. */
void stretch(void *out, size_t size, const uint8_t *in);
int absorb(const void *in, size_t size);
#ifdef __cplusplus
}
#endif

/* The samples are faulty, and fixed with -DFIXED. */
#ifdef FIXED
#define FIX(p, size) explicit_bzero(p, size)
#else
#define FIX(p, size) ((void)0)
#endif
