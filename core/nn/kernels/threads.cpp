#include "core/nn/kernels/variant.h"

#include <ATen/Parallel.h>
#include <ATen/TensorIterator.h>
#include <ATen/ops/empty.h>

#include <atomic>

namespace pupil::kernels {

int64_t threadCount() {
    return at::get_num_threads();
}

void share(int64_t items, int64_t scratchFloats, Work work, const void* context) {
    constexpr size_t cacheLine = 64;
    thread_local std::vector<float> room;
    const int64_t threads = std::min(threadCount(), items);
    const int64_t each = (scratchFloats + lineFloats - 1) / lineFloats * lineFloats;
    const size_t floats = each * threads;
    room.resize(std::max(room.size(), floats + cacheLine));
    void* start = room.data();
    size_t bytes = room.size() * sizeof(float);
    auto* scratch = static_cast<float*>(std::align(cacheLine, floats * sizeof(float), start, bytes));

    std::atomic<int64_t> started = 0;
    std::atomic<int64_t> next = 0;
    const auto takeItems = [&](char** /*data*/, const int64_t* /*strides*/, int64_t /*size*/,
                               int64_t /*rows*/) {
        float* own = scratch + each * started++;
        for (int64_t item = next++; item < items; item = next++) {
            work(context, item, own);
        }
    };
    // at::parallel_for is inline, and would need the very OpenMP that LibTorch was built with. This is not.
    const at::Tensor onePerThread = at::empty({threads}, at::kByte);
    at::TensorIterator::borrowing_nullary_op(onePerThread).for_each(takeItems, /*grain_size=*/1);
}

} // namespace pupil::kernels
