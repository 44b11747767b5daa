#include "../sample.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

struct Cipher {
    uint8_t key[64];
    ~Cipher() { explicit_bzero(key, sizeof key); }
};

int destructor_on_every_exit() {
    Cipher c;
    derive(c.key, sizeof c.key);
    if (!ready())
        return -1;
    if (consume(c.key, sizeof c.key) != 0)
        throw 1;
    return 0;
}

struct Wallet {
    std::vector<uint8_t> seed;
    Cipher cipher;
    ~Wallet() { explicit_bzero(seed.data(), seed.size()); }
};

void members() {
    Wallet w;
    w.seed.resize(32);
    derive(w.seed.data(), w.seed.size());
}

void fill_through_volatile() {
    std::array<uint8_t, 32> key;
    derive(key.data(), key.size());
    volatile uint8_t *p = key.data();
    std::fill(p, p + 32, 0);
}

void vector_wiped() {
    std::vector<uint8_t> key(32);
    derive(key.data(), key.size());
    explicit_bzero(key.data(), key.size());
}

void string_wiped(const char *typed) {
    std::string password(typed);
    consume(password.c_str(), password.size());
    explicit_bzero(&password[0], password.size());
}

std::vector<uint8_t> returned() {
    std::vector<uint8_t> key(32);
    derive(key.data(), key.size());
    return key;
}

struct Guard {
    void *p;
    size_t n;
    Guard(void *p, size_t n) : p(p), n(n) {}
    ~Guard() { explicit_bzero(p, n); }
};

void scope_guard() {
    uint8_t key[32];
    Guard guard(key, sizeof key);
    derive(key, sizeof key);
}

void range_for() {
    std::vector<uint8_t> key(32);
    derive(key.data(), key.size());
    for (volatile uint8_t &byte : key)
        byte = 0;
}
