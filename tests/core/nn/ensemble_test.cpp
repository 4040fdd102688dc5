#include "core/nn/network.h"
#include "core/search/ridge.h"
#include "tests/support/suite.h"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>

using namespace pupil;

namespace {

/// Ridge regression with an intercept, from its definition.
at::Tensor ridgeScores(const at::Tensor& features, const at::Tensor& wanted, double penalty,
                       const at::Tensor& asked) {
    const auto withOnes = [](const at::Tensor& rows) {
        return at::cat({rows, at::ones({rows.size(0), 1})}, 1).to(at::kDouble);
    };
    const at::Tensor rows = withOnes(features);
    const at::Tensor products = rows.t().matmul(rows) + penalty * at::eye(rows.size(1));
    return withOnes(asked).matmul(at::linalg_solve(products, rows.t().matmul(wanted.to(at::kDouble))));
}

double largestGap(const at::Tensor& a, const at::Tensor& b) {
    return (a - b).abs().max().item<double>();
}

class EnsembleTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void heldOutScoresAreThoseOfAFitWithoutTheFamily() {
        for (int seed = 0; seed < 12; ++seed) {
            const at::Generator random = at::detail::createCPUGenerator(seed);
            const int count = 8 + 3 * seed;
            const at::Tensor features = at::randn({count, 40 - 3 * seed}, random) / 4;
            const at::Tensor wanted = at::randn({count, 1 + seed % 3}, random);
            const at::Tensor family = at::randint(count / 2, {count}, random, at::kInt);
            const std::span families(family.const_data_ptr<int>(), count);

            const at::Tensor dual = fitDual(features.matmul(features.t()), wanted, families, 0.3).heldOut;
            PrimalFit primal(features.size(1), wanted.size(1));
            primal.add(features.slice(0, 0, 5), wanted.slice(0, 0, 5));
            primal.add(features.slice(0, 5), wanted.slice(0, 5));
            primal.solve(0.3);
            const at::Tensor inParts = primal.heldOut(features, wanted, families);
            for (int i = 0; i < count; ++i) {
                const at::Tensor others = family != families[i];
                const at::Tensor expected = ridgeScores(features.index({others}), wanted.index({others}), 0.3,
                                                        features.narrow(0, i, 1))[0];
                QCOMPARE_LT(largestGap(dual[i], expected), 1e-3);
                QCOMPARE_LT(largestGap(inParts[i], expected), 1e-3);
            }
        }
    }

    void theKernelThatHoldsTheEvidenceGetsTheWeight() {
        for (int seed = 0; seed < 6; ++seed) {
            const at::Generator random = at::detail::createCPUGenerator(seed);
            const at::Tensor all = at::randn({4, 120, 10}, random);
            std::vector<at::Tensor> kernels;
            for (const at::Tensor& features : {all[0], all[1], all[2], all[3], at::ones({120, 10})}) {
                const at::Tensor rows = standardOf(features).applied(features);
                kernels.push_back(rows.matmul(rows.t()));
            }
            const at::Tensor wanted = all[seed % 4].matmul(at::randn({10, 3}, random)).sign();
            QCOMPARE_GT(weighKernels(kernels, wanted).shares.at(seed % 4), 0.9);
        }
    }

    void viewsMakeAMemberBlindToThoseFlips() {
        const at::NoGradGuard noGradients;
        const at::Tensor input = at::randn({2, 3, 48, 48}, at::detail::createCPUGenerator(1));
        for (const QList<int>& views : {QList{0}, QList{0, view_bit::mirrored}}) {
            const Member member = withAllTaps({.backbone = "resnet18", .views = views});
            Network network({.head = Head::Plain, .ensemble = {member}});
            network.randomise(1);
            const at::Tensor features = network.features(input, {});
            QCOMPARE(features.size(1), 512 + (64 + 128 + 256) + (64 + 128 + 256 + 512) + 16 * (128 + 256));
            QCOMPARE(features.size(1), member.width());
            QCOMPARE(largestGap(features, network.features(input.flip(3), {})) < 1e-4, views.size() == 2);
        }
    }

    void heatAddsUpToTheScore() {
        for (const char* backbone : {"mobilenetv3-large", "dinov2-small"}) {
            const Member member = withAllTaps({.backbone = backbone, .stride = 16});
            Network network({.head = Head::Plain, .ensemble = {member}});
            network.randomise(1);
            const at::Generator random = at::detail::createCPUGenerator(2);
            const at::Tensor input = at::randn({1, 3, 64, 64}, random);
            const at::Tensor weights = at::randn({1, member.width()}, random);
            const at::Tensor centre = at::randn({1, member.width()}, random);
            const auto score = ((network.features(input, {}) - centre) * weights).sum().item<double>();
            const at::Tensor heat = network.members().front().heatOf(input, weights, centre, {4, 4}, {});
            QCOMPARE_LT(std::abs(heat.mean().item<double>() / score - 1), 1e-2);
            QCOMPARE_GT(heat.std().item<double>(), 0);
        }
    }

    void aDamagedListOfMembersIsRefused() {
        const Ensemble sound{withAllTaps({.backbone = "resnet18", .views = {0, 5}})};
        QVERIFY(ensembleFromJson(toJson(sound)) == sound);
        for (const auto& [key, value] : QList<std::pair<QString, QJsonArray>>{{"taps", {}},
                                                                              {"taps", {"mean1"}},
                                                                              {"taps", {"output", "mean5"}},
                                                                              {"taps", {"output", "output"}},
                                                                              {"views", {}},
                                                                              {"views", {8}},
                                                                              {"views", {1, 1}}}) {
            QJsonObject member = toJson(sound).first().toObject();
            member[key] = value;
            VERIFY_REFUSED(ensembleFromJson(QJsonArray{member}), Damaged, "backbones");
        }
    }
};

PUPIL_SUITE(EnsembleTest);

} // namespace

#include "ensemble_test.moc"
