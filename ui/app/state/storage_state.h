#pragma once

#include "core/storage/public_datasets.h"
#include "ui/app/state/dialog_gate.h"
#include "ui/app/state/project_state.h"

namespace pupil::ui {

/// Downloads public datasets, and clears what Pupil keeps on the disk.
class StorageState : public QObject {
    Q_OBJECT
public:
    StorageState(Messenger& messenger, ProjectState& project);

    void download(const PublicDataset& dataset); ///< Then opens it, unless something else is open by then.

    [[nodiscard]] const QString& downloading() const { return m_downloading; } ///< The latest one's key.
    [[nodiscard]] JobRunner& downloader() { return m_downloader; }
    [[nodiscard]] JobRunner& cleaner() { return m_cleaner; }

private:
    Messenger& m_messenger;
    ProjectState& m_project;
    QString m_downloading;
    DialogGate m_gate;
    JobRunner m_downloader{this};
    JobRunner m_cleaner{this};
};

} // namespace pupil::ui
