#include "ui/app/state/storage_state.h"

#include <QDir>

namespace pupil::ui {

StorageState::StorageState(Messenger& messenger, ProjectState& project)
    : m_messenger(messenger), m_project(project) {
    for (const JobRunner* runner : {&m_downloader, &m_cleaner}) {
        connect(runner, &JobRunner::failed, &messenger, &Messenger::refuse);
    }
}

void StorageState::download(const PublicDataset& dataset) {
    m_downloading = dataset.key;
    m_downloader.start(
        [dataset](Job& job) {
            const QString folder = usualFolderOf(dataset);
            downloadDataset(dataset, folder, job);
            return folder;
        },
        [this, dataset](const QString& folder) {
            m_gate.pass([this, dataset, folder] {
                if (!m_project.hasData()) {
                    m_project.open(folder);
                }
                m_messenger.say(fill(tr("%1 is in %2. Credit: %3"), dataset.title,
                                     QDir::toNativeSeparators(folder), dataset.credit));
            });
        });
}

} // namespace pupil::ui
