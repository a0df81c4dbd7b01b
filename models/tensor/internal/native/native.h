// What libtorch has and gotch does not wrap, or wraps with a leak.
// A tensor is gotch's handle: a torch::Tensor on the heap.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// Each of these returns NULL and sets *error, which the caller frees, on failure.
void *reins_attention(void *query, void *key, void *value, void *bias, int causal, double scale, char **error);
void *reins_gelu(void *x, int approximate, char **error);
void *reins_pack(void *weight, int rows, char **error);
void *reins_packed_linear(void *x, void *packed, void *bias, char **error);

void reins_trim(void);
int reins_can_pack(void);
int reins_threads(void);
void reins_set_threads(int threads);
const char *reins_version(void);

#ifdef __cplusplus
}
#endif
