#include "../sample.h"

struct hash {
    uint32_t state[8];
    uint8_t pending[64];
    size_t count;
};

void hash_start(struct hash *h);
void hash_add(struct hash *h, const uint8_t *data, size_t n);
/* It clears the state, and not what is pending. */
void hash_end(struct hash *h, uint8_t *out);
