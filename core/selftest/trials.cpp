#include "core/selftest/trials.h"

#include "core/device/backend.h"
#include "core/models/xla_layer.h"

#include <ATen/CPUGeneratorImpl.h>

namespace pupil {
namespace {

class Trial {
public:
    explicit Trial(const Site& site)
        : m_site(site), m_wide(site.type == at::kDouble ? at::kDouble : at::kFloat) {}

    std::vector<at::Tensor> run(Family family) {
        keepBackwardOnThisThread();
        const at::Tensor output =
            (isMadeOfLayers(family) ? throughLayers(family) : throughOperator(family)).to(m_wide);
        (output * drawn(output.sizes()).to(m_site.device, m_wide)).sum().backward();
        std::vector results{output.detach().cpu().to(at::kDouble)};
        for (const at::Tensor& leaf : m_leaves) {
            results.push_back(leaf.grad().cpu().to(at::kDouble));
        }
        return results;
    }

private:
    at::Tensor drawn(at::IntArrayRef shape) {
        return at::randint(-64, 65, shape, m_random, at::kFloat) / 128;
    }

    at::Tensor leaf(const at::Tensor& values) {
        const at::Tensor& kept = m_leaves.emplace_back(values.to(m_site.device, m_wide).requires_grad_());
        return kept.to(m_site.onXla ? m_wide : m_site.type, false, /*copy=*/true);
    }

    at::Tensor throughLayers(Family family) {
        constexpr int64_t channels = 32;
        if (family == Family::Convolution) {
            m_layers.add(convolution(channels, channels, 3));
            m_layers.add(convolution(channels, channels, 3, 2));
            m_layers.add(convolution(channels, channels, 1, 2));
        } else if (family == Family::Pooling) {
            m_layers.add(relu());
            m_layers.add(maxPool());
        } else {
            m_layers.add(batchNorm(channels));
        }
        m_layers.to(m_site.device, m_wide);
        for (const at::Tensor& parameter : m_layers.parameters()) {
            m_leaves.emplace_back(parameter).detach().copy_(drawn(parameter.sizes()));
        }
        // No value stands twice in a map, since devices may give a tie's gradient to either.
        const at::Tensor ranks =
            at::rand({2, channels, 14 * 14}, m_random).argsort().view({2, channels, 14, 14});
        const at::Tensor input = leaf(((ranks - 64) / 128.0).contiguous(at::MemoryFormat::ChannelsLast));
        const Pass pass{.training = true, .type = m_site.type};
        if (!m_site.onXla) {
            return m_layers.forward(input, pass);
        }
        Graph graph;
        m_layers.describe(graph, XlaLayer::inputName);
        return m_xla.emplace(graph, m_layers).forward(input, pass);
    }

    at::Tensor throughOperator(Family family) {
        const auto leaves = [this](std::initializer_list<std::vector<int64_t>> shapes) {
            std::vector<at::Tensor> tensors;
            for (const auto& shape : shapes) {
                tensors.push_back(leaf(drawn(shape)));
            }
            return tensors;
        };
        if (family == Family::Attention) {
            const auto parts = leaves({{2, 2, 16, 32}, {2, 2, 16, 32}, {2, 2, 16, 32}});
            return at::scaled_dot_product_attention(parts[0] * 4, parts[1] * 4, parts[2]);
        }
        if (family == Family::Embedding) {
            const at::Tensor indexes = at::randint(20, {4, 10}, m_random, at::kLong).to(m_site.device);
            return at::embedding(leaf(drawn({20, 16})), indexes);
        }
        if (family == Family::TransposedConvolution) {
            const auto parts = leaves({{2, 16, 6, 6}, {16, 8, 4, 4}});
            return at::conv_transpose2d(parts[0], parts[1], {}, 2, 1);
        }
        const auto parts = leaves({{2, 5, 8}, {1, 2, 16}, {1, 2, 16}, {64, 8}, {64, 16}, {64}, {64}});
        return std::get<0>(at::lstm(parts[0], {parts[1], parts[2]}, at::TensorList(parts).slice(3),
                                    /*has_biases=*/true,
                                    /*num_layers=*/1, /*dropout=*/0, /*train=*/true, /*bidirectional=*/false,
                                    /*batch_first=*/true));
    }

    Site m_site;
    at::ScalarType m_wide; ///< Of weights and their gradients.
    at::Generator m_random = at::detail::createCPUGenerator(1);
    Sequence m_layers;
    std::optional<XlaLayer> m_xla;
    std::vector<at::Tensor> m_leaves;
};

} // namespace

bool isMadeOfLayers(Family family) {
    return family <= Family::Normalisation;
}

std::vector<at::Tensor> runTrial(Family family, const Site& site) {
    return Trial(site).run(family);
}

} // namespace pupil
