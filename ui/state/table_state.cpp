#include "ui/state/table_state.h"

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
    TableState::View view; ///< With no sheet if it has the items' names.
    TableProject project;
    bool isWritable = false;
};

} // namespace

TableState::TableState() {
    for (const JobRunner* runner : {&m_reader, &m_preparer}) {
        connect(runner, &JobRunner::failed, this, &TableState::refused);
        connect(runner, &JobRunner::stateChanged, this, &TableState::statusChanged);
    }
}

void TableState::open(const QString& path) {
    m_reader.start(
        [path, shown = m_view](Job& job) -> OpenedTable {
            const SheetPointer sheet = readSheet(path, job);
            if (shown.choices.task == TaskKind::Ratings && sheet->find(shown.choices.item) == 0 &&
                sheet->find(shown.choices.user) < 0) {
                return {};
            }
            const TableProject project = readTableProject(*sheet);
            return {.view = tableViewOf(sheet, project.choices, job),
                    .project = project,
                    .isWritable = QFileInfo(QFileInfo(sheet->path).path()).isWritable()};
        },
        [this, path](const OpenedTable& table) {
            if (!table.view.sheet) {
                edit([&](TableChoices& choices) { choices.titles = QFileInfo(path).absoluteFilePath(); });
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
    m_project.choices.task = m_project.choices.task
                                 ? m_project.choices.task
                                 : m_view.choices.task; // or naming a target would change it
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
            [](bool /*done*/) {}, [this](const QString& message) { Q_EMIT refused(message); });
    }
}

} // namespace pupil::ui
