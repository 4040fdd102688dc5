#include "core/tasks/classify/tile_trial.h"

#include "core/task/matrices.h"
#include "core/tasks/classify/linear_probe.h"
#include "core/vectors/matrix.h"
#include "core/vision/image_model.h"
#include "core/vision/vision_task.h"

#include <ATen/ATen.h>

namespace pupil {
namespace {

/// The smallest tiles of which neither an image nor the run has too many.
std::optional<int> tileSideFor(const Dataset& dataset, Framing framing) {
    constexpr qsizetype mostInImage = 128;
    constexpr qsizetype mostInRun = 100'000;
    for (framing.tile = framing.size; framing.tile <= 4 * framing.size; framing.tile *= 2) {
        qint64 sum = 0;
        qint64 most = 0;
        for (const Item& item : dataset.items) {
            const QSize size = item.isUsed() ? regionIn(framing.region, item.size).size() : QSize(0, 0);
            const qint64 tiles =
                qint64{ceilDivide(size.width(), framing.tile)} * ceilDivide(size.height(), framing.tile);
            sum += tiles;
            most = std::max(most, tiles);
        }
        if (most <= mostInImage && sum <= mostInRun) {
            return framing.tile;
        }
    }
    return {};
}

/// Some of the examples for training, and every third family of them for validation.
Dataset tileTrialData(Dataset dataset, const Targets& targets) {
    constexpr qsizetype most = 120;
    std::ranges::for_each(dataset.items, [](Item& item) { item.split = Split::Test; });
    QHash<int, qsizetype> places;
    for (qsizetype i = 0; i < std::min(most, targets.examples().size()); ++i) {
        const qsizetype place = *places.tryInsert(targets.families()[i], places.size()).iterator;
        dataset.items[targets.examples()[i].item].split = place % 3 == 2 ? Split::Valid : Split::Train;
    }
    dataset.recount();
    return dataset;
}

TileTrial withoutTiles(const QString& why) {
    return {.choices = {{.setting = "tile", .value = "none", .reason = fill(tr("No tiles: %1."), why)}}};
}

} // namespace

TileTrial tryTiles(const Plan& plan, const Dataset& dataset, const EnsembleSearch& search,
                   const Budget& budget, Job& job, const EventSink& sink) {
    const ModelCard whole = search.card();
    const QSize typical = regionIn(whole.framing.region, factsOf(dataset).typicalSize).size();
    if (whole.scale || plan.settings.part<ImageSettings>().size ||
        std::min(typical.width(), typical.height()) < 3 * whole.framing.size) {
        return {};
    }
    if (search.best().error < 0.6 * search.targets().guessingError()) {
        return withoutTiles(tr("the labels show in the shrunk images"));
    }
    const std::optional<int> side = tileSideFor(dataset, whole.framing);
    const Dataset some = tileTrialData(dataset, search.targets());
    const auto isLearnt = [](const ClassInfo& info) {
        return info.count(Split::Train) > 0 || info.total() == 0;
    };
    if (!side || some.count(Split::Valid) < 8 || !std::ranges::all_of(some.classes, isLearnt)) {
        return withoutTiles(tr("there are too few images, or too many, to try them"));
    }
    const Settings settings =
        withJson(plan.settings, {{"tile", *side}, {"size", std::min(*side, 448)}, {"preset", "balanced"}});
    Plan tiled = settings.definition().draft(plan.data, settings, job);
    tiled.details["exposure"] = plan.details["exposure"];
    ModelCard card = whole;
    card.ensemble.clear();
    card.backbone = backboneOf(tiled.settings).key;
    card.framing = cardOf(tiled).framing;
    const qsizetype tiles = card.framing.tilesIn(factsOf(dataset).typicalSize).size() * dataset.total();
    constexpr double shareThatRuns = 0.65; // of the backbone
    if (job.isFinishingEarly() ||
        (budget.isTimed() &&
         budget.costOf({{.backbone = card.backbone}}, card.framing, tiles) * shareThatRuns > budget.left())) {
        return withoutTiles(tr("there is no time for them"));
    }
    if (!canFetch(backboneNamed(card.backbone), job)) {
        return withoutTiles(tr("their backbone cannot be downloaded"));
    }

    const at::AutoGradMode gradients(true);
    const LinearProbe probe =
        fitTileProbe(some, tiled.settings, *ImageModel::starting(card, tiled.settings, job), job);
    const Targets tested(examplesFor(some, card, Split::Valid), card);
    std::vector<int> rows;
    std::ranges::transform(tested.examples(), std::back_inserter(rows),
                           [&](const Example& example) { return probe.outputs.rows[example.hash]; });
    const at::Tensor logits = asTensor(gather(probe.outputs.logits, rows)).clone();
    const Gain gain(at::full_like(tested.errors(logits), search.best().error), tested.errors(logits));
    const bool wins = gain.mean > std::max(0.1, 2 * gain.error);
    const Metrics metrics = tested.metrics(logits);
    sink(TrialEvent{.title = fill(tr("Tiles of %1 pixels"), *side),
                    .heldOut = metrics,
                    .isKept = wins,
                    .seconds = search.seconds()});
    const QString figures =
        fill(tr("tiles of %1 pixels had %2, and whole images %3"), *side, namedScoreText(metrics),
             scoreText(search.targets().metrics(search.best().logits)));
    if (!wins) {
        return withoutTiles(figures);
    }
    tiled.choices.prepend(
        {.setting = "tile",
         .value = toText(*side),
         .reason = fill(tr("The evidence is small: on held-out training images, %1."), figures)});
    return {.plan = tiled};
}

} // namespace pupil
