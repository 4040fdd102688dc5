#include "core/live/folder_watch.h"

#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/export/predictions.h"

#include <QDateTime>
#include <QTimeZone>

namespace pupil {
namespace {

/// Its size and the time of its last change.
QString stampOf(const QString& file) {
    const QFileInfo info(file);
    return fill("%1@%2", info.size(), info.lastModified(QTimeZone::UTC).toString(Qt::ISODateWithMs));
}

} // namespace

FolderWatch::FolderWatch(const Classifier& classifier, const QString& folder, const QString& table)
    : m_card(classifier.card()), m_reader(classifier),
      m_folder(QDir::cleanPath(QFileInfo(folder).absoluteFilePath())), m_table(table) {
    if (!QFileInfo(folder).isDir()) {
        throw Error(tr("There is no such folder."),
                    tr("Choose the folder in which the pictures will appear."))
            .about(folder);
    }
    requireReplaceable(table, ".csv");
    const QStringList headers = predictionHeaders(m_card) + QStringList{"time", "file_stamp"};
    const bool isNew = m_table.size() == 0;
    if (!isNew) {
        readEarlierRows(headers);
    }
    if (!m_table.open(QIODevice::ReadWrite | QIODevice::Append)) {
        throwWriteError(m_table);
    }
    if (isNew) {
        append(spreadsheetMark + csvLine(headers));
    } else if (m_table.seek(m_table.size() - 1) && m_table.read(1) != "\n") {
        append("\r\n"); // its last line was cut short
    }
}

void FolderWatch::readEarlierRows(const QStringList& headers) try {
    const QList<CsvRow> rows = parseCsv(readTableText(m_table.fileName()), ',');
    if (rows.value(0).cells != headers) {
        throw Error(
            tr("The table has other columns: it is from another model, or another program has saved it."),
            tr("Choose another name."));
    }
    for (const CsvRow& row : rows) {
        m_done[withoutFormulaGuard(row.cells.first())] = row.cells.last();
    }
} catch (const Error& error) {
    throw error.about(m_table.fileName());
}

void FolderWatch::append(const QByteArray& line) {
    if (m_table.write(line) != line.size() || !m_table.flush()) {
        throwWriteError(m_table);
    }
}

std::optional<FolderWatch::Row> FolderWatch::rowFor(const QString& file, double now) {
    const QString stamp = stampOf(file);
    if (m_done.value(file) == stamp) {
        return {};
    }
    Sighting& sighting = m_waiting[file];
    sighting = sighting.stamp == stamp ? sighting : Sighting{.stamp = stamp, .since = now};
    if (now - sighting.since < (sighting.hasFailed ? patienceSeconds : settleSeconds)) {
        return {};
    }
    Views views;
    try {
        views = viewsOf(file, m_card, Looks::One);
    } catch (const Error& error) {
        sighting.hasFailed = true;
        return now - sighting.since < patienceSeconds ? std::optional<Row>()
                                                      : Unreadable{.path = file, .reason = error.reason()};
    }
    if (stampOf(file) != stamp) {
        return {};
    }
    Prediction answer = m_reader.read(views).prediction;
    answer.path = file;
    return answer;
}

void FolderWatch::look(double now, Job& job, const Listener& listener) {
    Job listing; // its progress would flicker
    for (const QString& path : listFiles(m_folder, listing).files) {
        job.yield();
        const QString file = m_folder + u'/' + path;
        // A name such as a.png.part belongs to a file that will be renamed when it is whole.
        if (const auto row =
                hasPictureExtension(path) && !job.isFinishingEarly() ? rowFor(file, now) : std::nullopt) {
            const QString stamp = m_done[file] = m_waiting.take(file).stamp;
            const QStringList more{QDateTime::currentDateTime().toString(Qt::ISODateWithMs), stamp};
            append(std::visit([&](const auto& kind) { return predictionLine(kind, m_card, more); }, *row));
            listener(*row);
        }
    }
}

void FolderWatch::run(Job& job, const Listener& listener, double seconds) {
    using namespace std::chrono_literals;
    for (const double began = job.seconds(); job.seconds() - began < seconds && !job.isFinishingEarly();) {
        look(job.seconds(), job, listener);
        std::this_thread::sleep_for(250ms);
    }
}

} // namespace pupil
