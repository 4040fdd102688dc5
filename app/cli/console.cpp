#include "app/cli/console.h"

#include "core/base/text.h"
#include "core/task/registry.h"
#include "core/task/task_definition.h"

#include <ostream>

namespace pupil::cli {

Console::Console(std::ostream& errors)
    : m_errors(errors), m_job([this](const Progress& progress) { show(progress); }) {}

EventSink Console::sink() {
    return [this](const Event& event) { show(event); };
}

DataSource Console::open(const DataOptions& options, DataSource::Use use) {
    return {options,
            use,
            m_job,
            {.say = std::bind_front(&Console::say, this), .warn = std::bind_front(&Console::warn, this)}};
}

void Console::say(const QString& line) {
    const std::scoped_lock lock(m_mutex);
    m_errors << line.toStdString() + '\n' << std::flush;
}

void Console::warn(const QStringList& warnings) {
    for (const QString& warning : warnings) {
        say(fill(tr("Warning: %1"), warning));
    }
}

void Console::show(const Progress& progress) {
    constexpr double secondsBetweenLines = 5;
    if (m_job.seconds() >= m_lastLine + secondsBetweenLines) {
        m_lastLine = m_job.seconds();
        const QString share =
            progress.total > 0
                ? percentText(static_cast<double>(progress.done) / static_cast<double>(progress.total))
                : "...";
        say(fill("%1 %2%3", progress.stage, share, m_throughput));
    }
}

void Console::show(const Event& event) {
    if (const auto* notice = std::get_if<NoticeEvent>(&event)) {
        warn({notice->text});
    } else if (const auto* trial = std::get_if<TrialEvent>(&event)) {
        m_lastLine = m_job.seconds();
        const QStringList cells = trialTableRow(*trial);
        say(fill(tr("%1: loss %2 and %3 on %4 held-out training images; %5"), cells[0], cells[2],
                 namedScoreText(trial->heldOut), cells[1], cells[4]));
    } else if (const auto* start = std::get_if<StartEvent>(&event)) {
        m_start = *start;
        say(start->epochs == 0 ? fill(tr("Training on %1: the head alone."), placeText(*start))
                               : fill(tr("Training on %1: %2 epochs of %3 steps."), placeText(*start),
                                      start->epochs, start->stepsPerEpoch));
    } else if (const auto* step = std::get_if<StepEvent>(&event)) {
        const TaskDefinition* task = findTask(m_start.task); // the rate finder tells of no start
        m_throughput =
            fill(tr("  (loss %1, %2 %3/s, %4 left)"), step->smoothLoss, qRound(step->imagesPerSecond),
                 task != nullptr ? task->noun() : tr("samples"), durationText(step->secondsLeft));
    } else if (const auto* epoch = std::get_if<EpochEvent>(&event)) {
        m_lastLine = m_job.seconds();
        const QStringList cells = epochTableRow(*epoch, m_start);
        say(fill(tr("%1: training loss %2, validation loss %3, %4, %5"),
                 epoch->epoch == 0 ? cells[0] : fill(tr("Epoch %1 of %2"), epoch->epoch, m_start.epochs),
                 cells[1], cells[2], namedScoreText(epoch->valid), cells[4]));
    }
}

QString groupingLine(const QString& grouping) {
    return grouping + u' ' + tr("--auto-groups off undoes what Pupil has grouped by itself.");
}

} // namespace pupil::cli
