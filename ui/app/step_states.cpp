#include "ui/app/step_states.h"

#include "core/vision/image_settings.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/parts.h"

#include <QLocale>

namespace pupil::ui {
namespace {

QString countText(qsizetype count, const QString& one, const QString& several) {
    return fill(count == 1 ? one : several, QLocale().toString(count));
}

QString dataState(const Workbench& bench) {
    if (bench.project.isTabular()) {
        return countText(bench.table.view().sheet->rowCount(), tr("%1 row"), tr("%1 rows"));
    }
    const Dataset& dataset = bench.data.dataset();
    if (!bench.project.hasData()) {
        return tr("Nothing is open");
    }
    const QString images = countText(dataset.items.size(), tr("%1 image"), tr("%1 images"));
    const bool hasClasses = !dataset.isNumeric && !dataset.classes.isEmpty() &&
                            taskUiFor(bench.project.settings().task).showsRules();
    return hasClasses ? images + ", " + countText(dataset.classes.size(), tr("%1 class"), tr("%1 classes"))
                      : images;
}

QString augmentState(const ProjectState& project) {
    const Settings& settings = project.settings();
    if (!project.hasData()) {
        return {};
    }
    const auto chosen =
        settings.heeds("augment") ? settings.part<AugmentSettings>().augmentation : std::nullopt;
    if (!chosen) {
        return std::ranges::any_of(QStringList{"size", "resize", "region", "tile"},
                                   [&](const QString& key) { return settings.added.contains(key); })
                   ? tr("Your own input")
                   : tr("Automatic");
    }
    const auto* preset = std::ranges::find(augmentationPresets, *chosen, &Choice<Augmentation>::value);
    return preset != augmentationPresets.end() ? tr(preset->title).section(" (", 0, 0) : tr("Your own");
}

/// Of the run whose model is in use.
std::optional<RunRecord::Outcome> outcomeInUse(const Workbench& bench) {
    const auto run = std::ranges::find(bench.runs.runs(), bench.model.path(), &RunInfo::modelPath);
    return run != bench.runs.runs().end() ? run->record.outcome : std::nullopt;
}

QString trainState(Workbench& bench) {
    if (bench.training.runner().isRunning() && bench.training.otherProject().isEmpty()) {
        return bench.training.runner().isPaused() ? tr("Paused") : tr("Under way…");
    }
    if (const auto outcome = outcomeInUse(bench)) {
        return fill(tr("Trained in %1"), durationText(std::max(1.0, outcome->seconds)));
    }
    if (!bench.project.hasData()) {
        return {};
    }
    return bench.project.isReady() ? tr("Ready") : tr("Not ready yet");
}

QString evaluateState(const Workbench& bench) {
    const auto outcome = outcomeInUse(bench);
    return outcome ? titledScoreText(outcome->metrics) : QString();
}

QString predictState(const ModelState& model) {
    if (const qsizetype count = model.predictions().answers.size(); count > 0) {
        return countText(count, tr("%1 answer"), tr("%1 answers"));
    }
    return model.current() ? tr("Ready") : QString();
}

} // namespace

void showStepStates(Rail& rail, Workbench& bench) {
    const auto refresh = [&rail, &bench] {
        rail.setState(Step::Data, dataState(bench));
        rail.setState(Step::Augment, augmentState(bench.project));
        rail.setState(Step::Train, trainState(bench));
        rail.setState(Step::Evaluate, evaluateState(bench));
        rail.setState(Step::Predict, predictState(bench.model));
    };
    QObject::connect(&bench.project, &ProjectState::recipeChanged, &rail, refresh);
    QObject::connect(&bench.project, &ProjectState::readinessChanged, &rail, refresh);
    QObject::connect(&bench.training.runner(), &JobRunner::stateChanged, &rail, refresh);
    QObject::connect(&bench.runs, &RunsState::changed, &rail, refresh);
    QObject::connect(&bench.model, &ModelState::modelChanged, &rail, refresh);
    QObject::connect(&bench.model, &ModelState::predictionsChanged, &rail, refresh);
    refresh();
}

} // namespace pupil::ui
