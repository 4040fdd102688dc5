#include "core/live/verdict_log.h"

#include "core/base/csv.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/imaging/decode.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QTimeZone>

namespace pupil {
namespace {

qsizetype lastLineStart(QStringView text) {
    return std::max(text.lastIndexOf(u'\n'), text.lastIndexOf(u'\r')) + 1;
}

/// Without a row of Pupil's that a kill, a power cut or a full disk has cut short. A whole row that only
/// lacks its line end stays, and so does whatever a person has typed.
QString withoutTornRow(QString text, char separator, qsizetype columns) {
    while (text.endsWith(QChar::Null)) {
        text.chop(1);
    }
    const qsizetype start = lastLineStart(QStringView(text).trimmed());
    const QString line = text.sliced(start);
    const bool isOurs = line.startsWith(u'"') && (line.size() <= 3 || QDir::isAbsolutePath(line.sliced(1))) &&
                        QStringView(text).first(start).count(u'"') % 2 == 0;
    const bool isTorn =
        isOurs &&
        (line.count(u'"') % 2 == 1 ||
         (lastLineStart(line) == 0 && parseCsv(line, separator).value(0).cells.value(columns - 1).isEmpty()));
    return isTorn ? text.first(start) : text;
}

} // namespace

QString stampOf(const QString& file) {
    const QFileInfo info(file);
    return fill("%1@%2", info.size(), info.lastModified(QTimeZone::UTC).toString(Qt::ISODateWithMs));
}

QByteArray VerdictLog::Dialect::encode(QStringView text) const {
    return QStringEncoder(encoding)(text);
}

QByteArray VerdictLog::Dialect::translate(const QByteArray& line) const {
    QString text = QString::fromUtf8(line.trimmed()) + QString(ownColumns, u',');
    for (bool isQuoted = false; QChar& c : text) {
        isQuoted = isQuoted != (c == u'"');
        c = c == u',' && !isQuoted ? QLatin1Char(separator) : c;
    }
    return encode(QString(text + lineEnd));
}

VerdictLog::VerdictLog(const QString& path, QStringList headers)
    : m_path(path), m_headers(std::move(headers)) {
    if (hasImageExtension(path)) {
        throw Error(tr("This is the name of an image."), tr("Choose a name that ends in .csv."),
                    Error::Kind::WouldOverwrite)
            .about(path);
    }
    flush();
    write({}); // to learn now whether it can be written
}

bool VerdictLog::has(const QString& file, const QString& stamp) const {
    return m_keys.contains({file, stamp});
}

void VerdictLog::add(const QString& file, const QString& stamp, const QByteArray& line) {
    m_keys.insert({file, stamp});
    m_rows.append({.key = {file, stamp}, .line = line});
}

void VerdictLog::flush() {
    lock();
    if (hasChanged()) {
        read();
    }
    QByteArray bytes = m_opening;
    for (const Entry& row : m_rows.mid(m_written)) {
        bytes += m_dialect.translate(row.line);
    }
    if (!bytes.isEmpty() || m_whole < m_size) {
        write(bytes);
    }
}

void VerdictLog::lock() {
    const QFileInfo info(m_path);
    if (!info.dir().exists()) {
        throw Error(tr("Its folder is not there."), tr("Check its name, and that its disk is connected."),
                    Error::Kind::Missing)
            .about(m_path);
    }
    const QString path = (info.isSymLink() ? info.symLinkTarget() : m_path) + "-lock";
    if (m_lock && QFile::exists(path)) {
        return;
    }
    m_lock.reset();
    // A watch that has just been stopped needs a moment to end.
    auto lock = std::make_unique<FileLock>(path, std::chrono::seconds(1));
    if (lock->isRefused()) {
        throw Error(tr("Another watch is appending to this CSV file."),
                    tr("Stop that one, or choose another CSV file. If it was killed on another machine, wait "
                       "five minutes."),
                    Error::Kind::InUse)
            .about(m_path);
    }
    m_lock = std::move(lock);
}

void VerdictLog::read() try {
    const QString stamp = stampOf(m_path);
    const bool exists = QFile::exists(m_path);
    const QByteArray bytes = exists ? readFile(m_path, tableByteLimit) : QByteArray();
    Dialect dialect;
    QSet<Key> keys;
    qint64 whole = 0;
    QByteArray opening = spreadsheetMark + csvLine(m_headers);
    if (!opening.startsWith(bytes) || opening == bytes) {
        const auto encoding = QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8);
        using enum QStringConverter::Flag;
        QString text = QStringDecoder(encoding, Stateless | ConvertInitialBom)(bytes);
        dialect = dialectOf(text, encoding);
        text = withoutTornRow(text, dialect.separator, m_headers.size());
        const QByteArray kept = dialect.encode(text);
        if (!bytes.startsWith(kept)) {
            throw Error(tr("The file is not text in UTF-8."),
                        tr("In your spreadsheet, save it as \"CSV UTF-8\"."), Error::Kind::Damaged);
        }
        for (const CsvRow& row : parseCsv(text, dialect.separator)) {
            keys.insert({withoutFormulaGuard(row.cells.first()), row.cells.value(m_headers.size() - 1)});
        }
        whole = kept.size();
        const qsizetype ended = text.endsWith(u'\n') ? 2 : static_cast<qsizetype>(text.endsWith(u'\r'));
        opening = dialect.encode(dialect.lineEnd.mid(ended));
    }
    m_dialect = dialect;
    m_keys = keys;
    m_stamp = stamp;
    m_size = bytes.size();
    m_whole = whole;
    m_opening = opening;
    if (!exists) { // it was moved away with its rows
        m_rows.remove(0, std::exchange(m_written, 0));
    }
    restoreDroppedRows();
} catch (const Error& error) {
    throw error.about(m_path);
}

VerdictLog::Dialect VerdictLog::dialectOf(const QString& text, QStringConverter::Encoding encoding) const {
    static const QRegularExpression firstLine(R"(\A\x{FEFF}?((?:[^"\r\n]++|"[^"]*+")*+)(\r\n|\r|\n|\z))");
    const QRegularExpressionMatch header = firstLine.match(text);
    for (const char separator : csvSeparators) {
        if (const QStringList cells = parseCsv(header.captured(1), separator).value(0).cells;
            cells.mid(0, m_headers.size()) == m_headers) {
            return {.encoding = encoding,
                    .separator = separator,
                    .lineEnd = header.capturedLength(2) > 0 ? header.captured(2) : Dialect().lineEnd,
                    .ownColumns = cells.size() - m_headers.size()};
        }
    }
    throw Error(tr("The CSV file has other columns: it is not from watching a folder with this model."),
                tr("Choose another name."), Error::Kind::Mismatch);
}

/// An editor saves the file as it was when it opened it, so it drops the newest rows.
void VerdictLog::restoreDroppedRows() {
    while (m_written > 0 && !m_keys.contains(m_rows.at(m_written - 1).key)) {
        --m_written;
    }
    const QList<Entry> waiting = m_rows.mid(m_written);
    m_rows.resize(m_written);
    for (const Entry& row : waiting) {
        if (!m_keys.contains(row.key)) {
            add(row.key.first, row.key.second, row.line);
        }
    }
}

void VerdictLog::write(const QByteArray& bytes) {
    m_stamp.clear();
    // Opened anew each time: a program that saves by renaming leaves an open file without a name.
    QFile file(m_path);
    if (!file.open(QIODevice::Append | QIODevice::Unbuffered)) {
        throwWriteError(file);
    }
    if (file.size() != m_size) {
        return; // it has been saved since it was read
    }
    if ((m_whole < m_size && !file.resize(m_whole)) || file.write(bytes) != bytes.size()) {
        throwWriteError(file);
    }
    file.close();
    m_size = m_whole += bytes.size();
    m_opening.clear();
    m_written = m_rows.size();
    if (const QString stamp = stampOf(m_path); stamp.startsWith(fill("%1@", m_size))) {
        m_stamp = stamp;
    }
}

} // namespace pupil
