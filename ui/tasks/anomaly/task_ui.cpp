#include "ui/tasks/anomaly/task_ui.h"

#include "core/tasks/anomaly/settings.h"
#include "core/tasks/anomaly/task.h"
#include "core/vision/classifier.h"
#include "ui/widgets/config_form.h"

namespace pupil::ui {

AnomalyUi::AnomalyUi() : VisionUi(AnomalyTask::id) {}

QString AnomalyUi::stepTitle(Step step) const {
    return step == Step::Augment ? tr("Frame") : VisionUi::stepTitle(step);
}

QList<TaskUi::Goal> AnomalyUi::goals() const {
    return {{.title = tr("Anomaly detection"), .isNumeric = false, .suits = [](const Dataset& dataset) {
                 return std::ranges::count_if(dataset.classes, [](const ClassInfo& info) {
                            return info.count(Split::Train) > 0;
                        }) == 1;
             }}};
}

void AnomalyUi::addDataSettings(ConfigForm& form, DataState& data) const {
    auto* box = new QComboBox;
    box->setPlaceholderText(tr("Choose one"));
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    form.add({"normalClass", tr("Normal class"),
              tr("The model learns from this class. Images of any other only check it.")},
             box);
    ProjectState& project = form.project();
    QObject::connect(box, &QComboBox::textActivated, box, [&project](const QString& name) {
        project.edit([&](Settings& settings) { settings.setPart(AnomalySettings{.normal = name}); });
    });
    const auto refresh = [box, &form, &data](const Settings& settings) {
        const bool hasChoice = settings.task == AnomalyTask::id && data.dataset().classes.size() > 1;
        form.form()->setRowVisible(box, hasChoice);
        box->clear();
        box->addItems(hasChoice ? data.dataset().classNames() : QStringList());
        box->setCurrentIndex(box->findText(data.view().outline.details["normal"].toString()));
    };
    form.follow(refresh);
    QObject::connect(&data, &DataState::viewChanged, box,
                     [refresh, &project] { refresh(project.settings()); });
}

QString AnomalyUi::recipeText(const Settings& settings, const DataFacts& facts) const {
    return fill(tr("Only the head is fitted, %1."), inputsText(settings, facts));
}

QString AnomalyUi::remarkOn(const Metrics& outcome) const {
    return outcome.measure == measures::falseAlarmRate ? tr("There was no defect to check it on.")
                                                       : QString();
}

QString AnomalyUi::describe(const Predictor& model) const {
    return describeCard(dynamic_cast<const Classifier&>(model).card(), tr("for anomaly detection"));
}

} // namespace pupil::ui
