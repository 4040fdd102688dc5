#include "ui/tasks/task_ui.h"

#include "core/task/image_task.h"
#include "core/task/registry.h"
#include "ui/pages/train/setting_rows.h"

namespace pupil::ui {

const TaskDefinition& TaskUi::task() const {
    return taskNamed(m_key);
}

bool TaskUi::hasStep(Step step) const {
    return step == Step::Health ? dynamic_cast<const ImageTask*>(&task()) != nullptr
                                : step != Step::Augment && step != Step::Live;
}

QString TaskUi::stepTitle(Step step) const {
    const std::array titles{tr("Data"),    tr("Health"), tr("Augment"), tr("Train"),    tr("Evaluate"),
                            tr("Predict"), tr("Live"),   tr("Runs"),    tr("Settings"), tr("Help")};
    return titles.at(std::to_underlying(step));
}

QList<TaskUi::Goal> TaskUi::goals() const {
    const QList<AnnotationKind>& kinds = task().info().learnsFrom;
    return {{.title = capitalised(task().title()),
             .isNumeric =
                 kinds.size() == 1 ? std::optional(kinds.first() == AnnotationKind::Number) : std::nullopt}};
}

void TaskUi::addSettings(ConfigForm& form, Section section) const {
    for (const SettingInfo& info : task().info().settings) {
        const bool isShared = info.key == u"model" || info.key == u"balance"; // the page has rows for these
        if (section == Section::Main && !isShared) {
            addPlainSetting(form, info);
        }
    }
}

QString TaskUi::presetHelp(Preset /*preset*/, const Settings& /*settings*/) const {
    return tr("Decides how many epochs there are, unless you set them.");
}

QString TaskUi::usualScheduleTitle() const {
    return tr("Auto");
}

QString TaskUi::inputsText(const Settings& settings, const DataFacts& facts) const {
    return fill(tr("each with up to %1 %2"), task().recipe(settings, facts).batchSize, task().noun());
}

QString TaskUi::recipeText(const Settings& settings, const DataFacts& facts) const {
    const Recipe recipe = task().recipe(settings, facts);
    return recipe.phases.empty() ? QString()
                                 : fill(tr("%1 epochs of %2 steps, %3."), recipe.totalEpochs(),
                                        recipe.stepsPerEpoch, inputsText(settings, facts));
}

TaskUi::RunCaptions TaskUi::runCaptions(Measure measure) const {
    return {.score = fill(tr("Validation %1"), measureName(measure)), .loss = tr("Training")};
}

QString TaskUi::modelName(const QJsonObject& runSettings) const {
    return capitalised(settingText(runSettings["model"].toString(task().title())));
}

QString TaskUi::describe(const Predictor& /*model*/) const {
    return fill(tr("A model for %1."), task().title());
}

} // namespace pupil::ui
