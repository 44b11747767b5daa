#include "../sample.h"

#define WIPE(p, n) explicit_bzero(p, n)
#define WIPE_WORDS(p, n) explicit_bzero(p, 4 * (n))

void with_the_macros(uint8_t *bytes, uint32_t *words, int n) {
    WIPE(bytes, n);
    WIPE_WORDS(words, n);
    WIPE_WORDS(words, 8);
}

void without_the_macro(void) {
    uint8_t key[32]; // want MISSING_SOURCE_ZEROIZE key confirmed
    derive(key, sizeof key);
}
