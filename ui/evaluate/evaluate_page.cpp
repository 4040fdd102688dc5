#include "ui/evaluate/evaluate_page.h"

#include "ui/evaluate/picked_pictures.h"
#include "ui/evaluate/result_tabs.h"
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
    MatrixTab,
    MistakesTab,
    ClassesTab,
    CurvesTab,
    CalibrationTab,
    MapTab,
    AnswersTab,
    PolicyTab,
    GroupsTab
};

} // namespace

EvaluatePage::EvaluatePage(Workbench& bench)
    : Page(bench), m_source(named("reviewSource", new QComboBox)),
      m_accuracy(named("accuracy", heading({}, 2.2))), m_detail(named("standing", hintLabel())),
      m_warnings(named("reviewWarnings", new Notice(Notice::Tone::Warning))),
      m_problem(named("reviewProblem", new Notice(Notice::Tone::Problem))),
      m_tabs(named("reviewTabs", new QTabWidget)), m_waiting(named("reviewStatus", hintLabel())),
      m_results(new QStackedWidget), m_report(named("report", new QPushButton(tr("Report…")))),
      m_retrain(named("retrain", new QPushButton(tr("Train again")))) {
    explain(m_source, tr("Pictures to evaluate on"),
            tr("Only pictures that the model did not learn from show how it will do on new ones."));
    m_source->addItems(
        {tr("Validation pictures"), tr("Test pictures"), tr("Training pictures"), tr("Another folder…")});
    m_source->setFixedWidth(165);
    m_accuracy->setAccessibleName(tr("Score"));
    m_retrain->setToolTip(tr("With the labels as they are now, and the settings of the Train page."));
    m_waiting->setAlignment(Qt::AlignCenter);
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(matrixTab(bench.review), tr("Matrix"));
    m_tabs->addTab(mistakesTab(bench.review), tr("Confused"));
    m_tabs->addTab(classesTab(bench), tr("Classes"));
    m_tabs->addTab(curvesTab(bench.review), tr("Curves"));
    m_tabs->addTab(calibrationTab(bench), tr("Calibration"));
    m_tabs->addTab(mapTab(bench.review), tr("Map"));
    m_tabs->addTab(answersTab(bench.review), tr("Answers"));
    m_tabs->addTab(decisionTab(bench), tr("Decision"));
    m_tabs->addTab(groupsTab(bench.review), tr("Groups"));
    m_results->addWidget(m_waiting);
    m_results->addWidget(m_tabs);

    QVBoxLayout* side =
        column({holder(row({m_accuracy, nullptr, m_source})), m_detail, m_warnings, m_problem});
    side->addWidget(new PickedPictures(bench), 1);
    side->addLayout(row({m_report, nullptr, m_retrain,
                         named("toPredict", linkTo(Workbench::Page::Predict, tr("Next: predict")))}));
    auto* halves = new QSplitter;
    halves->setChildrenCollapsible(false);
    halves->setHandleWidth(pageMargin);
    halves->addWidget(m_results);
    halves->addWidget(holder(side));
    halves->setSizes({5200, 4800});
    setParts(emptyPage(tr("No results yet"),
                       tr("Train a model. How well it does, and what it gets wrong, will appear here."),
                       {linkTo(Workbench::Page::Train, tr("Go to Train"))}),
             row({halves}));

    connect(&bench.model, &ModelState::modelChanged, this,
            [this, &bench] { setHasContent(bench.model.classifier() != nullptr); });
    connect(&bench.model, &ModelState::fileFailed, m_problem, &Notice::say);
    connect(&bench.review, &ReviewState::changed, this, &EvaluatePage::showReview);
    connect(&bench.review, &ReviewState::statusChanged, this, &EvaluatePage::showStatus);
    connect(&bench.data, &DataState::statusChanged, this, &EvaluatePage::showStatus);
    connect(m_source, &QComboBox::activated, this, &EvaluatePage::chooseSource);
    connect(m_report, &QPushButton::clicked, this, [this, &bench] {
        if (const QString path = askWhereToSaveReport(this); !path.isEmpty()) {
            bench.exportReport(path);
        }
    });
    connect(m_retrain, &QPushButton::clicked, this, [&bench] {
        bench.train();
        Q_EMIT bench.pageWanted(Workbench::Page::Train);
    });
}

void EvaluatePage::showEvent(QShowEvent* /*event*/) {
    bench().review.setShown(true);
}

void EvaluatePage::hideEvent(QHideEvent* /*event*/) {
    bench().review.setShown(false);
}

void EvaluatePage::chooseSource(int row) {
    if (row < std::ssize(sources)) {
        bench().review.choose(sources.at(row));
    } else {
        askForFolderToEvaluate(bench(), this);
        showReview();
    }
}

void EvaluatePage::showReview() {
    const ReviewState& state = bench().review;
    const Review* review = state.review();
    const auto other = static_cast<int>(sources.size());
    m_source->setCurrentIndex(
        state.folder().isEmpty()
            ? static_cast<int>(std::ranges::find(sources, state.split()) - sources.begin())
            : other);
    m_source->setItemText(other, state.folder().isEmpty() ? tr("Another folder…")
                                                          : QDir(state.folder()).dirName() + u'…');
    m_accuracy->setText(review != nullptr ? headlineOf(review->assessment) : "–");
    m_detail->setText(review != nullptr
                          ? summaryOf(review->assessment, review->scores, examplesNoun(TaskKind::Images))
                          : QString());
    m_warnings->say(state.warnings().join(u'\n'));
    if (review != nullptr) {
        const bool hasNumbers = review->assessment.hasNumbers();
        const bool wereNumbers = m_tabs->isTabVisible(AnswersTab) && !m_tabs->isTabVisible(ClassesTab);
        showTab(*m_tabs, AnswersTab, hasNumbers);
        showTab(*m_tabs, PolicyTab, review->card.givesOneClass());
        showTab(*m_tabs, GroupsTab, !review->groups.isEmpty());
        for (int tab = MatrixTab; tab < MapTab; ++tab) {
            showTab(*m_tabs, tab, !hasNumbers && (tab > MistakesTab || !review->evaluation().isMultiLabel()));
        }
        if (hasNumbers != wereNumbers) {
            m_tabs->setCurrentIndex(hasNumbers ? AnswersTab : ClassesTab);
        }
    }
    m_results->setCurrentIndex(review != nullptr ? 1 : 0);
    m_report->setEnabled(review != nullptr);
    showStatus();
}

void EvaluatePage::showStatus() {
    const ReviewState& state = bench().review;
    m_problem->say(state.problem());
    m_retrain->setEnabled(bench().data.isReady());
    if (state.isBusy()) {
        m_waiting->setText(tr("The model is going through the pictures…"));
    } else if (state.folder().isEmpty() && bench().data.folder().isEmpty()) {
        m_waiting->setText(tr("Drop a folder of labelled pictures here, or open the model's project."));
    } else {
        m_waiting->setText(state.split() == Split::Test && state.folder().isEmpty()
                               ? tr("Test pictures are those in a folder named test, and those that you move "
                                    "to test on the Data page.")
                               : tr("Choose the pictures to evaluate on, at the top right."));
    }
}

} // namespace pupil::ui
