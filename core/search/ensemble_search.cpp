#include "core/search/ensemble_search.h"

#include "core/task/image_task.h"
#include "core/vision/image_settings.h"
#include "core/vision/vision_task.h"

#include <QScopedValueRollback>

#include <ATen/ATen.h>

namespace pupil {
namespace {

/// Ends a pass that the search can do without.
struct Halted {};

constexpr const char* transformerToTry = "dinov2-small";

struct SearchStep {
    int round;
    const char* backbone;
    int views;
};

// A model that the user names takes the place of every backbone here.
constexpr auto searchSteps = std::to_array<SearchStep>({{0, "efficientnet-b0", 1},
                                                        {0, transformerToTry, 1},
                                                        {0, "mobilenetv3-large", 2},
                                                        {0, "mobilenetv3-large", 4},
                                                        {0, "resnet18", 1},
                                                        {1, "efficientnet-b0", 2},
                                                        {1, transformerToTry, 2},
                                                        {1, "efficientnet-b0", 4},
                                                        {1, "resnet18", 4},
                                                        {1, transformerToTry, 4}});

qsizetype largestSample(const Framing& framing) {
    return qRound(1200 / std::sqrt(framing.exposure.passes())); // each tap of each pass has a kernel
}

QList<Example> firstSample(const QList<Example>& training, const ModelCard& card) {
    return training.mid(
        0, std::min(std::clamp<qsizetype>(10 * card.classes.size(), 300, 600), largestSample(card.framing)));
}

bool isGridTap(const Tap& tap) {
    return tap.pooling == Pooling::Grid;
}

QString memberTitle(const Member& member) {
    const QString title = titleOf(Ensemble{member});
    return member.views.size() > 1 ? fill(tr("%1 on %2 views"), title, member.views.size()) : title;
}

} // namespace

EnsembleSearch::EnsembleSearch(const Dataset& dataset, const QList<Example>& training, qsizetype others,
                               ModelCard card, const Settings& settings, Budget& budget, Job& job,
                               EventSink sink)
    : m_dataset(dataset), m_training(byContent(training)), m_total(training.size() + others),
      m_card(std::move(card)), m_settings(settings), m_budget(budget), m_job(job), m_sink(std::move(sink)),
      m_source(dataset, settings.machine.device, job, [this] { poll(); }),
      m_targets(firstSample(m_training, m_card), m_card) {
    m_card.head = Head::Plain;
    m_card.augmentation = settings.part<AugmentSettings>().augmentation.value_or(Augmentation());
}

ModelCard EnsembleSearch::card() const {
    ModelCard found = m_card;
    found.ensemble = m_best.ensemble();
    found.backbone = found.ensemble.first().backbone;
    return found;
}

ProbeWeights EnsembleSearch::weights() const {
    ProbeWeights found = m_best.weights();
    found.favoursRare = m_card.isBalanced || m_favoursRare;
    return found;
}

bool EnsembleSearch::hasLittleToGain() const {
    const auto count = static_cast<double>(m_best.losses.numel());
    // A layout shows alike in the early layers of any backbone, so where that tells the labels, others add
    // less.
    const double usual = m_best.shareOf(isGridTap) > 0.5 ? 0.05 : 0.01;
    const double enough = m_card.scale || m_budget.isGenerous() ? 0.001 : usual;
    return count >= 20 && m_best.error <= enough;
}

double EnsembleSearch::spare() const {
    return m_budget.left() -
           m_budget.costOf(m_best.ensemble(), m_card.framing, m_total - m_targets.examples().size());
}

void EnsembleSearch::poll() const {
    if (m_mayHalt && (m_job.isFinishingEarly() || (m_budget.isTimed() && spare() < 0))) {
        throw Halted();
    }
}

bool EnsembleSearch::isAtHand(const Backbone& backbone) {
    const QString lack =
        fill(tr("The weights of %1 cannot be downloaded, so this run does without it."), backbone.title);
    if (!warnings.contains(lack) && !canFetch(backbone, m_job)) {
        warnings << lack;
    }
    return !warnings.contains(lack);
}

Trial EnsembleSearch::tryOut(const Trial& base, const Member& member, const Framing& framing) {
    const Member whole = withAllTaps(member);
    const at::Tensor features = m_source.features({whole}, framing, m_targets.examples());
    m_job.report(tr("Comparing linear probes"));
    return base.with(whole, features, m_targets,
                     m_training.size() > mostInKernel ? widestInParts : std::numeric_limits<qint64>::max());
}

void EnsembleSearch::tell(const QString& title, const Trial& trial, bool isKept) {
    if (m_sink) {
        m_sink(TrialEvent{.title = title,
                          .heldOut = m_targets.metrics(trial.logits),
                          .isKept = isKept,
                          .seconds = seconds()});
    }
}

void EnsembleSearch::fitScoutToTime() {
    const auto isTooSlow = [this] {
        return m_budget.costOf({m_scout}, m_card.framing, m_total) > m_budget.left();
    };
    const int usual = m_card.framing.size;
    while (!m_settings.part<ImageSettings>().size && m_card.framing.height == 0 && m_card.framing.size > 64 &&
           isTooSlow()) {
        m_card.framing.size -= 32;
    }
    if (m_card.framing.size < usual) {
        choices.append({.setting = "size",
                        .value = toText(m_card.framing.size),
                        .reason = fill(tr("There is no time for the usual %1 pixels."), usual)});
    }
    if (isTooSlow() && m_total > m_targets.examples().size()) {
        warnings << tr("Even one look at each image may take longer than the time that was allowed.");
    }
}

void EnsembleSearch::begin() {
    const QString named = m_settings.part<ImageSettings>().model;
    if (named != automaticModel) {
        m_scout.backbone = backboneNamed(named).key;
    } else {
        m_scout.backbone =
            isAtHand(backboneNamed(quickestBackbone)) ? quickestBackbone : Architecture().backbone;
    }
    if (m_budget.isTimed()) {
        fitScoutToTime();
    }
    m_best = tryOut({}, m_scout, m_card.framing);
    m_budget.spend(m_budget.costOf({m_scout}, m_card.framing, m_targets.examples().size()));
    m_scoutMetrics = m_targets.metrics(m_best.logits);
    tell(fill(tr("%1 at %2 pixels"), memberTitle(m_scout), m_card.framing.size), m_best, true);
}

std::optional<QString> EnsembleSearch::tryFraming(const Framing& framing, const QString& title,
                                                  double margin) try {
    const double cost = m_budget.costOf({m_scout}, framing, m_targets.examples().size());
    const double ifTaken = m_budget.costOf({m_scout}, framing, m_total);
    if (hasLittleToGain() || m_job.isFinishingEarly() || (m_budget.isTimed() ? 3 : 1.2) * ifTaken > spare()) {
        return {};
    }
    const QScopedValueRollback optional(m_mayHalt, true);
    const Trial trial = tryOut({}, m_scout, framing);
    m_budget.spend(cost);
    const Gain gain(m_best.losses, trial.losses);
    const bool isBetter = gain.mean > margin * gain.error;
    tell(title, trial, isBetter);
    const QString figures =
        fill(isBetter ? tr("%1 lowered the held-out loss from %2 to %3.")
                      : tr("%1 was not clearly better (a held-out loss of %3 against %2)."),
             title, m_best.losses.mean().item<double>(), trial.losses.mean().item<double>());
    if (isBetter) {
        m_best = trial;
        m_card.framing = framing;
    }
    return figures;
} catch (const Halted&) {
    return {};
}

void EnsembleSearch::chooseResize() {
    const auto isOfAnotherShape = [&](const Example& example) {
        const QSizeF size = regionIn(m_card.framing.region, m_dataset.items[example.item].size).size();
        return std::abs(std::log(size.width() / size.height() / m_card.framing.aspect())) > 0.15;
    };
    QStringList reasons;
    const bool differ =
        4 * std::ranges::count_if(m_targets.examples(), isOfAnotherShape) > m_targets.examples().size();
    // Cropping hides the edges, so it has more to prove, and is tried only with time to spare.
    for (const auto& [rule, title, margin] :
         {std::tuple(Resize::Pad, tr("Padding"), 1.5), std::tuple(Resize::Crop, tr("Cropping"), 2.5)}) {
        Framing other = m_card.framing;
        other.resize = rule;
        const bool isTried = differ && (rule == Resize::Pad || m_budget.isGenerous());
        if (const auto figures = isTried ? tryFraming(other, title, margin) : std::nullopt) {
            reasons << *figures;
        }
    }
    if (reasons.isEmpty()) {
        reasons << (differ ? tr("Stretching keeps all of each image, and no other rule was tried.")
                           : tr("The images have about the input's shape already."));
    }
    choices.append({.setting = "resize",
                    .value = keyOf(resizeChoices, m_card.framing.resize),
                    .reason = reasons.join(u' ')});
}

void EnsembleSearch::chooseSize() {
    constexpr int largest = 512;
    const QSize typical = factsOf(m_dataset).typicalSize;
    QStringList reasons{fill(tr("The typical image has %1 × %2 pixels, and the usual input for that has %3."),
                             typical.width(), typical.height(), m_card.framing.size)};
    for (Framing larger = m_card.framing; larger.size == m_card.framing.size && larger.height == 0;) {
        larger.size = (larger.size * 3 / 2 + 16) / 32 * 32;
        // Enlarging adds no detail, but can suit a backbone's strides.
        const bool hasDetail = larger.size <= std::max(typical.width(), typical.height());
        const bool isWorthTrying =
            larger.size <= largest && (hasDetail || (m_budget.isGenerous() && larger.size <= 224));
        if (const auto figures = isWorthTrying
                                     ? tryFraming(larger, fill(tr("An input of %1 pixels"), larger.size), 3)
                                     : std::nullopt) {
            reasons << *figures;
        }
    }
    choices.append({.setting = "size", .value = toText(m_card.framing.size), .reason = reasons.join(u' ')});
}

void EnsembleSearch::chooseFraming() {
    const auto given = m_settings.part<ImageSettings>();
    if (!given.resize) {
        chooseResize();
    }
    if (!given.size && !std::ranges::contains(choices, "size", &PlanChoice::setting)) {
        chooseSize();
    }
}

void EnsembleSearch::testAugmentation() try {
    if (m_settings.part<AugmentSettings>().augmentation) {
        return;
    }
    const QScopedValueRollback optional(m_mayHalt, true);
    if (m_job.isFinishingEarly() ||
        (m_budget.isTimed() &&
         3 * m_budget.costOf({m_scout}, m_card.framing, 2 * m_targets.examples().size()) > spare())) {
        throw Halted();
    }
    const Invariances found = testInvariances(m_source, card(), weights(), m_targets);
    m_budget.spend(m_budget.costOf({m_scout}, m_card.framing, found.imagesSeen));
    m_card.augmentation = found.augmentation;
    choices << found.choices;
} catch (const Halted&) {
    choices.append({.setting = "augment",
                    .value = "none",
                    .reason = tr("There was no time to test which changes the labels survive.")});
}

Member EnsembleSearch::transformerWithin(double cost) const {
    constexpr int coarsest = 28; // beyond half its size, a plain resize would skip pixels
    const int longer = std::max(m_card.framing.size, m_card.framing.rows());
    Member member{.backbone = transformerToTry, .stride = std::clamp(longer / 16, 16, coarsest)};
    while (member.stride < coarsest && m_budget.costOf({member}, m_card.framing, m_total) > cost) {
        ++member.stride;
    }
    return member;
}

void EnsembleSearch::tryMember(const QString& backbone, qsizetype views, double reserve) {
    const Ensemble present = m_best.ensemble();
    const auto same = std::ranges::find(present, backbone, &Member::backbone);
    const qsizetype had = same == present.end() ? 0 : same->views.size();
    Member member = had > 0 ? *same : Member{.backbone = backbone};
    member.views = viewsAllowedBy(m_card.augmentation, m_card.framing).mid(0, views);
    if (had == 0 && backbone == QLatin1StringView(transformerToTry)) {
        if (m_budget.isQuick()) {
            return;
        }
        member = transformerWithin(spare() - reserve);
    } else if (had == 0 && !m_hasTriedTransformer) {
        // The transformer gains most on images unlike ImageNet's, so a lighter backbone must leave it room.
        const double least = m_budget.costOf({transformerWithin(0)}, m_card.framing, m_total);
        reserve += 1.5 * least <= spare() && !m_budget.isQuick() ? 1.5 * least : 0;
    }
    m_hasTriedTransformer = m_hasTriedTransformer || backbone == QLatin1StringView(transformerToTry);
    if (member.views.size() <= had || (had == 0 && views > 1)) {
        return;
    }
    Member added = member;
    added.views = member.views.mid(had);
    if (m_budget.costOf({added}, m_card.framing, m_total) + reserve > spare()) {
        m_unaffordable << memberTitle(member);
        return;
    }
    if (!isAtHand(backboneNamed(backbone))) {
        return;
    }
    const Trial trial = tryOut(m_best, member, m_card.framing);
    m_budget.spend(m_budget.costOf({added}, m_card.framing, m_targets.examples().size()));
    // More features seldom do harm, so on few images they get the benefit of the doubt.
    const Gain gain(m_best.losses, trial.losses);
    const bool isKept =
        gain.mean > -0.5 * gain.error && std::ranges::contains(trial.ensemble(), backbone, &Member::backbone);
    tell(fill(tr("With %1"), memberTitle(member)), trial, isKept);
    m_best = isKept ? trial : m_best;
}

void EnsembleSearch::grow(int round, double reserve) try {
    const QList<Example> sample = m_training.mid(0, largestSample(m_card.framing));
    if (const qsizetype more = sample.size() - m_targets.examples().size();
        more > 0 && !m_job.isFinishingEarly()) {
        m_targets = Targets(sample, m_card);
        m_best = tryOut({}, m_scout, m_card.framing);
        m_budget.spend(m_budget.costOf({m_scout}, m_card.framing, more));
        tell(tr("The best so far, on more images"), m_best, true);
    }
    if (round == 0) {
        m_scoutMetrics = m_targets.metrics(m_best.logits);
    }
    const QScopedValueRollback optional(m_mayHalt, true);
    const bool isNamed = m_settings.part<ImageSettings>().model != automaticModel;
    QSet<int> triedViews;
    for (const SearchStep& step : searchSteps) {
        const bool isRepeat = isNamed && (round > 0 || triedViews.contains(step.views));
        if (step.round == round && !isRepeat && !hasLittleToGain() && !m_job.isFinishingEarly()) {
            triedViews << step.views;
            tryMember(isNamed ? m_scout.backbone : step.backbone, step.views, reserve);
        }
    }
} catch (const Halted&) {
    m_unaffordable << tr("the rest");
}

void EnsembleSearch::decideBalance() {
    if (m_card.threshold) {
        choices.append({.setting = "threshold",
                        .value = toText(*m_card.threshold),
                        .reason = fill(tr("Each label has its own cut on the probe's score, where held-out "
                                          "images had that label %1 of the time."),
                                       percentText(*m_card.threshold))});
    }
    if (!m_card.givesOneClass() || m_card.isBalanced) {
        return;
    }
    const at::Tensor balanced = m_targets.calibration(m_best.scores, true).logitsOf(m_best.scores);
    const double before = m_targets.meanRecall(m_best.logits);
    const double after = m_targets.meanRecall(balanced);
    const double cost = m_targets.errors(balanced).mean().item<double>() - m_best.error;
    m_favoursRare = after - before > std::max(0.05, 4 * cost);
    choices.append(
        {.setting = "class_weights",
         .value = m_favoursRare ? "balanced" : "as they come",
         .reason = fill(m_favoursRare ? tr("Rare classes count as much as common ones, which takes the mean "
                                           "recall from %1 to %2 at little cost in accuracy.")
                                      : tr("Classes count as often as they occur: balancing them would only "
                                           "take the mean recall from %1 to %2."),
                        percentText(before), percentText(after))});
}

void EnsembleSearch::explainEnsemble() {
    QStringList keys;
    QStringList layers;
    qsizetype views = 1;
    for (const Member& member : m_best.ensemble()) {
        QStringList taps;
        std::ranges::transform(member.taps, std::back_inserter(taps),
                               [](const Tap& tap) { return keyOf(tap); });
        keys << member.backbone;
        layers << fill("%1 (%2)", member.backbone, taps.join(u' '));
        views = std::max(views, member.views.size());
    }
    QString reason =
        fill(tr("%1 reached %2 in cross-validation on %3 training images"), titleOf(m_best.ensemble()),
             namedScoreText(m_targets.metrics(m_best.logits)), m_targets.examples().size());
    reason += keys == QStringList{m_scout.backbone}
                  ? "."
                  : fill(tr(", where %1 alone had %2."), memberTitle(m_scout), scoreText(m_scoutMetrics));
    if (hasLittleToGain()) {
        reason += u' ' + tr("That left little to gain.");
    } else if (!m_unaffordable.isEmpty()) {
        reason += u' ' + fill(tr("There was no time for %1."), m_unaffordable.first());
    }
    const auto shareOf = [this](Pooling pooling) {
        return percentText(m_best.shareOf([pooling](const Tap& tap) { return tap.pooling == pooling; }));
    };
    const bool mayFlip = viewsAllowedBy(m_card.augmentation, m_card.framing).size() > 1;
    const QString whyOne =
        mayFlip ? tr("Each image is seen once: flipped views did not help, or were not worth their time.")
                : tr("Each image is seen once, as it is.");
    QList<PlanChoice> own{
        {.setting = "model", .value = keys.join(u'+'), .reason = reason},
        {.setting = "pooling",
         .value = layers.join(", "),
         .reason =
             fill(tr("Of the evidence, %1 lies in the last layer, %2 in the means of earlier ones (texture "
                     "and colour), %3 in their maxima (small marks) and %4 in a grid (where things are)."),
                  shareOf(Pooling::Output), shareOf(Pooling::Mean), shareOf(Pooling::Maximum),
                  shareOf(Pooling::Grid))},
        {.setting = "views",
         .value = toText(views),
         .reason = views > 1 ? fill(tr("Features are averaged over up to %1 flipped or turned views of each "
                                       "image, which did better."),
                                    views)
                             : whyOne}};
    choices = own.mid(m_settings.part<ImageSettings>().model == automaticModel ? 0 : 1) + choices;
}

void EnsembleSearch::conclude() {
    explainEnsemble();
    decideBalance();
}

} // namespace pupil
