#include "core/output/overwrite.h"

#include "core/imaging/decode.h"
#include "core/imaging/stack_part.h"
#include "core/project/location.h"
#include "core/project/project.h"
#include "core/runs/catalogue.h"
#include "core/task/run_files.h"
#include "core/task/snapshot.h"

#include <QDir>
#include <QTimeZone>

#include <filesystem>

namespace pupil {
namespace {

bool isAmong(const QString& file, const QStringList& others) {
    return std::ranges::any_of(others, [path = QFileInfo(file).filesystemFilePath()](const QString& other) {
        std::error_code absent;
        return std::filesystem::equivalent(path, QFileInfo(other).filesystemFilePath(), absent);
    });
}

/// Where writing to a path may land: Qt and the system differ over "..", and a link need not lead anywhere.
QStringList spellingsOf(const QString& path) {
    const QFileInfo info(path);
    QStringList spellings{path, QDir::cleanPath(info.absoluteFilePath()), info.canonicalFilePath(),
                          info.symLinkTarget()};
    spellings.removeAll({});
    spellings.removeDuplicates();
    return spellings;
}

Error neverReplaced(const QString& cause, const QString& output) {
    return Error(cause, tr("Choose another name."), Error::Kind::WouldOverwrite).about(output);
}

/// Whether or not the run has written it yet.
bool isRunFile(const QString& path) {
    const QFileInfo info(path);
    const QString name = u'/' + info.fileName().toLower();
    return (std::ranges::contains(run_files::all, name) || name == run_files::lock) &&
           isRunFolder(info.path());
}

/// By content, because a model that `export --pupil` wrote may well be named like a project.
bool holdsProject(const QString& path) {
    const QFileInfo info(path);
    if (info.fileName() == u"project.json" && info.absolutePath().endsWith(u".pupil-runs")) {
        return true;
    }
    constexpr int applicationIdAt = 68;
    QFile file(path);
    const QByteArray head =
        info.isFile() && file.open(QIODevice::ReadOnly) ? file.read(applicationIdAt + 4) : QByteArray();
    return head.startsWith("SQLite format 3") && head.mid(applicationIdAt) == "Pupl";
}

/// The images of the inputs, of the runs of input models, and of projects in the folders above an output.
/// They are listed only once an output turns out to be an existing image.
class DatasetImages {
public:
    DatasetImages(QStringList inputs, Job& job) : m_unlisted(std::move(inputs)), m_job(job) {}

    bool include(const QString& image) {
        while (!m_unlisted.isEmpty() && !isListed(image)) {
            addInput(m_unlisted.takeFirst());
        }
        for (QDir folder = QFileInfo(image).absoluteDir();
             !isListed(image) && !m_searched.contains(folder.path());) {
            m_searched << folder.path();
            for (const QFileInfo& project : folder.entryInfoList({"*.pupil"}, QDir::Files)) {
                addProject(project.filePath(), false);
            }
            folder.cdUp();
        }
        return isListed(image);
    }

    /// Whether it lies anywhere below an input folder, even where a scan does not look. Ask include() first.
    [[nodiscard]] bool surround(const QString& image) const {
        QDir folder = QFileInfo(image).absoluteDir();
        bool isInside = isAmong(folder.path(), m_folders);
        while (!isInside && folder.cdUp()) {
            isInside = isAmong(folder.path(), m_folders);
        }
        return isInside;
    }

private:
    using Stamp = std::pair<qint64, qint64>; ///< Size and time, which all names of a file share.

    static Stamp stampFor(const QString& file) {
        const QFileInfo info(file);
        return {info.size(), info.lastModified(QTimeZone::UTC).toMSecsSinceEpoch()};
    }

    [[nodiscard]] bool isListed(const QString& image) const {
        return isAmong(image, m_files.values(stampFor(image)));
    }

    void add(const QString& root, const QString& path) {
        m_job.yield();
        const QString file = root + u'/' + path;
        m_files.insert(stampFor(file), file);
    }

    void addInput(const QString& input) {
        if (isProjectFile(input)) {
            addProject(input, true);
        } else if (const QString run = isRunFolder(input) ? input : runOf(input); !run.isEmpty()) {
            addRun(run);
        }
        if (QFileInfo(input).isDir()) {
            QSet<QString> folders{input}; // a link among the others may lead out of it
            for (const QString& path : listFiles(input, m_job).files) {
                add(input, path);
                folders << input + u'/' + path.section(u'/', 0, -2);
            }
            m_folders << folders.values();
        }
    }

    void addProject(const QString& path, bool isInput) try {
        const Scan scan = Project(path, Project::Access::Look, m_job).data().scan;
        for (const ScannedImage& image : scan.images) {
            add(scan.root, image.path);
        }
        if (isInput) {
            m_unlisted << scan.root; // for those that it has yet to find
        }
    } catch (const Error&) {
        return; // a damaged one lists none, and work that needs it says so
    }

    void addRun(const QString& path) try {
        const Dataset dataset = readSnapshot(path);
        for (const Item& item : dataset.items) {
            add(dataset.root, item.path);
        }
    } catch (const Error&) {
        return; // likewise, as does the run of a table
    }

    QStringList m_unlisted;
    QStringList m_folders;
    Job& m_job;
    QSet<QString> m_searched;
    QMultiHash<Stamp, QString> m_files;
};

} // namespace

void requireNewFolder(const QString& path) {
    if (QFileInfo(path).isFile() ||
        !QDir(path).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot)) {
        throw Error(tr("This is not an empty folder, and what goes into it replaces nothing."),
                    tr("Choose a new or empty folder."), Error::Kind::WouldOverwrite)
            .about(path);
    }
}

void requireNoInputInRun(const QString& runPath, const QStringList& inputs) {
    for (const QLatin1StringView name : run_files::all) {
        if (isAmong(runPath + name, inputs)) {
            throw Error(tr("This file is an input, which the new run would replace."),
                        tr("Train into another folder."), Error::Kind::WouldOverwrite)
                .about(runPath + name);
        }
    }
}

void requireUnprotected(const QStringList& outputs, const QStringList& inputs, Job& job,
                        std::optional<OutputKind> kind) {
    DatasetImages images(inputs, job);
    QStringList files;
    std::ranges::transform(inputs, std::back_inserter(files), withoutPart);
    for (const QString& output : outputs) {
        for (const QString& path : spellingsOf(output)) {
            const QFileInfo info(path);
            if (info.exists() && !info.isFile()) {
                throw neverReplaced(tr("This is a folder or a device, and not a file."), output);
            }
            if (info.exists() && isAmong(path, files)) {
                throw neverReplaced(tr("This file is an input, which no output replaces."), output);
            }
            if (isRunFile(path)) {
                throw neverReplaced(tr("This is a run's file, which no output replaces."), output);
            }
            if (holdsProject(path)) {
                throw neverReplaced(tr("This is a project, which no output replaces."), output);
            }
            if (info.exists() && looksLikeImage(path) &&
                (images.include(path) || (images.surround(path) && (!kind || !isOutput(path, *kind))))) {
                throw neverReplaced(tr("This is an image of a dataset, which no output replaces."), output);
            }
        }
    }
}

void requireSafeOutputs(const QStringList& outputs, OutputKind kind, const OverwriteRule& rule, Job& job) {
    requireUnprotected(outputs, rule.inputs, job, kind);
    for (const QString& output : rule.overwrites ? QStringList() : outputs) {
        for (const QString& path : spellingsOf(output)) {
            if (QFileInfo(path).size() > 0 && !isOutput(path, kind)) {
                throw Error(
                    fill(tr("There is already a file of this name, and it is not %1 as Pupil wrote it."),
                         nounFor(kind)),
                    tr("Choose another name, or replace it (--overwrite)."), Error::Kind::WouldOverwrite)
                    .about(output);
            }
        }
    }
}

} // namespace pupil
