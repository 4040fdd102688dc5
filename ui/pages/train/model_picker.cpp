#include "ui/pages/train/model_picker.h"

#include "core/api/device_work.h"
#include "core/vision/image_settings.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QPointer>

namespace pupil::ui {

ModelPicker::ModelPicker(ProjectState& project, TrainingState& training, QWidget* parent)
    : QDialog(parent), m_training(training), m_device(project.settings().machine.device),
      m_rows(named("backbones", new TextTableModel({tr("Model"), tr("Size"), tr("Licence"),
                                                    tr("Images per second"), tr("Weights on Hugging Face")},
                                                   this))),
      m_problem(new Notice(Notice::Tone::Problem)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Choose a model"));
    auto* table = named("backboneTable", new Table(m_rows, tr("Models"), 0));
    table->horizontalHeader()->setStretchLastSection(true);
    auto* cancel = new QPushButton(tr("Cancel"));
    QPushButton* use = named("useModel", primaryButton(tr("Use this model")));
    use->setDefault(true);
    setLayout(column({hintLabel(tr("The speed is that of inference on images of 224 x 224, timed once on "
                                   "this machine. A step of training takes about three times as long. On "
                                   "photos, DINOv2 is the most accurate of those that were measured.")),
                      table, m_problem, holder(row({nullptr, cancel, use}))}));
    layout()->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    resize(940, 400);
    showRows();
    table->selectRow(static_cast<int>(&backboneOf(project.settings()) - backbones().data()));

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(use, &QPushButton::clicked, this, &QDialog::accept);
    connect(table, &Table::doubleClicked, this, &QDialog::accept);
    connect(this, &QDialog::finished, &training.timer(), &JobRunner::cancel);
    connect(this, &QDialog::accepted, &project, [&project, table] {
        Settings settings = project.settings();
        settings.editPart<ImageSettings>([&](ImageSettings& image) {
            image.model = backbones()[std::max(0, table->currentIndex().row())].key;
        });
        project.setSettings(settings);
    });
    connect(&training.timer(), &JobRunner::failed, m_problem, &Notice::say);
    connect(&training.timer(), &JobRunner::stateChanged, this, &ModelPicker::showRows);
    connect(&training.runner(), &JobRunner::stateChanged, this, &ModelPicker::startTiming);
    training.estimator().cancel();
    startTiming();
}

/// Not beside a run, which would make every model look slow.
void ModelPicker::startTiming() {
    if (m_training.runner().isRunning() || std::exchange(m_hasStarted, true)) {
        return;
    }
    m_training.timer().start(
        [self = QPointer(this), device = m_device](BackgroundJob& job) {
            for (const Backbone& backbone : backbones()) {
                job.deliver([self, speed = device_work::speedOf(backbone, device, job)] {
                    if (self) {
                        self->m_speeds << speed;
                        self->showRows();
                    }
                });
            }
            return true;
        },
        [](bool /*done*/) {});
}

void ModelPicker::showRows() {
    const QString waiting = m_training.timer().isRunning() ? tr("timing…") : tr("not timed");
    m_rows->setRows(std::ssize(backbones()), [speeds = m_speeds, waiting](int i) {
        const Backbone& backbone = backbones()[i];
        return QStringList{backbone.title, sizeText(backbone), backbone.licence,
                           i < speeds.size() ? QString::number(speeds[i], 'f', 1) : waiting,
                           backbone.weights.repository};
    });
}

} // namespace pupil::ui
