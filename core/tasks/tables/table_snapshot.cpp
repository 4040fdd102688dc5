#include "core/tasks/tables/table_snapshot.h"

#include "core/base/files.h"
#include "core/base/json_lists.h"
#include "core/records/run_files.h"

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

QJsonArray ratedIn(const TableData& data) {
    QList<QList<int>> rated(data.task() == TaskKind::Ratings ? data.encoder.features[0].categories.size()
                                                             : 0);
    for (int row = 0; !rated.isEmpty() && row < data.inputs.rows; ++row) {
        const auto user = static_cast<int>(data.inputs.at<float>(row, 0));
        const auto item = static_cast<int>(data.inputs.at<float>(row, 1));
        if (user > 0 && item > 0 && !std::isnan(data.truths[row])) {
            rated[user - 1] << item - 1;
        }
    }
    QJsonArray json;
    for (const QList<int>& items : std::as_const(rated)) {
        json.append(toJsonArray(items));
    }
    return json;
}

/// A run that has kept no rows still knows where its table is.
std::optional<QJsonValue> fullSnapshotOf(const TableCard& card, Job& job) try {
    if (card.run.isEmpty()) {
        return {};
    }
    const QJsonValue json = snapshotIn(card.run);
    return json["learnt_rows"].isString()
               ? json
               : QJsonDocument::fromJson(snapshotOf(*readTableSnapshot(card.run, job), card.run)).object();
} catch (const Error&) {
    return {};
}

} // namespace

QByteArray snapshotOf(const TableData& data, const QString& runPath) {
    return QJsonDocument({{"choices", toJson(data.choices)},
                          {"file", data.sheet->path},
                          {"from_run", QDir(runPath).relativeFilePath(data.sheet->path)},
                          {"fingerprint", data.fingerprint},
                          {"learnt_rows",
                           data.keys.areDistinctive ? packed(data.keys.contents, data.training) : QString()},
                          {"learnt_groups", packed(data.keys.groups, data.training)},
                          {"rated", ratedIn(data)}})
        .toJson(QJsonDocument::Compact);
}

TablePointer readTableSnapshot(const QString& runPath, Job& job) {
    const QJsonValue json = snapshotIn(runPath);
    const QString beside = QDir::cleanPath(QDir(runPath).absoluteFilePath(json["from_run"].toString()));
    const QString path = QFileInfo(beside).isFile() ? beside : json["file"].toString();
    const TablePointer data = makeTableData(readSheet(path, job), pastChoicesFromJson(json["choices"]), job);
    if (data->fingerprint != json["fingerprint"].toString()) {
        throw Error(tr("The table has changed since the run began."),
                    tr("Put the earlier file back, or open it again and train a new run."))
            .about(path);
    }
    return data;
}

std::optional<LearntRows> learntRowsOf(const TableCard& card, Job& job) {
    return fullSnapshotOf(card, job).transform([](const QJsonValue& json) {
        return LearntRows{.contents = unpacked(json["learnt_rows"]),
                          .groups = unpacked(json["learnt_groups"])};
    });
}

std::optional<QList<int>> ratedBy(const TableCard& card, int user, Job& job) {
    if (!card.rated.isEmpty()) {
        return card.rated.value(user);
    }
    return fullSnapshotOf(card, job).transform(
        [user](const QJsonValue& json) { return listFromJson<int>(json["rated"][user]); });
}

} // namespace pupil
