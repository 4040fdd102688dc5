#include "ui/live/live_page.h"
#include "ui/predict/verdict.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

namespace pupil::ui {
namespace {

QStringList watchedCells(const FolderWatch::Row& row) {
    const QString time = QTime::currentTime().toString();
    if (const auto* file = std::get_if<Unreadable>(&row)) {
        return {QFileInfo(file->path).fileName(), file->reason, {}, time};
    }
    const auto& answer = std::get<Prediction>(row);
    return {QFileInfo(answer.path).fileName(), answerText(answer),
            answer.unfamiliar ? tr("unfamiliar") : answer.confidenceText(), time};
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

QWidget* watchView(Workbench& bench) {
    auto* folder = named("watchedFolder", new QLineEdit);
    auto* table = named("verdictTable", new QLineEdit);
    explain(folder, tr("Folder to watch"), tr("Where your camera or microscope saves its pictures."));
    explain(table, tr("Table to append to"), tr("It is made if it does not exist."));
    QWidget* settings = holder(column(
        {heading(tr("Folder")),
         pathField(folder,
                   [folder] {
                       return QFileDialog::getExistingDirectory(folder, tr("Choose the folder to watch"));
                   }),
         hintLabel(tr("Each picture that appears in it is judged once it has been written whole.")),
         heading(tr("Table")),
         pathField(table,
                   [table] {
                       return askWhereToSave(tr("Choose the table to append to"), "verdicts.csv", "*.csv",
                                             table, QFileDialog::DontConfirmOverwrite);
                   }),
         hintLabel(
             tr("A CSV file that gets a row for each. Pictures that it already lists are passed over."))}));
    QPushButton* start = named("watch", primaryButton({}));
    QLabel* status = named("watchStatus", hintLabel());
    auto* problem = named("watchProblem", new Notice(Notice::Tone::Problem));
    auto* model = named("watched", new TextTableModel({tr("Picture"), tr("Answer"), tr("Sure"), tr("Time")}));
    QWidget* view = holder(row({holder(column({problem, new Table(model, tr("Latest answers"), 2)})),
                                sidePanel(column({settings, status}), start)}));
    view->layout()->setContentsMargins(0, 8, 0, 0);
    model->setParent(view);

    JobRunner& watcher = bench.live.watcher();
    const auto refresh = [=, &bench, &watcher] {
        const bool hasModel = bench.model.classifier() != nullptr;
        start->setText(watcher.isRunning() ? tr("Stop") : tr("Start watching"));
        start->setEnabled(watcher.isRunning() ||
                          (hasModel && !folder->text().isEmpty() && !table->text().isEmpty()));
        settings->setEnabled(!watcher.isRunning());
        status->setText(hasModel || watcher.isRunning() ? QString() : tr("Train or open a model first."));
    };
    QObject::connect(&watcher, &JobRunner::stateChanged, view, refresh);
    QObject::connect(&bench.model, &ModelState::modelChanged, view, refresh);
    QObject::connect(folder, &QLineEdit::textChanged, view, refresh);
    QObject::connect(table, &QLineEdit::textChanged, view, refresh);
    QObject::connect(&watcher, &JobRunner::failed, problem, &Notice::say);
    QObject::connect(start, &QPushButton::clicked, view, [=, &bench, &watcher] {
        problem->say({});
        watcher.isRunning() ? watcher.cancel() : bench.live.watch(folder->text(), table->text());
    });
    QObject::connect(&bench.live, &LiveState::rowAppended, view,
                     [model, latest = QList<QStringList>()](const FolderWatch::Row& row) mutable {
                         latest = QList<QStringList>{watchedCells(row)} + latest.mid(0, 499);
                         model->setRows(latest.size(), [latest](int i) { return latest[i]; });
                     });
    refresh();
    return view;
}

} // namespace pupil::ui
