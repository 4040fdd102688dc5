#include "core/task/image_task.h"
#include "core/tasks/classify/trainer.h"
#include "core/training/rate_finder.h"
#include "core/vision/classifier.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/training.h"

using namespace pupil;
using namespace pupil::test;

namespace {

class ClassifyTrainerTest : public QObject {
    Q_OBJECT
    Folder m_folder;
    Job m_job;

    std::unique_ptr<ClassifyTrainer> makeTrainer() {
        const Settings settings = quickConfig();
        const Plan plan = settings.definition().plan(imageData(m_folder.dataset()), settings, m_job);
        return std::make_unique<ClassifyTrainer>(plan, datasetOf(*plan.data), m_job);
    }

    static void step(Trainable& trainer, qint64 number) {
        trainer.step({.step = number, .rates = {1e-3, 1e-3, 1e-3}});
    }

private Q_SLOTS:
    void initTestCase() { m_folder.putRedAndBlue(10); }

    void adamMatchesTheArithmetic() {
        const at::Tensor weight = at::ones({1, 1}).requires_grad_();
        const at::Tensor bias = at::ones({1}).requires_grad_();
        Adam adam({{weight}, {bias}}, 0.5);
        for (const double gradient : {2.0, -4.0}) {
            ((weight + bias) * gradient).sum().backward();
            adam.step({.rates = {0.1, 0.2}, .momentum = 0.9});
        }
        // The first step has length 1. For the second, the mean is -0.22 / 0.19 and the square 0.1996 /
        // 0.0199.
        const double second = -0.22 / 0.19 / std::sqrt(0.1996 / 0.0199);
        QCOMPARE_LT(std::abs(weight.item<double>() - ((0.95 - 0.1) * 0.95 - 0.1 * second)), 1e-5);
        QCOMPARE_LT(std::abs(bias.item<double>() - (1 - 0.2 - 0.2 * second)), 1e-5);
    }

    void aFrozenBackboneTrainsOnlyItsNormLayers() {
        const auto trainer = makeTrainer();
        const TensorMap before = parseTensors(trainer->model().toBytes()).tensors;
        const auto changed = [&](const char* name) {
            return !parseTensors(trainer->model().toBytes()).tensors.at(name).equal(before.at(name));
        };
        trainer->beginPhase(true);
        step(*trainer, 0);
        QVERIFY(changed("bn1.weight") && changed("head.2.weight") && !changed("conv1.weight"));
        trainer->beginPhase(false);
        step(*trainer, 1);
        QVERIFY(changed("conv1.weight"));
    }

    void aModelWhoseAnswersAreNotNumbersIsRefused() {
        const auto trainer = makeTrainer();

        trainer->model().network().state().at("head.4.running_var").fill_(-1);
        const Classifier classifier(trainer->model().toBytes());
        VERIFY_REFUSED(classifier.predict({m_folder.path()}, m_job), Damaged);
    }

    /// The head is set by hand, so that the answer does not hang on the luck of a short training.
    void heatLiesOnTheClass() {
        ImageModel model({.backbone = "resnet18", .head = Head::Plain, .classes = {"red", "blue"}});
        model.network().randomise(1);
        const std::vector colours{cv::Mat(64, 512, CV_8UC3, cv::Scalar(200, 0, 0)),
                                  cv::Mat(64, 512, CV_8UC3, cv::Scalar(0, 0, 200))};
        const cv::Mat vectors = Inference(model).outputs(colours).vectors;
        model.network()
            .state()
            .at("fc.weight")
            .detach()
            .copy_(at::from_blob(vectors.data, {2, vectors.cols}));
        cv::Mat halves;
        cv::hconcat(colours, halves);
        for (const int label : {0, 1}) {
            const cv::Mat heat = Inference(model).heatOf(halves, label);
            QCOMPARE(heat.size(), cv::Size(32, 2));
            QCOMPARE_GT(cv::mean(heat.col(label == 0 ? 8 : 24))[0], 0.3);
            QCOMPARE_LT(cv::mean(heat.col(label == 0 ? 24 : 8))[0], 0.05);
        }
        // A class that every cell counts against, and that wins by its bias, has heat all the same.
        model.network().state().at("fc.weight").detach()[0].sub_(1);
        model.network().state().at("fc.bias").detach()[0].fill_(1e7);
        QCOMPARE_GT(cv::mean(Inference(model).heatOf(halves, 0))[0], 0.5);
    }

    void aRateSearchLeavesWeightsAndOptimiserAsTheyWere() {
        const auto searched = makeTrainer();
        const auto untouched = makeTrainer();
        for (ClassifyTrainer* trainer : {searched.get(), untouched.get()}) {
            trainer->beginPhase(false);
            step(*trainer, 0);
        }
        std::ignore = findRate(*searched, {.frozen = true}, {.last = 1e-2, .steps = 12}, m_job,
                               [](const Event& /*event*/) {});
        QVERIFY(searched->model().toBytes() == untouched->model().toBytes());
        // The next step depends on the optimiser's moments and on what is frozen.
        step(*searched, 1);
        step(*untouched, 1);
        QVERIFY(searched->model().toBytes() == untouched->model().toBytes());
    }

    void eachEpochSeesEveryImageOnceWithOrWithoutTheCache() {
        QList<Example> examples = examplesOf(m_folder.dataset(), {"red", "blue"}, {});
        for (int i = 0; i < examples.size(); ++i) {
            examples[i].labels = {i};
        }
        const Pipeline pipeline({.size = 16}, AugmentSettings().orUsual());
        ImageSet cached(examples, pipeline, 1 << 20);
        ImageSet uncached(examples, pipeline, {});
        std::array<QList<QList<int>>, 2> epochs;
        for (int number = 0; number < 6; ++number) {
            const Batch batch = cached.trainingBatch(1, number, 3);
            QCOMPARE(meanDifference(batch.images.back(), uncached.trainingBatch(1, number, 3).images.back()),
                     0);
            std::ranges::copy(batch.labels, std::back_inserter(epochs.at(number / 3)));
        }
        QVERIFY(epochs[0] != epochs[1]);
        for (const auto& seen : epochs) {
            QCOMPARE(seen.size(), 20);
            QCOMPARE(QSet<QList<int>>(seen.begin(), seen.end()).size(), 20);
        }
    }
};

PUPIL_SUITE(ClassifyTrainerTest);

} // namespace

#include "classify_trainer_test.moc"
