#include "ui/app/state/table_state.h"

#include "core/task/table_task.h"

#include <QFileInfo>

namespace pupil::ui {
namespace {

TableState::View tableViewOf(const SheetPointer& sheet, const TableChoices& choices, Job& job) {
    TableState::View view{.sheet = sheet, .choices = completed(choices, *sheet)};
    try {
        view.data = makeTableData(sheet, choices, job);
    } catch (const Error& error) {
        view.obstacle = error.message();
    }
    return view;
}

struct OpenedTable {
    QString TableChoices::* role = nullptr; ///< If it only adds to the open table. Then it has no view.
    TableState::View view;
    TableProject project;
    bool isWritable = false;
};

} // namespace

TableState::TableState(Messenger& messenger) : m_messenger(messenger) {
    for (const JobRunner* runner : {&m_reader, &m_preparer}) {
        connect(runner, &JobRunner::failed, &messenger, &Messenger::refuse);
        connect(runner, &JobRunner::stateChanged, this, &TableState::statusChanged);
    }
}

void TableState::open(const QString& path) {
    m_reader.start(
        [path, shown = m_view](Job& job) -> OpenedTable {
            const SheetPointer sheet = readSheet(path, job);
            if (const auto role =
                    shown.sheet ? proposedTask(*shown.sheet, shown.choices).roleOf(*sheet, shown.choices)
                                : nullptr) {
                return {.role = role};
            }
            const TableProject project = readTableProject(*sheet);
            return {.view = tableViewOf(sheet, project.choices, job),
                    .project = project,
                    .isWritable = QFileInfo(QFileInfo(sheet->path).path()).isWritable()};
        },
        [this, path](const OpenedTable& table) {
            if (table.role != nullptr) {
                edit(
                    [&](TableChoices& choices) { choices.*table.role = QFileInfo(path).absoluteFilePath(); });
                return;
            }
            m_preparer.cancel();
            m_view = table.view;
            m_project = table.project;
            m_isWritable = table.isWritable;
            Q_EMIT opened();
            Q_EMIT changed();
            Q_EMIT statusChanged();
        });
}

void TableState::close() {
    m_reader.cancel();
    m_preparer.cancel();
    if (std::exchange(m_view, {}).sheet) {
        Q_EMIT changed();
        Q_EMIT statusChanged();
    }
}

void TableState::edit(const std::function<void(TableChoices&)>& change) {
    if (!isOpen()) {
        return;
    }
    if (m_project.choices.task.isEmpty()) {
        m_project.choices.task = m_view.choices.task; // or naming a target would change it
    }
    change(m_project.choices);
    save();
    m_preparer.start([sheet = m_view.sheet,
                      choices = m_project.choices](Job& job) { return tableViewOf(sheet, choices, job); },
                     [this](const View& view) {
                         m_view = view;
                         Q_EMIT changed();
                         Q_EMIT statusChanged();
                     });
}

void TableState::setSettings(const QJsonObject& settings) {
    if (std::exchange(m_project.settings, settings) != settings) {
        save();
    }
}

QString TableState::runsFolder() const {
    return isOpen() && m_isWritable ? tableRunsFolder(path()) : QString();
}

void TableState::save() {
    if (m_isWritable) {
        m_saver.add(
            [file = path(), project = m_project](Job& /*job*/) {
                writeTableProject(file, project);
                return true;
            },
            [](bool /*done*/) {}, [this](const QString& message) { m_messenger.refuse(message); });
    }
}

} // namespace pupil::ui
