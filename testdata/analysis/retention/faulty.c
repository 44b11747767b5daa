#include "../sample.h"

typedef struct {
    uint8_t bytes[64];
} block;

block next_block(void);

void ratchet(void) {
    block key;
    derive(&key, sizeof key);
    key = next_block(); // want STACK_RETENTION key confirmed
    consume(&key, sizeof key);
    explicit_bzero(&key, sizeof key);
}
