#include "ui/pages/train/profile_view.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

namespace pupil::ui {
namespace {

QString secondsText(double seconds) {
    return fill(tr("%1 s"), QString::number(seconds, 'f', 2));
}

QWidget* activityBars(const std::function<void(const std::function<void(const Profile&)>&)>& follow) {
    auto* grid = new QGridLayout;
    grid->setColumnStretch(1, 1);
    grid->setHorizontalSpacing(16);
    for (int line = 0; const auto& activity : activityChoices) {
        auto* bar = new QProgressBar;
        bar->setRange(0, 1000);
        bar->setTextVisible(false);
        bar->setFixedHeight(12);
        bar->setAccessibleName(tr(activity.title));
        QLabel* title = plainLabel(tr(activity.title));
        QLabel* figures = plainLabel();
        figures->setObjectName(fill("%1Seconds", activity.key));
        for (QLabel* label : {title, figures}) {
            label->setWordWrap(false);
        }
        grid->addWidget(title, line, 0);
        grid->addWidget(bar, line, 1);
        grid->addWidget(figures, line++, 2, Qt::AlignRight);
        follow([=, value = activity.value](const Profile& profile) {
            const double share = profile.total() > 0 ? profile[value] / profile.total() : 0;
            bar->setValue(qRound(1000 * std::min(1.0, share)));
            figures->setText(fill("%1 (%2)", secondsText(profile[value]), percentText(share)));
        });
    }
    return holder(grid);
}

} // namespace

QWidget* profileView(TrainingState& training) {
    auto* view = new QWidget;
    const auto follow = [view, &training](const std::function<void(const Profile&)>& show) {
        QObject::connect(&training, &TrainingState::cleared, view, [show] { show({}); });
        QObject::connect(&training, &TrainingState::trainingBegan, view, [show] { show({}); });
        QObject::connect(&training, &TrainingState::trainingEvent, view, [show](const Event& event) {
            if (const auto* profile = std::get_if<Profile>(&event)) {
                show(*profile);
            }
        });
        show({});
    };
    QLabel* verdict = named("bottleneck", plainLabel());
    QWidget* bars = activityBars(follow);
    QLabel* note = hintLabel(tr("The loader threads work while the rest goes on, so their time costs only "
                                "what is spent waiting for images."));
    auto* fallbacks = named(
        "fallbacks", new TextTableModel({tr("Operator that ran on the CPU"), tr("Calls"), tr("Time")}, view));
    auto* table = new Table(fallbacks, tr("Operators that ran on the CPU"), fallbacks->columnCount());
    QVBoxLayout* layout = column({verdict, bars, note});
    layout->addWidget(table, 100);
    layout->addStretch(1);
    layout->setContentsMargins(0, 12, 0, 0);
    view->setLayout(layout);
    follow([=](const Profile& profile) {
        verdict->setText(profile.steps > 0 ? bottleneckOf(profile).text
                                           : tr("Once a run takes steps, this shows where its time goes."));
        bars->setVisible(profile.steps > 0);
        note->setVisible(profile.steps > 0);
        table->setVisible(!profile.fallbacks.isEmpty());
        fallbacks->setRows(profile.fallbacks.size(), [rows = profile.fallbacks](int row) {
            return QStringList{rows[row].name, toText(rows[row].calls), secondsText(rows[row].seconds)};
        });
    });
    return view;
}

} // namespace pupil::ui
