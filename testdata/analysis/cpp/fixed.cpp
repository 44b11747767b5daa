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

void unless_empty(size_t n) {
    std::vector<uint8_t> key(n);
    derive(key.data(), key.size());
    if (!key.empty())
        explicit_bzero(key.data(), key.size());
}

void in_a_lambda() {
    uint8_t key[32];
    auto forget = [&] { explicit_bzero(key, sizeof key); };
    derive(key, sizeof key);
    forget();
}

struct LoopGuard {
    volatile uint8_t *p;
    ~LoopGuard() {
        for (int i = 0; i < 32; i++)
            p[i] = 0;
    }
};

template <class F> struct Deferred {
    F f;
    ~Deferred() { f(); }
};

template <class F> Deferred<F> defer(F f) { return {f}; }

void guards_of_one_pointer() {
    uint8_t key[32], seed[32];
    LoopGuard first{key};
    auto second = defer([&] { explicit_bzero(seed, sizeof seed); });
    derive(key, sizeof key);
    derive(seed, sizeof seed);
}
