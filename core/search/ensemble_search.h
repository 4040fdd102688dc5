#pragma once

#include "core/search/budget.h"
#include "core/search/invariance.h"
#include "core/search/trial.h"
#include "core/training/events.h"

namespace pupil {

inline constexpr const char* quickestBackbone = "mobilenetv3-large";

/// Looks for the framing, the backbones, their layers and their views that tell the labels best, by
/// cross-validating linear probes on training images. Call its steps in their order; any but the first may be
/// left out, and the result is the best so far. What the settings name is not searched for.
class EnsembleSearch {
public:
    /// The card has the labels and the usual framing. `others` more images will go through what is found.
    EnsembleSearch(const Dataset& dataset, const QList<Example>& training, qsizetype others, ModelCard card,
                   const Settings& settings, Budget& budget, Job& job, EventSink sink);

    void begin(); ///< With the quickest backbone, on a few hundred images.
    void testAugmentation();
    void chooseFraming();
    /// Adds backbones and views, on more images, while the budget allows. The first round has those that most
    /// often pay. Of the budget, `reserve` stays.
    void grow(int round, double reserve = 0);
    void conclude(); ///< Decides on class balance, and gives the reasons for the ensemble.

    [[nodiscard]] ModelCard card() const; ///< With the framing, the augmentation and the ensemble.
    [[nodiscard]] ProbeWeights weights() const;
    [[nodiscard]] const Trial& best() const { return m_best; }
    [[nodiscard]] const Targets& targets() const { return m_targets; }
    [[nodiscard]] const Member& scout() const { return m_scout; } ///< That it began with.
    [[nodiscard]] double seconds() const { return m_job.seconds() - m_began; }
    [[nodiscard]] bool hasLittleToGain() const;
    [[nodiscard]] double spare() const; ///< Of the budget, once the best ensemble has seen all images.

    QList<PlanChoice> choices;
    QStringList warnings;

private:
    void fitScoutToTime();
    void poll() const;
    [[nodiscard]] bool isAtHand(const Backbone& backbone);
    [[nodiscard]] Trial tryOut(const Trial& base, const Member& member, const Framing& framing);
    void tell(const QString& title, const Trial& trial, bool isKept);
    /// Takes it if it gains so many standard errors. Returns the figures that decided, or none if it was not
    /// tried.
    std::optional<QString> tryFraming(const Framing& framing, const QString& title, double margin);
    void chooseResize();
    void chooseSize();
    /// With as many patches as that pays for, or else the fewest that are of use.
    [[nodiscard]] Member transformerWithin(double cost) const;
    void tryMember(const QString& backbone, qsizetype views, double reserve);
    void explainEnsemble();
    void decideBalance();

    const Dataset& m_dataset;
    QList<Example> m_training;
    qsizetype m_total;
    ModelCard m_card;
    const Settings& m_settings;
    Budget& m_budget;
    Job& m_job;
    EventSink m_sink;
    TapSource m_source;
    Targets m_targets; ///< Of the images that trials are made on.
    Member m_scout;
    Trial m_best;
    Metrics m_scoutMetrics;
    QStringList m_unaffordable;
    bool m_hasTriedTransformer = false;
    bool m_mayHalt = false;
    bool m_favoursRare = false;
    double m_began = m_job.seconds();
};

} // namespace pupil
