#include "core/nn/member_network.h"

#include "core/device/backend.h"
#include "core/nn/architecture.h"

#include <QScopedValueRollback>

#include <ATen/ATen.h>
#include <torch/csrc/autograd/autograd.h>

namespace pupil {
namespace {

/// Cells x places of the grid, which averages the first into the second.
at::Tensor gridShares(int64_t rows, int64_t columns) {
    const auto along = [](int64_t cells) {
        return at::adaptive_avg_pool1d(at::eye(cells).unsqueeze(0), gridSide)[0];
    };
    return at::kron(along(rows), along(columns));
}

at::Tensor pooledMap(const at::Tensor& map, Pooling pooling) {
    if (pooling == Pooling::Grid) {
        return map.flatten(2).matmul(sentTo(gridShares(map.size(2), map.size(3)), map.device())).flatten(1);
    }
    return pooling == Pooling::Mean ? map.mean({2, 3}) : map.amax({2, 3});
}

/// Rows x columns, whose mean is what the tap adds to the score.
at::Tensor heatOfTap(const at::Tensor& map, Pooling pooling, const at::Tensor& weights,
                     const at::Tensor& centre) {
    const auto byChannel = [](const at::Tensor& rows) { return rows.unsqueeze(2).unsqueeze(3); };
    if (pooling == Pooling::Mean) {
        return ((map - byChannel(centre)) * byChannel(weights)).sum(at::IntArrayRef{0, 1});
    }
    const at::Tensor parts = (pooledMap(map, pooling) - centre) * weights;
    if (pooling == Pooling::Grid) {
        return parts.unflatten(1, {-1, gridSide, gridSide}).sum(at::IntArrayRef{0, 1}) *
               (gridSide * gridSide);
    }
    // A channel's maximum is put down to the cells that stand out in it.
    const at::Tensor peaks = (map - map.mean({2, 3}, true)).relu().square() + 1e-12;
    return (byChannel(parts) * peaks / peaks.mean({2, 3}, true)).sum(at::IntArrayRef{0, 1});
}

/// Resizes and flips the last axis, and then swaps the last two. As a product it needs no operator that
/// runtimes disagree on.
std::string resampledIn(Graph& graph, const std::string& input, int from, int to, bool flips) {
    std::string value = input;
    if (from != to || flips) {
        const at::Tensor shares = at::upsample_linear1d(at::eye(from).unsqueeze(0), {to}, false)[0];
        value = graph.add("MatMul", {value, constantIn(graph, flips ? shares.flip(0) : shares)});
    }
    return graph.add("Transpose", {value}, {{"perm", Graph::Numbers{0, 1, 3, 2}}});
}

class Standardisation : public Layer {
public:
    explicit Standardisation(int64_t width)
        : m_centre(register_buffer("centre", at::zeros({width}))),
          m_scale(register_buffer("scale", at::ones({width}))) {}

    at::Tensor forward(const at::Tensor& input, const Pass& /*pass*/) override {
        return (input - m_centre) * m_scale;
    }

    std::string describe(Graph& graph, const std::string& input) const override {
        const std::string centred = graph.add("Sub", {input, constantIn(graph, m_centre)});
        return graph.add("Mul", {centred, constantIn(graph, m_scale)});
    }

private:
    at::Tensor m_centre;
    at::Tensor m_scale;
};

} // namespace

MemberNetwork::MemberNetwork(Member member)
    : m_member(std::move(member)), m_layers(backboneNamed(m_member.backbone).build()),
      m_hasTokens(backboneNamed(m_member.backbone).patch > 0) {
    if (m_layers.neck.empty()) {
        m_layers.neck = {{"pool", globalPool(false), m_layers.stages.back().group}};
    }
    auto section = std::make_shared<Sequence>();
    for (const Stage& stage : m_layers.stages) {
        section->add(stage.layer);
        if (stage.stride > 0) {
            m_sections.push_back(std::exchange(section, std::make_shared<Sequence>()));
            m_mapStages.push_back(stage);
        }
    }
}

std::vector<Stage> MemberNetwork::stages() const {
    std::vector<Stage> all = m_layers.stages;
    std::ranges::copy(m_layers.neck, std::back_inserter(all));
    return all;
}

int64_t MemberNetwork::cellsAlong(int side, int map) const {
    const int stride = m_mapStages[map].stride;
    return (side + (m_layers.pads || m_hasTokens ? stride - 1 : 0)) / stride;
}

MemberNetwork::Maps MemberNetwork::mapsOf(at::Tensor input, int bits, const Pass& pass) const {
    const auto sideAt = [&](int axis) { return m_member.inputSide(static_cast<int>(input.size(axis))); };
    if (sideAt(2) != input.size(2) || sideAt(3) != input.size(3)) {
        input = at::upsample_bilinear2d(input, {sideAt(2), sideAt(3)}, /*align_corners=*/false);
    }
    input = (bits & view_bit::mirrored) != 0 ? input.flip(3) : input;
    input = (bits & view_bit::upsideDown) != 0 ? input.flip(2) : input;
    input = (bits & view_bit::transposed) != 0 ? input.transpose(2, 3) : input;

    Maps maps{.last = input.contiguous(at::MemoryFormat::ChannelsLast).to(pass.type)};
    const int64_t rows = cellsAlong(static_cast<int>(input.size(2)), 0);
    for (const auto& section : m_sections) {
        maps.last = section->forward(maps.last, pass);
        maps.all.push_back(
            (m_hasTokens ? maps.last.slice(1, 1).transpose(1, 2).unflatten(2, {rows, -1}) : maps.last)
                .to(at::kFloat));
    }
    return maps;
}

at::Tensor MemberNetwork::outputOf(at::Tensor last, const Pass& pass) const {
    for (const Stage& stage : m_layers.neck) {
        last = stage.layer->forward(last, pass);
    }
    return last;
}

at::Tensor MemberNetwork::features(const at::Tensor& input, const Pass& pass) const {
    std::vector<at::Tensor> views;
    for (const int bits : m_member.views.first(pass.training ? 1 : m_member.views.size())) {
        const Maps maps = mapsOf(input, bits, pass);
        std::vector<at::Tensor> parts;
        for (const Tap& tap : m_member.taps) {
            parts.push_back(tap.pooling == Pooling::Output ? outputOf(maps.last, pass)
                                                           : pooledMap(maps.all[tap.map], tap.pooling));
        }
        views.push_back(at::cat(parts, 1));
    }
    return at::stack(views).mean(0);
}

std::string MemberNetwork::describeView(Graph& graph, const std::string& input) const {
    std::vector<std::string> maps;
    maps.reserve(m_sections.size());
    for (const auto& section : m_sections) {
        maps.push_back(section->describe(graph, maps.empty() ? input : maps.back()));
    }
    const auto cellsOf = [&](int map) {
        if (!m_hasTokens) {
            return graph.add("Reshape", {maps[map], graph.wholes({0, m_mapStages[map].channels, -1})});
        }
        const std::string patches =
            graph.add("Slice", {maps[map], graph.wholes({1}), graph.wholes({1 << 30}), graph.wholes({1})});
        return graph.add("Transpose", {patches}, {{"perm", Graph::Numbers{0, 2, 1}}});
    };
    std::vector<std::string> parts{maps.back()};
    for (const Stage& stage : m_layers.neck) {
        parts.front() = stage.layer->describe(graph, parts.front());
    }
    for (const auto& [pooling, map] : m_member.taps.sliced(1)) {
        if (pooling == Pooling::Grid) {
            const at::Tensor shares = gridShares(cellsAlong(graph.height, map), cellsAlong(graph.width, map));
            parts.push_back(
                graph.add("Flatten", {graph.add("MatMul", {cellsOf(map), constantIn(graph, shares)})}));
        } else {
            parts.push_back(graph.add(pooling == Pooling::Mean ? "ReduceMean" : "ReduceMax", {cellsOf(map)},
                                      {{"axes", Graph::Numbers{2}}, {"keepdims", int64_t{0}}}));
        }
    }
    return parts.size() == 1 ? parts.front() : graph.add("Concat", parts, {{"axis", int64_t{1}}});
}

std::string MemberNetwork::describe(Graph& graph, const std::string& input) const {
    const int width = graph.width;
    const int height = graph.height;
    const QScopedValueRollback ownWidth(graph.width, m_member.inputSide(width));
    const QScopedValueRollback ownHeight(graph.height, m_member.inputSide(height));
    std::vector<std::string> views;
    for (const int bits : m_member.views) {
        std::string& value = views.emplace_back(input);
        if (bits != 0 || graph.width != width || graph.height != height) {
            value = resampledIn(graph, value, width, graph.width, (bits & view_bit::mirrored) != 0);
            value = resampledIn(graph, value, height, graph.height, (bits & view_bit::upsideDown) != 0);
            value = (bits & view_bit::transposed) != 0 ? resampledIn(graph, value, 0, 0, false) : value;
        }
    }
    if (views.size() == 1) {
        return describeView(graph, views.front());
    }
    // As one batch, so that the weights are in the graph once.
    const std::string all = describeView(graph, graph.add("Concat", views, {{"axis", int64_t{0}}}));
    const std::string byView =
        graph.add("Reshape", {all, graph.wholes({std::ssize(views), -1, m_member.width()})});
    return graph.add("ReduceMean", {byView}, {{"axes", Graph::Numbers{0}}, {"keepdims", int64_t{0}}});
}

at::Tensor MemberNetwork::heatOfOutput(const Maps& maps, const at::Tensor& weights,
                                       const at::Tensor& centre) const {
    const at::AutoGradMode gradients(true);
    at::Tensor tokens;
    const at::Tensor last = maps.last.detach().requires_grad_();
    const at::Tensor score = ((outputOf(last, {.tokens = &tokens}) - centre) * weights).sum();
    const at::Tensor read = m_hasTokens ? tokens : last;
    const at::Tensor products = torch::autograd::grad({score}, {read}).front() * read.detach();
    const at::Tensor parts =
        m_hasTokens ? products.sum(at::IntArrayRef{0, 2}).slice(0, 1).view({maps.all.back().size(2), -1})
                    : products.sum(at::IntArrayRef{0, 1});
    return (parts - parts.mean()) * parts.numel() + score.detach();
}

at::Tensor MemberNetwork::heatOf(const at::Tensor& input, const at::Tensor& weights, const at::Tensor& centre,
                                 at::IntArrayRef cells, const Pass& pass) const {
    const at::NoGradGuard noGradients;
    const Maps maps = mapsOf(input, 0, pass);
    at::Tensor heat = at::zeros(cells);
    for (int64_t first = 0; const Tap& tap : m_member.taps) {
        const int64_t width = m_member.widthOf(tap);
        const at::Tensor own = weights.narrow(1, first, width);
        const at::Tensor usual = centre.narrow(1, first, width);
        first += width;
        const at::Tensor part =
            (tap.pooling == Pooling::Output ? heatOfOutput(maps, own, usual)
                                            : heatOfTap(maps.all[tap.map], tap.pooling, own, usual))
                .cpu()
                .unsqueeze(0)
                .unsqueeze(0);
        heat += (part.size(2) < cells[0] ? at::upsample_bilinear2d(part, cells, /*align_corners=*/false)
                                         : at::adaptive_avg_pool2d(part, cells))[0][0];
    }
    return heat;
}

LayerPointer standardisation(int64_t width) {
    return std::make_shared<Standardisation>(width);
}

} // namespace pupil
