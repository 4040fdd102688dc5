#include "core/base/random.h"
#include "core/device/page_pool.h"
#include "core/nn/kernels/kernels.h"
#include "core/nn/network.h"
#include "core/nn/operators.h"
#include "tests/support/suite.h"

#include <QScopeGuard>

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Parallel.h>

using namespace pupil;
using namespace pupil::test;

namespace {

using Tensors = std::vector<at::Tensor>;

/// The largest difference, as a share of the largest expected value.
double errorIn(const at::Tensor& actual, const at::Tensor& expected) {
    return ((actual - expected).abs().max() / expected.abs().max()).item<double>();
}

/// What `function` gives for copies of the inputs, then its gradients, then those inputs that take none.
Tensors outcomeOf(const std::function<at::Tensor(const Tensors&)>& function, const Tensors& inputs,
                  at::ScalarType type) {
    Tensors copies;
    for (const at::Tensor& input : inputs) {
        copies.push_back(input.detach().to(type).clone().requires_grad_(input.requires_grad()));
    }
    const at::Tensor output = function(copies);
    output.backward(at::randn(output.sizes(), at::detail::createCPUGenerator(5)).to(type));
    Tensors outcome{output.detach()};
    for (const at::Tensor& copy : copies) {
        outcome.push_back(copy.requires_grad() ? copy.grad() : copy);
    }
    return outcome;
}

/// In 64 bits, which the kernels do not take, the operators are LibTorch's.
double errorAgainstDoubles(const std::function<at::Tensor(const Tensors&)>& function, const Tensors& inputs) {
    const Tensors actual = outcomeOf(function, inputs, at::kFloat);
    const Tensors expected = outcomeOf(function, inputs, at::kDouble);
    Tensors errors;
    for (size_t i = 0; i < actual.size(); ++i) {
        errors.push_back(at::full({}, errorIn(actual[i], expected[i])));
    }
    return at::stack(errors).max().item<double>(); // NaN if any is
}

class OperatorsTest : public QObject {
    Q_OBJECT
    at::Generator m_random = at::detail::createCPUGenerator(1);

    at::Tensor drawn(at::IntArrayRef shape) { return at::randn(shape, m_random).requires_grad_(); }

private Q_SLOTS:
    void convolutionAndItsGradientsAreLibTorchs() {
        Random random{1};
        const auto restore = qScopeGuard([usual = at::get_num_threads()] { at::set_num_threads(usual); });
        for (int round = 0; round < 16; ++round) {
            at::set_num_threads(1 + round);
            const int64_t in = 32 * (1 + random.below(6));
            const int64_t out = 32 * (1 + random.below(6));
            const int64_t height = 7 + random.below(20);
            const int64_t width = 7 + random.below(20);
            const int64_t count = 2 + random.below(2000) / (height * width);
            const at::Tensor weight = drawn({out, in, 3, 3})
                                          .detach()
                                          .contiguous(round % 2 == 0 ? at::MemoryFormat::ChannelsLast
                                                                     : at::MemoryFormat::Contiguous);
            QCOMPARE_LT(
                errorAgainstDoubles(
                    [](const Tensors& t) { return convolve(t[0], {.weight = t[1], .padding = 1}, {}); },
                    {drawn({count, in, height, width}), weight.requires_grad_()}),
                2e-5);
        }
    }

    void soAreThoseOfSmallMaps() {
        Random random{2};
        for (int round = 0; round < 12; ++round) {
            const at::Tensor input =
                drawn({1 + random.below(5), 32, 1 + random.below(4), 1 + random.below(5)});
            const at::Tensor weight =
                drawn({64, 32, 3, 3}).detach().contiguous(at::MemoryFormat::ChannelsLast);
            QCOMPARE_LT(errorAgainstDoubles(
                            [round](const Tensors& t) {
                                return convolve(t[0], {.weight = t[1], .stride = 1 + round % 2, .padding = 1},
                                                {});
                            },
                            {input, weight.requires_grad_()}),
                        2e-5);
        }
    }

    void soAreThoseOfAnyOtherShape() {
        Random random{3};
        for (int round = 0; round < 36; ++round) {
            const bool isDepthwise = round % 3 == 0;
            const int64_t out = 4 * (1 + random.below(12));
            const int64_t in = isDepthwise ? out : 1 + random.below(40);
            const int64_t side = 1 + random.below(7);
            const int64_t stride = 1 + random.below(2);
            const int64_t padding = round % 4 == 1 ? 0 : side / 2;
            const auto function = [&](const Tensors& t) {
                return convolve(t[0], {t[1], t[2], stride, padding}, {});
            };
            QCOMPARE_LT(
                errorAgainstDoubles(function, {drawn({3, in, 18 + random.below(20), 18 + random.below(9)}),
                                               drawn({out, isDepthwise ? 1 : in, side, side}), drawn({out})}),
                2e-5);
        }
        const auto dense = [](const Tensors& t) { return project(t[0], t[1], t[2], Activation::Gelu, {}); };
        QCOMPARE_LT(errorAgainstDoubles(dense, {drawn({3, 70, 96}), drawn({160, 96}), drawn({160})}), 2e-5);
        for (const int64_t tokens : {1, 30, 257}) {
            const auto attention = [](const Tensors& t) { return attended(t[0], t[1], t[2], 3); };
            QCOMPARE_LT(errorAgainstDoubles(
                            attention, {drawn({2, tokens, 192}), drawn({2, 141, 192}), drawn({2, 141, 192})}),
                        2e-5);
        }
    }

    void everyBackboneAnswersAlikeOnEveryPathAndWithAnyThreads() {
        const auto restore = qScopeGuard([usual = at::get_num_threads()] { at::set_num_threads(usual); });
        for (const char* backbone :
             {"mobilenetv3-large", "efficientnet-b0", "convnext-tiny", "dinov2-small"}) {
            Network network({.backbone = backbone, .head = Head::Plain, .outputs = 7});
            network.randomise(1);
            const at::NoGradGuard noGradients;
            const at::Tensor input = drawn({3, 3, 101, 120}).detach();
            std::ignore = network.forward(input, {.training = true, .normMomentum = 1});
            const auto mapWith = [&](int threads, bool allowsInt8) {
                at::set_num_threads(threads);
                PackedWeights packed;
                return network.map(input, {.packed = &packed, .allowsInt8 = allowsInt8});
            };
            const at::Tensor exact = mapWith(2, false);
            if (backboneNamed(backbone).patch > 0 && kernels::forThisProcessor() != nullptr) {
                const at::Tensor rough = mapWith(1, true);
                QVERIFY(mapWith(5, true).equal(rough));
                QVERIFY(errorIn(rough, exact) > 1e-4 && errorIn(rough, exact) < 0.05);
            }
            network.to(at::kDouble);
            QCOMPARE_LT(errorIn(exact, network.map(input, {.type = at::kDouble})), 1e-3);
        }
    }

    void int8KeepsSmallInputsBesideLargeOnesAndNeverHidesANaN() {
        const at::NoGradGuard noGradients;
        const at::Tensor input = drawn({50, 384}).detach();
        const at::Tensor weight = drawn({64, 384}).detach();
        input.select(1, 7).mul_(300);
        weight.select(1, 7).div_(300);
        input[3][200] = qQNaN();
        input[4].zero_();
        PackedWeights packed;
        const at::Tensor output = project(input, weight, at::zeros({64}), Activation::None,
                                          {.packed = &packed, .allowsInt8 = true});
        QVERIFY(output[3].isnan().all().item<bool>());
        QVERIFY(output[4].eq(0).all().item<bool>());
        QCOMPARE_LT(errorIn(output.slice(0, 5), at::linear(input, weight).slice(0, 5)), 0.04);
    }

    void productsOfMatricesInAnyLayoutAreTheSumsOfProducts() {
        Random random{3};
        const auto matrix = [&](int64_t rows, int64_t columns, at::ScalarType type) {
            const bool isTurned = random.below(2) == 1;
            const at::Tensor wider = at::randn({rows + 3, columns + 5}, m_random).to(type);
            return (isTurned ? wider.t().contiguous().t() : wider).slice(0, 3).slice(1, 5);
        };
        for (int round = 0; round < 80; ++round) {
            const at::ScalarType type = round % 2 == 0 ? at::kFloat : at::kDouble;
            const int64_t depth = 1 + random.below(150);
            const at::Tensor left = matrix(1 + random.below(120), depth, type);
            const at::Tensor right = matrix(depth, 1 + random.below(120), type);
            const at::Tensor sums = matrix(left.size(0), right.size(1), type);
            const at::Tensor expected = 2 * sums + 3 * (left.unsqueeze(2) * right).sum(1);
            QCOMPARE_LT(errorIn(sums.addmm_(left, right, 2, 3), expected), 1e-5);
        }
    }

    void int8IsTheSameWithEveryInstruction_data() {
        QTest::addColumn<int>("lanes");
        QTest::addColumn<kernels::Dots>("dots");
        QTest::addRow("AVX-VNNI") << 8 << kernels::Dots::Vnni;
        QTest::addRow("AVX-512 VNNI") << 16 << kernels::Dots::Vnni;
        QTest::addRow("AMX") << 16 << kernels::Dots::Amx;
    }
    void int8IsTheSameWithEveryInstruction() {
        QFETCH(const int, lanes);
        QFETCH(const kernels::Dots, dots);
        const kernels::Kernels* own = kernels::forThisProcessor(lanes);
        if (own == nullptr || kernels::fastestDots(*own) < dots || own->lanes != lanes) {
            QSKIP("This processor lacks the instructions.");
        }
        for (int64_t rows = 1; rows < 200; rows += 7) {
            const int64_t depth = 4 * lanes * (1 + rows % 9);
            const int64_t outputs = kernels::channelStep * (1 + rows % 3);
            const at::Tensor input = drawn({rows, depth});
            const at::Tensor weight = drawn({outputs, depth});
            const at::Tensor packed = at::zeros(kernels::packedInt8Floats(outputs, depth));
            own->packInt8({weight.data_ptr<float>(), outputs, depth, depth, 1},
                          at::ones(depth).data_ptr<float>(), packed.data_ptr<float>());
            const auto productBy = [&](kernels::Dots these) {
                const at::Tensor output = at::full({rows, outputs}, qQNaN());
                own->productInt8({{1, rows, 1}, depth, input.data_ptr<float>()}, packed.data_ptr<float>(),
                                 outputs, these, {}, output.data_ptr<float>());
                return output;
            };
            QVERIFY(productBy(dots).equal(productBy(kernels::Dots::Plain)));
        }
    }

    void normAndItsGradientsAreLibTorchs_data() {
        QTest::addColumn<bool>("training");
        QTest::addColumn<QString>("ending");
        for (const bool training : {true, false}) {
            for (const char* ending :
                 {"nothing", "relu", "residual", "pool", "skip", "swish", "hard swish"}) {
                QTest::addRow("%s, %s", training ? "training" : "fixed", ending) << training << ending;
            }
        }
    }
    void normAndItsGradientsAreLibTorchs() {
        QFETCH(const bool, training);
        QFETCH(const QString, ending);
        const bool hasResidual = ending == "residual" || ending == "skip";
        const QMap<QString, Activation> activations{{"nothing", Activation::None},
                                                    {"skip", Activation::None},
                                                    {"swish", Activation::Swish},
                                                    {"hard swish", Activation::HardSwish}};
        const auto function = [&](const Tensors& t) {
            return normalise(t[0], {.weight = t[1], .bias = t[2], .mean = t[3], .variance = t[4]},
                             {.residual = hasResidual ? t[5] : at::Tensor(),
                              .activation = activations.value(ending, Activation::Relu),
                              .pool = ending == "pool"},
                             {.training = true, .fixedNorms = !training, .normMomentum = 0.3});
        };
        for (const auto& [height, width] : {std::pair(1, 1), {2, 5}, {19, 18}, {36, 7}}) {
            // Half the weights are negative, so pooling must also take minima. Rounding makes ties.
            const at::Tensor input = (drawn({4, 64, height, width}) * 8).round().div(8).add(3).detach();
            const at::Tensor residual = drawn(input.sizes());
            QCOMPARE_LT(errorAgainstDoubles(function, {input.requires_grad_(), drawn({64}), drawn({64}),
                                                       drawn({64}).detach() + 3, drawn({64}).detach().exp(),
                                                       hasResidual ? residual : residual.detach()}),
                        1e-4);
        }
    }

    void aNetworkAnswersAlikeWithPackedWeightsInDoublesAndInBfloat16() {
        Network network({.head = Head::Plain, .outputs = 7});
        network.randomise(1);
        const at::NoGradGuard noGradients;
        const at::Tensor input = drawn({2, 3, 101, 120}).detach();
        std::ignore = network.forward(input, {.training = true, .normMomentum = 1});
        PackedWeights packed;
        const at::Tensor first = network.forward(input, {.packed = &packed});
        QVERIFY(network.forward(input, {.packed = &packed}).equal(first));
        const double rough = errorIn(network.forward(input, {.type = at::kBFloat16}), first);
        QVERIFY2(rough > 1e-4 && rough < 0.1, qPrintable(QString::number(rough)));

        network.to(at::kDouble);
        at::Tensor value = input.to(at::kDouble);
        for (const Stage& stage : network.stages()) { // one by one, so that the stem is not fused
            value = stage.layer->forward(value, {}).to(at::kDouble);
        }
        QCOMPARE_LT(errorIn(first, value), 1e-4);
    }

    void keptPagesAreReusedAndNeverShared() {
        auto pages = std::make_unique<KeepPages>();
        const void* place = at::empty({1 << 20}).data_ptr();
        QCOMPARE(at::empty({1 << 19}).data_ptr(), place);

        Random random{2};
        Tensors living(20);
        for (int round = 0; round < 400; ++round) {
            const int slot = random.below(20);
            living[slot] = at::full({1 + random.below(300'000)}, slot, at::kInt);
            if (round == 390) {
                pages.reset(); // tensors outlive it
            }
        }
        for (int slot = 0; slot < 20; ++slot) {
            QVERIFY(living[slot].eq(slot).all().item<bool>());
        }
    }
};

PUPIL_SUITE(OperatorsTest);

} // namespace

#include "operators_test.moc"
