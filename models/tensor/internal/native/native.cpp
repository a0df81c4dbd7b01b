#include "native.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/version.h>

#include <cstdlib>
#include <cstring>

// LLVM's OpenMP threads spin for 200 ms after each operation, which costs more
// than the work when a trainer and a workbench share the cores.
__attribute__((constructor)) static void spin_briefly() { setenv("KMP_BLOCKTIME", "1", 0); }

#ifdef __GLIBC__
#include <malloc.h>

// glibc maps each large block afresh and unmaps it when freed, so every step
// would fault in its activations page by page. One heap that keeps what is
// freed avoids that. It must be set before a second thread allocates.
__attribute__((constructor)) static void keep_freed_memory() {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 512 << 20);
}
#endif

namespace {

const at::Tensor &tensor(void *handle) { return *static_cast<at::Tensor *>(handle); }

std::optional<at::Tensor> optional(void *handle) {
  if (handle == nullptr) return std::nullopt;
  return tensor(handle);
}

template <typename Compute> void *guarded(char **error, Compute compute) {
  try {
    return new at::Tensor(compute());
  } catch (const std::exception &failure) {
    *error = strdup(failure.what());
    return nullptr;
  }
}

at::Tensor dispatch(const c10::OperatorHandle &op, std::vector<c10::IValue> stack) {
  op.callBoxed(&stack);
  return stack[0].toTensor();
}

constexpr const char *pack_op = "mkldnn::_reorder_linear_weight";
constexpr const char *packed_linear_op = "mkldnn::_linear_pointwise";

} // namespace

void *reins_attention(void *query, void *key, void *value, void *bias, int causal, double scale, char **error) {
  return guarded(error, [&] {
    return at::scaled_dot_product_attention(tensor(query), tensor(key), tensor(value), optional(bias), 0.0, causal != 0, scale);
  });
}

void *reins_gelu(void *x, int approximate, char **error) {
  return guarded(error, [&] { return at::gelu(tensor(x), approximate ? "tanh" : "none"); });
}

void *reins_pack(void *weight, int rows, char **error) {
  return guarded(error, [&] {
    static const auto op = c10::Dispatcher::singleton().findSchemaOrThrow(pack_op, "");
    return dispatch(op, {tensor(weight).detach(), static_cast<int64_t>(rows)});
  });
}

void *reins_packed_linear(void *x, void *packed, void *bias, char **error) {
  return guarded(error, [&] {
    static const auto op = c10::Dispatcher::singleton().findSchemaOrThrow(packed_linear_op, "");
    c10::List<std::optional<at::Scalar>> no_scalars;
    return dispatch(op, {tensor(x), tensor(packed), optional(bias), "none", no_scalars, ""});
  });
}

void reins_trim(void) {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

int reins_can_pack(void) {
  auto &dispatcher = c10::Dispatcher::singleton();
  return at::hasMKLDNN() && dispatcher.findSchema({pack_op, ""}) && dispatcher.findSchema({packed_linear_op, ""});
}

int reins_threads(void) { return at::get_num_threads(); }

void reins_set_threads(int threads) { at::set_num_threads(threads); }

const char *reins_version(void) { return TORCH_VERSION; }
