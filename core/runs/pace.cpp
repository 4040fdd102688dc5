#include "core/runs/pace.h"

#include "core/base/files.h"
#include "core/device/backend.h"
#include "core/device/doctor.h"
#include "core/tasks/images/image_model.h"
#include "core/tasks/stepper.h"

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

std::vector<cv::Mat> noiseBatch(int count, int size) {
    cv::Mat picture(size, size, CV_8UC3);
    cv::RNG().fill(picture, cv::RNG::UNIFORM, cv::Scalar::all(0), cv::Scalar::all(256));
    return {static_cast<size_t>(count), picture};
}

} // namespace

struct Treadmill::Parts {
    Parts(const TrainingConfig& config, Job& owner)
        : job(owner), type(scalarTypeOf(config.precision)),
          model(ImageModel::starting({.backbone = config.model, .head = Head::Plain, .classes = {"a", "b"}},
                                     config, job)),
          stepper(model->network(), config, nullptr, {}) {}

    KeepPages pages;
    Job& job;
    at::ScalarType type;
    std::unique_ptr<ImageModel> model;
    Stepper stepper;
};

Treadmill::Treadmill(TrainingConfig config, Job& job) {
    config.weights = noWeights;
    m_parts = std::make_unique<Parts>(config, job);
}

Treadmill::~Treadmill() = default;

double Treadmill::trainingSeconds(int batchSize, int size) {
    const StepSettings settings{.rates = std::vector<double>(m_parts->stepper.groupCount(), 1e-6)};
    return secondsFor(m_parts->job, [&] {
        m_parts->stepper.step(settings, batchSize, [&](const Rows& rows) {
            const Pass pass{.training = true, .type = m_parts->type};
            return -m_parts->model->logits(noiseBatch(rows.count, size), pass).log_softmax(1).sum() /
                   (1000.0 * batchSize);
        });
    });
}

double Treadmill::inferenceSeconds(int batchSize, int size) {
    Inference inference(*m_parts->model);
    return secondsFor(m_parts->job,
                      [&, batch = noiseBatch(batchSize, size)] { std::ignore = inference.outputs(batch); });
}

Pace paceOf(const TrainingConfig& config, const Recipe& recipe, Job& job) {
    const Placement placement = place(config.device, config.precision, job);
    TrainingConfig timed = config;
    timed.device = placement.device.name;
    timed.precision = placement.precision;
    // Beyond these, time grows with the number of pixels, and timing would itself be slow.
    const int size = std::min(recipe.size, Framing().size);
    const int batchSize = std::min(recipe.batchSize, std::max(16, 16 * 224 * 224 / (size * size)));

    QSettings known(cacheFolder() + "/pace.ini", QSettings::IniFormat);
    known.beginGroup(fill("%1-%2-%3-%4-%5-%6", PUPIL_VERSION, timed.model, timed.device,
                          keyOf(precisionChoices, timed.precision), size, batchSize));
    Pace pace{.training = known.value("training").toDouble(),
              .inference = known.value("inference").toDouble()};
    if (pace.training <= 0 || pace.inference <= 0) {
        if (placement.device.hasCrashed && timed.device != "cpu") {
            throw Error(tr("A device that has crashed before is not timed."), tr("Check the devices again."));
        }
        Treadmill treadmill(timed, job);
        pace = {.training = treadmill.trainingSeconds(batchSize, size) / batchSize,
                .inference = treadmill.inferenceSeconds(batchSize, size) / batchSize};
        known.setValue("training", pace.training);
        known.setValue("inference", pace.inference);
    }
    const double scale = std::pow(static_cast<double>(recipe.size) / size, 2);
    return {.training = pace.training * scale, .inference = pace.inference * scale};
}

} // namespace pupil
