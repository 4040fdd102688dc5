#include "ui/app/state/runs_state.h"

#include "core/project/location.h"
#include "core/runs/run_folder.h"

namespace pupil::ui {

RunsState::RunsState(Messenger& messenger, DataState& data, TableState& table)
    : m_messenger(messenger), m_data(data), m_table(table) {
    m_again.setSingleShot(true);
    m_again.setInterval(2000);
    connect(&m_again, &QTimer::timeout, this, &RunsState::refresh);
    const auto follow = [this] {
        if (places() != m_places) {
            refresh();
        }
    };
    connect(&data, &DataState::viewChanged, this, follow);
    connect(&table, &TableState::changed, this, follow);
}

RunsState::Places RunsState::places() const {
    if (m_table.isOpen()) {
        return m_table.runsFolder().isEmpty() ? Places{.source = m_table.path()}
                                              : Places{.own = {m_table.runsFolder()}};
    }
    const DataState::View& view = m_data.view();
    if (view.serial == 0) {
        return {.own = {spareRunsFolder()}};
    }
    const bool isReadOnly = !view.file.isEmpty() && view.runsFolder.isEmpty();
    return {.own = runPlacesOf(view.file, view.data), .source = isReadOnly ? m_data.folder() : QString()};
}

void RunsState::reload(const std::function<void()>& then) {
    m_onceListed = then;
    m_runs.clear();
    Q_EMIT changed();
    refresh();
}

void RunsState::refresh() {
    m_places = places();
    m_queue.add(
        [places = m_places](Job& job) {
            return findRuns(places.own +
                                (places.source.isEmpty() ? QStringList() : spareRunsOn(places.source, job)),
                            job);
        },
        [this, places = m_places](const QList<RunInfo>& runs) {
            if (places != m_places) {
                return; // a later listing is on its way
            }
            m_runs = runs;
            if (std::ranges::contains(runs, RunState::Running, &RunInfo::state)) {
                m_again.start();
            }
            Q_EMIT changed();
            if (m_onceListed) {
                std::exchange(m_onceListed, {})();
            }
        },
        std::bind_front(&Messenger::refuse, &m_messenger));
}

void RunsState::rename(const QString& path, const QString& name) {
    m_queue.add(
        [path, name](Job& /*job*/) {
            renameRun(path, name);
            return true;
        },
        [this](bool /*done*/) { refresh(); }, std::bind_front(&Messenger::refuse, &m_messenger));
}

void RunsState::remove(const QStringList& paths) {
    for (const QString& path : paths) {
        m_queue.add(
            [path](Job& /*job*/) {
                deleteRun(path);
                return path;
            },
            [this](const QString& gone) { Q_EMIT removed(gone); },
            std::bind_front(&Messenger::refuse, &m_messenger));
    }
    refresh();
}

} // namespace pupil::ui
