#include "shared.h"

void tidy(void *p, size_t n) {
    volatile uint8_t *bytes = p;
    for (size_t i = 0; i < n; i++)
        bytes[i] = 0;
}

void (*volatile tidy_hook)(void *, size_t) = tidy;

void start(void) {
    in_a_header();
}
