#include "core/vision/vision_task.h"

#include "core/task/snapshot.h"
#include "core/vision/classifier.h"
#include "core/vision/throughput.h"

#include <QFileInfo>

namespace pupil {
namespace {

/// The backbones shrink by 32, so small images gain from being doubled; more only costs time.
int doubledSize(int side) {
    return std::clamp(ceilDivide(2 * side, 32) * 32, 64, 224);
}

/// A long region keeps its shape, with about as many pixels as a square would have.
QSize automaticSizeOf(const QRectF& region, QSize typical) {
    const QSize unit = isInPixels(region) ? QSize(1, 1) : typical;
    const QSizeF part(region.width() * unit.width(), region.height() * unit.height());
    const double stretch = std::sqrt(std::clamp(part.width() / part.height(), 1 / 16.0, 16.0));
    const int side = doubledSize(qRound(std::sqrt(part.width() * part.height())));
    const auto length = [side](double factor) { return std::max(1, qRound(side * factor / 32)) * 32; };
    return std::max(stretch, 1 / stretch) > 1.2 ? QSize(length(stretch), length(1 / stretch))
                                                : QSize(side, side);
}

QString reasonForSize(const Settings& settings, const Framing& framing, const DataFacts& facts) {
    if (framing.tile > 0) {
        return tr("A tile keeps its pixels, up to a side of 512.");
    }
    return fill(tr("The typical image has %1 × %2 pixels, and the part that is used is doubled, up to %3."),
                facts.typicalSize.width(), facts.typicalSize.height(),
                visionTaskOf(settings)->automaticSize(settings, largestSize));
}

/// Before any long work, and with the name of an image that does not fit.
void requireFramable(const Dataset& dataset, const Framing& framing) {
    qint64 tiles = 0;
    for (const Item& item : dataset.items) {
        try {
            if (item.isUsed() && framing.needsAllPixels()) {
                std::ignore = regionIn(framing.region, item.size);
                tiles += framing.tile > 0 ? framing.tilesIn(item.size).size() : 0;
            }
        } catch (const Error& error) {
            throw error.about(dataset.fileOf(item));
        }
    }
    if (constexpr qint64 limit = 500'000; tiles > limit) {
        throw Error(fill(tr("The images would make %1 tiles, over the limit of %2."), tiles, limit),
                    tr("Use larger tiles, a smaller region or fewer images."), Error::Kind::OverLimit)
            .about(dataset.root);
    }
}

} // namespace

bool canFetch(const Backbone& backbone, Job& job) try {
    std::ignore = fetchWeights(backbone.weights, job);
    return true;
} catch (const Error&) {
    return false;
}

int VisionTask::automaticSize(const Settings& /*settings*/, int side) const {
    return doubledSize(side);
}

const VisionTask* visionTaskOf(const Settings& settings) {
    return dynamic_cast<const VisionTask*>(&settings.definition());
}

Reading VisionTask::reading(const Settings& settings) const {
    return readingOf(settings.part<ImageSettings>().tile.has_value());
}

const Backbone& VisionTask::automaticBackbone(const Settings& settings) const {
    // Of those measured, DINOv2 is the most accurate. Quick finds ResNet-18's features already made by the
    // assistant.
    const bool isBest = isFreeToChoose(settings) && settings.training.preset == Preset::Best;
    return backboneNamed(isBest ? "dinov2-small" : Architecture().backbone);
}

bool VisionTask::isFreeToChoose(const Settings& settings) {
    return settings.training.weights == pretrainedWeights && settings.machine.device.toLower() != u"xla";
}

Architecture VisionTask::architecture(const Settings& settings, int outputs) const {
    return {.backbone = backboneOf(settings).key,
            .head = Head::Plain,
            .outputs = outputs,
            .reading = reading(settings)};
}

Framing VisionTask::framing(const Settings& settings, const DataFacts& facts, const Exposure& exposure) {
    const auto image = settings.part<ImageSettings>();
    const VisionTask* task = visionTaskOf(settings);
    const int own = task != nullptr ? task->automaticSize(settings, facts.typicalSide())
                                    : doubledSize(facts.typicalSide());
    const int width = image.size.value_or(image.tile ? std::min(*image.tile, 512) : own);
    const QSize size = image.region.isNull() || image.size || image.height || image.tile
                           ? QSize(width, image.height.value_or(width))
                           : automaticSizeOf(image.region, facts.typicalSize);
    return {.size = size.width(),
            .resize = image.resize.value_or(Resize::Squish),
            .height = size.height() == size.width() ? 0 : size.height(),
            .region = image.region,
            .tile = image.tile.value_or(0),
            .exposure = exposure};
}

QStringList VisionTask::stepSettings() {
    return {"continues",    "batch_size",     "epochs",  "lr",         "schedule",           "pct_start",
            "weight_decay", "patience",       "keep",    "tuning_pct", "checkpoint_seconds", "precision",
            "micro_batch",  "loader_threads", "cache_mb"};
}

QString VisionTask::networkTitle(const Settings& settings) const {
    return backboneOf(settings).title;
}

Plan VisionTask::framed(const Dataset& dataset, const Settings& settings, const Readiness& readiness) const {
    if (readiness.obstacle) {
        throw readiness.obstacle->about(dataset.root);
    }
    const DataFacts facts = factsOf(dataset);
    const Framing input = framing(settings, facts, dataset.exposure);
    const Backbone& backbone = backboneOf(settings);
    requireLargeEnough(std::min(input.size, input.rows()), backbone);
    if (reading(settings) != Reading::Whole) {
        requireWithin(tr("input's shorter side"), std::min(input.size, input.rows()), smallestTile,
                      largestSize);
    }
    requireFramable(dataset, input);

    Plan plan{.data = imageData(dataset),
              .settings = settings,
              .recipe = recipe(settings, facts),
              .details = {{"head", keyOf(headChoices, architecture(settings, 1).head)},
                          {"exposure", toJson(dataset.exposure)}},
              .warnings = readiness.warnings};
    reserveMemory(plan.recipe, {{.backbone = backbone.key}}, {{.backbone = backbone.key}}, input);
    if (QString& weights = plan.settings.training.weights;
        weights != noWeights && weights != pretrainedWeights) {
        weights = QFileInfo(weights).absoluteFilePath();
    }
    plan.decide("model", backbone.key,
                isFreeToChoose(settings)
                    ? fill(tr("It is the backbone for the preset %1."),
                           titleOf(presetChoices, settings.training.preset))
                    : tr("It is the default with other weights than the pretrained ones, and on XLA."));
    plan.decide("size", input.size, reasonForSize(settings, input, facts));
    plan.settings.editPart<ImageSettings>([&](ImageSettings& image) { image.resize = input.resize; });
    if (input.height > 0) {
        plan.decide("height", input.height, tr("The region is long, so the input keeps its shape."));
    } else {
        plan.settings.editPart<ImageSettings>([](ImageSettings& image) { image.height.reset(); });
    }
    return plan;
}

Plan VisionTask::plan(const DataPointer& data, const Settings& settings, Job& job) const {
    const Plan wanted = draft(data, settings, job);
    const Backbone& backbone = backboneOf(wanted.settings);
    const Architecture plain;
    const Backbone& usual = backboneNamed(plain.backbone);
    if (settings.part<ImageSettings>().model != automaticModel || &backbone == &usual ||
        canFetch(backbone, job) || !canFetch(usual, job)) {
        return wanted;
    }
    const QString reason =
        fill(tr("The weights of %1 cannot be downloaded, so this run uses %2."), backbone.title, usual.title);
    Plan changed{.settings = settings};
    changed.decide("model", usual.key, reason);
    Plan atHand = draft(data, changed.settings, job);
    atHand.choices = changed.choices + atHand.choices;
    atHand.warnings << reason;
    return atHand;
}

QList<Example> examplesFor(const Dataset& dataset, const ModelCard& card, std::optional<Split> split) {
    return card.definition().examples(dataset, card, split);
}

void reserveMemory(Recipe& recipe, const Ensemble& held, const Ensemble& trained, const Framing& framing) {
    // The program, and the weights with their gradients, their two moments and the best epoch's copy.
    recipe.fixedBytes = qint64{687} << 20;
    recipe.bytesPerSample = 0;
    for (const Member& member : held) {
        recipe.fixedBytes += 20 * backboneNamed(member.backbone).parameters;
    }
    for (const Member& member : trained) {
        recipe.bytesPerSample += qint64{backboneNamed(member.backbone).trainingBytesPerPixel} *
                                 framing.exposure.passes() * framing.size * framing.rows();
    }
}

ModelCard cardOf(const Plan& plan) {
    const Dataset& dataset = datasetOf(*plan.data);
    const QJsonValue found = plan.details["framing"];
    const QJsonValue tested = plan.details["augment"];
    const Ensemble ensemble = ensembleFromJson(plan.details["ensemble"]);
    return {.task = plan.settings.task,
            .backbone =
                ensemble.isEmpty() ? QString(backboneOf(plan.settings).key) : ensemble.first().backbone,
            .ensemble = ensemble,
            .head = valueOf(headChoices, plan.details["head"].toString(), tr("head")),
            .framing = found.isObject() ? framingFromJson(found)
                                        : VisionTask::framing(plan.settings, factsOf(dataset),
                                                              exposureFromJson(plan.details["exposure"])),
            .augmentation = tested.isObject() ? augmentationFromJson(tested)
                                              : plan.settings.part<AugmentSettings>().orUsual(),
            .labelRule = dataset.labelRule,
            .provenance = {.fingerprint = fingerprintOf(dataset), .splitRule = dataset.splitRule}};
}

std::optional<double> VisionTask::trainingSpeed(const Plan& plan, Job& job) const {
    return trainingSpeedOf(backboneOf(plan.settings), plan.settings.machine, job);
}

std::optional<double> VisionTask::estimateSeconds(const Plan& plan, Job& job) const {
    const DataPointer& data = plan.data;
    const Settings& settings = plan.settings;
    const Dataset& dataset = datasetOf(*data);
    const DataOutline seen = outline(*data, settings, job);
    const Recipe& steps = plan.recipe;
    const Framing input = framing(settings, seen.facts, dataset.exposure);
    const qsizetype views = input.tile > 0 ? input.tilesIn(seen.facts.typicalSize).size() : 1;
    return secondsOf(steps, seen.counts, views * imagesToEmbed(dataset, seen.counts, settings, input, job),
                     throughputOf(backboneOf(settings), settings.machine, input, steps.batchSize, job));
}

std::unique_ptr<Predictor> VisionTask::openModel(const QByteArray& fileBytes, const QString& device) const {
    return std::make_unique<Classifier>(fileBytes, device);
}

Error VisionTask::whyNoExamples(const Dataset& dataset, const ModelCard& card,
                                std::optional<Split> only) const {
    return Error(fill(tr("No image%1 has %2."),
                      only ? fill(tr(" in the %1 split"), keyOf(splitChoices, *only)) : QString(),
                      card.scale
                          ? tr("a number as its label")
                          : fill(tr("one of the model's classes, which are %1"), quotedList(card.classes))),
                 tr("Check the folder, the labelling rule and the split."), Error::Kind::TooLittleData)
        .about(dataset.root);
}

} // namespace pupil
