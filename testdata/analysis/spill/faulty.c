#include "../sample.h"

typedef uint64_t lane __attribute__((vector_size(16)));

void held_across_a_call(lane *out) {
    lane key[2]; // want REGISTER_SPILL key confirmed
    derive(key, sizeof key);
    lane first = key[0];
    ready();
    *out ^= first;
    explicit_bzero(key, sizeof key);
}
