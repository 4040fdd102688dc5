// Pupil's side of speed.py. It takes the flags of job.py, and prints one measurement as JSON.

#include "core/base/files.h"
#include "core/nn/kernels/kernels.h"
#include "core/nn/sam/sam.h"
#include "core/nn/sam/sam_weights.h"
#include "core/tasks/built_in.h"
#include "core/tasks/classify/trainer.h"
#include "core/vision/classifier.h"
#include "core/vision/embedder.h"
#include "core/vision/vision_task.h"

#include <QCommandLineParser>
#include <QJsonArray>
#include <QJsonDocument>

#include <ATen/Parallel.h>

using namespace pupil;

namespace {

/// From the output of `pupil-cli scan --json`.
Dataset readDataset(const QString& folder, const QString& scanFile) {
    const QJsonValue scan = QJsonDocument::fromJson(readFile(scanFile, 1 << 30)).object();
    Dataset dataset{.root = folder, .multiLabel = scan["multi_label"].toBool()};
    const QStringList classes = scan["classes"].toObject().keys();
    for (const QString& name : classes) {
        dataset.classes.append({.name = name});
    }
    for (const QJsonValue entry : scan["items"].toArray()) {
        Item item{.id = static_cast<int>(dataset.items.size()),
                  .path = entry["path"].toString(),
                  .split = valueOf(splitChoices, entry["split"].toString(), "split")};
        for (const QString& label : entry["labels"].toVariant().toStringList()) {
            item.labels << static_cast<int>(classes.indexOf(label));
        }
        dataset.items << item;
    }
    dataset.recount();
    return dataset;
}

struct Bench {
    Dataset dataset;
    Settings config;
    int steps = 0;
    Job job = Job();

    double secondsFor(const std::function<void()>& work) const {
        const double began = job.seconds();
        work();
        return job.seconds() - began;
    }

    [[nodiscard]] Plan plan() { return config.definition().draft(imageData(dataset), config, job); }

    QJsonObject trainingSteps() {
        ClassifyTrainer task(plan(), dataset, job);
        task.beginPhase(false);
        const auto step = [&](int number) {
            return task.step({.step = number, .rates = std::vector<double>(task.groupCount(), 1e-4)}).samples;
        };
        step(0);
        int images = 0;
        const double seconds = secondsFor([&] {
            for (int number = 1; number <= steps; ++number) {
                images += step(number);
            }
        });
        QJsonObject result{{"images_per_second", images / seconds}};
        if (const kernels::Kernels* own = kernels::forThisProcessor()) {
            double products = 0;
            const double spun = secondsFor([&] { products = own->spin(); });
            result["peak_products_per_second"] = products / spun;
        }
        return result;
    }

    /// On one thread, from the file to the normalised batch, for two whole epochs.
    QJsonObject loader() {
        at::set_num_threads(1);
        const KeepPages pages;
        const ImageModel model({.backbone = backboneOf(config).key, .classes = dataset.classNames()});
        ImageSet images(examplesOf(dataset, dataset.classNames(), Split::Train),
                        Pipeline({.size = VisionTask::framing(config, {}).size}, AugmentSettings().orUsual()),
                        qint64{config.machine.cacheMegabytes} << 20);
        const int batches = plan().recipe.stepsPerEpoch;
        const auto rateIn = [&](int epoch) {
            return images.size() / secondsFor([&] {
                       for (int step = epoch * batches; step < (epoch + 1) * batches; ++step) {
                           std::ignore =
                               model.input(images.trainingBatch(config.training.seed, step, batches).images);
                       }
                   });
        };
        const double first = rateIn(0);
        return {{"images_per_second", first}, {"later_images_per_second", rateIn(1)}};
    }

    /// The median of at least five calls and three seconds, after one call that is not timed.
    QJsonObject rateOf(int images, const std::function<void()>& work) const {
        work();
        std::vector<double> seconds;
        for (const double began = job.seconds(); seconds.size() < 5 || job.seconds() - began < 3;) {
            seconds.push_back(secondsFor(work));
        }
        std::ranges::sort(seconds);
        return {{"images_per_second", images / seconds[seconds.size() / 2]}};
    }

    /// From pixels in memory, in Pupil's own batches.
    QJsonObject passes(bool allowsInt8) {
        const Framing framing = VisionTask::framing(config, {});
        const Embedder embedder(backboneOf(config).key, framing, config, job);
        cv::Mat image(framing.size, framing.size, CV_8UC3);
        cv::randu(image, cv::Scalar::all(0), cv::Scalar::all(256));
        const std::vector images(embedder.batchSize(), image);
        const int batches = ceilDivide(16, embedder.batchSize());
        return rateOf(batches * embedder.batchSize(), [&] {
            for (int i = 0; i < batches; ++i) {
                std::ignore = embedder.embed(images, allowsInt8);
            }
        });
    }
    QJsonObject answers() { return passes(false); }
    QJsonObject features() { return passes(true); }

    QJsonObject sam() {
        const SamEncoder encoder(parseTensors(readTensorFile(fetchWeights(samWeights(), job))).tensors);
        const at::Tensor image = at::randn({1, 3, SamEncoder::side, SamEncoder::side});
        return rateOf(1, [&] { std::ignore = encoder.embed(image, job); });
    }

    QJsonObject predict() {
        const Classifier classifier(ClassifyTrainer(plan(), dataset, job).model().toBytes());
        QStringList files;
        for (const Example& example : examplesOf(dataset, dataset.classNames(), Split::Valid)) {
            files << example.file;
        }
        const double seconds = secondsFor([&] { std::ignore = classifier.predict(files, job); });
        return {{"images_per_second", static_cast<double>(files.size()) / seconds}};
    }
};

} // namespace

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    registerBuiltInTasks();
    QCommandLineParser flags;
    for (const char* name : {"folder", "scan", "model", "weights", "size", "batch-size", "steps", "workers",
                             "seed", "precision"}) {
        flags.addOption({name, {}, name});
    }
    flags.process(application);
    Bench bench{.dataset = readDataset(flags.value("folder"), flags.value("scan")),
                .config = withJson(Settings(), {{"model", flags.value("model")},
                                                {"search", false},
                                                {"weights", flags.value("weights")},
                                                {"head", "concat"},
                                                {"size", flags.value("size").toInt()},
                                                {"batch_size", flags.value("batch-size").toInt()},
                                                {"device", "cpu"},
                                                {"precision", flags.value("precision")},
                                                {"seed", flags.value("seed").toLongLong()}}),
                .steps = flags.value("steps").toInt()};
    constexpr auto measures =
        std::to_array<Choice<QJsonObject (Bench::*)()>>({{&Bench::trainingSteps, "steps"},
                                                         {&Bench::loader, "loader"},
                                                         {&Bench::predict, "predict"},
                                                         {&Bench::answers, "answers"},
                                                         {&Bench::features, "features"},
                                                         {&Bench::sam, "sam"}});
    const auto measure = valueOf(measures, flags.positionalArguments().value(0), "measure");
    QTextStream(stdout) << QJsonDocument((bench.*measure)()).toJson(QJsonDocument::Compact) << '\n';
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return EXIT_FAILURE;
}
