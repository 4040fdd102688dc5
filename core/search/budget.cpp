#include "core/search/budget.h"

#include "core/imaging/pipeline.h"
#include "core/search/ensemble_search.h"
#include "core/vision/throughput.h"

#include <QThread>

namespace pupil {

double workOf(const Ensemble& ensemble, const Framing& framing) {
    double work = 0;
    for (const Member& member : ensemble) {
        work += backboneNamed(member.backbone).cost * static_cast<double>(member.views.size()) *
                member.inputSide(framing.size) * member.inputSide(framing.rows());
    }
    return work * framing.exposure.passes() / (224 * 224);
}

double secondsPerPass(const Backbone& backbone, const QString& device, Job& job) {
    const QString key = backbone.isPlain ? Architecture().backbone : quickestBackbone;
    const Backbone& timed = backboneNamed(key);
    return 1 / (speedOf(timed, device, job) * timed.cost);
}

Budget::Budget(Settings settings, const QList<Example>& images, const Framing& framing, double began,
               Job& job)
    : m_settings(std::move(settings)), m_began(began), m_job(job) {
    constexpr std::array passesOfPreset{1.7, 5.7, 20.0};
    constexpr qsizetype fewest = 200; // a smaller set can afford more for each image
    const Preset preset = m_settings.training.preset;
    m_total = passesOfPreset.at(std::to_underlying(preset)) *
              workOf({{.backbone = Architecture().backbone}}, framing) *
              static_cast<double>(std::max(images.size(), preset == Preset::Quick ? 0 : fewest));
    if (isTimed()) {
        const QList<Example> few = sampleOf(images, 6);
        const double before = job.seconds();
        for (const Example& example : few) {
            std::ignore = Pipeline(framing).presize(example.file);
        }
        m_decodingSeconds =
            (job.seconds() - before) / static_cast<double>(few.size()) / QThread::idealThreadCount();
    }
}

double Budget::left() const {
    constexpr double startingAndSaving = 3; // seconds
    const std::optional<double>& minutes = m_settings.training.minutes;
    return minutes ? 60 * *minutes - startingAndSaving - (m_job.seconds() - m_began) : m_total - m_spent;
}

double Budget::costOf(const Ensemble& ensemble, const Framing& framing, qsizetype images) const {
    const auto count = static_cast<double>(images);
    if (!isTimed()) {
        return count * workOf(ensemble, framing);
    }
    constexpr double loadingAndSolving = 1; // seconds
    double seconds = 0;
    for (const Member& member : ensemble) {
        seconds += count * workOf({member}, framing) *
                   secondsPerPass(backboneNamed(member.backbone), m_settings.machine.device, m_job);
        seconds += loadingAndSolving + count * m_decodingSeconds * static_cast<double>(member.views.size());
    }
    return seconds;
}

double Budget::epochCostOf(const Backbone& backbone, const Framing& framing, const Recipe& recipe,
                           qsizetype trained, qsizetype checked) const {
    const double pass = workOf({{.backbone = backbone.key}}, framing);
    const Throughput each = isTimed()
                                ? throughputOf(backbone, m_settings.machine, framing, recipe.batchSize, m_job)
                                : Throughput{.training = stepsPerPass * pass, .inference = pass};
    constexpr double loadingAndCheckpoints = 1.1;
    return loadingAndCheckpoints *
           (static_cast<double>(trained) * each.training + static_cast<double>(checked) * each.inference);
}

} // namespace pupil
