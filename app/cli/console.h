#pragma once

#include "core/task/data_source.h"
#include "core/training/events.h"

#include <iosfwd>
#include <mutex>

namespace pupil::cli {

/// Shows progress, events and warnings, from any thread.
class Console {
public:
    explicit Console(std::ostream& errors);
    [[nodiscard]] Job& job() { return m_job; }
    [[nodiscard]] EventSink sink();
    [[nodiscard]] DataSource open(const DataOptions& options, DataSource::Use use = DataSource::Use::Read);
    void say(const QString& line);
    void warn(const QStringList& warnings);

private:
    void show(const Progress& progress);
    void show(const Event& event);

    std::ostream& m_errors;
    std::mutex m_mutex;
    Job m_job;
    double m_lastLine = 0;
    StartEvent m_start;
    QString m_throughput;
};

[[nodiscard]] QString groupingLine(const QString& grouping); ///< With how to undo it.

} // namespace pupil::cli
