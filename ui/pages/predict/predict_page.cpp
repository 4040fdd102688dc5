#include "ui/pages/predict/predict_page.h"

#include "core/vision/vision_task.h"
#include "ui/app/state/export_state.h"
#include "ui/pages/predict/answer_list.h"
#include "ui/pages/predict/correction.h"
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
#include <QDir>

namespace pupil::ui {
PredictPage::PredictPage(DataState& state, ModelState& model, ReviewState& review, ExportState& exports,
                         TrainingState& training)
    : m_model(model), m_stage(new QStackedWidget), m_view(new ExplanationView(state, model, review)),
      m_verdict(new Verdict),

      m_problem(named("predictProblem", new Notice(Notice::Tone::Problem))) {
    auto* answers = new AnswerList(model);
    auto* correction = new Correction(state, model, training);
    m_list = holder(column(
        {answers,
         holder(row({askingButton(new QPushButton(tr("Save as CSV…")), askWhereToSavePredictions,
                                  [&exports](const QString& path) { exports.exportAnswers(path); }),
                     askingButton(new QPushButton(tr("Sort a copy…")), askForFolderToCopyTo,
                                  [&exports](const QString& folder) { exports.sortAnswers(folder); })}))}));
    m_list->setFixedWidth(240);
    m_stage->addWidget(
        emptyPage(tr("Drop or paste an image here"),
                  tr("Or several, or a whole folder. The model gives its prediction for each."),
                  {actionButton(new QPushButton(tr("Choose images…")), [this] { chooseImages(); })}));
    m_stage->addWidget(holder(row({m_list, m_view})));
    auto* openProblem = named("openProblem", new Notice(Notice::Tone::Problem));
    QVBoxLayout* empty = column({openProblem});
    empty->addWidget(emptyPage(tr("No model yet"),
                               tr("Train one, or drop a model file here. Then try it out on this page."),
                               {linkTo(Step::Train, tr("Go to Train")),
                                askingButton(new QPushButton(tr("Open a model…")), askForModel,
                                             [&model](const QString& path) { model.openToPredict(path); })}),
                     1);
    QPushButton* masks =
        askingButton(named("saveMasks", new QPushButton(tr("Save masks and areas…"))), askForFolderToCopyTo,
                     [&exports](const QString& folder) { exports.exportAnswersMasks(folder); });
    masks->hide();
    connect(&model, &ModelState::predictionsChanged, masks, [&model, masks] {
        masks->setVisible(!model.predictions().answers.isEmpty() && model.classifier() != nullptr &&
                          model.classifier()->card().definition().soughtClass());
    });
    QBoxLayout* main = stretching(1, column({m_problem, m_stage}));
    setParts(holder(empty),
             row({holder(main), sidePanel(tr("Answer and model"), column({m_verdict, masks, correction}),
                                          makeFooter(state))}));

    connect(&model, &ModelState::modelChanged, this, &PredictPage::showModel);
    connect(m_view, &ExplanationView::failed, m_problem, &Notice::say);
    connect(m_view, &ExplanationView::answered, m_verdict, &Verdict::setAnswer);
    connect(&model, &ModelState::predictionsChanged, this, &PredictPage::showPredictions);
    connect(&model, &ModelState::modelChanged, openProblem, [openProblem] { openProblem->say({}); });
    connect(&model, &ModelState::fileFailed, openProblem, &Notice::say);
    connect(&model, &ModelState::fileFailed, m_problem, &Notice::say);
    connect(&model.predictor(), &JobRunner::failed, m_problem, &Notice::say);
    connect(answers, &AnswerList::chosen, this, [this, correction](const Prediction& answer) {
        m_verdict->setAnswer(answer, m_model.classes());
        correction->setImage({.paths = {answer.path}}, answer);
        m_view->load(answer.path);
    });
}

void PredictPage::chooseImages() {
    if (const QStringList paths = QFileDialog::getOpenFileNames(this, tr("Choose images"));
        !paths.isEmpty()) {
        m_model.predict(paths);
    }
}

QWidget* PredictPage::makeFooter(const DataState& state) {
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
    connect(exporting, &QPushButton::clicked, this, [this, &state] {
        if (m_model.classifier() != nullptr) {
            (new ExportDialog(m_model.current(), QDir(state.folder()).dirName(), window()))->open();
        }
    });
    QPushButton* choose = actionButton(primaryButton(tr("Choose images…")), [this] { chooseImages(); });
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
    m_problem->say(predictions.unreadable.isEmpty()
                       ? QString()
                       : fill(tr("Files that could not be read: %1. They are at the end of the list."),
                              predictions.unreadable.size()));
    m_stage->setCurrentIndex(predictions.answers.isEmpty() ? 0 : 1);
    m_list->setVisible(predictions.answers.size() + predictions.unreadable.size() > 1 ||
                       !m_model.earlierAnswers().isEmpty());
}

} // namespace pupil::ui
