#include "core/vision/throughput.h"

#include "core/base/files.h"
#include "core/device/backend.h"
#include "core/device/doctor.h"
#include "core/task/stepper.h"
#include "core/vision/image_model.h"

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
    cv::Mat image(size, size, CV_8UC3);
    cv::RNG().fill(image, cv::RNG::UNIFORM, cv::Scalar::all(0), cv::Scalar::all(256));
    return {static_cast<size_t>(count), image};
}

/// Gives a backbone's figures on a machine from the cache, or else has them timed.
class Stopwatch {
public:
    Stopwatch(const Backbone& backbone, MachineSettings machine, Job& job)
        : m_backbone(backbone), m_machine(std::move(machine)), m_job(job),
          m_placement(place(m_machine.device, m_machine.precision, job)) {
        m_machine.device = m_placement.device.name;
        m_machine.precision = m_placement.precision;
    }

    /// On a CPU a few images tell as much as many, and a large model's take long.
    [[nodiscard]] int batchFor(int wanted) const {
        return m_machine.device == "cpu" && !m_backbone.isPlain ? std::max(2, wanted / 4) : wanted;
    }

    /// Per image.
    double seconds(const char* kind, double (StepTimer::*time)(int, int), int batchSize, int size) {
        QSettings known(cacheFolder() + "/pace.ini", QSettings::IniFormat);
        const QString key = fill("%1-%2-%3-%4-%5-%6/%7", PUPIL_VERSION, m_backbone.key, m_machine.device,
                                 keyOf(precisionChoices, m_machine.precision), size, batchSize, kind);
        if (const double kept = known.value(key).toDouble(); kept > 0) {
            return kept;
        }
        if (m_placement.device.hasCrashed && m_machine.device != "cpu") {
            throw Error(tr("A device that has crashed before is not timed."), tr("Check the devices again."),
                        Error::Kind::Unsupported);
        }
        StepTimer& stepTimer = m_stepTimer ? *m_stepTimer : m_stepTimer.emplace(m_backbone, m_machine, m_job);
        const double timed = (stepTimer.*time)(batchSize, size) / batchSize;
        known.setValue(key, timed);
        return timed;
    }

private:
    const Backbone& m_backbone;
    MachineSettings m_machine;
    Job& m_job;
    Placement m_placement;
    std::optional<StepTimer> m_stepTimer;
};

} // namespace

struct StepTimer::Parts {
    Parts(const Backbone& backbone, const Settings& settings, Job& owner)
        : job(owner), type(scalarTypeOf(settings.machine.precision)),
          model(ImageModel::starting({.backbone = backbone.key, .head = Head::Plain, .classes = {"a", "b"}},
                                     settings, job)),
          stepper(model->network(), settings, nullptr, {}) {}

    KeepPages pages;
    Job& job;
    at::ScalarType type;
    std::unique_ptr<ImageModel> model;
    Stepper stepper;
};

StepTimer::StepTimer(const Backbone& backbone, const MachineSettings& machine, Job& job)
    : m_parts(std::make_unique<Parts>(
          backbone, Settings{.training = {.weights = noWeights}, .machine = machine}, job)) {}

StepTimer::~StepTimer() = default;

double StepTimer::trainingSeconds(int batchSize, int size) {
    const at::AutoGradMode gradients(true);
    const StepSettings settings{.rates = std::vector<double>(m_parts->stepper.groupCount(), 1e-6)};
    const std::vector<cv::Mat> batch = noiseBatch(batchSize, size);
    return secondsFor(m_parts->job, [&] {
        m_parts->stepper.step(settings, batchSize, [&](const Rows& rows) {
            const Pass pass{.training = true, .type = m_parts->type};
            return -m_parts->model->logits({batch.begin(), batch.begin() + rows.count}, pass)
                        .log_softmax(1)
                        .sum() /
                   (1000.0 * batchSize);
        });
    });
}

double StepTimer::inferenceSeconds(int batchSize, int size) {
    Inference inference(*m_parts->model);
    return secondsFor(m_parts->job,
                      [&, batch = noiseBatch(batchSize, size)] { std::ignore = inference.outputs(batch); });
}

Throughput throughputOf(const Backbone& backbone, const MachineSettings& machine, const Framing& framing,
                        int batchSize, Job& job) {
    requireLargeEnough(framing.size, backbone);
    Stopwatch watch(backbone, machine, job);
    // Beyond these, time grows with the number of pixels, and timing would itself be slow.
    const int size = std::min(framing.size, Framing().size);
    batchSize = watch.batchFor(std::min(batchSize, std::max(16, 16 * 224 * 224 / (size * size))));
    const double scale =
        static_cast<double>(framing.size * framing.rows()) * framing.exposure.passes() / (size * size);
    return {.training = scale * watch.seconds("training", &StepTimer::trainingSeconds, batchSize, size),
            .inference = scale * watch.seconds("inference", &StepTimer::inferenceSeconds, batchSize, size)};
}

double speedOf(const Backbone& backbone, const QString& device, Job& job) {
    Stopwatch watch(backbone, {.device = device, .precision = Precision::Fp32}, job);
    return 1 / watch.seconds("inference", &StepTimer::inferenceSeconds, watch.batchFor(16), Framing().size);
}

double trainingSpeedOf(const Backbone& backbone, const MachineSettings& machine, Job& job) {
    Stopwatch watch(backbone, machine, job);
    return 1 / watch.seconds("training", &StepTimer::trainingSeconds, watch.batchFor(16), Framing().size);
}

double secondsOf(const Recipe& recipe, const SplitCounts& images, qsizetype uncached,
                 const Throughput& throughput) {
    constexpr double loadingAndSaving = 1;
    const double steps = recipe.workOf(recipe.totalSteps());
    const double inferred = static_cast<double>(recipe.fitsProbe ? uncached : 0) +
                            static_cast<double>(recipe.totalEpochs()) * images.count(Split::Valid);
    return loadingAndSaving +
           steps / recipe.stepsPerEpoch * images.count(Split::Train) * throughput.training +
           inferred * throughput.inference;
}

} // namespace pupil
