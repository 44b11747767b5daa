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
