#include <string.h>

static void load(unsigned char *key) { memset(key, 0xAA, 32); }

int main(void) {
    unsigned char key[32];
    load(key);
    return *(volatile unsigned char *)key == 0xAA ? 0 : 1;
}
