#include "shared.h"

void two_units_away(void) {
    uint32_t key[8];
    in_a_header();
    derive(key, sizeof key);
    finish(key, 8);
}

void too_few_words(void) {
    uint32_t key[8];
    derive(key, sizeof key);
    finish(key, 2); // want PARTIAL_WIPE key likely
}

void wiped_directly(void) {
    uint32_t key[8];
    derive(key, sizeof key);
    tidy(key, sizeof key);
}
