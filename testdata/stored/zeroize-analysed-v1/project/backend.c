#include <string.h>
volatile unsigned char sink;

static void done(unsigned char *p) {
    for (int i = 0; i < 32; i++)
        sink ^= p[i];
    explicit_bzero(p, 32);
}

struct ops { void (*done)(unsigned char *); } backend = { done };
