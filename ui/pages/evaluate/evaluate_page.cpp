#include "ui/pages/evaluate/evaluate_page.h"

#include "core/report/report.h"
#include "core/vision/vision_task.h"
#include "ui/app/state/export_state.h"
#include "ui/app/state/review_state.h"
#include "ui/app/state/training_state.h"
#include "ui/pages/evaluate/inspector.h"
#include "ui/pages/evaluate/picked_images.h"
#include "ui/pages/evaluate/result_tabs.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QDir>
#include <QSplitter>
#include <QTabWidget>

namespace pupil::ui {
namespace {

constexpr std::array sources{Split::Valid, Split::Test, Split::Train}; // then another folder
enum ResultTab {
    AlarmsTab,
    MatrixTab,
    MistakesTab,
    ClassesTab,
    CurvesTab,
    CalibrationTab,
    MapTab,
    RegressionTab,
    PolicyTab,
    GroupsTab
};
constexpr std::array firstTabs{AlarmsTab, RegressionTab, MatrixTab, ClassesTab};

} // namespace

EvaluatePage::EvaluatePage(DataState& state, ModelState& model, ReviewState& review, ExportState& exports,
                           TrainingState& training, ClassList& classes)
    : m_data(state), m_model(model), m_review(review), m_exports(exports),
      m_source(named("reviewSource", new QComboBox)), m_accuracy(named("accuracy", heading({}, 2))),
      m_detail(named("standing", hintLabel())),
      m_warnings(named("reviewWarnings", new Notice(Notice::Tone::Warning))),
      m_problem(named("reviewProblem", new Notice(Notice::Tone::Problem))),
      m_tabs(named("reviewTabs", new QTabWidget)), m_waiting(named("reviewStatus", hintLabel())),
      m_toValidation(new QPushButton(tr("Show the validation images"))), m_results(new QStackedWidget),
      m_report(named("report", new QPushButton(tr("Report…")))),
      m_retrain(named("retrain", new QPushButton(tr("Train again")))) {
    explain(m_source, tr("Images to evaluate on"),
            tr("Only images that the model did not learn from show how it will do on new ones."));
    m_source->addItems(
        {tr("Validation images"), tr("Test images"), tr("Training images"), tr("Another folder…")});
    m_source->setFixedWidth(165);
    m_accuracy->setAccessibleName(tr("Score"));
    m_retrain->setToolTip(tr("With the labels as they are now, and the settings of the Train page."));
    m_waiting->setAlignment(Qt::AlignCenter);
    m_tabs->setDocumentMode(true);
    const auto addTab = [this](QWidget* tab, const QString& title, const QString& help) {
        m_tabs->setTabToolTip(m_tabs->addTab(tab, title), help);
    };
    addTab(alarmTab(review, model, exports), tr("Alarms"),
           tr("The scores of normal and defective images, and the limit"));
    addTab(matrixTab(review), tr("Matrix"), tr("The confusion matrix"));
    addTab(mistakesTab(review), tr("Confused"), tr("The most confused pairs of classes"));
    addTab(classesTab(review, model), tr("Classes"), tr("Precision, recall and F1 of each class"));
    addTab(curvesTab(review), tr("Curves"), tr("ROC and precision-recall curves"));
    addTab(calibrationTab(review, model), tr("Calibration"),
           tr("The reliability diagram, and temperature scaling"));
    addTab(mapTab(review), tr("Map"), tr("The embeddings in two dimensions"));
    addTab(regressionTab(review), tr("Predictions"), tr("Predicted against true values"));
    addTab(decisionTab(review, model), tr("Decision"), tr("The decision threshold for a miss rate"));
    addTab(groupsTab(review), tr("Groups"), tr("Results for each group of the split"));

    m_results->addWidget(
        holder(column({nullptr, m_waiting, holder(row({nullptr, m_toValidation, nullptr})), nullptr})));
    m_results->addWidget(m_tabs);

    auto* images = new PickedImages(state, model, review, classes);
    auto* halves = new QSplitter;
    halves->setChildrenCollapsible(false);
    halves->setHandleWidth(pageMargin);
    halves->addWidget(m_results);
    halves->addWidget(images);
    halves->setSizes({5000, 5000});
    QWidget* header = holder(stretching(0, row({m_accuracy, m_source})));
    QWidget* footer = holder(
        row({m_report, nullptr, m_retrain, named("toPredict", linkTo(Step::Predict, tr("Next: predict")))}));
    setParts(emptyPage(tr("No results yet"),
                       tr("Train a model. How well it does, and what it gets wrong, will appear here."),
                       {linkTo(Step::Train, tr("Go to Train"))}),
             stretching(4, column({header, m_detail, m_warnings, m_problem, halves, footer})));

    connect(&m_model, &ModelState::modelChanged, this, [this] {
        m_isInspecting = false;
        setHasContent(m_model.classifier() != nullptr);
    });
    connect(&m_model, &ModelState::fileFailed, m_problem, &Notice::say);
    connect(&m_review, &ReviewState::changed, this, &EvaluatePage::showReview);
    connect(&m_review, &ReviewState::statusChanged, this, &EvaluatePage::showStatus);
    connect(&m_data, &DataState::statusChanged, this, &EvaluatePage::showStatus);
    connect(m_source, &QComboBox::activated, this, &EvaluatePage::chooseSource);
    connect(images, &PickedImages::inspectWanted, this, [this, images] { inspect(images->grid()); });
    connect(m_toValidation, &QPushButton::clicked, this, [this] { m_review.choose(Split::Valid); });
    connect(m_retrain, &QPushButton::clicked, this, [this, &training] {
        training.train();
        Q_EMIT pageWanted(Step::Train);
    });
    askingButton(m_report, askWhereToSaveReport, [this](const QString& path) { exportReport(path); });
}

void EvaluatePage::exportReport(const QString& path) {
    if (const Review* shown = m_review.review(); m_exports.canExport(shown != nullptr)) {
        m_exports.writeReport(path,
                              [path, modelPath = m_model.path(), review = *shown](Job& job, FileNames names) {
                                  writeReport(path, runOf(modelPath), evaluationOf(review, job), job, names);
                              });
    }
}

void EvaluatePage::showEvent(QShowEvent* /*event*/) {
    m_review.setShown(this, true);
}

void EvaluatePage::hideEvent(QHideEvent* /*event*/) {
    m_review.setShown(this, false);
}

void EvaluatePage::chooseSource(int row) {
    if (row < std::ssize(sources)) {
        m_review.choose(sources.at(row));
        return;
    }
    if (const QString folder =
            QFileDialog::getExistingDirectory(this, tr("Choose a folder of labelled images"));
        !folder.isEmpty()) {
        m_review.choose(folder);
    }
    showReview();
}

void EvaluatePage::inspect(ImageGrid& grid) {
    if (m_results->count() == 2) {
        auto* view = new ExplanationView(m_data, m_model, m_review);
        auto* inspector = new Inspector(view, grid);
        m_results->addWidget(inspector);
        connect(view, &ExplanationView::failed, m_problem, &Notice::say);
        connect(inspector, &Inspector::closeWanted, this, [this, &grid] {
            m_isInspecting = false;
            showReview();
            grid.setFocus();
        });
    }
    m_isInspecting = true;
    showReview();
    m_results->currentWidget()->setFocus();
}

void EvaluatePage::showTabsFor(const Review& review) {
    const bool hasNumbers = review.assessment.hasNumbers();
    const bool hasAlarms = review.card.definition().soughtClass().has_value();
    const bool hasMatrix = !hasNumbers && !hasAlarms && !review.evaluation().isMultiLabel();
    showTab(*m_tabs, AlarmsTab, hasAlarms);
    showTab(*m_tabs, RegressionTab, hasNumbers);
    showTab(*m_tabs, PolicyTab, review.card.givesOneClass());
    showTab(*m_tabs, GroupsTab, !review.groups.isEmpty());
    for (int tab = MatrixTab; tab < MapTab; ++tab) {
        showTab(*m_tabs, tab, tab > MistakesTab ? !hasNumbers : hasMatrix);
    }
    const int first = *std::ranges::find_if(firstTabs, [this](int tab) { return m_tabs->isTabVisible(tab); });
    if (std::exchange(m_firstTab, first) != first) {
        m_tabs->setCurrentIndex(first);
    }
}

void EvaluatePage::showReview() {
    const Review* review = m_review.review();
    const auto other = static_cast<int>(sources.size());
    m_source->setCurrentIndex(
        m_review.folder().isEmpty()
            ? static_cast<int>(std::ranges::find(sources, m_review.split()) - sources.begin())
            : other);
    m_source->setItemText(other, m_review.folder().isEmpty() ? tr("Another folder…")
                                                             : QDir(m_review.folder()).dirName() + u'…');
    m_accuracy->setText(review != nullptr ? headlineOf(*review) : "–");
    m_detail->setText(review != nullptr ? summaryOf(*review) : QString());
    m_warnings->say(m_review.warnings().join(u'\n'));
    if (review != nullptr) {
        showTabsFor(*review);
    }
    m_isInspecting = m_isInspecting && review != nullptr;
    m_results->setCurrentIndex(m_isInspecting ? 2 : int{review != nullptr});
    m_report->setEnabled(review != nullptr);
    showStatus();
}

void EvaluatePage::showStatus() {
    m_problem->say(m_review.problem());
    m_retrain->setEnabled(m_data.isReady());
    m_toValidation->setVisible(!m_review.isBusy() && !m_data.folder().isEmpty() &&
                               (m_review.split() != Split::Valid || !m_review.folder().isEmpty()));
    if (m_review.isBusy()) {
        m_waiting->setText(tr("Running inference on the images…"));
    } else if (m_review.folder().isEmpty() && m_data.folder().isEmpty()) {
        m_waiting->setText(tr("Drop a folder of labelled images here, or open the model's project."));
    } else {
        m_waiting->setText(m_review.split() == Split::Test && m_review.folder().isEmpty()
                               ? tr("Test images are those in a folder named test, and those that you move "
                                    "to test on the Data page.")
                               : tr("Choose the images to evaluate on, at the top right."));
    }
}

} // namespace pupil::ui
