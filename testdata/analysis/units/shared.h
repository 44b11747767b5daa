#include "../sample.h"

/* Neither name says what the function does. */
void tidy(void *p, size_t n);
void finish(void *p, size_t words);
extern void (*volatile tidy_hook)(void *, size_t);

static inline void in_a_header(void) {
    uint8_t seed[32]; // want MISSING_SOURCE_ZEROIZE seed confirmed
    derive(seed, sizeof seed);
}
