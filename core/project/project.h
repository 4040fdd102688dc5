#pragma once

#include "core/project/edits.h"
#include "core/project/history.h"

#include <QSet>

#include <memory>

namespace pupil {

class DatasetBuilder;
class FileLock;
class Store;
struct Intake;

/// A folder of images and all that has been decided about it. A change is on the disk when its call
/// returns; if it throws, nothing has changed. Use a project only on the thread that opened it.
class Project {
public:
    enum class Access {
        Edit, ///< Locks the project. A folder that has none gets one at the first change.
        Look, ///< Changes are not saved, and a folder's project is not opened.
    };

    /// `path` is a project file or a folder. No image is read: see adopt().
    Project(const QString& path, Access access, Job& job);
    Project(const Project&) = delete;
    Project& operator=(const Project&) = delete;
    ~Project();

    [[nodiscard]] const ProjectData& data() const { return m_data; }
    [[nodiscard]] const Dataset& dataset() const { return m_dataset; }
    [[nodiscard]] const History& history() const { return m_history; }
    [[nodiscard]] const QString& file() const { return m_file; } ///< Empty until there is one.
    /// If it is not saved as one would expect.
    [[nodiscard]] const QString& notice() const { return m_notice; }

    /// Takes in a scan of its folder. One of another folder moves the project's root there.
    void adopt(const Scan& scan, Job& job);
    /// The same, as a step of undo, for an Intake that still exists. Its images get a class if one is named,
    /// or their places if they had none, and then the edit that `more` makes for the enlarged dataset. All of
    /// that is one transaction.
    void add(const Intake& intake, const QString& className, Job& job,
             const std::function<Edit(const Dataset&)>& more = {});
    void apply(const Edit& edit, Job& job);
    /// A change of the split rules splits the images anew; a change of the label rule does not.
    void setRules(const DatasetRules& rules, Job& job);
    void step(History::Way way, Job& job);
    void setSettings(const QJsonObject& settings);

    /// Saves the split as it is, so that no later change can move an image out of training.
    void settle();
    [[nodiscard]] QString runsFolder() const; ///< Empty if the project is not being saved.
    void recordRun(const QString& model);

    void saveAs(const QString& path);
    void stopSaving(); ///< From now on, as with Access::Look.

private:
    /// What Pupil finds out by itself neither creates a project file nor is refused by a read-only one.
    enum class Cause { User, Pupil };
    [[nodiscard]] ProjectData settled(bool evenIfUnscanned = false) const;
    void commit(const ProjectData& data, Cause cause, Job& job);
    void save(const ProjectData& data, Cause cause);
    void createFile(const QString& path, const ProjectData& data);

    Access m_access;
    QString m_file;
    QString m_notice;
    bool m_readOnly = false;
    std::unique_ptr<FileLock> m_lock;
    std::unique_ptr<Store> m_store;
    ProjectData m_data;
    std::unique_ptr<DatasetBuilder> m_builder;
    Dataset m_dataset;
    History m_history;
};

} // namespace pupil
