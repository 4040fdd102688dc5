#include "core/runs/pace.h"

#include "core/base/files.h"
#include "core/device/device.h"
#include "core/device/page_pool.h"
#include "core/tasks/adam.h"
#include "core/tasks/images/image_model.h"

#include <QSettings>

#include <opencv2/core.hpp>

namespace pupil {
namespace {

/// The first call sets things up, so it does not count. Quick calls are repeated, to even out the noise.
double secondsFor(Job& job, const std::function<void()>& work) {
    constexpr double enough = 0.5;
    work();
    const double began = job.seconds();
    int calls = 0;
    do {
        job.report(tr("Timing this machine"));
        work();
        ++calls;
    } while (job.seconds() - began < enough);
    return (job.seconds() - began) / calls;
}

Pace measure(TrainingConfig config, int size, int batchSize, Job& job) {
    const KeepPages pages;
    config.weights = noWeights;
    const auto model = ImageModel::starting(
        {.backbone = config.model, .head = Head::Plain, .classes = {"a", "b"}, .framing = {.size = size}},
        config, job);
    cv::Mat picture(size, size, CV_8UC3);
    cv::RNG().fill(picture, cv::RNG::UNIFORM, cv::Scalar::all(0), cv::Scalar::all(256));
    const std::vector<cv::Mat> batch(batchSize, picture);

    Adam optimiser(model->network().parameterGroups(), config.weightDecay);
    const double step = secondsFor(job, [&] {
        const at::Tensor loss =
            model->logits(batch, {.training = true, .bfloat16 = config.precision == Precision::Bf16}).sum();
        loss.backward();
        optimiser.step({.rates = std::vector<double>(optimiser.groupCount(), 1e-6)});
        std::ignore = loss.item<double>(); // waits for the device
    });
    Inference inference(*model);
    const double pass = secondsFor(job, [&] { std::ignore = inference.outputs(batch); });
    return {.training = step / batchSize, .inference = pass / batchSize};
}

} // namespace

Pace paceOf(const TrainingConfig& config, const Recipe& recipe, Job& job) {
    TrainingConfig timed = config;
    timed.device = chooseDevice(config.device, listDevices()).name;
    // Beyond these, time grows with the number of pixels, and timing would itself be slow.
    const int size = std::min(recipe.size, Framing().size);
    const int batchSize = std::min(recipe.batchSize, std::max(16, 16 * 224 * 224 / (size * size)));

    QSettings known(cacheFolder() + "/pace.ini", QSettings::IniFormat);
    known.beginGroup(fill("%1-%2-%3-%4-%5-%6", PUPIL_VERSION, timed.model, timed.device,
                          keyOf(precisionChoices, timed.precision), size, batchSize));
    Pace pace{.training = known.value("training").toDouble(),
              .inference = known.value("inference").toDouble()};
    if (pace.training <= 0 || pace.inference <= 0) {
        pace = measure(timed, size, batchSize, job);
        known.setValue("training", pace.training);
        known.setValue("inference", pace.inference);
    }
    const double scale = std::pow(static_cast<double>(recipe.size) / size, 2);
    return {.training = pace.training * scale, .inference = pace.inference * scale};
}

} // namespace pupil
