#pragma once

#include "core/imaging/framing.h"
#include "core/jobs/job.h"
#include "core/nn/architecture.h"
#include "core/task/settings.h"
#include "core/vision/image_set.h"

namespace pupil {

/// What a run may spend. A preset's is an amount of arithmetic for each image, counted in passes of ResNet-18
/// over 224 x 224 pixels, so that it decides alike on every machine and whatever is cached. One of minutes is
/// counted in seconds, by this machine's speed and the job's clock.
class Budget {
public:
    /// For all images of a run at their usual framing. A few may be decoded, to time that.
    Budget(Settings settings, const QList<Example>& images, const Framing& framing, double began, Job& job);

    [[nodiscard]] double costOf(const Ensemble& ensemble, const Framing& framing, qsizetype images) const;
    /// Of an epoch of fine-tuning, and the check after it.
    [[nodiscard]] double epochCostOf(const Backbone& backbone, const Framing& framing, const Recipe& recipe,
                                     qsizetype trained, qsizetype checked) const;
    [[nodiscard]] double left() const;
    [[nodiscard]] bool isTimed() const { return m_settings.training.minutes.has_value(); }
    [[nodiscard]] bool isQuick() const { return !isTimed() && m_settings.training.preset == Preset::Quick; }
    [[nodiscard]] bool isGenerous() const { return isTimed() || m_settings.training.preset == Preset::Best; }

    // These do nothing to one of minutes.
    void spend(double cost) { m_spent += cost; }
    void grant(double cost) { m_spent -= cost; }

private:
    Settings m_settings;

    double m_began;
    Job& m_job;
    double m_total = 0;
    double m_spent = 0;
    double m_decodingSeconds = 0; ///< For each image, of all cores.
};

/// Of one image, in passes of ResNet-18 over 224 x 224 pixels.
[[nodiscard]] double workOf(const Ensemble& ensemble, const Framing& framing);
/// For each unit of that work on this machine. ResNets are timed by the smallest, and the others by the
/// quickest.
[[nodiscard]] double secondsPerPass(const Backbone& backbone, const QString& device, Job& job);
inline constexpr double stepsPerPass =
    3.2; ///< What a step of training costs an image, against its inference.

} // namespace pupil
