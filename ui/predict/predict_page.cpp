#include "ui/predict/predict_page.h"

#include "ui/predict/probe_view.h"
#include "ui/predict/verdict.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/model_panel.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QCheckBox>

namespace pupil::ui {
namespace {

QString aboutClassifier(const ModelCard& card) {
    const Framing& framing = card.framing;
    const QString answers = card.scale ? tr("for a number") : fill(tr("%1 classes"), card.classes.size());
    QStringList lines{fill(tr("%1, %2, %3 of %4 x %5."), backboneNamed(card.backbone).title,
                           card.normal ? tr("for anomalies") : answers,
                           framing.tile > 0 ? tr("tiles") : tr("pictures"), framing.size, framing.rows()),
                      policyText(card.policy, card.classes)};
    if (card.familiarity.centres.isEmpty() && !card.normal) {
        lines << tr("It cannot mark unfamiliar pictures until it is trained again.");
    }
    lines.removeAll(QString());
    return lines.join(u'\n');
}

} // namespace

PredictPage::PredictPage(Workbench& bench)
    : Page(bench), m_stage(new QStackedWidget), m_view(new ProbeView(bench)),
      m_answers(named("answers", new TextTableModel({tr("Picture"), tr("Answer"), tr("Sure")}, this))),
      m_table(new Table(m_answers, tr("Answers"), 2)), m_verdict(new Verdict),

      m_problem(named("predictProblem", new Notice(Notice::Tone::Problem))) {
    const auto asking = [&bench](QPushButton* button, void (*ask)(Workbench&, QWidget*)) {
        return askingButton(button, bench, ask);
    };
    m_list = holder(column(
        {m_table, holder(row({asking(new QPushButton(tr("Save as CSV…")), askWhereToSaveAnswers),
                              asking(new QPushButton(tr("Sort a copy…")), askWhereToSortPictures)}))}));
    m_list->setFixedWidth(sidePanelWidth);
    m_stage->addWidget(emptyPage(tr("Drop or paste a picture here"),
                                 tr("Or several, or a whole folder. The model gives its answer for each."),
                                 {}));
    m_stage->addWidget(holder(row({m_list, m_view})));
    auto* augment = named("tta", new QCheckBox(tr("Average over augmented views")));
    augment->setToolTip(
        plainToolTip(tr("Test-time augmentation: five times as slow, and often a little more accurate.")));
    QWidget* footer =
        holder(column({augment,
                       modelPanel(bench, {TaskKind::Images, TaskKind::Anomaly},
                                  [&bench] { return aboutClassifier(bench.model.classifier()->card()); }),
                       asking(primaryButton(tr("Choose pictures…")), askForPicturesToPredict)}));
    auto* openProblem = named("openProblem", new Notice(Notice::Tone::Problem));
    QVBoxLayout* empty = column({openProblem});
    empty->addWidget(emptyPage(tr("No model yet"),
                               tr("Train one, or drop a model file here. Then try it out on this page."),
                               {linkTo(Workbench::Page::Train, tr("Go to Train")),
                                asking(new QPushButton(tr("Open a model…")), askForModel)}),
                     1);
    QVBoxLayout* main = column({m_problem});
    main->addWidget(m_stage, 1);
    setParts(holder(empty), row({holder(main), sidePanel(column({m_verdict}), footer)}));

    ModelState& model = bench.model;
    connect(&model, &ModelState::modelChanged, this, &PredictPage::showModel);
    connect(&model, &ModelState::modelChanged, augment, [augment, &model] {
        const bool isAugmented = model.classifier() == nullptr ||
                                 model.classifier()->card().architecture().reading == Reading::Whole;
        augment->setChecked(augment->isChecked() && isAugmented);
        augment->setVisible(isAugmented);
    });
    connect(m_view, &ProbeView::answered, m_verdict, &Verdict::setAnswer);
    connect(&model, &ModelState::predictionsChanged, this, &PredictPage::showPredictions);
    connect(&model, &ModelState::modelChanged, openProblem, [openProblem] { openProblem->say({}); });
    connect(&model, &ModelState::fileFailed, openProblem, &Notice::say);
    connect(&model, &ModelState::fileFailed, m_problem, &Notice::say);
    connect(&model.predictor(), &JobRunner::failed, m_problem, &Notice::say);
    connect(augment, &QCheckBox::toggled, this,
            [&model](bool on) { model.setLooks(on ? Looks::Augmented : Looks::One); });
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) { showAnswer(index.row()); });
}

void PredictPage::showModel() {
    setHasContent(bench().model.classifier() != nullptr);
    m_problem->say({});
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
        return QStringList{QFileInfo(answer.path).fileName(), answerText(answer),
                           answer.unfamiliar ? tr("unfamiliar") : answer.confidenceText()};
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
    const Prediction answer = bench().model.predictions().answers.value(row);
    m_verdict->setAnswer(answer, bench().model.classes());
    m_view->load(answer.path);
}

} // namespace pupil::ui
