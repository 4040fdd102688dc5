#include "ui/train/preset_picker.h"

#include "core/runs/isolated.h"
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

QString helpFor(Preset preset, const TrainingConfig& config) {
    if (config.reading() != Reading::Whole) {
        return PresetPicker::tr("Only Best differs: it takes a stronger model, unless you choose one.");
    }
    if (config.task != TaskKind::Images) {
        return PresetPicker::tr("Decides how many epochs there are, unless you set them.");
    }
    switch (preset) {
    case Preset::Quick:
        return PresetPicker::tr(
            "Fits only the last layer, to what the pretrained model sees in each picture. "
            "That is kept, so after a change of labels it takes seconds.");
    case Preset::Balanced:
        return PresetPicker::tr(
            "Fits the last layer as Quick does, and then trains the whole model a little.");
    default:
        return PresetPicker::tr("The most accurate and the slowest: a stronger model, unless you choose one, "
                                "or else a longer training.");
    }
}

} // namespace

PresetPicker::PresetPicker(Workbench& bench) : m_bench(bench), m_delay(new QTimer(this)) {
    QVBoxLayout* layout = column();
    layout->setSpacing(2);
    for (const auto& preset : presetChoices) {
        auto* button = named(preset.key, new QRadioButton(pupil::tr(preset.title)));

        connect(button, &QRadioButton::clicked, this, [&bench, value = preset.value] {
            bench.training.setConfig(withPreset(bench.training.config(), value));
        });
        const auto follow = [&bench, button, value = preset.value] {
            button->setChecked(bench.training.config().preset == value);
            button->setToolTip(plainToolTip(helpFor(value, bench.training.config())));
            button->setAccessibleDescription(helpFor(value, bench.training.config()));
        };
        connect(&bench.training, &TrainingState::configChanged, button, follow);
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
    connect(&bench, &Workbench::recipeChanged, this, soon);
    connect(&bench.data, &DataState::statusChanged, this, soon);
    connect(&bench.training.runner(), &JobRunner::stateChanged, this, soon);
    connect(&bench.training.timer(), &JobRunner::stateChanged, this, soon);
    connect(&bench.assistant, &AssistantState::groupsChanged, this, soon); // the features are cached by then
    connect(&bench.training.estimator(), &JobRunner::failed, this, [this] {
        for (QLabel* time : m_times) {
            time->clear(); // training names the cause, where there is room for it
        }
    });
}

void PresetPicker::showEvent(QShowEvent* /*event*/) {
    m_delay->start();
}

void PresetPicker::estimate() {
    if (!isVisible() || m_bench.training.runner().isRunning() || m_bench.training.timer().isRunning()) {
        return;
    }
    const bool ready = judgesPictures(m_bench.task()) && m_bench.data.isReady();
    for (QLabel* time : m_times) {
        time->setText(ready ? tr("estimating…") : QString());
    }
    if (!ready) {
        m_bench.training.estimator().cancel();
        return;
    }
    m_bench.training.estimator().start(
        [dataset = m_bench.data.dataset(), config = m_bench.training.config()](Job& job) {
            return isolated::estimatePresets(dataset, config, job);
        },
        [this](const QList<double>& seconds) {
            for (qsizetype i = 0; i < seconds.size(); ++i) {
                m_times[i]->setText(estimateText(seconds[i]));
            }
        });
}

} // namespace pupil::ui
