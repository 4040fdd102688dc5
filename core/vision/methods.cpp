#include "core/report/redaction.h"
#include "core/vision/vision_task.h"

namespace pupil {

namespace {

QStringList framingSentences(const Framing& framing) {
    QStringList sentences;
    if (!framing.exposure.ranges.isEmpty()) {
        sentences << fill(tr("Each channel was scaled linearly from its own range, the same for all images "
                             "(%1), and clipped to it."),
                          rangesText(framing.exposure).replace(u':', tr(" to ")).replace(u',', ", "));
    } else if (const auto& range = framing.exposure.range) {
        sentences << fill(tr("Intensities of more than 8 bits were scaled linearly from one range for all "
                             "images (%1) and clipped to it."),
                          rangeText(*range).replace(u':', tr(" to ")));
    }
    if (framing.exposure.planes() > 3) {
        sentences << fill(tr("Channels %1 went through the backbone three at a time%2, and their features "
                             "were concatenated."),
                          channelsText(framing.exposure.channels),
                          framing.exposure.planes() > viewedPlanes
                              ? fill(tr(" after neighbours were averaged into %1"), viewedPlanes)
                              : QString());
    } else if (!framing.exposure.channels.isEmpty()) {
        const QString channels = channelsText(framing.exposure.channels);
        sentences << fill(channels.contains(u',')
                              ? tr("Channels %1 were used as red, green and blue (0: none).")
                              : tr("Only channel %1 was used."),
                          channels);
    }
    if (!framing.region.isNull()) {
        sentences << fill(tr("Images were cropped to a fixed region (left, top, width and height: %1, %2)."),
                          regionText(framing.region).replace(u',', ", "),
                          isInPixels(framing.region) ? tr("in pixels") : tr("as shares of the sides"));
    }
    const std::array ways{tr("stretching"), tr("cropping the centre"), tr("padding")};
    sentences << (framing.tile > 0 ? fill(tr("Images were cut into overlapping tiles of %1 × %2 pixels, "
                                             "given to the network at %3 × %4."),
                                          framing.tile, framing.tileHeight(), framing.size, framing.rows())
                                   : fill(tr("Images were resized to %1 × %2 pixels by %3."), framing.size,
                                          framing.rows(), ways.at(static_cast<size_t>(framing.resize))));
    return sentences;
}

QString ensembleSentence(const Ensemble& ensemble) {
    QStringList members;
    for (const Member& member : ensemble) {
        QStringList taps;
        for (const Tap& tap : member.taps) {
            taps << keyOf(tap);
        }
        const Backbone& backbone = backboneNamed(member.backbone);
        members << fill(tr("%1 (%2; %3; views averaged: %4)"), backbone.title, backbone.weights.repository,
                        taps.join(", "), member.views.size());
    }
    return fill(tr("The features came from these pretrained backbones, as their output and as the mean, the "
                   "maximum or a 4 × 4 grid of their feature maps 1 to 4: %1."),
                members.join(", "));
}

QString networkSentence(const Settings& settings, FileNames names) {
    const Backbone& backbone = backboneOf(settings);
    if (settings.training.isFromScratch()) {
        return fill(tr("The network was a %1 with random starting weights."), backbone.title);
    }
    const QString file =
        names == FileNames::Shown ? lastPartOf(settings.training.weights) : tr("from a file");
    return fill(tr("The network was a %1 with pretrained weights (%2)."), backbone.title,
                settings.training.weights == pretrainedWeights ? QString(backbone.weights.repository) : file);
}

} // namespace

QStringList VisionTask::methods(const Plan& plan, FileNames names) const {
    const ModelCard card = cardOf(plan);
    return framingSentences(card.framing) << (card.ensemble.isEmpty() ? networkSentence(plan.settings, names)
                                                                      : ensembleSentence(card.ensemble));
}

} // namespace pupil
