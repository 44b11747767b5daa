#include "../sample.h"

void two_words_a_round(void) {
    uint64_t key[8];
    volatile uint64_t *p = key;
    derive(key, sizeof key);
    for (int i = 0; i < 8; i += 2) {
        p[i] = 0;
        p[i + 1] = 0;
    }
}

void to_the_end(void) {
    uint32_t key[8];
    volatile uint32_t *p = key;
    derive(key, sizeof key);
    for (int i = 0; i <= 7; i++)
        p[i] = 0;
}

void rows(void) {
    volatile uint8_t keys[4][16];
    derive((void *)keys, sizeof keys);
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 16; j++)
            keys[i][j] = 0;
}

void moving_pointers(void) {
    uint8_t key[32], seed[32];
    volatile uint8_t *p = key, *q = seed;
    derive(key, sizeof key);
    derive(seed, sizeof seed);
    for (int half = 0; half < 2; half++)
        for (int i = 0; i < 16; i++)
            *p++ = 0;
    for (int n = 16; n--;) {
        *q++ = 0;
        *q++ = 0;
    }
}
