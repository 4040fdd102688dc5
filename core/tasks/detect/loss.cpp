#include "core/tasks/detect/loss.h"

#include "core/device/backend.h"

namespace pupil {
namespace {

struct CellTarget {
    std::array<float, 4> corners{};
    float label = 0;
    float heat = 0;
    float share = 0; ///< Of its object's weight; -1 in a crowd.
};

constexpr int64_t targetWidth = sizeof(CellTarget) / sizeof(float);

/// The Gaussian at each cell along one side, with 1 at the nearest, and the first cell that it reaches.
std::pair<std::vector<double>, int> profileOf(double centre, double length, int stride, int cells) {
    const double spread = std::max(0.2 * length, 0.4 * stride);
    const auto cellAt = [&](double place) {
        return std::clamp(static_cast<int>(place / stride), 0, cells - 1);
    };
    const auto exponentAt = [&](int cell) {
        return -0.5 * std::pow(((cell + 0.5) * stride - centre) / spread, 2);
    };
    const int first = cellAt(centre - length / 2);
    std::vector<double> values;
    for (int cell = first; cell <= cellAt(centre + length / 2); ++cell) {
        values.push_back(std::exp(exponentAt(cell) - exponentAt(cellAt(centre))));
    }
    return {values, first};
}

/// Returns the number of objects that have a cell.
int markTargets(const QList<Box>& boxes, QSize cells, int stride, std::span<CellTarget> targets) {
    constexpr double leastHeat = 0.1;
    std::vector<int> owners(targets.size(), -1);
    for (int i = 0; i < boxes.size(); ++i) {
        const QRectF& area = boxes[i].area;
        const auto [across, left] = profileOf(area.center().x(), area.width(), stride, cells.width());
        const auto [down, top] = profileOf(area.center().y(), area.height(), stride, cells.height());
        for (size_t at = 0; at < across.size() * down.size(); ++at) {
            const size_t cell = (top + at / across.size()) * cells.width() + left + at % across.size();
            const auto heat = static_cast<float>(across[at % across.size()] * down[at / across.size()]);
            if (boxes[i].isCrowd) {
                targets[cell].share = -1;
            } else if (heat > leastHeat && heat > targets[cell].heat) {
                targets[cell].heat = heat;
                owners[cell] = i;
            }
        }
    }
    std::vector<float> totals(boxes.size());
    for (size_t cell = 0; cell < targets.size(); ++cell) {
        if (owners[cell] >= 0) {
            totals[owners[cell]] += targets[cell].heat;
        }
    }
    for (size_t cell = 0; cell < targets.size(); ++cell) {
        if (owners[cell] >= 0) {
            const Box& box = boxes[owners[cell]];
            targets[cell] = {
                .corners = {static_cast<float>(box.area.left()), static_cast<float>(box.area.top()),
                            static_cast<float>(box.area.right()), static_cast<float>(box.area.bottom())},
                .label = static_cast<float>(box.label),
                .heat = targets[cell].heat,
                .share = targets[cell].heat / totals[owners[cell]]};
        }
    }
    return static_cast<int>(std::ranges::count_if(totals, [](float total) { return total > 0; }));
}

/// The IoU and the GIoU of rows of corners.
std::pair<at::Tensor, at::Tensor> overlapsOf(const at::Tensor& a, const at::Tensor& b) {
    const auto between = [](const at::Tensor& low, const at::Tensor& high) {
        const at::Tensor lengths = (high.slice(1, 2) - low.slice(1, 0, 2)).clamp_min(0);
        return lengths.select(1, 0) * lengths.select(1, 1);
    };
    const at::Tensor shared = between(at::maximum(a, b), at::minimum(a, b));
    const at::Tensor either = between(a, a) + between(b, b) - shared + 1e-6;
    const at::Tensor hull = between(at::minimum(a, b), at::maximum(a, b)) + 1e-6;
    return {shared / either, shared / either - (hull - either) / hull};
}

} // namespace

DetectionLoss::DetectionLoss(const QList<QList<Box>>& batch, const DetectionNetwork& network)
    : m_network(network),
      m_cells(at::zeros(
          {batch.size(), int64_t{network.cells().width()} * network.cells().height(), targetWidth})) {
    for (int64_t row = 0; row < batch.size(); ++row) {
        std::vector<CellTarget> targets(m_cells.size(1));
        m_objects += markTargets(batch[row], network.cells(), network.stride(), targets);
        m_cells[row].copy_(at::from_blob(targets.data(), {m_cells.size(1), targetWidth}));
    }
}

at::Tensor DetectionLoss::of(const at::Tensor& outputs, const Rows& rows) const {
    const at::Tensor own = m_cells.narrow(0, rows.first, rows.count).flatten(0, 1);
    const at::Tensor near = (own.select(1, 5) > 0).nonzero().squeeze(1);
    const at::Tensor wanted = sentTo(own.index_select(0, near), outputs.device());
    const at::Tensor cells = sentTo(near, outputs.device());
    const auto byCell = [](const at::Tensor& maps) { return maps.permute({0, 2, 3, 1}).flatten(0, 2); };
    const auto [iou, giou] =
        overlapsOf(byCell(m_network.cornersOf(outputs)).index_select(0, cells), wanted.slice(1, 0, 4));
    const at::Tensor heat = wanted.select(1, 5);
    const at::Tensor share = wanted.select(1, 6);

    const at::Tensor logits = byCell(outputs.slice(1, DetectionNetwork::sides));
    const at::Tensor places = cells * logits.size(1) + wanted.select(1, 4).to(at::kLong);
    const double objects = std::max(1.0, m_objects);
    // As much as a typical object has, so that the background weighs the same beside few objects and many.
    const double heatOfOne = std::max(1.0, m_cells.select(2, 5).sum().item<double>() / objects);
    const double typicalHeat =
        m_objects > 0 ? heatOfOne : 1 + std::pow(m_network.card().reach / m_network.stride(), 2);
    const at::Tensor target = at::zeros_like(logits, at::MemoryFormat::Contiguous);
    target.view(-1).index_copy_(0, places, heat * iou.detach());
    const at::Tensor weights = sentTo(own.slice(1, 6) >= 0, logits.device())
                                   .to(logits.scalar_type())
                                   .div_(typicalHeat)
                                   .repeat({1, logits.size(1)});
    weights.view(-1).index_copy_(0, places, share / heat);
    const at::Tensor focal =
        at::binary_cross_entropy_with_logits(logits, target, {}, {}, at::Reduction::None) *
        (target - logits.sigmoid()).square();
    return ((focal * weights).sum() + ((1 - giou) * share).sum()) / objects;
}

} // namespace pupil
