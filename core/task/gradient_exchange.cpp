#include "core/task/gradient_exchange.h"

#include "core/device/backend.h"

#include <c10/core/impl/VirtualGuardImpl.h>

#include <ranges>

namespace pupil {

GradientExchange::GradientExchange(const std::vector<at::Tensor>& parameters, ProcessGroup& processGroup)
    : m_processGroup(processGroup) {
    int64_t count = 0;
    for (const at::Tensor& parameter : parameters | std::views::reverse) {
        const auto hook = [this, i = m_slots.size()](const at::Tensor& gradient) {
            take(m_slots[i], gradient);
        };
        m_slots.push_back({.parameter = parameter, .hook = parameter.register_hook(hook)});
        count += parameter.numel();
    }
    m_flat = at::zeros({count}, at::TensorOptions(at::kFloat).pinned_memory(parameters.front().is_cuda()));
}

GradientExchange::~GradientExchange() {
    for (const Slot& slot : m_slots) {
        slot.parameter.remove_hook(slot.hook);
    }
}

void GradientExchange::begin() {
    constexpr int64_t bucketFloats = 1 << 20;
    m_isLastPass = false;
    m_sums.clear();
    m_buckets.clear();
    m_buckets.emplace_back();
    for (int64_t next = 0; Slot& slot : m_slots) {
        slot.place.reset();
        if (slot.parameter.requires_grad()) {
            Bucket& bucket =
                m_buckets.back().count < bucketFloats ? m_buckets.back() : m_buckets.emplace_back(next);
            slot.place = m_flat.as_strided(slot.parameter.sizes(), slot.parameter.strides(), next);
            slot.bucket = m_buckets.size() - 1;
            bucket.count += slot.parameter.numel();
            ++bucket.awaited;
            next += slot.parameter.numel();
        }
    }
}

void GradientExchange::take(const Slot& slot, const at::Tensor& gradient) {
    if (!m_isLastPass) {
        return;
    }
    const at::Tensor& earlier = slot.parameter.grad();
    const at::Device device = gradient.device();
    const bool overlaps = !device.is_cpu() && !device.is_mps();
    slot.place.copy_(earlier.defined() ? earlier + gradient : gradient, /*non_blocking=*/overlaps);
    if (Bucket& bucket = m_buckets[slot.bucket]; --bucket.awaited == 0 && overlaps) {
        bucket.copied.emplace(device.type())
            .record(c10::impl::VirtualGuardImpl(device.type()).getStream(device));
    }
    const auto hasArrived = [](const Bucket& bucket) {
        return bucket.awaited == 0 && (!bucket.copied || bucket.copied->query());
    };
    // In order, because all workers must begin the same sums one after another.
    while (m_sums.size() + 1 < m_buckets.size() && hasArrived(m_buckets[m_sums.size()])) {
        send(m_flat.narrow(0, m_buckets[m_sums.size()].first, m_buckets[m_sums.size()].count));
    }
}

void GradientExchange::send(const at::Tensor& values) {
    m_sums.push_back(
        m_processGroup.sum({std::make_shared<at::Tensor>(values), values.data_ptr<float>()}, values.numel()));
}

at::Tensor GradientExchange::finish(const at::Tensor& extras) {
    m_isLastPass = false;
    at::Tensor sums =
        extras.to(at::kCPU, at::kFloat, /*non_blocking=*/false, /*copy=*/true); // after all earlier copies
    m_shareSentEarly = static_cast<double>(m_buckets[m_sums.size()].first) /
                       static_cast<double>(m_buckets.back().first + m_buckets.back().count);
    for (const Bucket& bucket : m_buckets | std::views::drop(m_sums.size())) {
        send(m_flat.narrow(0, bucket.first, bucket.count));
    }
    send(sums);
    for (std::future<void>& sum : m_sums) {
        sum.get();
    }
    for (const Slot& slot : m_slots) {
        slot.parameter.mutable_grad().reset(); // first, to make room on the device
        slot.parameter.mutable_grad() =
            slot.place.defined() ? sentTo(slot.place, slot.parameter.device()) : at::Tensor();
    }
    return sums;
}

} // namespace pupil
