#include "core/search/invariance.h"

#include "core/vision/image_settings.h"

#include <QSet>

#include <ATen/ATen.h>

#include <map>

namespace pupil {
namespace {

struct ImageChange {
    const char* setting;
    const char* title; ///< Within a sentence.
    Augmentation strengths;
    int view = 0; ///< If it is not 0, the test is of this view and not of the strengths.
};

// A later one overrules the strengths of an earlier one.
constexpr auto imageChanges = std::to_array<ImageChange>({
    {"crop", QT_TR_NOOP("cropping and zooming"), {.crop = 0.25, .zoom = 0.1}},
    {"brightness", QT_TR_NOOP("changing brightness and contrast"), {.brightness = 0.2, .contrast = 0.2}},
    {"warp", QT_TR_NOOP("tilting"), {.rotation = 10, .warp = 0.2}},
    {"flip_horizontal", QT_TR_NOOP("mirroring"), {.flipHorizontal = 0.5}, view_bit::mirrored},
    {"flip_vertical", QT_TR_NOOP("flipping upside down"), {.flipVertical = 0.5}, view_bit::upsideDown},
    {"rotation",
     QT_TR_NOOP("turning by any angle"),
     {.rotation = 180},
     view_bit::transposed | view_bit::mirrored},
});

struct HeldBack {
    QList<Example> tested;
    QList<Example> rest;
};

HeldBack holdBackFamilies(const Targets& targets) {
    const QList<Example>& all = targets.examples();
    const qsizetype most = std::min<qsizetype>(120, all.size() * 2 / 5);
    QSet<int> families;
    qsizetype count = 0;
    for (const int family : targets.families()) {
        if (const qsizetype size = std::ranges::count(targets.families(), family);
            !families.contains(family) && count + size <= most) {
            families << family;
            count += size;
        }
    }
    HeldBack parts;
    for (size_t i = 0; const Example& example : all) {
        (families.contains(targets.families()[i++]) ? parts.tested : parts.rest) << example;
    }
    return parts;
}

/// The two classes of which the change makes the one into the other more often than not, if there are such.
QString commonestSwap(const Targets& tested, const ModelCard& card, const at::Tensor& before,
                      const at::Tensor& after) {
    std::map<std::pair<int, int>, int> swaps;
    QHash<int, int> right;
    for (int i = 0; card.givesOneClass() && i < tested.examples().size(); ++i) {
        if (const int label = tested.examples()[i].labels.first(); before[i].argmax().item<int>() == label) {
            ++right[label];
            const int other = after[i].argmax().item<int>();
            swaps[{label, other}] += other != label ? 1 : 0;
        }
    }
    const auto most = std::ranges::max_element(swaps, {}, [](const auto& entry) { return entry.second; });
    if (most == swaps.end() || most->second < 4 || 2 * most->second <= right[most->first.first]) {
        return {};
    }
    return fill(tr("it turns \"%1\" into \"%2\""), card.classes[most->first.first],
                card.classes[most->first.second]);
}

void adoptStrengths(const Augmentation& strengths, Augmentation& all) {
    for (const AugmentationKnob& knob : augmentationKnobs) {
        all.*knob.strength = std::max(all.*knob.strength, strengths.*knob.strength);
    }
}

Invariances untested(const QString& why) {
    const Augmentation mild{.rotation = 10, .zoom = 0.1};
    return {.augmentation = mild,
            .choices = {
                {.setting = "augment",
                 .value = augmentationText(mild),
                 .reason = fill(
                     tr("Only slight turns and zooms: %1 to test which changes the labels survive."), why)}}};
}

} // namespace

Invariances testInvariances(const TapSource& source, const ModelCard& card, const ProbeWeights& weights,
                            const Targets& targets) {
    constexpr qsizetype fewest = 8;
    const HeldBack parts = holdBackFamilies(targets);
    if (parts.tested.size() < fewest) {
        return untested(tr("there are too few images"));
    }
    const Targets tested(parts.tested, card);
    const EnsembleProbe probe = fitEnsemble(source, card, weights, parts.rest);
    const at::Tensor plain = probe.logitsOf(source.features(card.ensemble, card.framing, parts.tested));
    const at::Tensor errors = tested.errors(plain);
    const auto error = errors.mean().item<double>();
    if (error > 0.8 * targets.guessingError() + 0.02) {
        return untested(tr("a linear probe tells the labels too badly"));
    }

    Invariances found;
    for (const ImageChange& change : imageChanges) {
        const bool mayTurn = found.augmentation.flipHorizontal > 0 && found.augmentation.flipVertical > 0 &&
                             card.framing.height == 0;
        if ((change.view & view_bit::transposed) != 0 && !mayTurn) {
            continue;
        }
        Ensemble changed = card.ensemble;
        std::ranges::for_each(changed, [&](Member& member) { member.views = {change.view}; });
        const at::Tensor logits = probe.logitsOf(source.features(
            changed, card.framing, parts.tested, change.view == 0 ? change.strengths : Augmentation()));
        found.imagesSeen += parts.tested.size();
        const Gain gain(errors, tested.errors(logits));
        const bool harms = -gain.mean > std::max(1.5 * gain.error, 0.02 + 0.2 * error);
        const QString figures = fill(tr("%1 with it, and %2 without"), namedScoreText(tested.metrics(logits)),
                                     scoreText(tested.metrics(plain)));
        const QString swap = harms ? commonestSwap(tested, card, plain, logits) : QString();
        adoptStrengths(harms ? Augmentation() : change.strengths, found.augmentation);
        found.choices.append(
            {.setting = change.setting,
             .value = harms ? "0" : toText(toJson(change.strengths).value(change.setting).toDouble()),
             .reason = harms ? fill(tr("No %1: %2."), tr(change.title), swap.isEmpty() ? figures : swap)
                             : fill(tr("The labels survive %1: %2."), tr(change.title), figures)});
    }
    found.choices.append(
        {.setting = "augment",
         .value = augmentationText(found.augmentation),
         .reason = fill(tr("Each change was tried on %1 training images that the probe had not seen."),
                        parts.tested.size())});
    return found;
}

QList<int> viewsAllowedBy(const Augmentation& augmentation, const Framing& framing) {
    using namespace view_bit;
    const int across = augmentation.flipHorizontal > 0 ? mirrored : 0;
    const int down = augmentation.flipVertical > 0 ? upsideDown : 0;
    if (across == 0 || down == 0) {
        return across == down ? QList{0} : QList{0, across | down};
    }
    const int turn = augmentation.rotation >= 90 && framing.height == 0 ? transposed : 0;
    return {0, turn | mirrored, turn | upsideDown, mirrored | upsideDown};
}

} // namespace pupil
