#include "ui/pages/train/preset_picker.h"

#include "core/api/device_work.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/parts.h"

#include <QRadioButton>
#include <QSlider>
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

void addTimeLimit(QVBoxLayout& layout, ProjectState& project) {
    static constexpr std::array stops{0.5,  1.0,  2.0,  3.0,  5.0,   10.0,  15.0,
                                      20.0, 30.0, 45.0, 60.0, 120.0, 240.0, 480.0};
    auto* button = named("timed", new QRadioButton(PresetPicker::tr("Time limit")));
    auto* slider = named("minutes", new QSlider(Qt::Horizontal));
    slider->setRange(0, stops.size() - 1);
    slider->setValue(4);
    slider->setPageStep(1);
    const QString help = PresetPicker::tr("Pupil does the best that it can in this time.");
    explain(button, {}, help);
    explain(slider, PresetPicker::tr("Time limit in minutes"), help);
    QLabel* value = named("timeLimit", hintLabel());
    value->setWordWrap(false);
    value->setFixedWidth(value->fontMetrics().horizontalAdvance(PresetPicker::tr("8888 min")));
    value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    layout.addLayout(row({button, slider, value}));

    const auto choose = [&project, slider] {
        project.edit([slider](Settings& settings) { settings.training.minutes = stops.at(slider->value()); });
    };
    QObject::connect(button, &QRadioButton::clicked, button, choose);
    QObject::connect(slider, &QSlider::valueChanged, button, choose);
    const auto follow = [=, &project] {
        const std::optional<double>& limit = project.settings().training.minutes;
        const double minutes = limit.value_or(stops.at(slider->value()));
        const QSignalBlocker quiet(slider);
        slider->setValue(static_cast<int>(std::ranges::lower_bound(stops, minutes) - stops.begin()));
        value->setText(fill(PresetPicker::tr("%1 min"), QString::number(minutes)));
        button->setChecked(limit.has_value());
    };
    QObject::connect(&project, &ProjectState::settingsChanged, button, follow);
    follow();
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
            button->setChecked(project.settings().training.preset == value &&
                               !project.settings().training.minutes);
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
    addTimeLimit(*layout, project);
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
