// Forced into every C++ file with -include, so that gotch v0.9.1, written for
// libtorch 2.1, compiles unmodified against 2.10 and 2.11.
//
// Any edit here, even to a comment, makes everyone compile gotch again.
#pragma once

// Only gotch has its own folder on the include path. Other C++ files are spared
// the macros and the cost of parsing all of torch.
#if __has_include(<torch_api_generated.cpp.h>) && __has_include(<torch/torch.h>)

// These come first so that the macros below rename gotch's calls alone, and not
// torch's declarations.
#include <ATen/autocast_mode.h>
#include <torch/script.h>
#include <torch/torch.h>

#include <stdexcept>
#include <tuple>

// Three private operators have changed their signatures. reins calls none.
namespace torch {

template <typename... Args>
Tensor reins_unsupported_single(Args&&...) {
  throw std::runtime_error("gotch cannot call this operator in this libtorch");
}

template <typename... Args>
std::tuple<Tensor, Tensor> reins_unsupported_pair(Args&&...) {
  return {reins_unsupported_single(), Tensor()};
}

}  // namespace torch

#define _cslt_sparse_mm reins_unsupported_single
#define _scaled_mm reins_unsupported_pair
#define _scaled_mm_out reins_unsupported_pair

#endif
