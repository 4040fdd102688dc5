#pragma once

#include "core/dataset/scan.h"
#include "core/training/events.h"

namespace pupil::cli {

/// Progress, events and warnings, all on stderr.
class Console {
public:
    Console();
    [[nodiscard]] Job& job() { return m_job; }
    [[nodiscard]] EventSink sink();
    static void say(const QString& line);
    static void warn(const QStringList& warnings);

private:
    void show(const Progress& progress);
    void show(const Event& event);

    Job m_job;
    double m_lastLine = 0;
    StartEvent m_start;
    QString m_pace;
};

[[nodiscard]] QStringList toLines(const QList<Unreadable>& files);

[[nodiscard]] QString groupingLine(const QString& grouping); ///< With how to undo it.

} // namespace pupil::cli
