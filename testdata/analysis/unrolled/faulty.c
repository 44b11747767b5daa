#include "../sample.h"

void every_other_word(void) {
    uint64_t key[8];
    volatile uint64_t *p = key;
    derive(key, sizeof key);
    for (int i = 0; i < 8; i += 2)
        p[i] = 0; // want LOOP_UNROLLED_INCOMPLETE key confirmed
}

void stops_early(void) {
    uint32_t key[8];
    volatile uint32_t *p = key;
    derive(key, sizeof key);
    for (int i = 0; i < 4; i++)
        p[i] = 0; // want LOOP_UNROLLED_INCOMPLETE key confirmed
}

void moving_pointer(void) {
    uint8_t key[32];
    volatile uint8_t *p = key;
    derive(key, sizeof key);
    for (int i = 0; i < 16; i++)
        *p++ = 0; // want LOOP_UNROLLED_INCOMPLETE key confirmed
}
