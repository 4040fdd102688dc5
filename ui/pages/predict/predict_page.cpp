#include "ui/pages/predict/predict_page.h"

#include "ui/app/state/export_state.h"
#include "ui/pages/predict/explanation_view.h"
#include "ui/pages/predict/export_dialog.h"
#include "ui/pages/predict/verdict.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/model_panel.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QCheckBox>

namespace pupil::ui {
PredictPage::PredictPage(DataState& state, ModelState& model, ReviewState& review, ExportState& exports)
    : m_model(model), m_stage(new QStackedWidget), m_view(new ExplanationView(state, model, review)),
      m_answers(
          named("answers", new TextTableModel({tr("Image"), tr("Prediction"), tr("Confidence")}, this))),
      m_table(new Table(m_answers, tr("Predictions"), 2)), m_verdict(new Verdict),

      m_problem(named("predictProblem", new Notice(Notice::Tone::Problem))) {
    m_list = holder(column(
        {m_table,
         holder(row({askingButton(new QPushButton(tr("Save as CSV…")), askWhereToSavePredictions,
                                  [&exports](const QString& path) { exports.exportAnswers(path); }),
                     askingButton(new QPushButton(tr("Sort a copy…")), askForFolderToCopyTo,
                                  [&exports](const QString& folder) { exports.sortAnswers(folder); })}))}));
    m_list->setFixedWidth(sidePanelWidth);
    m_stage->addWidget(
        emptyPage(tr("Drop or paste an image here"),
                  tr("Or several, or a whole folder. The model gives its prediction for each."), {}));
    m_stage->addWidget(holder(row({m_list, m_view})));
    auto* openProblem = named("openProblem", new Notice(Notice::Tone::Problem));
    QVBoxLayout* empty = column({openProblem});
    empty->addWidget(emptyPage(tr("No model yet"),
                               tr("Train one, or drop a model file here. Then try it out on this page."),
                               {linkTo(Step::Train, tr("Go to Train")),
                                askingButton(new QPushButton(tr("Open a model…")), askForModel,
                                             [&model](const QString& path) { model.openToPredict(path); })}),
                     1);
    QBoxLayout* main = stretching(1, column({m_problem, m_stage}));
    setParts(holder(empty), row({holder(main), sidePanel(column({m_verdict}), makeFooter())}));

    connect(&model, &ModelState::modelChanged, this, &PredictPage::showModel);
    connect(m_view, &ExplanationView::failed, m_problem, &Notice::say);
    connect(m_view, &ExplanationView::answered, m_verdict, &Verdict::setAnswer);
    connect(&model, &ModelState::predictionsChanged, this, &PredictPage::showPredictions);
    connect(&model, &ModelState::modelChanged, openProblem, [openProblem] { openProblem->say({}); });
    connect(&model, &ModelState::fileFailed, openProblem, &Notice::say);
    connect(&model, &ModelState::fileFailed, m_problem, &Notice::say);
    connect(&model.predictor(), &JobRunner::failed, m_problem, &Notice::say);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) { showAnswer(index.row()); });
}

QWidget* PredictPage::makeFooter() {
    auto* augment = named("tta", new QCheckBox(tr("Test-time augmentation")));
    augment->setToolTip(plainToolTip(
        tr("Averages over augmented views: five times as slow, and often a little more accurate.")));
    connect(augment, &QCheckBox::toggled, this,
            [this](bool on) { m_model.setLooks(on ? Looks::Augmented : Looks::One); });
    connect(&m_model, &ModelState::modelChanged, augment, [this, augment] {
        const Classifier* classifier = m_model.classifier();
        const bool canAugment =
            classifier == nullptr || classifier->card().architecture().reading == Reading::Whole;
        augment->setChecked(augment->isChecked() && canAugment);
        augment->setVisible(canAugment);
    });

    auto* exporting = named("export", new QPushButton(tr("Export…")));
    connect(exporting, &QPushButton::clicked, this, [this] {
        if (const Classifier* classifier = m_model.classifier()) {
            (new ExportDialog(*classifier, window()))->open();
        }
    });
    QPushButton* choose = primaryButton(tr("Choose images…"));
    connect(choose, &QPushButton::clicked, this, [this] {
        if (const QStringList paths = QFileDialog::getOpenFileNames(this, tr("Choose images"));
            !paths.isEmpty()) {
            m_model.predict(paths);
        }
    });
    const auto describe = [this] {
        const Classifier* classifier = m_model.classifier();
        return classifier != nullptr ? taskUiFor(*classifier).describe(*classifier) : QString();
    };
    return holder(column({augment, modelPanel(m_model, describe, exporting), choose}));
}

void PredictPage::showModel() {
    setHasContent(m_model.classifier() != nullptr);
    m_problem->say({});
}

void PredictPage::showPredictions() {
    const Predictions& predictions = m_model.predictions();
    m_answers->setRows(0, {});
    m_answers->setRows(predictions.answers.size() + predictions.unreadable.size(), [predictions](int i) {
        const qsizetype count = predictions.answers.size();
        return i < count ? cellsOf(predictions.answers[i]) : cellsOf(predictions.unreadable[i - count]);
    });
    m_problem->say(predictions.unreadable.isEmpty()
                       ? QString()
                       : fill(tr("Files that could not be read: %1. They are at the end of the list."),
                              predictions.unreadable.size()));
    m_stage->setCurrentIndex(predictions.answers.isEmpty() ? 0 : 1);
    m_list->setVisible(m_answers->rowCount() > 1);
    m_table->selectRow(0);
}

void PredictPage::showAnswer(int row) {
    const Prediction answer = m_model.predictions().answers.value(row);
    m_verdict->setAnswer(answer, m_model.classes());
    m_view->load(answer.path);
}

} // namespace pupil::ui
