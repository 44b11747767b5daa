#include <string.h>
void use(const void *data);
extern struct ops { void (*done)(unsigned char *); } backend;

void unlock(const unsigned char *header) {
    unsigned char key[32];
    if (memcmp(header, "vault-version-one", 16))
        return;
    memcpy(key, header, sizeof key);
    use(key);
}

void start(const unsigned char *from) {
    unsigned char seed[32];
    memcpy(seed, from, sizeof seed);
    backend.done(seed);
}
