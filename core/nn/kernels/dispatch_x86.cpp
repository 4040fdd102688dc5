#include "core/nn/kernels/variant.h"

#include <omp.h>

#include <memory>
#include <vector>

namespace pupil::kernels {
namespace {

template <class Of>
constexpr Kernels table{Of::pack,  Of::convolve, Of::filterGradient, Of::moments, Of::finish,
                        Of::blend, Of::pick,     Of::blendPicked,    Of::spin};

} // namespace

const Kernels* forThisProcessor() {
    if (__builtin_cpu_supports("avx512f")) {
        return &table<Variant<16>>;
    }
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? &table<Variant<8>> : nullptr;
}

int64_t threadCount() {
    return omp_get_max_threads();
}

void share(int64_t items, int64_t scratchFloats, Work work, const void* context) {
    // Allocated here, because an exception cannot leave a parallel region.
    constexpr size_t cacheLine = 64;
    thread_local std::vector<float> room;
    const size_t floats = scratchFloats * threadCount();
    room.resize(std::max(room.size(), floats + cacheLine));
    void* start = room.data();
    size_t bytes = room.size() * sizeof(float);
    auto* scratch = static_cast<float*>(std::align(cacheLine, floats * sizeof(float), start, bytes));
#pragma omp parallel for schedule(dynamic)
    for (int64_t item = 0; item < items; ++item) {
        work(context, item, scratch + scratchFloats * omp_get_thread_num());
    }
}

bool processorHasBfloat16() {
    return __builtin_cpu_supports("avx512bf16") != 0;
}

} // namespace pupil::kernels
