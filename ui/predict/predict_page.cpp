#include "ui/predict/predict_page.h"

#include "ui/predict/probability_bars.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/picture_view.h"
#include "ui/widgets/text_table.h"

#include <QDir>

namespace pupil::ui {
namespace {

QString verdictOf(const Prediction& answer) {
    return answer.labels.isEmpty() ? tr("none of the classes") : answer.labels.join(", ");
}

} // namespace

PredictPage::PredictPage(Workbench& bench)
    : Page(bench), m_stage(new QStackedWidget), m_picture(new PictureView),
      m_answers(named("answers", new TextTableModel({tr("Picture"), tr("Answer"), tr("Confidence")}, this))),
      m_table(new Table(m_answers, tr("Answers"), 2)), m_verdict(named("verdict", heading({}, 1.8))),
      m_bars(new ProbabilityBars), m_about(named("aboutModel", hintLabel())),
      m_problem(named("predictProblem", new Notice(Notice::Tone::Problem))) {
    const auto asking = [this, &bench](QPushButton* button, void (*ask)(Workbench&, QWidget*)) {
        connect(button, &QPushButton::clicked, this, [this, &bench, ask] { ask(bench, this); });
        return button;
    };
    m_table->setMaximumHeight(190);
    m_stage->addWidget(emptyPage(
        tr("Drop a picture here"),
        tr("Or several, or a whole folder. The model says which of its classes each looks most like."), {}));
    m_stage->addWidget(holder(column({m_picture, m_table})));
    QLabel* modelTitle = heading(tr("Model"));
    QWidget* footer =
        holder(column({modelTitle, m_about,
                       holder(row({asking(new QPushButton(tr("Open another…")), askForModel),
                                   asking(new QPushButton(tr("Save as…")), askWhereToSaveModel)})),
                       asking(primaryButton(tr("Choose pictures…")), askForPicturesToPredict)}));
    auto* openProblem = named("openProblem", new Notice(Notice::Tone::Problem));
    QVBoxLayout* empty = column({openProblem});
    empty->addWidget(emptyPage(tr("No model yet"),
                               tr("Train one, or drop a model file here. Then drop a picture to see what the "
                                  "model makes of it."),
                               {linkTo(Workbench::Page::Train, tr("Go to Train")),
                                asking(new QPushButton(tr("Open a model…")), askForModel)}),
                     1);
    QVBoxLayout* main = column({m_problem});
    main->addWidget(m_stage, 1);
    setParts(holder(empty), row({holder(main), sidePanel(column({m_verdict, m_bars}), footer)}));

    ModelState& model = bench.model;
    connect(&model, &ModelState::modelChanged, this, &PredictPage::showModel);
    connect(&model, &ModelState::predictionsChanged, this, &PredictPage::showPredictions);
    connect(&model.fileRunner(), &JobRunner::failed, openProblem, &Notice::say);
    connect(&model.fileRunner(), &JobRunner::failed, m_problem, &Notice::say);
    connect(&model.predictor(), &JobRunner::failed, m_problem, &Notice::say);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) { showAnswer(index.row()); });
}

void PredictPage::showModel() {
    const ModelState& model = bench().model;
    const auto& classifier = model.classifier();
    if (!classifier) {
        return;
    }
    const ModelCard& card = classifier->card();
    const QString path = QDir::toNativeSeparators(model.path());
    m_about->setText(fill(tr("%1, %2 classes, pictures of %3 x %3.\n%4"), backboneNamed(card.backbone).title,
                          card.classes.size(), card.framing.size,
                          model.isUnsaved() ? tr("Not saved yet.") : fill(tr("Saved as %1"), path)));
    m_problem->say({});
    setHasContent(true);
}

void PredictPage::showPredictions() {
    const Predictions& predictions = bench().model.predictions();
    m_answers->setRows(0, {});
    m_answers->setRows(predictions.answers.size() + predictions.unreadable.size(), [predictions](int i) {
        if (i >= predictions.answers.size()) {
            const Unreadable& file = predictions.unreadable[i - predictions.answers.size()];
            return QStringList{QFileInfo(file.path).fileName(), file.reason};
        }
        const Prediction& answer = predictions.answers[i];
        return QStringList{QFileInfo(answer.path).fileName(), verdictOf(answer),
                           percentText(answer.probabilities[answer.best()])};
    });
    m_problem->say(predictions.unreadable.isEmpty()
                       ? QString()
                       : fill(tr("Files that could not be read: %1. They are at the end of the list."),
                              predictions.unreadable.size()));
    m_stage->setCurrentIndex(predictions.answers.isEmpty() ? 0 : 1);
    m_table->setVisible(m_answers->rowCount() > 1);
    m_table->selectRow(0);
}

void PredictPage::showAnswer(int row) {
    const Prediction answer = bench().model.predictions().answers.value(row);
    const QStringList classes = bench().model.classes();
    m_picture->load(answer.path);
    m_verdict->setText(answer.probabilities.isEmpty() ? QString() : verdictOf(answer));
    m_bars->setProbabilities(classes, answer.probabilities);
}

} // namespace pupil::ui
