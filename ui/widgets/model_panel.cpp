#include "ui/widgets/model_panel.h"

#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"

#include <QDir>

namespace pupil::ui {

QWidget* modelPanel(Workbench& bench, const QList<TaskKind>& tasks,
                    const std::function<QString()>& describe) {
    QLabel* about = named("aboutModel", hintLabel());
    QHBoxLayout* buttons = row({askingButton(new QPushButton(tr("Open…")), bench, askForModel),
                                askingButton(new QPushButton(tr("Save as…")), bench, askWhereToSaveModel)});
    if (tasks.contains(TaskKind::Images)) {
        buttons->addWidget(
            askingButton(named("export", new QPushButton(tr("Export…"))), bench, askHowToExportModel));
    }
    const auto refresh = [about, tasks, describe, &model = bench.model] {
        if (std::ranges::contains(tasks, model.task())) {
            const QFileInfo file(model.path());
            about->setText(describe() + u'\n' +
                           (model.isUnsaved()
                                ? tr("Not saved yet.")
                                : fill(tr("Saved as %1 in \"%2\"."), file.fileName(), file.dir().dirName())));
            about->setToolTip(plainToolTip(QDir::toNativeSeparators(model.path())));
        }
    };
    QObject::connect(&bench.model, &ModelState::modelChanged, about, refresh);
    refresh();
    return holder(column({heading(tr("Model")), about, holder(buttons)}));
}

} // namespace pupil::ui
