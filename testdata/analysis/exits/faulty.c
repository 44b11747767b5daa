#include "../sample.h"

void one_branch(int verbose) {
    uint8_t seed[32];
    derive(seed, sizeof seed);
    if (verbose)
        explicit_bzero(seed, sizeof seed);
} // want NOT_DOMINATING_EXITS seed confirmed

int shortcut(size_t n) {
    uint8_t key[32];
    derive(key, sizeof key);
    if (n == 0)
        return 0; // want NOT_DOMINATING_EXITS key confirmed
    consume(key, n);
    explicit_bzero(key, sizeof key);
    return 0;
}
