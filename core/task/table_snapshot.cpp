#include "core/task/table_snapshot.h"

#include "core/base/files.h"
#include "core/task/run_files.h"
#include "core/task/table_task.h"

#include <QDir>
#include <QJsonDocument>
#include <QtEndian>

namespace pupil {
namespace {

QJsonValue snapshotIn(const QString& runPath) {
    return readJson(runPath + run_files::table, qint64{1} << 30);
}

QString packed(const std::vector<ContentHash>& hashes, const std::vector<int>& rows) {
    QByteArray bytes;
    for (const int row : hashes.empty() ? std::vector<int>() : rows) {
        const ContentHash little = qToLittleEndian(hashes[row]);
        bytes.append(QByteArrayView(std::as_bytes(std::span(&little, 1))));
    }
    return QString::fromLatin1(bytes.toBase64());
}

QSet<ContentHash> unpacked(const QJsonValue& json) {
    constexpr qsizetype width = sizeof(ContentHash);
    const QByteArray bytes = QByteArray::fromBase64(json.toString().toLatin1());
    QSet<ContentHash> hashes;
    for (qsizetype at = 0; at + width <= bytes.size(); at += width) {
        hashes << qFromLittleEndian<ContentHash>(bytes.constData() + at);
    }
    hashes.remove(0);
    return hashes;
}

} // namespace

QByteArray snapshotOf(const TableData& data, const QString& runPath) {
    QJsonObject json = proposedTask(*data.sheet, data.choices).snapshotDetails(data);
    json["choices"] = toJson(data.choices);
    json["file"] = data.sheet->path;
    json["from_run"] = QDir(runPath).relativeFilePath(data.sheet->path);
    json["fingerprint"] = data.fingerprint;
    json["learnt_rows"] = data.keys.areDistinctive ? packed(data.keys.contents, data.training) : QString();
    json["learnt_groups"] = packed(data.keys.groups, data.training);
    return QJsonDocument(json).toJson(QJsonDocument::Compact);
}

QString tablePathOf(const QString& runPath) {
    return snapshotIn(runPath)["file"].toString();
}

TablePointer readTableSnapshot(const QString& runPath, Job& job) {
    const QJsonValue json = snapshotIn(runPath);
    const QString beside = QDir::cleanPath(QDir(runPath).absoluteFilePath(json["from_run"].toString()));
    const QString path = QFileInfo(beside).isFile() ? beside : json["file"].toString();
    const TablePointer data = makeTableData(readSheet(path, job), pastChoicesFromJson(json["choices"]), job);
    if (data->fingerprint != json["fingerprint"].toString()) {
        throw Error(tr("The table has changed since the run began."),
                    tr("Put the earlier file back, or open it again and train a new run."),
                    Error::Kind::Changed)
            .about(path);
    }
    return data;
}

std::optional<LearntRows> learntRowsOf(const QString& runPath, Job& job) try {
    if (runPath.isEmpty()) {
        return {};
    }
    QJsonValue json = snapshotIn(runPath);
    if (!json["learnt_rows"].isString()) { // a run that has kept no rows still knows where its table is
        json = QJsonDocument::fromJson(snapshotOf(*readTableSnapshot(runPath, job), runPath)).object();
    }
    return LearntRows{.contents = unpacked(json["learnt_rows"]),
                      .groups = unpacked(json["learnt_groups"]),
                      .details = json};
} catch (const Error&) {
    return {};
}

} // namespace pupil
