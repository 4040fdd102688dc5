#include "core/live/folder_watch.h"

#include "core/base/files.h"
#include "core/imaging/format.h"

#include <QDateTime>
#include <QDir>

#include <thread>

namespace pupil {
namespace {

QString watchable(const QString& folder) {
    if (!QFileInfo(folder).isDir()) {
        throw Error(tr("There is no such folder."), tr("Choose the folder in which the images will appear."),
                    Error::Kind::Missing)
            .about(folder);
    }
    return QDir::cleanPath(QFileInfo(folder).absoluteFilePath());
}

/// Some programs give a file its full size at once and fill it in later. Until then it has a long run of
/// zero bytes, which only the decoders of JPEG and PNG can tell from black.
bool mayBeUnfilled(const QByteArray& bytes) {
    if (const Format format = formatOf(bytes.left(formatHeadLength));
        format == Format::Jpeg || format == Format::Png) {
        return false;
    }
    const qsizetype length = std::max<qsizetype>(256, bytes.size() / 100);
    return !std::ranges::search_n(bytes, length, '\0').empty();
}

} // namespace

FolderWatch::FolderWatch(const Predictor& model, const QString& folder, const QString& csvPath)
    : m_reader(model.imageReader()), m_folder(watchable(folder)),
      m_log(csvPath, m_reader->headers() + QStringList{"time", "file_stamp"}) {}

std::optional<FolderWatch::Row> FolderWatch::rowFor(const QString& file, Sighting& sighting, double now) {
    std::function<Prediction()> read;
    try {
        if (const QByteArray bytes = readFile(file, imageByteLimit);
            !sighting.isOld && mayBeUnfilled(bytes)) {
            // Writing through a memory map or a network share need not change a file's time.
            const quint64 before = std::exchange(sighting.content, hashOf(bytes));
            sighting.since = before == 0 || before == sighting.content ? sighting.since : now;
            if (now - sighting.since < patienceSeconds) {
                return {};
            }
        }
        read = m_reader->take(file);
    } catch (const Error& error) {
        return now - sighting.since < patienceSeconds ? std::optional<Row>()
                                                      : Unreadable{.path = file, .reason = error.reason()};
    }
    Prediction answer = read();
    answer.path = file;
    return answer;
}

void FolderWatch::judge(const QString& file, double now, const Listener& listener) {
    const QString stamp = stampOf(file);
    if (m_log.has(file, stamp)) {
        return;
    }
    Sighting& sighting = m_waiting[file];
    if (sighting.stamp != stamp) {
        const auto age =
            static_cast<double>(QFileInfo(file).lastModified().secsTo(QDateTime::currentDateTime()));
        sighting = {
            .stamp = stamp, .since = now, .lastRead = now, .isOld = m_isFirstLook && age > patienceSeconds};
    }
    if (now - sighting.lastRead < settleSeconds) {
        return;
    }
    sighting.lastRead = now;
    if (const auto row = rowFor(file, sighting, now); row && stampOf(file) == stamp) {
        m_waiting.remove(file);
        const QStringList more{QDateTime::currentDateTime().toString(Qt::ISODateWithMs), stamp};
        m_log.add(file, stamp,
                  std::visit([&](const auto& kind) { return m_reader->lineOf(kind, more); }, *row));
        save(now);
        listener(*row);
    }
}

void FolderWatch::save(double now) {
    if (m_log.hasChanged()) { // the other program may still be writing
        if (const QString stamp = stampOf(m_log.path()); m_foreignSave.stamp != stamp) {
            m_foreignSave = {.stamp = stamp, .since = now};
        }
        if (now - m_foreignSave.since < settleSeconds) {
            return;
        }
    }
    try {
        m_log.flush();
        m_foreignSave = {};
        m_trouble.clear();
    } catch (const Error& error) {
        m_foreignSave = {.stamp = stampOf(m_log.path()), .since = now};
        m_trouble = fill(tr("Rows are waiting. %1"), error.message());
    }
}

void FolderWatch::look(double now, Job& job, const Listener& listener) {
    save(now);
    QString trouble;
    QStringList paths;
    try {
        Job listing; // its progress would flicker
        paths = listFiles(m_folder, listing).files;
    } catch (const Error& error) {
        trouble = QFileInfo(m_folder).isDir()
                      ? error.message()
                      : fill(tr("Waiting for %1 to come back"), QDir::toNativeSeparators(m_folder));
    }
    for (const QString& path : std::as_const(paths)) {
        job.yield();
        // A name such as a.png.part belongs to a file that will be renamed when it is whole.
        if (hasImageExtension(path) && !job.isFinishingEarly()) {
            judge(m_folder + u'/' + path, now, listener);
        }
    }
    m_isFirstLook = false;
    trouble = trouble.isEmpty() ? m_trouble : trouble;
    if (std::exchange(m_wasInTrouble, !trouble.isEmpty()) || m_wasInTrouble) {
        job.report(m_wasInTrouble ? trouble : tr("Watching a folder"));
    }
    job.yield();
}

void FolderWatch::run(Job& job, const Listener& listener, double seconds) {
    using namespace std::chrono_literals;
    for (const double began = job.seconds(); job.seconds() - began < seconds && !job.isFinishingEarly();) {
        look(job.seconds(), job, listener);
        std::this_thread::sleep_for(250ms);
    }
    if (m_log.hasWaitingRows() || m_log.hasChanged()) {
        m_log.flush();
    }
}

} // namespace pupil
