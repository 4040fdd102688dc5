#include "core/base/random.h"
#include "core/device/page_pool.h"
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
            QCOMPARE_LT(errorAgainstDoubles([](const Tensors& t) { return convolve(t[0], t[1], 1, {}); },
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
                            [round](const Tensors& t) { return convolve(t[0], t[1], 1 + round % 2, {}); },
                            {input, weight.requires_grad_()}),
                        2e-5);
        }
    }

    void normAndItsGradientsAreLibTorchs_data() {
        QTest::addColumn<bool>("training");
        QTest::addColumn<QString>("ending");
        for (const bool training : {true, false}) {
            for (const char* ending : {"nothing", "relu", "residual", "pool"}) {
                QTest::addRow("%s, %s", training ? "training" : "fixed", ending) << training << ending;
            }
        }
    }
    void normAndItsGradientsAreLibTorchs() {
        QFETCH(const bool, training);
        QFETCH(const QString, ending);
        const auto function = [&](const Tensors& t) {
            return normalise(t[0], {.weight = t[1], .bias = t[2], .mean = t[3], .variance = t[4]},
                             {.residual = ending == "residual" ? t[5] : at::Tensor(),
                              .relu = ending != "nothing",
                              .pool = ending == "pool"},
                             {.training = true, .fixedNorms = !training, .normMomentum = 0.3});
        };
        for (const auto& [height, width] : {std::pair(1, 1), {2, 5}, {19, 18}, {36, 7}}) {
            // Half the weights are negative, so pooling must also take minima. Rounding makes ties.
            const at::Tensor input = (drawn({4, 64, height, width}) * 8).round().div(8).add(3).detach();
            const at::Tensor residual = drawn(input.sizes());
            QCOMPARE_LT(errorAgainstDoubles(function, {input.requires_grad_(), drawn({64}), drawn({64}),
                                                       drawn({64}).detach() + 3, drawn({64}).detach().exp(),
                                                       ending == "residual" ? residual : residual.detach()}),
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
