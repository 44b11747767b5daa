#include "../sample.h"

typedef struct {
    uint8_t bytes[64];
} block;

void next_block(block *out);

void ratchet(void) {
    block key;
    derive(&key, sizeof key);
    next_block(&key);
    consume(&key, sizeof key);
    explicit_bzero(&key, sizeof key);
}

void only_a_frame(void) {
    uint8_t line[512];
    derive(line, sizeof line);
}
