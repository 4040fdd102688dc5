#include "ui/widgets/model_panel.h"

#include "ui/app/state/model_state.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"

#include <QDir>

namespace pupil::ui {

QWidget* modelPanel(ModelState& model, const std::function<QString()>& describe, QWidget* extraButton) {
    QLabel* about = named("aboutModel", hintLabel());
    QHBoxLayout* buttons = row({askingButton(new QPushButton(tr("Open…")), askForModel,
                                             [&model](const QString& path) { model.openToPredict(path); }),
                                askingButton(new QPushButton(tr("Save as…")), askWhereToSaveModel,
                                             [&model](const QString& path) { model.saveAs(path); })});
    if (extraButton != nullptr) {
        buttons->addWidget(extraButton);
    }
    const auto refresh = [about, describe, &model] {
        if (const QString description = describe(); !description.isEmpty()) {
            const QFileInfo file(model.path());
            about->setText(description + u'\n' +
                           (model.isUnsaved()
                                ? tr("Not saved yet.")
                                : fill(tr("Saved as %1 in \"%2\"."), file.fileName(), file.dir().dirName())));
            about->setToolTip(plainToolTip(QDir::toNativeSeparators(model.path())));
        }
    };
    QObject::connect(&model, &ModelState::modelChanged, about, refresh);
    refresh();
    return holder(column({heading(tr("Model")), about, holder(buttons)}));
}

} // namespace pupil::ui
