#include "ui/app/quit_question.h"

#include "ui/pages/predict/export_dialog.h"
#include "ui/widgets/parts.h"

#include <QMessageBox>

namespace pupil::ui {
namespace {

bool isExporting(const ExportDialog* dialog) {
    return std::ranges::any_of(dialog->findChildren<JobRunner*>(), &JobRunner::isRunning);
}

/// A sentence for each.
QStringList costsOfQuitting(Workbench& bench, const QWidget& window) {
    using enum TrainingState::Activity;
    const TrainingState::Activity activity = bench.training.activity();
    const bool isWriting = bench.exports.runner().isRunning() || bench.model.saver().isRunning() ||
                           std::ranges::any_of(window.findChildren<ExportDialog*>(), isExporting);
    QStringList costs;
    const auto addIf = [&](bool applies, const QString& cost) {
        costs << QStringList(applies ? 1 : 0, cost);
    };
    addIf(activity == Training, tr("Training stops. The run can be resumed from its last checkpoint."));
    addIf(!bench.training.queuedTitles().isEmpty(),
          tr("Queued runs are kept, and offered when their project is next opened."));
    addIf(activity == FindingRate, tr("The search for a learning rate is lost."));
    addIf(activity == CrossValidating, tr("The cross-validation is lost."));
    addIf(bench.keeper.hasUnsavedModel(), tr("A model that could not be saved is lost."));
    addIf(isWriting, tr("What is being saved or exported is not written."));
    addIf(bench.data.isAdding(), tr("Images that are being added are left out."));
    addIf(bench.live.isRecording(), tr("The recording is lost."));
    addIf(bench.live.watcher().isRunning(), tr("The folder is no longer watched."));
    addIf(bench.storage.downloader().isRunning(), tr("The download stops. It can be continued."));
    return costs;
}

bool askToQuit(const QStringList& costs, QWidget& window) {
    QMessageBox question(QMessageBox::Question, tr("Quit Pupil?"),
                         (QStringList{tr("If you quit now:")} + costs).join("\n\n"), QMessageBox::NoButton,
                         &window);
    const QPushButton* quit =
        named("quit", question.addButton(tr("Quit anyway"), QMessageBox::DestructiveRole));
    question.setDefaultButton(named("stay", question.addButton(tr("Go back"), QMessageBox::RejectRole)));
    question.exec();
    return question.clickedButton() == quit;
}

} // namespace

bool confirmQuitting(Workbench& bench, QWidget& window) {
    // The work goes on behind the question, so there may be more to lose by the time it is answered.
    for (QStringList accepted;;) {
        const QStringList costs = costsOfQuitting(bench, window);
        if (std::ranges::all_of(costs, [&](const QString& cost) { return accepted.contains(cost); })) {
            return true;
        }
        if (!askToQuit(costs, window)) {
            return false;
        }
        accepted << costs;
    }
}

} // namespace pupil::ui
