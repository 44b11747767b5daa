/* Functions whose PoCs have to know more of their arguments than the types say. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inputs.h"

static void stir(uint8_t out[32], const uint8_t *in) {
    for (int i = 0; i < 32; i++)
        out[i] = (uint8_t)(in[i] * 167 + in[(i + 5) % 32]);
}

void from_a_public_key(uint8_t *out, const uint8_t *pk, const uint8_t *sk) {
    uint8_t seed[32];
    memcpy(seed, pk, 32);
    stir(out, seed);
    out[32] = sk[0];
    observe(seed);
}

void into_a_public_key(uint8_t *pk, const uint8_t *entropy) {
    uint8_t seed[32];
    stir(seed, entropy);
    memcpy(pk + 64, seed, 32);
    observe(seed);
}

void from_the_message(uint8_t *out, const uint8_t *message, const uint8_t *key) {
    uint8_t seed[32];
    stir(seed, message);
    out[0] = key[0];
    observe(seed);
}

int behind_a_header(const uint8_t *file, size_t size, const uint8_t *password) {
    uint8_t key[32];
    if (!header_is_sound(file, size))
        return -1;
    stir(key, password);
    observe(key);
    return 0;
}

void in_a_context(struct wallet *w) {
    uint8_t key[32];
    stir(key, wallet_secret(w));
    observe(key);
}

void through_null(const uint8_t *password) {
    uint8_t key[32];
    memcpy(key, wallet_secret(NULL), 32);
    observe(key);
}

void crashes_itself(const uint8_t *password) {
    uint8_t key[32];
    key[0] = *(volatile uint8_t *)(password[0] & 0L);
    observe(key);
}

int from_a_file(const char *path) {
    uint8_t key[64];
    FILE *file = fopen(path, "rb");
    if (!file || fread(key, 1, sizeof key, file) != sizeof key || fgetc(file) != EOF)
        return -1;
    observe(key);
    return 0;
}

void as_a_callback(void *data) {
    struct wallet *w = data;
    uint8_t key[32];
    stir(key, wallet_secret(w));
    observe(key);
}

/* What is left is the copy's, whose wipe the compiler removes. */
void beside_a_lost_wipe(const uint8_t *password) {
    uint8_t key[32], copy[32];
    stir(key, password);
    memcpy(copy, key, 32);
    observe(copy);
    explicit_bzero(key, 32);
    memset(copy, 0, 32);
}

struct peer {
    struct peer *next;
    int state, tries;
};

struct node {
    uint8_t secret[32];
    void *user;
    struct peer *peers;
    size_t peers_length;
    struct peer recent[16];
};

void node_free(struct node *node) {
    for (size_t i = 0; i < node->peers_length; i++)
        node->peers[i].next->state = 0;
    for (struct peer *p = node->recent[15].next; p; p = p->next)
        p->state = 0;
    free(node);
}

struct counters {
    struct {
        struct {
            int a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t;
        } rows[2];
    } tables[2];
};

void after_a_large_struct(const struct counters *counters, const uint8_t *password, size_t size) {
    uint8_t key[32];
    if (size != 77)
        return;
    stir(key, password);
    observe(key);
}

struct account {
    uint8_t avatar[64], secret[32];
};

void wipes_only_its_secret(struct account *account) {
    explicit_bzero(account->secret, sizeof account->secret);
    free(account);
}
