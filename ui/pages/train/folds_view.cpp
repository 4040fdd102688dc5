#include "ui/pages/train/folds_view.h"

#include "core/dataset/folds.h"
#include "core/report/methods.h"
#include "core/report/report.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

namespace pupil::ui {
namespace {

constexpr int usualFolds = 5;

void showResults(TextTableModel& model, const QString& noun, const QList<GroupResult>& results) {
    model.setHeaders(groupTableHeaders(noun, results.value(0).metrics.measure));
    model.setRows(results.size(), [results](int i) { return groupTableRow(results[i]); });
}

} // namespace

QWidget* foldsView(ProjectState& project, TrainingState& training, ExportState& exports) {
    auto* count = named("foldCount", new QSpinBox);
    count->setRange(2, foldLimit);
    count->setValue(usualFolds);
    count->setSuffix(tr(" folds"));
    explain(count, tr("Number of folds"),
            tr("The images are split into so many folds, and each takes one training."));
    auto* start = named("crossValidate", new QPushButton(tr("Cross-validate")));
    auto* report = named("foldReport", new QPushButton(tr("Report…")));
    QLabel* outcome = named("foldOutcome", plainLabel());
    auto* folds = named("folds", new TextTableModel(groupTableHeaders(tr("Fold"), measures::accuracy)));
    auto* groups =
        named("foldGroups", new TextTableModel(groupTableHeaders(tr("Group"), measures::accuracy)));
    auto* groupTable = new Table(groups, tr("Results by group"));
    auto* methods = named("foldMethods", new QPlainTextEdit);
    methods->setReadOnly(true);
    methods->setAccessibleName(tr("Methods"));
    methods->setPlaceholderText(tr("A methods paragraph will appear here."));
    QWidget* view = holder(column(
        {hintLabel(
             tr("Trains once for each fold with the present settings, so that every image is held out once. "
                "Copies, groups and clips stay together, test images take no part, and no model is kept.")),
         holder(row({count, start, nullptr, report})), outcome,
         holder(row({new Table(folds, tr("Results by fold")), groupTable})), methods}));
    view->layout()->setContentsMargins(0, 8, 0, 0);
    folds->setParent(view);
    groups->setParent(view);

    const auto latest = std::make_shared<CrossValidation>();
    const auto show = [=](const CrossValidation& result) {
        *latest = result;
        const bool isThere = !result.folds.isEmpty();
        outcome->setText(isThere ? result.text() : QString());
        showResults(*folds, tr("Fold"), result.folds);
        showResults(*groups, tr("Group"), result.groups);
        groupTable->setVisible(!result.groups.isEmpty());
        methods->setPlainText(isThere ? methodsOf(result) : QString());
        report->setEnabled(isThere);
    };
    const auto refresh = [start, &project, &training] {
        start->setEnabled(project.isReady() && !training.runner().isRunning());
    };

    QObject::connect(&training, &TrainingState::crossValidated, view, show);
    QObject::connect(&training, &TrainingState::cleared, view, [show, count] {
        count->setValue(usualFolds);
        show({});
    });
    QObject::connect(&training, &TrainingState::foldEvent, view,
                     [outcome](const Event& event) { outcome->setText(std::get<NoticeEvent>(event).text); });
    QObject::connect(&training.runner(), &JobRunner::stateChanged, view, refresh);
    QObject::connect(&project, &ProjectState::readinessChanged, view, refresh);
    QObject::connect(start, &QPushButton::clicked, view, [show, count, &training] {
        show({});
        training.crossValidate(count->value());
    });
    QObject::connect(report, &QPushButton::clicked, view, [view, latest, &exports] {
        if (const QString path = askWhereToSaveReport(view); !path.isEmpty()) {
            exports.writeReport(path, [path, result = *latest](Job& /*job*/, FileNames names) {
                writeReport(path, result, names);
            });
        }
    });
    show({});
    return view;
}

} // namespace pupil::ui
