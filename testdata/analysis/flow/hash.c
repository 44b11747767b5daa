#include "hash.h"

void hash_start(struct hash *h) {
    for (int i = 0; i < 8; i++)
        h->state[i] = 0x9e3779b9u * (uint32_t)i;
    h->count = 0;
}

void hash_add(struct hash *h, const uint8_t *data, size_t n) {
    memcpy(h->pending + h->count, data, n);
    h->count += n;
}

void hash_end(struct hash *h, uint8_t *out) {
    for (int i = 0; i < 32; i++)
        out[i] = (uint8_t)(h->pending[i] * 7 + h->pending[i + 32] + h->state[i % 8]);
    explicit_bzero(h->state, sizeof h->state);
}
