#include "ui/canvas/box_view.h"
#include "ui/pages/predict/live_page.h"
#include "ui/pages/predict/verdict.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

namespace pupil::ui {
namespace {

QStringList watchedCells(const FolderWatch::Row& row) {
    return std::visit([](const auto& file) { return cellsOf(file); }, row) << QTime::currentTime().toString();
}

/// `ask` gives an empty text if the user cancels.
QWidget* pathField(QLineEdit* field, const std::function<QString()>& ask) {
    auto* browse = new QPushButton(tr("Choose…"));
    QObject::connect(browse, &QPushButton::clicked, field, [field, ask] {
        const QString path = ask();
        field->setText(path.isEmpty() ? field->text() : QDir::toNativeSeparators(path));
    });
    return holder(row({field, browse}));
}

} // namespace

QWidget* watchView(LiveState& live, ModelState& model, QPushButton* toTrain) {
    auto* folder = named("watchedFolder", new QLineEdit);
    auto* table = named("verdictTable", new QLineEdit);
    explain(folder, tr("Folder to watch"), tr("Where your camera or microscope saves its images."));
    explain(table, tr("CSV file to append to"), tr("It is made if it does not exist."));
    QWidget* settings = holder(column(
        {heading(tr("Folder")),
         pathField(folder,
                   [folder] {
                       return QFileDialog::getExistingDirectory(folder, tr("Choose the folder to watch"));
                   }),
         hintLabel(tr("Each image that appears in it gets a prediction once it has been written whole.")),
         heading(tr("CSV file")),
         pathField(table,
                   [table] {
                       return askWhereToSave(tr("Choose the CSV file to append to"), "verdicts.csv", "*.csv",
                                             table, QFileDialog::DontConfirmOverwrite);
                   }),
         hintLabel(tr("It gets a row for each. Images that it already lists are passed over."))}));
    QPushButton* start = named("watch", primaryButton({}));
    QLabel* status = named("watchStatus", hintLabel());
    auto* problem = named("watchProblem", new Notice(Notice::Tone::Problem));
    auto* answers =
        named("watched", new TextTableModel({tr("Image"), tr("Prediction"), tr("Confidence"), tr("Time")}));
    auto* latestImage = named("watchedImage", new BoxView);
    latestImage->hide();
    QWidget* view =
        holder(row({holder(column({problem, latestImage, new Table(answers, tr("Latest predictions"), 2)})),
                    sidePanel(tr("Folder and file"), column({settings, status, toTrain}), start)}));
    view->layout()->setContentsMargins(0, 8, 0, 0);
    answers->setParent(view);

    JobRunner& watcher = live.watcher();
    const auto refresh = [=, &live, &watcher] {
        const bool hasModel = live.reader() != nullptr;
        start->setText(watcher.isRunning() ? tr("Stop") : tr("Start watching"));
        start->setEnabled(watcher.isRunning() ||
                          (hasModel && !folder->text().isEmpty() && !table->text().isEmpty()));
        toTrain->setVisible(!hasModel && !watcher.isRunning());
        settings->setEnabled(!watcher.isRunning());
        status->setText(hasModel || watcher.isRunning() ? QString() : tr("Train or open a model first."));
    };
    QObject::connect(&watcher, &JobRunner::stateChanged, view, refresh);
    QObject::connect(&model, &ModelState::modelChanged, view, refresh);
    QObject::connect(folder, &QLineEdit::textChanged, view, refresh);
    QObject::connect(table, &QLineEdit::textChanged, view, refresh);
    QObject::connect(&watcher, &JobRunner::failed, problem, &Notice::say);
    QObject::connect(start, &QPushButton::clicked, view, [=, &live, &watcher] {
        problem->say({});
        watcher.isRunning() ? watcher.cancel() : live.watch(folder->text(), table->text());
    });
    QObject::connect(&live, &LiveState::rowAppended, view,
                     [answers, latestImage, latest = QList<QStringList>()](const FolderWatch::Row& row,
                                                                           const QStringList& classes,
                                                                           const Exposure& exposure) mutable {
                         if (const auto* answer = std::get_if<Prediction>(&row)) {
                             latestImage->setVisible(answer->objects.has_value());
                             latestImage->load(answer->objects ? answer->path : QString(), exposure);
                             latestImage->setBoxes(shownBoxes(*answer, classes));
                         }
                         latest = QList<QStringList>{watchedCells(row)} + latest.mid(0, 499);
                         answers->setRows(latest.size(), [latest](int i) { return latest[i]; });
                     });
    refresh();
    return view;
}

} // namespace pupil::ui
