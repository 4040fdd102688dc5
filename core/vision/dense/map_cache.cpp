#include "core/vision/dense/map_cache.h"

#include "core/device/backend.h"

namespace pupil {

DenseNetwork::Maps MapCache::mapsOf(const std::vector<qsizetype>& views,
                                    const std::function<cv::Mat(qsizetype)>& render, bool allowsInt8) {
    const at::NoGradGuard noGradients;
    const auto tensorOf = [](const cv::Mat& row) { return at::from_blob(row.data, {row.cols}, at::kHalf); };
    DenseNetwork::Maps batch;
    for (int64_t position = 0; const qsizetype view : views) {
        Presized kept = m_cache.find(view).value_or(Presized());
        if (kept.pixels.empty()) {
            std::vector<at::Tensor> parts;
            m_shapes.remove(view);
            for (const at::Tensor& map : m_network.mapsOf(m_network.inputOf({render(view)}),
                                                          {.packed = &m_packed, .allowsInt8 = allowsInt8})) {
                m_shapes[view].push_back({map.size(2), map.size(3), map.size(1)});
                parts.push_back(map.permute({0, 2, 3, 1}).flatten());
            }
            constexpr double largestHalf = 65'504;
            const at::Tensor all = at::cat(parts).clamp_(-largestHalf, largestHalf);
            kept.pixels.create(1, static_cast<int>(all.numel()), CV_16F);
            tensorOf(kept.pixels).copy_(all);
            m_cache.keep(view, kept);
        }
        const at::Tensor all = sentTo(tensorOf(kept.pixels), m_network.device());
        for (int64_t level = 0, first = 0; const auto& [rows, columns, channels] : m_shapes[view]) {
            if (position == 0) {
                batch.push_back(
                    at::empty({std::ssize(views), rows, columns, channels}, all.options().dtype(at::kFloat)));
            }
            const int64_t count = rows * columns * channels;
            batch[level++][position].view(-1).copy_(
                all.narrow(0, std::exchange(first, first + count), count));
        }
        ++position;
    }
    for (at::Tensor& map : batch) {
        map = map.permute({0, 3, 1, 2});
    }
    return batch;
}

} // namespace pupil
