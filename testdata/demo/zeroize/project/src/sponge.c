#include "keyring.h"

static void stir(struct sponge *s) {
    for (int i = 0; i < 8; i++) {
        uint64_t x = s->lane[i % 4] + s->lane[(i + 3) % 4] + ++s->count;
        x = (x ^ x >> 31) * 0xd6e8feb86659fd93u;
        s->lane[i % 4] = x ^ x >> 29;
    }
}

void sponge_init(struct sponge *s) {
    for (int i = 0; i < 4; i++)
        s->lane[i] = 0x6b657972696e6700u + i;
    s->count = 0;
}

void sponge_absorb(struct sponge *s, const uint8_t *in, size_t n) {
    for (size_t i = 0; i < n; i++) {
        s->lane[0] ^= in[i];
        stir(s);
    }
}

void sponge_squeeze(struct sponge *s, uint8_t *out, size_t n) {
    for (size_t i = 0; i < n; i++) {
        stir(s);
        out[i] = (uint8_t)s->lane[3];
    }
}

void secure_clear(void *p, size_t n) {
    volatile uint8_t *bytes = p;
    while (n--)
        *bytes++ = 0;
}
