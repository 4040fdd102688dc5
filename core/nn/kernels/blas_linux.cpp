// OpenBLAS's threads spin while they wait for each other inside a product. When another program takes a core
// from one of them, a small product takes ten times as long. So LibTorch's calls come here, where each thread
// gets a part that needs no other; inside a parallel region OpenBLAS starts no threads.

#include "core/nn/kernels/variant.h"

#include <ATen/Parallel.h>
#include <dlfcn.h>

namespace {

// Fortran's gemm: c = alpha * op(a) * op(b) + beta * c, with m x n cells in columns.
template <class T>
using Gemm = void (*)(const char* turnA, const char* turnB, const int* m, const int* n, const int* k,
                      const T* alpha, const T* a, const int* stepA, const T* b, const int* stepB,
                      const T* beta, T* c, const int* stepC);

constexpr double fewProducts = 65536;

bool isTurned(const char* flag) {
    return *flag != 'n' && *flag != 'N';
}

template <class T>
void inParts(const char* name, const char* turnA, const char* turnB, const int* m, const int* n, const int* k,
             const T* alpha, const T* a, const int* stepA, const T* b, const int* stepB, const T* beta, T* c,
             const int* stepC) {
    static const auto gemm = reinterpret_cast<Gemm<T>>(dlsym(RTLD_NEXT, name));
    const int64_t length = std::max(*m, *n);
    if (1.0 * *m * *n * *k <= fewProducts || at::in_parallel_region()) {
        return gemm(turnA, turnB, m, n, k, alpha, a, stepA, b, stepB, beta, c, stepC);
    }
    const int64_t parts = std::min(pupil::kernels::threadCount(), length);
    const auto multiply = [&](int64_t part) {
        const int64_t first = length * part / parts;
        const auto count = static_cast<int>(length * (part + 1) / parts - first);
        if (length == *n) {
            gemm(turnA, turnB, m, &count, k, alpha, a, stepA, b + first * (isTurned(turnB) ? 1 : *stepB),
                 stepB, beta, c + first * *stepC, stepC);
        } else {
            gemm(turnA, turnB, &count, n, k, alpha, a + first * (isTurned(turnA) ? *stepA : 1), stepA, b,
                 stepB, beta, c + first, stepC);
        }
    };
    const auto work = [](const void* context, int64_t part, float* /*scratch*/) {
        (*static_cast<decltype(&multiply)>(context))(part);
    };
    pupil::kernels::share(parts, 0, work, &multiply);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): BLAS names them.
extern "C" void sgemm_(const char* turnA, const char* turnB, const int* m, const int* n, const int* k,
                       const float* alpha, const float* a, const int* stepA, const float* b, const int* stepB,
                       const float* beta, float* c, const int* stepC) {
    inParts("sgemm_", turnA, turnB, m, n, k, alpha, a, stepA, b, stepB, beta, c, stepC);
}

extern "C" void dgemm_(const char* turnA, const char* turnB, const int* m, const int* n, const int* k,
                       const double* alpha, const double* a, const int* stepA, const double* b,
                       const int* stepB, const double* beta, double* c, const int* stepC) {
    inParts("dgemm_", turnA, turnB, m, n, k, alpha, a, stepA, b, stepB, beta, c, stepC);
}
// NOLINTEND(readability-identifier-naming)
