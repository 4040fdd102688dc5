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

/// Gives the figure for the config's model, device and precision from the cache, or else has it timed.
class Stopwatch {
public:
    Stopwatch(TrainingConfig config, Job& job)
        : m_config(std::move(config)), m_job(job),
          m_placement(place(m_config.device, m_config.precision, job)) {
        m_config.model = backboneOf(m_config).key;
        m_config.device = m_placement.device.name;
        m_config.precision = m_placement.precision;
    }

    /// On a CPU a few pictures tell as much as many, and a large model's take long.
    [[nodiscard]] int batchFor(int wanted) const {
        return m_config.device == "cpu" && !backboneOf(m_config).isPlain ? std::max(2, wanted / 4) : wanted;
    }

    /// Per picture.
    double seconds(const char* kind, double (Treadmill::*time)(int, int), int batchSize, int size) {
        QSettings known(cacheFolder() + "/pace.ini", QSettings::IniFormat);
        const QString key = fill("%1-%2-%3-%4-%5-%6/%7", PUPIL_VERSION, m_config.model, m_config.device,
                                 keyOf(precisionChoices, m_config.precision), size, batchSize, kind);
        if (const double kept = known.value(key).toDouble(); kept > 0) {
            return kept;
        }
        if (m_placement.device.hasCrashed && m_config.device != "cpu") {
            throw Error(tr("A device that has crashed before is not timed."), tr("Check the devices again."));
        }
        Treadmill& treadmill = m_treadmill ? *m_treadmill : m_treadmill.emplace(m_config, m_job);
        const double timed = (treadmill.*time)(batchSize, size) / batchSize;
        known.setValue(key, timed);
        return timed;
    }

private:
    TrainingConfig m_config;
    Job& m_job;
    Placement m_placement;
    std::optional<Treadmill> m_treadmill;
};

} // namespace

struct Treadmill::Parts {
    Parts(const TrainingConfig& config, Job& owner)
        : job(owner), type(scalarTypeOf(config.precision)),
          model(ImageModel::starting(
              {.backbone = backboneOf(config).key, .head = Head::Plain, .classes = {"a", "b"}}, config, job)),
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

double Treadmill::inferenceSeconds(int batchSize, int size) {
    Inference inference(*m_parts->model);
    return secondsFor(m_parts->job,
                      [&, batch = noiseBatch(batchSize, size)] { std::ignore = inference.outputs(batch); });
}

Pace paceOf(const TrainingConfig& config, const Recipe& recipe, Job& job) {
    requireLargeEnough(recipe.size, backboneOf(config));
    Stopwatch watch(config, job);
    // Beyond these, time grows with the number of pixels, and timing would itself be slow.
    const int size = std::min(recipe.size, Framing().size);
    const int batchSize =
        watch.batchFor(std::min(recipe.batchSize, std::max(16, 16 * 224 * 224 / (size * size))));
    const double scale = static_cast<double>(recipe.pixels()) / (size * size);
    return {.training = scale * watch.seconds("training", &Treadmill::trainingSeconds, batchSize, size),
            .inference = scale * watch.seconds("inference", &Treadmill::inferenceSeconds, batchSize, size)};
}

double speedOf(const Backbone& backbone, const TrainingConfig& config, Job& job) {
    Stopwatch watch({.model = backbone.key, .device = config.device, .precision = Precision::Fp32}, job);
    return 1 / watch.seconds("inference", &Treadmill::inferenceSeconds, watch.batchFor(16), Framing().size);
}

} // namespace pupil
