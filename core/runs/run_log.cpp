#include "core/runs/run_log.h"

#include "core/task/run_files.h"

#include <QFile>
#include <QJsonDocument>

namespace pupil {

void RunLog::add(const Event& event) {
    if (const auto* began = std::get_if<StartEvent>(&event)) {
        start = *began;
    } else if (const auto* step = std::get_if<StepEvent>(&event)) {
        steps << *step;
        const qsizetype span = std::min<qsizetype>(steps.size(), std::max(1, start.stepsPerEpoch));
        m_recentLoss += step->loss - steps.value(steps.size() - 1 - span).loss;
        trainingLosses << m_recentLoss / static_cast<double>(span);
    } else if (const auto* epoch = std::get_if<EpochEvent>(&event)) {
        epochs << *epoch;
        if (!steps.isEmpty() && steps.last().step == epoch->step) {
            trainingLosses.last() = epoch->trainLoss; // which weighs each batch by its size
        }
    } else if (const auto* trial = std::get_if<TrialEvent>(&event)) {
        trials << *trial;
    } else if (const auto* latest = std::get_if<Profile>(&event)) {
        profile = *latest;
    } else if (const auto* notice = std::get_if<NoticeEvent>(&event)) {
        notices << notice->text;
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
    const Measure measure = runs.value(0).second.start.measure;
    LearningCharts charts{.loss = {.xTitle = tr("Epoch"), .yTitle = tr("Loss")},
                          .score = {.xTitle = tr("Epoch"), .yTitle = axisTitle(measure)}};
    for (int colour = 0; const auto& [name, log] : runs) {
        const auto titled = [&runs, prefix = QString(name + ": ")](const QString& what) {
            return runs.size() == 1 ? what : prefix + what.toLower();
        };
        ChartSeries training{
            .name = titled(tr("Training")), .colour = colour, .look = ChartSeries::Look::Dashed};
        ChartSeries validation{
            .name = titled(tr("Validation")), .colour = colour, .look = ChartSeries::Look::Marked};
        ChartSeries rival{.name = titled(tr("Discriminator")), .colour = runs.size() == 1 ? 1 : colour};
        ChartSeries score{.name = name, .colour = colour++, .look = ChartSeries::Look::Marked};
        for (qsizetype i = 0; const StepEvent& step : log.steps) {
            training.points.emplace_back(log.epochAt(step.step), log.trainingLosses[i++]);
            if (step.rivalLoss) {
                rival.points.emplace_back(log.epochAt(step.step), *step.rivalLoss);
            }
        }
        for (const EpochEvent& epoch : log.epochs) {
            validation.points.emplace_back(log.epochAt(epoch.step), epoch.valid.loss);
            score.points.emplace_back(log.epochAt(epoch.step), plotted(epoch.valid));
        }
        training.points = thinned(training.points);
        rival.points = thinned(rival.points);
        training.name = rival.points.isEmpty() ? training.name : titled(tr("Generator"));
        charts.loss.series << training << (rival.points.isEmpty() ? validation : rival);
        if (log.start.measure == measure) {
            charts.score.series << score;
        }
    }
    charts.loss.series.removeIf([](const ChartSeries& series) { return series.points.isEmpty(); });
    return charts;
}

} // namespace pupil
