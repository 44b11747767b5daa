#include "support.h"

void stretch(void *out, size_t size, const uint8_t *in) {
    uint32_t state = 1;
    for (size_t i = 0; i < 32; i++)
        state = state * 16777619 ^ in[i];
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)out)[i] = (uint8_t)((state = state * 1664525 + 1013904223) >> 24);
}

int absorb(const void *in, size_t size) {
    int sum = 0;
    while (size--)
        sum += ((const uint8_t *)in)[size];
    return sum;
}

int main(void) { return 0; }
