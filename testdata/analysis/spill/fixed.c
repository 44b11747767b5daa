#include "../sample.h"

typedef uint64_t lane __attribute__((vector_size(16)));

void read_after_the_call(lane *out, const lane *in) {
    lane key[2];
    derive(key, sizeof key);
    lane plain = *in;
    ready();
    *out = plain ^ key[0];
    explicit_bzero(key, sizeof key);
}
