#include "core/records/run_log.h"

#include "core/base/text.h"
#include "core/records/run_files.h"

#include <QFile>
#include <QJsonDocument>

namespace pupil {

void RunLog::add(const Event& event) {
    if (const auto* began = std::get_if<StartEvent>(&event)) {
        start = *began;
    } else if (const auto* step = std::get_if<StepEvent>(&event)) {
        steps << *step;
    } else if (const auto* epoch = std::get_if<EpochEvent>(&event)) {
        epochs << *epoch;
    } else if (const auto* latest = std::get_if<Profile>(&event)) {
        profile = *latest;
    }
}

QList<Event> readEventsFrom(const QString& runPath, qint64& offset) {
    constexpr qint64 lineLimit = 1 << 20;
    QList<Event> events;
    QFile file(runPath + run_files::events);
    const bool open = file.open(QIODevice::ReadOnly) && file.seek(std::min(offset, file.size()));
    while (open && !file.atEnd()) {
        const QByteArray line = file.readLine(lineLimit);
        const auto event = eventFromJson(QJsonDocument::fromJson(line).object());
        if (event) {
            events << *event;
        }
        offset = event || line.endsWith('\n') ? file.pos() : offset;
    }
    return events;
}

QList<Event> readEvents(const QString& runPath) {
    qint64 offset = 0;
    return readEventsFrom(runPath, offset);
}

RunLog readLog(const QString& runPath) {
    RunLog log;
    for (const Event& event : readEvents(runPath)) {
        log.add(event);
    }
    return log;
}

LearningCharts learningCharts(const QList<std::pair<QString, RunLog>>& runs) {
    LearningCharts charts{.loss = {.xTitle = tr("Epoch"), .yTitle = tr("Loss")},
                          .accuracy = {.xTitle = tr("Epoch"), .yTitle = tr("Validation accuracy (%)")}};
    for (int colour = 0; const auto& [name, log] : runs) {
        const auto titled = [&runs, prefix = QString(name + ": ")](const QString& what) {
            return runs.size() == 1 ? what : prefix + what.toLower();
        };
        Series training{.name = titled(tr("Training")), .colour = colour, .look = Series::Look::Dashed};
        Series validation{.name = titled(tr("Validation")), .colour = colour, .look = Series::Look::Marked};
        Series accuracy{.name = name, .colour = colour++, .look = Series::Look::Marked};
        for (const StepEvent& step : log.steps) {
            training.points.emplace_back(log.epochAt(step.step), step.smoothLoss);
        }
        for (const EpochEvent& epoch : log.epochs) {
            validation.points.emplace_back(log.epochAt(epoch.step), epoch.valid.loss);
            accuracy.points.emplace_back(log.epochAt(epoch.step), 100 * epoch.valid.accuracy);
        }
        training.points = thinned(training.points);
        charts.loss.series << training << validation;
        charts.accuracy.series << accuracy;
    }
    charts.loss.series.removeIf([](const Series& series) { return series.points.isEmpty(); });
    return charts;
}

} // namespace pupil
