#include "core/task/snapshot.h"

#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/base/json_lists.h"
#include "core/dataset/label_numbers.h"
#include "core/dataset/relations.h"
#include "core/dataset/stack_scan.h"
#include "core/imaging/sketch.h"
#include "core/task/run_files.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonDocument>

namespace pupil {
namespace {

QString hex(ContentHash hash) {
    return QString::number(hash, 16);
}

/// A sketch tells nothing of the channels that it does not show.
QString sketchText(const Item& item) {
    return item.depth.channels <= item.depth.shown ? QString::fromLatin1(item.sketch.toBase64()) : QString();
}

QByteArray sketchFromJson(const QJsonValue& json) {
    const QByteArray sketch = QByteArray::fromBase64(json.toString().toLatin1());
    return sketch.size() == sketchBytes ? sketch : QByteArray();
}

Error damagedSnapshot() {
    return {tr("The list of the run's images is damaged."), tr("Train a new run."), Error::Kind::Damaged};
}

Item itemFromJson(const QJsonValue& row, qsizetype classCount) {
    Item item{.path = row[0].toString(),
              .part = row[11].toString(),
              .size = {row[1].toInt(), row[2].toInt()},
              .hash = row[3].toString().toULongLong(nullptr, 16),
              .copyGroup = row[4].toString().toULongLong(nullptr, 16),
              .origin = valueOf(originChoices, row[5].toString(), tr("origin of a label")),
              .split = valueOf(splitChoices, row[6].toString(), tr("split")),
              .group = row[8].toString(),
              .cluster = row[9].toInt(-1)};
    item.sketch = sketchFromJson(row[10]);
    for (const auto& label : row[7].toArray()) {
        if (item.labels.emplace_back(label.toInt(-1)) < 0 || item.labels.last() >= classCount) {
            throw damagedSnapshot();
        }
    }
    for (const QJsonValue box : row[12].toArray()) {
        item.boxes.append({.label = box[4].toInt(-1),
                           .area = areaFromJson(box),
                           .isCrowd = box[5].toBool(),
                           .mask = maskFromJson(box[6])});
        if (!item.labels.contains(item.boxes.last().label) || item.boxes.last().area.isEmpty()) {
            throw damagedSnapshot();
        }
    }
    item.noneOfThem = item.labels.isEmpty();
    return item;
}

QJsonArray boxesJson(const Item& item) {
    QJsonArray rows;
    for (const Box& box : item.boxes) {
        rows.append(toJson(box.area) << box.label << box.isCrowd << toJson(box.mask));
    }
    return rows;
}

} // namespace

QString fingerprintOf(const Dataset& dataset) {
    const QStringList classes = dataset.classNames();
    QStringList lines;
    for (const Item& item : dataset.items) {
        if (item.isUsed()) {
            lines << (QStringList{hex(item.hash), keyOf(splitChoices, item.split)} +
                      dataset.namesOf(item.labels))
                         .join(QChar::Null);
            if (dataset.hasPlaces()) {
                lines.last() +=
                    QJsonDocument(toJson(withNames(item.boxes, classes))).toJson(QJsonDocument::Compact);
            }
        }
    }
    for (const Item& item : dataset.inherited) {
        lines << hex(item.hash);
    }
    lines.sort();
    return QCryptographicHash::hash(lines.join(u'\n').toUtf8(), QCryptographicHash::Sha256).toHex().first(16);
}

QByteArray snapshotOf(const Dataset& dataset, const QString& runPath) {
    QJsonArray rows;
    for (const Item& item : dataset.items) {
        if (item.isUsed()) {
            rows.append(QJsonArray{item.path, item.size.width(), item.size.height(), hex(item.hash),
                                   hex(item.copyGroup), keyOf(originChoices, item.origin),
                                   keyOf(splitChoices, item.split), toJsonArray(item.labels), item.group,
                                   item.cluster, sketchText(item), item.part, boxesJson(item)});
        }
    }
    QJsonArray inherited;
    for (const Item& item : dataset.inherited) {
        inherited.append(QJsonArray{hex(item.hash), sketchText(item)});
    }
    // A run inside the images' folder moves with it.
    return QJsonDocument(
               {{"root", isInside(runPath, dataset.root) ? QDir(runPath).relativeFilePath(dataset.root)
                                                         : dataset.root},
                {"label_rule", toJson(dataset.labelRule)},
                {"multi_label", dataset.multiLabel},
                {"numeric", dataset.isNumeric},
                {"annotated", keyOf(annotatedChoices, dataset.annotated)},
                {"masks", toJsonArray(dataset.hasPlaces() ? QStringList() : dataset.masks)},
                {"pixels", toJson(dataset.exposure)},
                {"split", QJsonObject{{"by_folders", dataset.splitRule.byFolders},
                                      {"seed", qint64{dataset.splitRule.seed}},
                                      {"group_regex", dataset.splitRule.groupPattern},
                                      {"valid_share", dataset.splitRule.validShare},
                                      {"auto_groups", dataset.splitRule.autoGroups}}},
                {"inherited", inherited},
                {"classes", QJsonArray::fromStringList(dataset.classNames())},
                {"pictures", rows}})
        .toJson(QJsonDocument::Compact);
}

Dataset readSnapshot(const QString& runPath) try {
    const QJsonValue json = readJson(runPath + run_files::images, qint64{1} << 30);
    Dataset dataset;
    dataset.root = QDir::cleanPath(QDir(runPath).absoluteFilePath(json["root"].toString()));
    dataset.labelRule = labelRuleFromJson(json["label_rule"]);
    dataset.multiLabel = json["multi_label"].toBool();
    dataset.isNumeric = json["numeric"].toBool();
    dataset.annotated = annotatedFrom(json["annotated"]);
    dataset.masks = json["masks"].toVariant().toStringList();
    dataset.exposure = exposureFromJson(json["pixels"]);
    dataset.exposure.isLiteral = json["pixels"]["literal"].toBool(true); // runs of model format 6 do not say
    dataset.splitRule = {.byFolders = json["split"]["by_folders"].toBool(),
                         .validShare = json["split"]["valid_share"].toDouble(SplitRule().validShare),
                         .seed = static_cast<quint32>(json["split"]["seed"].toInteger()),
                         .groupPattern = json["split"]["group_regex"].toString(),
                         .autoGroups = json["split"]["auto_groups"].toBool(true)};
    dataset.isSnapshot = true;
    for (const QJsonValue row : json["inherited"].toArray()) {
        dataset.inherited.append(
            {.hash = row[0].toString().toULongLong(nullptr, 16), .sketch = sketchFromJson(row[1])});
    }
    for (const auto& name : json["classes"].toArray()) {
        dataset.classes.emplace_back().name = name.toString();
    }
    for (int id = 0; const QJsonValue row : json["pictures"].toArray()) {
        Item& item = dataset.items.emplace_back(itemFromJson(row, dataset.classes.size()));
        item.id = id++;
        item.noneOfThem = item.noneOfThem && (dataset.multiLabel || dataset.hasPlaces());
    }
    dataset.recount();
    readNumbers(dataset);
    if (!json["inherited"].isArray()) { // such a run has kept no clusters
        Job job;
        relate(dataset, job);
    }
    return dataset;
} catch (const Error& error) {
    throw error.about(runPath + run_files::images);
}

void requireUnchanged(const Dataset& dataset, Job& job) {
    for (qsizetype done = 0; const Item& item : dataset.items) {
        job.report(tr("Checking the images"), done++, dataset.items.size());
        if (const QString file = dataset.fileOf(item);
            item.split != Split::Test && hashOfImage(file) != item.hash) {
            throw Error(tr("The image has changed since the run began."),
                        tr("Put the earlier file back, or train a new run."), Error::Kind::Changed)
                .about(file);
        }
    }
}

} // namespace pupil
