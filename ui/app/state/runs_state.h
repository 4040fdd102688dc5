#pragma once

#include "core/runs/catalogue.h"
#include "ui/app/state/data_state.h"
#include "ui/app/state/table_state.h"

#include <QTimer>

namespace pupil::ui {

/// The open project's runs as they are on the disk, or with no project to keep them, those of the spare
/// folder.
class RunsState : public QObject {
    Q_OBJECT
public:
    RunsState(Messenger& messenger, DataState& data, TableState& table);

    void refresh();
    /// Forgets the runs of the project before, and calls `then` once the open one's are listed.
    void reload(const std::function<void()>& then);
    void rename(const QString& path, const QString& name);
    void remove(const QStringList& paths);
    [[nodiscard]] const QList<RunInfo>& runs() const { return m_runs; } ///< The newest first.
    [[nodiscard]] bool isBusy() const { return !m_queue.isIdle(); }

Q_SIGNALS:
    void changed();
    void removed(const QString& path);

private:
    struct Places {
        QStringList own;
        QString source; ///< If the project cannot keep runs: the data whose runs in the spare folder are its.
        bool operator==(const Places&) const = default;
    };

    [[nodiscard]] Places places() const;

    Messenger& m_messenger;
    DataState& m_data;
    TableState& m_table;
    Places m_places;
    std::function<void()> m_onceListed;
    QList<RunInfo> m_runs;
    QTimer m_again;
    JobQueue m_queue;
};

} // namespace pupil::ui
