#include "ui/pages/train/preset_picker.h"

#include "core/api/device_work.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/parts.h"

#include <QRadioButton>
#include <QTimer>

namespace pupil::ui {
namespace {

/// Rounded, because an estimate is no better than that.
QString estimateText(double seconds) {
    const auto upTo = [seconds](double step) { return std::ceil(seconds / step) * step; };
    if (seconds < 90) {
        return fill(PresetPicker::tr("about %1 s"), qRound(upTo(seconds < 10 ? 1 : 5)));
    }
    if (seconds < 3570) {
        return fill(PresetPicker::tr("about %1 min"), qRound(seconds / 60));
    }
    return fill(PresetPicker::tr("about %1"), durationText(upTo(600)));
}

} // namespace

PresetPicker::PresetPicker(ProjectState& project, TrainingState& training)
    : m_project(project), m_training(training), m_delay(new QTimer(this)) {
    QVBoxLayout* layout = column();
    layout->setSpacing(2);
    for (const auto& preset : presetChoices) {
        auto* button = named(preset.key, new QRadioButton(pupil::tr(preset.title)));

        connect(button, &QRadioButton::clicked, this, [&project, value = preset.value] {
            project.setSettings(withPreset(project.settings(), value));
        });
        const auto follow = [&project, button, value = preset.value] {
            button->setChecked(project.settings().training.preset == value);
            const QString help = taskUiFor(project.settings().task).presetHelp(value, project.settings());
            button->setToolTip(plainToolTip(help));
            button->setAccessibleDescription(help);
        };
        connect(&project, &ProjectState::settingsChanged, button, follow);
        follow();
        m_times << hintLabel();
        m_times.last()->setObjectName(fill("%1Time", preset.key));
        m_times.last()->setWordWrap(false);
        layout->addLayout(row({button, nullptr, m_times.last()}));
    }
    setLayout(layout);

    m_delay->setSingleShot(true);
    m_delay->setInterval(300);
    connect(m_delay, &QTimer::timeout, this, &PresetPicker::estimate);
    const auto soon = [this] { m_delay->start(); };
    connect(&project, &ProjectState::recipeChanged, this, soon);
    connect(&project, &ProjectState::readinessChanged, this, soon);
    connect(&training.runner(), &JobRunner::stateChanged, this, soon);
    connect(&training.timer(), &JobRunner::stateChanged, this, soon);
    connect(&training, &TrainingState::embeddingsCached, this, soon);
    connect(&training.estimator(), &JobRunner::failed, this, [this] {
        for (QLabel* time : m_times) {
            time->clear(); // training names the cause, where there is room for it
        }
    });
}

void PresetPicker::showEvent(QShowEvent* /*event*/) {
    m_delay->start();
}

void PresetPicker::estimate() {
    if (!isVisible() || m_training.runner().isRunning() || m_training.timer().isRunning()) {
        return;
    }
    const bool ready = m_project.isReady();
    for (QLabel* time : m_times) {
        time->setText(ready ? tr("estimating…") : QString());
    }
    if (!ready) {
        m_training.estimator().cancel();
        return;
    }
    m_training.estimator().start(
        [data = m_project.trainingData(), settings = m_project.settings()](Job& job) {
            return device_work::estimatePresets(data, settings, job);
        },
        [this](const QList<double>& seconds) {
            for (qsizetype i = 0; i < m_times.size(); ++i) {
                m_times[i]->setText(i < seconds.size() ? estimateText(seconds[i]) : QString());
            }
        });
}

} // namespace pupil::ui
