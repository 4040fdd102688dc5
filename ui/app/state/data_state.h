#pragma once

#include "core/dataset/layouts/layout.h"
#include "core/jobs/job_queue.h"
#include "core/project/project.h"
#include "core/task/task_definition.h"
#include "ui/app/state/messenger.h"

#include <QImage>

namespace pupil {
struct TrainingResult;
}

namespace pupil::ui {

/// The open project of images. It lives on a thread of its own, which takes changes in the order they were
/// asked for; the window shows a change only once it is on the disk.
class DataState : public QObject {
    Q_OBJECT
public:
    /// The project as it was after its latest change.
    struct View {
        int serial = 0; ///< Tells this project from those opened before.
        ProjectData data;
        Dataset dataset;
        Layout layout;
        QString proposedTask; ///< Its key.
        DataOutline outline;  ///< As the project's task would use the images.
        QString file;
        QString runsFolder;
        QString notice;
        QString undoTitle;
        QString redoTitle;
    };

    struct Addition {
        QStringList paths;
        QImage image; ///< Pasted, in place of paths.
        QString className;
        bool isLesson = false;             ///< It corrects the model, so new images go to training.
        std::shared_ptr<const void> owner; ///< Of the files, if they last only as long as it does.
    };

    explicit DataState(Messenger& messenger);
    ~DataState() override;

    void open(const QString& path); ///< A folder or a project. If that fails, the open one stays.
    void close();
    void rescan() { scan(folder()); }
    void scan(const QString& root);     ///< Another folder than the project's becomes its new one.
    void add(const Addition& addition); ///< With nothing open, to a new project.
    void setRules(const DatasetRules& rules);
    void apply(const Edit& edit);
    void step(History::Way way);
    void setSettings(const QJsonObject& settings);
    void saveAs(const QString& path);
    /// Calls `then` once all changes so far, and the split, are saved or have failed to be.
    void settle(const std::function<void()>& then);
    void recordRun(const TrainingResult& result);

    [[nodiscard]] const View& view() const { return m_view; }
    [[nodiscard]] const QString& folder() const {
        return m_view.data.scan.root;
    } ///< Empty until one is opened.
    [[nodiscard]] const DatasetRules& rules() const {
        return m_rules;
    } ///< As typed, even if they do not work.
    [[nodiscard]] const Dataset& dataset() const { return m_view.dataset; }
    [[nodiscard]] const QString& ruleProblem() const { return m_ruleProblem; }
    [[nodiscard]] bool isBusy() const { return m_scanner.isRunning() || m_loading > 0; }
    [[nodiscard]] bool isAdding() const {
        return !m_additions.isEmpty() || (m_adding && m_scanner.isRunning());
    }
    [[nodiscard]] bool hasScanFailed() const { return !m_scanProblem.isEmpty(); }
    [[nodiscard]] bool isSaving() const { return !m_queue.isIdle(); }
    [[nodiscard]] QString obstacle() const; ///< Why the data cannot be trained on, once it is scanned.
    [[nodiscard]] QStringList warnings() const;
    [[nodiscard]] bool isReady() const { return !folder().isEmpty() && !isBusy() && obstacle().isEmpty(); }
    [[nodiscard]] JobRunner& scanner() { return m_scanner; }

Q_SIGNALS:
    void opened();
    void closed();
    void datasetChanged();
    void viewChanged();
    void statusChanged();
    void edited(); ///< An edit, or its undoing, is saved and in the view.

private:
    using Change = std::function<void(Project&, Job&)>;
    using Then = std::function<void(const QString& failure)>;
    std::shared_ptr<Job> change(const Change& work, const Then& then = {});
    void load(const Change& work, const Then& then = {}); ///< A change during which the data is busy.
    void show(const View& view);
    void addNext();
    void openZip(const QString& path); ///< As a new folder, so that its label and annotation files count.

    Messenger& m_messenger;
    View m_view;
    DatasetRules m_rules;
    std::weak_ptr<Job> m_ruleChange;
    std::weak_ptr<Job> m_settingsChange;
    QList<Addition> m_additions;
    int m_loading = 0;
    bool m_adding = false;
    bool m_stopped = false;
    QString m_lastOpened;
    QString m_scanProblem;
    QString m_ruleProblem;
    // These two belong to the queue's thread.
    std::unique_ptr<Project> m_project;
    int m_serial = 0;
    JobQueue m_queue;
    JobRunner m_scanner;
};

} // namespace pupil::ui
