#include "core/selftest/self_test.h"

#include "core/device/backend.h"
#include "core/device/fallback.h"
#include "core/nn/xla_layer.h"
#include "core/vision/throughput.h"

#include <ATen/CPUGeneratorImpl.h>

namespace pupil {
namespace {

struct Site {
    at::Device device;
    at::ScalarType type;
    bool onXla = false;
};

/// Whether its trial uses Pupil's own layers, and so its kernels and its way to XLA.
bool isMadeOfLayers(Family family) {
    return family <= Family::Normalisation;
}

/// A small computation whose inputs are the same at every site, and exact in every precision.
class Trial {
public:
    explicit Trial(const Site& site)
        : m_site(site), m_wide(site.type == at::kDouble ? at::kDouble : at::kFloat) {}

    /// The output and all its gradients, as doubles on the CPU.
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

/// Some ten times what rounding costs. NVIDIA GPUs multiply fp32 with the digits of fp16.
double toleranceOf(Precision precision) {
    if (precision == Precision::Fp32) {
        return 2e-3;
    }
    return precision == Precision::Bf16 ? 4e-2 : 8e-3;
}

double errorOn(const QString& device, Family family, Precision precision) {
    const Site site{.device = torchDevice(device), .type = scalarTypeOf(precision), .onXla = device == "xla"};
    const auto got = Trial(site).run(family);
    const auto expected = Trial({.device = at::kCPU, .type = at::kDouble}).run(family);
    double worst = 0;
    for (size_t i = 0; i < expected.size(); ++i) {
        const auto error = ((got[i] - expected[i]).norm() / expected[i].norm()).item<double>();
        worst = std::max(worst, std::isfinite(error) ? error : 1);
    }
    return worst;
}

/// Only a large batch shows what a GPU can do, and it would keep a laptop busy for minutes. So the work
/// grows until a step takes a noticeable time, and the result is scaled by the number of pixels.
double speedOn(const QString& device, Precision precision) {
    Job job;
    StepTimer stepTimer(backboneNamed(Architecture().backbone), {.device = device, .precision = precision},
                        job);
    double speed = 0;
    for (const auto& [count, size] : {std::pair(8, 64), {16, 128}, {32, 224}}) {
        const double seconds = stepTimer.trainingSeconds(count, size);
        speed = count * std::pow(size / 224.0, 2) / seconds;
        if (seconds > 0.4) {
            break;
        }
    }
    return speed;
}

} // namespace

Check check(const QString& device, Family family, Precision precision) {
    Check result{.family = family, .precision = precision};
    if (device == "xla" && family != Family::Speed && !isMadeOfLayers(family)) {
        result.outcome = Check::Outcome::OnCpu;
        result.detail = tr("not written for XLA");
        return result;
    }
    forgetFallbacks();
    try {
        result.value =
            family == Family::Speed ? speedOn(device, precision) : errorOn(device, family, precision);
    } catch (const std::exception&) {
        result.outcome = Check::Outcome::Failed;
        result.detail = currentError().cause();
        return result;
    }
    QStringList lacking;
    std::ranges::transform(fallbacksSoFar(), std::back_inserter(lacking), &Fallback::name);
    if (family != Family::Speed && result.value > toleranceOf(precision)) {
        result.outcome = Check::Outcome::Wrong;
    } else if (!lacking.isEmpty()) {
        result.outcome = Check::Outcome::OnCpu;
        result.detail = lacking.join(", ");
    }
    return result;
}

} // namespace pupil
