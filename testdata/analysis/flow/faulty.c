/* Secrets with neutral names, which only their flow gives away. */
#include <stdio.h>

#include "hash.h"

void keyed_tag(uint8_t *out, const uint8_t *mac_key) {
    struct hash h;
    uint8_t inner[32]; // want MISSING_SOURCE_ZEROIZE inner likely
    hash_start(&h);
    hash_add(&h, mac_key, 24);
    hash_end(&h, inner); // want PARTIAL_WIPE h likely
    for (int i = 0; i < 32; i++)
        out[i] ^= inner[i];
}

int from_a_generator(int (*rng)(void *, uint8_t *, size_t), void *state) {
    uint8_t buf[64]; // want MISSING_SOURCE_ZEROIZE buf needs_review
    rng(state, buf, sizeof buf);
    return consume(buf, sizeof buf);
}

int load_seed_file(FILE *file) {
    uint8_t buf[64]; // want MISSING_SOURCE_ZEROIZE buf needs_review
    return consume(buf, fread(buf, 1, sizeof buf, file));
}

int get_password(char *line, size_t size);

int from_a_getter(void) {
    char line[128]; // want MISSING_SOURCE_ZEROIZE line needs_review
    get_password(line, sizeof line);
    return consume(line, sizeof line);
}

struct entropy_pool {
    uint8_t bytes[64];
};

int from_a_type(void *data) {
    struct entropy_pool *pool = data;
    uint8_t folded[32]; // want MISSING_SOURCE_ZEROIZE folded needs_review
    for (int i = 0; i < 32; i++)
        folded[i] = pool->bytes[i] + pool->bytes[i + 32];
    return consume(folded, sizeof folded);
}

static void move_if(uint64_t *to, const uint64_t *from, int flag) {
    for (int i = 0; i < 4; i++)
        to[i] ^= (to[i] ^ from[i]) & -(uint64_t)flag;
}

int by_a_secret_index(const uint64_t (*table)[4], const uint8_t *scalar) {
    uint64_t entry[4] = {0}; // want MISSING_SOURCE_ZEROIZE entry likely
    for (int i = 0; i < 16; i++) {
        int index = scalar[0] & 15;
        move_if(entry, table[i], i == index);
    }
    return consume(entry, sizeof entry);
}

struct cipher_info {
    uint8_t key[32];
};

int whatever_its_struct_is_called(void) {
    struct cipher_info info; // want MISSING_SOURCE_ZEROIZE info confirmed
    derive(&info, sizeof info);
    return consume(&info, sizeof info);
}

int a_name_perhaps(FILE *file) {
    char key[64]; // want MISSING_SOURCE_ZEROIZE key needs_review
    return fgets(key, sizeof key, file) && strcmp(key, "colour") == 0;
}

int read_public_key(void) {
    char key[256]; // want MISSING_SOURCE_ZEROIZE key needs_review
    derive(key, sizeof key);
    return consume(key, sizeof key);
}

int typed_in(void) {
    char pin[16]; // want MISSING_SOURCE_ZEROIZE pin confirmed
    uint32_t reset_pin[8];
    derive(pin, sizeof pin);
    derive(reset_pin, sizeof reset_pin);
    return 0;
}
