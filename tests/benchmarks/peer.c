/* Plain ε-greedy SARSA over the world's sparse tables, for comparison. It keeps no statistics,
   and leaves ties to the first action. */
#include <stdint.h>

static uint64_t a = 1, b = 0x9E3779B97F4A7C15, c = 0xBF58476D1CE4E5B9, d = 0x94D049BB133111EB;

static inline uint64_t random_bits(void) { /* xoshiro256+ */
    uint64_t result = a + d, shifted = b << 17;
    c ^= a, d ^= b, b ^= c, a ^= d, c ^= shifted, d = d << 45 | d >> 19;
    return result;
}

static inline int choose(const double *q, const int *first_pair, int state, uint32_t epsilon) {
    int first = first_pair[state], end = first_pair[state + 1], best = first;
    uint64_t bits = random_bits();
    if (bits >> 32 < epsilon) return first + (int)((bits & 0xFFFFFFFF) * (end - first) >> 32);
    for (int pair = first + 1; pair < end; pair++)
        if (q[pair] > q[best]) best = pair;
    return best;
}

/* next_state is −1 where the episode ends. The chances of a pair's outcomes are cumulative. */
void learn(double *restrict q, const int *first_pair, const int *first_outcome,
           const double *cumulative, const int *next_state, const double *reward,
           const int *starts, int n_starts, double eta, double gamma, double epsilon, long steps) {
    uint32_t threshold = epsilon * 0xFFFFFFFF;
    int pair = choose(q, first_pair, starts[0], threshold);
    while (steps--) {
        int outcome = first_outcome[pair], last = first_outcome[pair + 1] - 1;
        if (outcome < last) {
            double chance = (random_bits() >> 11) * 0x1p-53;
            while (outcome < last && chance >= cumulative[outcome]) outcome++;
        }
        if (next_state[outcome] < 0) {
            q[pair] += eta * (reward[outcome] - q[pair]);
            pair = choose(q, first_pair, starts[(random_bits() >> 32) * n_starts >> 32], threshold);
        } else {
            int next_pair = choose(q, first_pair, next_state[outcome], threshold);
            q[pair] += eta * (reward[outcome] + gamma * q[next_pair] - q[pair]);
            pair = next_pair;
        }
    }
}
