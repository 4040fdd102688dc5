#pragma once

#include "core/jobs/job_queue.h"
#include "core/tabular/table_data.h"
#include "core/tabular/table_project.h"
#include "ui/app/state/messenger.h"

namespace pupil::ui {

/// The open table, and what has been decided about it. Each change is saved beside it.
class TableState : public QObject {
    Q_OBJECT
public:
    /// The table as it is under the latest choices that have been worked through.
    struct View {
        SheetPointer sheet;
        TableChoices choices; ///< Completed.
        TablePointer data;    ///< Null if there is an obstacle.
        QString obstacle;
    };

    explicit TableState(Messenger& messenger);

    /// If that fails, the open one stays. A table that only adds to it, as the names of its items do, is
    /// taken as that.
    void open(const QString& path);
    void close();
    void edit(const std::function<void(TableChoices&)>& change);
    void setSettings(const QJsonObject& settings);

    [[nodiscard]] bool isOpen() const { return m_view.sheet != nullptr; }
    [[nodiscard]] QString path() const { return isOpen() ? m_view.sheet->path : QString(); }
    [[nodiscard]] const View& view() const { return m_view; }
    [[nodiscard]] const QJsonObject& settings() const { return m_project.settings; }
    [[nodiscard]] QString runsFolder() const; ///< Empty if nothing can be written beside the table.
    [[nodiscard]] bool isBusy() const { return m_reader.isRunning() || m_preparer.isRunning(); }
    [[nodiscard]] bool isSaving() const { return !m_saver.isIdle(); }
    [[nodiscard]] JobRunner& reader() { return m_reader; }

Q_SIGNALS:
    void opened();
    void changed();
    void statusChanged();

private:
    void save();

    Messenger& m_messenger;
    View m_view;
    TableProject m_project;
    bool m_isWritable = false;
    JobRunner m_reader;
    JobRunner m_preparer;
    JobQueue m_saver;
};

} // namespace pupil::ui
