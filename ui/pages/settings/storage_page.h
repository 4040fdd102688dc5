#pragma once

#include "core/jobs/job_runner.h"
#include "core/storage/caches.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace pupil::ui {

class AssistantState;
class StorageState;
class TrainingState;

/// Shows where Pupil keeps things and how much, and clears its caches.
class StoragePage : public QWidget {
    Q_OBJECT

public:
    StoragePage(StorageState& storage, TrainingState& training, AssistantState& assistant);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void measure(std::optional<Cache> afterClearing = {});
    void showState();

    JobRunner& m_cleaner;
    QList<JobRunner*> m_cacheUsers; ///< Nothing is cleared while one of them runs.
    QList<qint64> m_bytes;
    QList<std::pair<QLabel*, QPushButton*>> m_rows;
};

} // namespace pupil::ui
